"""Draws a whole figure: title, legend, axes and marks."""

import math
from dataclasses import fields, replace
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from playground.core.marks import Field, Figure, Key, Regions
from playground.ui.plots.axes import (
    BOTTOM_MARGIN,
    LEFT_MARGIN,
    RIGHT_MARGIN,
    paint_axes,
    paint_grid,
)
from playground.ui.plots.frame import Frame
from playground.ui.plots.look import DOTS, LINES, Look
from playground.ui.plots.marks import line_pen, paint_mark, paint_text
from playground.ui.plots.symbols import prepare

_Rect = Any  # x, y, width and height

# In units of the text's height.
_ROW, _SAMPLE, _GAP = 1.25, 1.5, 0.8


def plot_area(rect: QRectF, look: Look, header_rows: int, right_axis: bool = False) -> QRectF:
    height = look.metrics.height()
    top = (header_rows * _ROW + 0.45) * height
    area = rect.adjusted(
        LEFT_MARGIN * height,
        top,
        -(RIGHT_MARGIN if right_axis else 0.8) * height,
        -BOTTOM_MARGIN * height,
    ).toRect()
    return QRectF(area.x(), area.y(), max(area.width(), 8), max(area.height(), 8))


def _legend_rows(figure: Figure, rect: QRectF, look: Look) -> list[list[tuple[Key, float]]]:
    """The keys with their widths, wrapped."""
    height = look.metrics.height()
    rows: list[list[tuple[Key, float]]] = []
    for key in figure.legend:
        width = look.metrics.horizontalAdvance(key.text) + (_SAMPLE + _GAP) * height
        if not rows or sum(w for _, w in rows[-1]) + width > rect.width():
            rows.append([])
        rows[-1].append((key, width))
    return rows


def frame_of(figure: Figure, rect: QRectF, look: Look) -> Frame:
    rows = len(_legend_rows(figure, rect, look)) + len(figure.title.splitlines())
    area = plot_area(rect, look, rows, figure.right is not None)
    if figure.tallest is not None:
        area.setHeight(min(area.height(), round(figure.tallest * area.width())))
    return Frame(figure.box, area)


def paint_figure(
    painter: QPainter, figure: Figure, rect: QRectF, look: Look, frame: Frame | None = None
) -> None:
    """Covers the whole rectangle, on paper."""
    frame = frame or frame_of(figure, rect, look)
    painter.save()
    if look.vector or figure.bare:
        _paint_surround(painter, figure, rect, frame, look)
    else:
        words = tuple(
            getattr(figure, f.name)
            for f in fields(figure)
            if f.name not in ("marks", "styles", "colour_bar")
        )
        words = (*words, figure.colour_bar)
        ratio = painter.device().devicePixelRatioF()
        painter.drawPixmap(
            0, 0, _surround(words, rect.getRect(), frame.area.getRect(), look, ratio)
        )
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setFont(look.font)
    for under_grid in (True, False):
        painter.save()
        painter.setClipRect(frame.area)
        for mark in figure.marks:
            if isinstance(mark, Regions | Field) == under_grid:
                painter.setClipping(mark.role != "best")  # it often lies on the edge
                paint_mark(painter, mark, frame, look)
        painter.restore()
        if under_grid:
            paint_grid(painter, figure, frame, look)
    painter.restore()


@lru_cache(maxsize=3)
def _surround(
    words: tuple[Any, ...], rect: _Rect, area: _Rect, look: Look, ratio: float
) -> QPixmap:
    """All but the marks. A drag changes none of it, and text is slow to paint."""
    figure, whole = (
        replace(Figure(words[0], words[1], (), *words[2:-1]), colour_bar=words[-1]),
        QRectF(*rect),
    )
    pixmap = QPixmap(math.ceil(whole.right() * ratio), math.ceil(whole.bottom() * ratio))
    pixmap.setDevicePixelRatio(ratio)
    with QPainter(pixmap) as painter:
        _paint_surround(painter, figure, whole, Frame(figure.box, QRectF(*area)), look)
    return pixmap


def _paint_surround(
    painter: QPainter, figure: Figure, rect: QRectF, frame: Frame, look: Look
) -> None:
    painter.fillRect(rect, look.colour("paper"))
    if not figure.bare:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(look.font)
        _paint_header(painter, figure, rect, frame, look)
        paint_axes(painter, figure, frame, look)


def _paint_header(
    painter: QPainter, figure: Figure, rect: QRectF, frame: Frame, look: Look
) -> None:
    height = look.metrics.height()
    y = rect.top() + (0.2 + _ROW / 2) * height
    for line in figure.title.splitlines():
        painter.setPen(look.colour("ink"))
        room = rect.width() - height
        shrink = min(1.0, max(room / max(look.metrics.horizontalAdvance(line), 1), 0.65))
        title = look.metrics.elidedText(line, Qt.TextElideMode.ElideRight, room / shrink + 1)
        painter.save()
        painter.translate(rect.center().x(), y)
        painter.scale(shrink, shrink)
        paint_text(painter, look, title, QPointF(), (0.5, 0.5))
        painter.restore()
        y += _ROW * height
    for row in _legend_rows(figure, rect, look):
        if y > frame.area.top():
            break
        x = min(
            frame.area.left(), rect.right() - sum(width for _, width in row) + _GAP * height / 2
        )
        for key, width in row:
            _paint_sample(painter, key, QPointF(x + 0.55 * height, y), look)
            painter.setPen(look.colour("ink"))
            paint_text(painter, look, key.text, QPointF(x + (_SAMPLE - 0.1) * height, y), (0, 0.5))
            x += width
        y += _ROW * height


def _paint_sample(painter: QPainter, key: Key, at: QPointF, look: Look) -> None:
    if key.line:
        reach = QPointF(0.6 * look.metrics.height(), 0)
        painter.setPen(line_pen(look, LINES[key.role], key.group))
        painter.drawLine(QLineF(at - reach, at + reach))
    else:
        style, group = DOTS[key.role], -1 if key.group is None else key.group
        size = min(max(style.size, 6), 12) * look.scale
        painter.drawPath(prepare(painter, look, style, group, size).translated(at))
