"""Regions and fields: as images, or traced into shapes for SVG and PDF. Bands, as shapes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import contourpy
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPixmap, QTransform, qRgba
from PySide6.QtWidgets import QGraphicsPixmapItem

from playground.core.arrays import Array, Floats, Mask
from playground.core.marks import Band, Box, Field, Regions, View
from playground.core.styles import FieldStyle
from playground.ui.plots.frame import Frame, corners
from playground.ui.plots.lines import InPixels
from playground.ui.plots.look import Look, Styles, field_style, tint_of

_LEVELS, _BANDS = 255, 32
_MARGIN = 2e4  # pixels
_MOST_PIXELS = 1e5  # across an image. Qt fails on one that a zoom has stretched further


@lru_cache(maxsize=32)
def _tints(look: Look, role: str, count: int) -> list[int]:
    return [tint_of(look, role, group).rgb() for group in range(count)]


@lru_cache(maxsize=32)
def ramp(look: Look, style: FieldStyle) -> list[int]:
    """Transparent, for blanks, and then the colours from 0 to 1."""
    stops = np.array([look.colour(name, alpha=alpha).getRgb() for name, alpha in style.stops])
    at = np.linspace(0, len(stops) - 1, _LEVELS)
    channels = [np.interp(at, np.arange(len(stops)), each) for each in stops.T]
    return [0, *map(qRgba, *np.rint(channels).astype(int).tolist())]


def levels(values: Floats) -> Array:
    """Each value's place in a ramp."""
    return np.fmax(1.5 + values.clip(0, 1) * (_LEVELS - 1), 0).astype(np.uint8)


def bitmap(cells: Array, colours: list[int]) -> QImage:
    formats, opaque = QImage.Format, colours[0] >> 24 == 255
    cells = np.ascontiguousarray(cells, np.uint8)
    height, width = cells.shape
    image = QImage(cells.data, width, height, width, formats.Format_Indexed8)
    image.setColorTable(colours)
    # Qt scales these two formats several times faster than a palette.
    return image.convertedTo(
        formats.Format_RGB32 if opaque else formats.Format_ARGB32_Premultiplied
    )


class AreaItem(QGraphicsPixmapItem):
    def display(self, mark: Regions | Field, frame: Frame, look: Look, styles: Styles) -> None:
        style = field_style(mark.role, styles)
        if isinstance(mark, Regions):
            image = bitmap(mark.groups, _tints(look, mark.role, int(mark.groups.max()) + 1))
        else:
            image = bitmap(levels(mark.values), ramp(look, style))
        self.setTransformationMode(Qt.TransformationMode(style.smooth))
        rect = frame.view_rect(mark.box)
        drawable = np.abs(frame.stretch * rect.size().toTuple()).max() < _MOST_PIXELS
        self.setPixmap(QPixmap.fromImage(image) if drawable else QPixmap())
        self.setTransform(_onto(rect).scale(1 / image.width(), 1 / image.height()))


def _onto(rect: QRectF) -> QTransform:
    """From the unit square."""
    return QTransform(rect.width(), 0, 0, rect.height(), rect.left(), rect.top())


@dataclass(frozen=True, eq=False)
class Shapes:
    """An area as filled paths in the unit square. Tracing is slow, and may run on any thread."""

    role: str
    box: Box
    fills: list[tuple[QPainterPath, QColor]]

    @classmethod
    def of(cls, mark: Regions | Field, look: Look, styles: Styles) -> "Shapes":
        return cls(mark.role, mark.box, list(_fills(mark, look, field_style(mark.role, styles))))


class ShapesItem(InPixels, pg.GraphicsObject):
    def display(self, shapes: Shapes, frame: Frame, look: Look, styles: Styles) -> None:
        self.prepareGeometryChange()
        self.bounds = frame.bounds
        low, high = frame.offsets(corners(shapes.box))
        matrix = _onto(QRectF(*low, *high - low))
        self._fills = [(matrix.map(path), colour) for path, colour in shapes.fills]

    def paint(self, painter: QPainter, *_: Any) -> None:
        self.enter_pixels(painter)
        for path, colour in self._fills:
            painter.fillPath(path, colour)
            if colour.alpha() == 255:  # an outline closes the seams
                painter.strokePath(path, QPen(colour, 0.3))


class BandItem(ShapesItem):
    def display(self, band: Band, frame: Frame, look: Look, styles: Styles) -> None:  # type: ignore[override]
        self.prepareGeometryChange()
        self.bounds = frame.bounds
        across, up = frame.offsets(band.xy).T
        # Qt fills a path wrongly if it reaches far outside.
        outline = across.clip(-_MARGIN, _MARGIN), up.clip(-_MARGIN, _MARGIN)
        name, alpha = field_style(band.role, styles).stops[-1]
        path = pg.arrayToQPath(*(each[~np.isnan(up)] for each in outline))
        self._fills = [(path, look.colour(name, alpha=alpha))]

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        super().paint(painter)


def _fills(
    mark: Regions | Field, look: Look, style: FieldStyle
) -> Iterator[tuple[QPainterPath, QColor]]:
    if isinstance(mark, Regions):
        # Each colour lies on top of the last and covers the later ones' places too.
        for group in np.unique(mark.groups).tolist():
            yield _band(1.0 * (mark.groups >= group), 0.5, 2), tint_of(look, mark.role, group)
        return
    values = mark.values.clip(0, 1) * _BANDS
    for band in range(_BANDS + 1):
        colour = QColor.fromRgba(ramp(look, style)[1 + band * (_LEVELS - 1) // _BANDS])
        if style.smooth:
            yield _band(values, band - 0.5, band + 0.5), colour
        else:
            yield _cells(values.round() == band), look.theme.tint(colour, colour.alphaF())


def _band(values: Floats, low: float, high: float) -> QPainterPath:
    """Where the values lie between low and high."""
    grid = View((0, 1, 0, 1), *values.shape[::-1])
    xs, ys = (np.concatenate([[0], centres, [1]]) for centres in (grid.xs, grid.ys))
    tracer = contourpy.contour_generator(
        xs, ys, np.pad(values, 1, mode="edge"), fill_type="OuterOffset"
    )
    path = QPainterPath()
    points: Any
    for points, offsets in zip(*tracer.filled(low, high), strict=True):
        for ring in np.split(points, offsets[1:-1]):
            turns = np.abs(np.diff(ring, 2, axis=0)).max(axis=1) > 1e-9
            path.addPath(pg.arrayToQPath(*ring[np.concatenate([[True], turns, [True]])].T))
    return path


def _cells(chosen: Mask) -> QPainterPath:
    """Each run of chosen cells in a row is one rectangle."""
    rows, edges = np.nonzero(np.diff(chosen, axis=1, prepend=False, append=False))
    height, width = chosen.shape
    path = QPainterPath()
    for row, start, stop in np.column_stack([rows[::2], edges[::2], edges[1::2]]).tolist():
        path.addRect(start / width, row / height, (stop - start) / width, 1 / height)
    return path
