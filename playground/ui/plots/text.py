"""Labels and legends. Users' words are never read as HTML."""

import html
import re
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QTransform
from PySide6.QtWidgets import QGraphicsSimpleTextItem

from playground.core.marks import Key, Label
from playground.ui.plots.frame import Frame, to_view
from playground.ui.plots.look import LABELS, Look, Styles, dot_style, line_style
from playground.ui.plots.symbols import paint_symbol

ROW, _SAMPLE, _GAP = 1.25, 1.4, 0.8  # in heights of the text


def printable(text: str) -> str:
    """Without the characters that an SVG file cannot hold."""
    return re.sub("[\x00-\x1f\ufffe\uffff]", " ", text)


class LabelItem(QGraphicsSimpleTextItem):
    """One line of plain text, which keeps its size in a zoom."""

    def display(self, label: Label, frame: Frame, look: Look, styles: Styles) -> None:
        self.setFlag(self.GraphicsItemFlag.ItemIgnoresTransformations)
        self.write(label.text, look, LABELS.get(label.role, "ink"), label.anchor)
        self.setPos(*to_view(label.xy, frame.log))

    def write(self, text: str, look: Look, colour: str, anchor: tuple[float, float]) -> None:
        self.setFont(look.font)
        self.setBrush(look.colour(colour))
        self.setText(printable(text))
        width, height = (self.boundingRect().size() * self.scale()).toTuple()
        self.setTransform(QTransform.fromTranslate(-anchor[0] * width, -anchor[1] * height))


class _Sample(pg.ItemSample):
    def __init__(self, key: Key, look: Look, styles: Styles) -> None:
        super().__init__(key)
        self._look, self._styles = look, styles
        self.setFixedWidth(_SAMPLE * look.em)
        self.setFixedHeight(ROW * look.em)

    def boundingRect(self) -> QRectF:
        return self.rect()

    def paint(self, painter: QPainter, *_: Any) -> None:
        key, look = self.item, self._look
        at, reach = QPointF(0.6, 0.55) * look.em, QPointF(0.6 * look.em, 0)
        if key.line:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(look.pen(line_style(key.role, self._styles), key.group))
            painter.drawLine(QLineF(at - reach, at + reach))
        else:
            style, group = dot_style(key.role, self._styles), -1 if key.group is None else key.group
            paint_symbol(painter, look, style, group, min(max(style.size, 6), 12) * look.scale, at)


class Legend(pg.LegendItem):
    """It wraps into as many columns as suit its room, and shrinks sooner than leave it."""

    def __init__(self, keys: Sequence[Key], room: QRectF, look: Look, styles: Styles) -> None:
        shrink, columns = _best_columns(keys, room.width(), room.height() / (ROW * look.em), look)
        super().__init__(frame=False, horSpacing=0, colCount=columns)
        self.setLabelTextColor(look.colour("ink"))
        self.setLabelTextSize(f"{look.font.pixelSize()}px")
        self.setFlag(self.GraphicsItemFlag.ItemIgnoresTransformations, False)
        self.layout.setContentsMargins(0, 0, 0, 0)
        for key in keys:
            self.addItem(_Sample(key, look, styles), html.escape(printable(key.text)))
        for _, label in self.items:
            label.item.setFont(look.font)
            label.item.document().setDocumentMargin(0)
            label.updateMin()
        for column in range(columns):
            self.layout.setColumnSpacing(2 * column + 1, _GAP * look.em)
        self.resize(0, 0)  # to its smallest
        self.setScale(shrink)

    def key_at(self, pixel: QPointF) -> Key | None:
        for sample, label in self.items:
            if (sample.sceneBoundingRect() | label.sceneBoundingRect()).contains(pixel):
                key: Key = sample.item
                return key
        return None


def rows_needed(keys: Sequence[Key], width: float, look: Look) -> int:
    """The fewest in which the legend hardly shrinks."""
    fitting = (n for n in range(1, 5) if _best_columns(keys, width, n, look)[0] >= 0.9)
    return next(fitting, 4) if keys else 0


def _best_columns(keys: Sequence[Key], width: float, rows: float, look: Look) -> tuple[float, int]:
    """The scale at which the keys fit, and the number of columns that makes it largest."""
    widths = [look.metrics.horizontalAdvance(key.text) + (_SAMPLE + _GAP) * look.em for key in keys]

    def scale(columns: int) -> float:
        needed = sum(max(widths[column::columns]) for column in range(columns))
        return min(1.0, width / needed, round(rows, 3) / -(-len(keys) // columns))

    return max((scale(columns), columns) for columns in range(1, len(keys) + 1))
