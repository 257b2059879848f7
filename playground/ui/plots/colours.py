"""Marks that may bring their own colours: pictures, rectangles and discs."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from playground.core.arrays import Array, Floats
from playground.core.marks import Boxes, ColouredDots, Raster
from playground.ui.plots.frame import Frame
from playground.ui.plots.lines import InPixels
from playground.ui.plots.look import Look, Styles, dot_style, line_style


def _colours(rows: Array) -> list[QColor]:
    return [QColor(*row) for row in rows.astype(int).tolist()]


def _rect(low: Floats, high: Floats) -> QRectF:
    return QRectF(QPointF(*low), QPointF(*high)).normalized()


class RasterItem(InPixels, pg.GraphicsObject):
    _pixels: Array | None = None
    _rect = QRectF()
    _look: Look | None = None

    def display(self, raster: Raster, frame: Frame, look: Look, styles: Styles) -> None:
        self.prepareGeometryChange()
        self.bounds = frame.bounds
        rect = _rect(*frame.offsets(raster.xy).round())
        if raster.pixels is self._pixels and (rect, look) == (self._rect, self._look):
            return
        self._pixels, self._rect, self._look = raster.pixels, rect, look
        pixels, formats = np.ascontiguousarray(raster.pixels), QImage.Format
        height, width, _ = pixels.shape
        image = QImage(pixels.data, width, height, 3 * width, formats.Format_RGB888)
        image = image.convertedTo(formats.Format_RGB32)
        size = (rect.size() * look.ratio).toSize()
        # The pixels of a small picture stay squares.
        self._smooth = size.width() < 2 * width
        if size.width() < width and not look.vector:  # a painter would skip pixels
            stretch = Qt.AspectRatioMode.IgnoreAspectRatio
            image = image.scaled(size, stretch, Qt.TransformationMode.SmoothTransformation)
        self._image = image
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        self.enter_pixels(painter)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self._smooth)
        painter.drawImage(self._rect, self._image)


class BoxesItem(InPixels, pg.GraphicsObject):
    def display(self, mark: Boxes, frame: Frame, look: Look, styles: Styles) -> None:
        self.prepareGeometryChange()
        self.bounds = frame.bounds
        style = line_style(mark.role, styles)
        # Cut to just outside the view, because Qt fails on a rectangle that reaches very far.
        least, most = (-9, -frame.area.height() - 9), (frame.area.width() + 9, 9)
        ends = frame.offsets(mark.xy).clip(least, most).round()
        self._rects = list(map(_rect, ends[::2], ends[1::2]))
        if mark.colours is None:
            self._pen = QPen(Qt.PenStyle.NoPen)
            self._fills = [look.colour(style.colour, alpha=style.alpha)] * len(self._rects)
        else:
            self._pen = look.pen(style) if style.width else QPen(Qt.PenStyle.NoPen)
            self._fills = _colours(mark.colours)
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        self.enter_pixels(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(self._pen)
        for rect, fill in zip(self._rects, self._fills, strict=True):
            painter.setBrush(fill)
            painter.drawRect(rect)


class ColouredDotsItem(InPixels, pg.GraphicsObject):
    """Thousands take longer than a frame to paint, so the plot caches them while they stay."""

    def display(self, dots: ColouredDots, frame: Frame, look: Look, styles: Styles) -> None:
        self.prepareGeometryChange()
        self.bounds = frame.bounds
        style = dot_style(dots.role, styles)
        self._radius = style.size * look.scale * look.dots / 2
        edge = QPen(look.colour(style.edge), style.width * look.scale)
        self._pen = edge if style.width else QPen(Qt.PenStyle.NoPen)
        self._places = [QPointF(x, y) for x, y in frame.offsets(dots.xy).tolist()]
        self._fills = _colours(dots.colours)
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        self.enter_pixels(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self._pen)
        for place, fill in zip(self._places, self._fills, strict=True):
            painter.setBrush(fill)
            painter.drawEllipse(place, self._radius, self._radius)
