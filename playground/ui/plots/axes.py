"""Draws a figure's axes."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from playground.core.marks import Axis, Field, Figure
from playground.core.text import number
from playground.ui.plots.frame import Frame
from playground.ui.plots.look import Look
from playground.ui.plots.marks import paint_mark, paint_text

Ticks = list[tuple[float, str]]

# In units of the text's height. They are fixed, so that the plot never shifts with its labels.
LEFT_MARGIN, RIGHT_MARGIN, BOTTOM_MARGIN = 3.9, 4.1, 2.6


def round_ticks(axis: Axis, most: float) -> Ticks:
    rough = (axis.high - axis.low) / max(most, 2)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(digit * power for digit in (1, 2, 5, 10) if digit * power >= rough * 0.999)
    step = max(step, 1) if axis.whole else step
    digits = max(1, 1 + math.ceil(math.log10(max(abs(axis.low), abs(axis.high), step) / step)))
    counts = range(math.ceil(axis.low / step), math.floor(axis.high / step) + 1)
    return [(count * step, number(count * step, digits)) for count in counts]


@lru_cache(maxsize=32)
def _ticks(axis: Axis, length: float, look: Look, across: bool) -> Ticks:
    """As many as fit without their labels touching."""
    height = look.metrics.height()
    ticks = round_ticks(axis, length / ((3.6 if across else 2.4) * height))
    ticks = (
        ticks if axis.ticks is None else [t for t in axis.ticks if axis.low <= t[0] <= axis.high]
    )
    widest = _widest(ticks, look)
    kept: Ticks = []
    for tick in ticks:
        # Round numbers are thinned evenly, and names only where they would touch.
        pair = sum(_widest([each], look) for each in (*kept[-1:], tick)) / 2
        width = widest if axis.ticks is None or len(ticks) > 12 else pair - 0.3 * height
        room = width + 0.6 * height if across or _too_wide(widest, look) else 0.9 * height
        if not kept or (tick[0] - kept[-1][0]) / (axis.high - axis.low) * length >= room:
            kept.append(tick)
    return kept


def _widest(ticks: Ticks, look: Look) -> float:
    return max((look.metrics.horizontalAdvance(text) for _, text in ticks), default=0.0)


def _too_wide(width: float, look: Look) -> bool:
    return width > (LEFT_MARGIN - 1.45) * look.metrics.height()


def _placed_ticks(figure: Figure, frame: Frame, look: Look) -> tuple[Ticks, Ticks]:
    """Across and up, each at its pixel."""
    area, (left, right, bottom, top) = frame.area, frame.box
    across = _ticks(figure.x, area.width(), look, across=True)
    up = _ticks(figure.y, area.height(), look, across=False)
    return (
        [(area.left() + (x - left) / (right - left) * area.width(), text) for x, text in across],
        [(area.bottom() - (y - bottom) / (top - bottom) * area.height(), text) for y, text in up],
    )


def paint_grid(painter: QPainter, figure: Figure, frame: Frame, look: Look) -> None:
    """The grid and the border."""
    area, (across, up) = frame.area, _placed_ticks(figure, frame, look)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    if figure.grid:
        thickness, colour = round(look.scale), look.colour("ink", alpha=0.07)
        for x, _ in across:
            painter.fillRect(
                QRectF(x - thickness / 2, area.top(), thickness, area.height()), colour
            )
        for y, _ in up:
            painter.fillRect(
                QRectF(area.left(), y - thickness / 2, area.width(), thickness), colour
            )
    painter.setPen(QPen(look.colour("line"), round(look.scale)))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(area)
    painter.restore()


def paint_axes(painter: QPainter, figure: Figure, frame: Frame, look: Look) -> None:
    """Numbers and titles."""
    area, height = frame.area, look.metrics.height()
    across, up = _placed_ticks(figure, frame, look)
    painter.setPen(look.colour("muted"))
    for text, x, anchor in zip(figure.x.ends, (area.left(), area.right()), (0, 1), strict=True):
        paint_text(painter, look, text, QPointF(x, area.bottom() + 1.3 * height), (anchor, 0))
    for x, text in across:
        if x + look.metrics.horizontalAdvance(text) / 2 < area.right() + 0.7 * height:
            paint_text(painter, look, text, QPointF(x, area.bottom() + 0.2 * height), (0.5, 0))
    sideways = _too_wide(_widest(up, look), look)
    for y, text in up:
        at = QPointF(area.left() - 0.3 * height, y)
        if sideways:
            _paint_upright(painter, look, text, at, (0.5, 1))
        else:
            paint_text(painter, look, text, at, (1, 0.5))

    painter.setPen(look.colour("ink"))
    elide = look.metrics.elidedText
    below = QPointF(area.center().x(), area.bottom() + 1.3 * height)
    paint_text(painter, look, elide(figure.x.label, _ELIDE, area.width()), below, (0.5, 0))
    beside = QPointF(area.left() - (LEFT_MARGIN - 0.15) * height, area.center().y())
    _paint_upright(painter, look, elide(figure.y.label, _ELIDE, area.height()), beside, (0.5, 0))
    if figure.right is not None:
        _paint_right_axis(painter, figure.right, figure.colour_bar, area, look)


def _paint_right_axis(painter: QPainter, axis: Axis, bar: str, area: QRectF, look: Look) -> None:
    height = look.metrics.height()
    box = 0.0, 1.0, axis.low, axis.high
    strip = QRectF(area.right() + 0.3 * height, area.top(), 0.5 * height * bool(bar), area.height())
    frame = Frame(box, strip)
    if bar:
        paint_mark(painter, Field(bar, np.linspace(0, 1, 64)[:, None], box), frame, look)
    painter.setPen(look.colour("muted"))
    for value, text in _ticks(axis, area.height(), look, across=False):
        at = QPointF(strip.right() + 0.15 * height, frame.point(0, value).y())
        if look.metrics.horizontalAdvance(text) > 2.1 * height:
            _paint_upright(painter, look, text, at, (0.5, 0))
        else:
            paint_text(painter, look, text, at, (0, 0.5))
    painter.setPen(look.colour("ink"))
    beside = QPointF(area.right() + (RIGHT_MARGIN - 0.1) * height, area.center().y())
    _paint_upright(painter, look, axis.label, beside, (0.5, 1))


_ELIDE = Qt.TextElideMode.ElideRight


def _paint_upright(
    painter: QPainter, look: Look, text: str, at: QPointF, anchor: tuple[float, float]
) -> None:
    painter.save()
    painter.translate(at)
    painter.rotate(-90)
    paint_text(painter, look, text, QPointF(), anchor)
    painter.restore()
