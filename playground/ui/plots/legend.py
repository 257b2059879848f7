"""A legend: its entries in rows, each a sample and a name."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QLinearGradient, QPainter

from playground.core.marks import Key
from playground.core.messages import tr
from playground.ui.plots.look import TINTS, Look, Styles, dot_style, field_style, line_style
from playground.ui.plots.symbols import paint_symbol
from playground.ui.plots.text import ROW, printable

MORE = "more"  # the role of the entry that stands for those with no room
_SAMPLE, _GAP = 1.3, 0.75  # in heights of the text
_HARDLY_SMALLER, _SHRINK = 0.88, 0.96
_MOST_ROWS = 4


class Legend(pg.GraphicsObject):
    """It never leaves its room. With `folds`, entries go behind a last one; else all shrink."""

    def __init__(
        self, keys: Sequence[Key], room: QRectF, look: Look, styles: Styles, folds: bool = False
    ) -> None:
        super().__init__()
        self._look = look
        self.styles = styles
        shown = list(keys)
        scale = 1.0
        self.folded: Sequence[Key] = ()
        while not _fits(boxes := _flow(shown, room.width() / scale, look), room, scale):
            if folds and scale * _SHRINK < _HARDLY_SMALLER and len(self.folded) < len(keys):
                kept = len(keys) - len(self.folded) - 1
                self.folded = keys[kept:]
                shown = [*keys[:kept], Key(tr("More"), MORE)]
            else:
                scale *= _SHRINK
        self.entries = list(zip(shown, boxes, strict=True))
        self._bounds = _around(boxes)
        self.setScale(scale)
        self.setPos(room.topLeft())

    def width(self) -> float:
        return float(self._bounds.width() * self.scale())

    def boundingRect(self) -> QRectF:
        return self._bounds

    def places(self) -> dict[Key, QRectF]:
        """Where each entry lies in the widget."""
        return {key: self.sceneTransform().mapRect(box) for key, box in self.entries}

    def key_at(self, pixel: QPointF) -> Key | None:
        near = (key for key, box in self.places().items() if box.contains(pixel))
        return next(near, None)

    def paint(self, painter: QPainter, *_: Any) -> None:
        look = self._look
        painter.setFont(look.font)
        for key, box in self.entries:
            painter.setPen(look.colour("muted", alpha=0.7) if key.off else look.colour("ink"))
            down = (box.height() - look.em) / 2 + look.metrics.ascent()
            painter.drawText(box.topLeft() + QPointF(_SAMPLE * look.em, down), printable(key.text))
            middle = QPointF(box.left() + 0.55 * look.em, box.center().y())
            paint_sample(painter, key, middle, look, self.styles)


def paint_sample(painter: QPainter, key: Key, at: QPointF, look: Look, styles: Styles) -> None:
    reach = QPointF(0.55 * look.em, 0)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setOpacity(0.3 if key.off else 1.0)
    if key.role == MORE:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(look.colour("ink"))
        for step in (-0.6, 0, 0.6):
            painter.drawEllipse(at + reach * step, 0.09 * look.em, 0.09 * look.em)
    elif key.area:
        stops = [look.colour(name, alpha=a) for name, a in field_style(key.role, styles).stops]
        if key.role in TINTS:
            stops = [look.colour("paper", group, 0.6) for group in (0, None, 1)]
        gradient = QLinearGradient(at - reach, at + reach)
        gradient.setStops([(index / (len(stops) - 1), stop) for index, stop in enumerate(stops)])
        corner = QPointF(0.5, 0.33) * look.em
        painter.setPen(look.colour("line"))
        painter.setBrush(gradient)
        painter.drawRect(QRectF(at - corner, at + corner))
    elif key.line:
        painter.setPen(look.pen(line_style(key.role, styles), key.group))
        painter.drawLine(QLineF(at - reach, at + reach))
    else:
        style = dot_style(key.role, styles)
        style = replace(style, alpha=max(style.alpha, 0.6))  # one alone must show
        size = min(max(style.size, 6), 12) * look.scale
        paint_symbol(painter, look, style, -1 if key.group is None else key.group, size, at)
    painter.restore()


def rows_needed(keys: Sequence[Key], width: float, look: Look) -> int:
    """The fewest in which the legend hardly shrinks."""
    height = _around(_flow(keys, width / 0.93, look)).height()
    return min(round(height / (ROW * look.em)), _MOST_ROWS)


def _flow(keys: Sequence[Key], width: float, look: Look) -> list[QRectF]:
    """Each entry's box, as words are set in lines."""
    boxes = []
    left = top = 0.0
    for key in keys:
        length = _SAMPLE * look.em + look.metrics.horizontalAdvance(printable(key.text)) + 1
        if left and left + length > width:
            left = 0.0
            top += ROW * look.em
        boxes.append(QRectF(left, top, length, ROW * look.em))
        left += length + _GAP * look.em
    return boxes


def _around(boxes: Sequence[QRectF]) -> QRectF:
    right = max((box.right() for box in boxes), default=0)
    return QRectF(0, 0, right, boxes[-1].bottom() if boxes else 0)


def _fits(boxes: Sequence[QRectF], room: QRectF, scale: float) -> bool:
    size = _around(boxes).size() * scale
    return size.width() <= room.width() + 0.01 and size.height() <= room.height() + 0.01
