"""Labels. Users' words are never read as HTML."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtGui import QColor, QFont, QPainter, QTransform
from PySide6.QtWidgets import QGraphicsSimpleTextItem

from playground.core.marks import Label
from playground.ui.plots.frame import Frame, to_view
from playground.ui.plots.look import LABELS, Look, Styles

ROW = 1.25  # in heights of the text
_MOST_ENLARGED = 2.5
_BOLD_WIDTH = 1.15  # of that of plain type


def printable(text: str) -> str:
    """Without the characters that an SVG file cannot hold."""
    return re.sub("[\x00-\x1f\ufffe\uffff]", " ", text)


@lru_cache(maxsize=64)
def _sized(look: Look, factor: float) -> Look:
    return replace(look, scale=max(int(look.font.pixelSize() * factor), 1) / 12)


class LabelItem(QGraphicsSimpleTextItem):
    """One line of plain text, which keeps its size in a zoom."""

    _backing: QColor | None = None

    def paint(self, painter: QPainter, *args: Any) -> None:
        if self._backing is not None:
            painter.fillRect(self.boundingRect(), self._backing)
        super().paint(painter, *args)

    def display(self, label: Label, frame: Frame, look: Look, styles: Styles) -> None:
        self._backing = look.colour("paper") if label.role == "tag" else None
        self.setFlag(self.GraphicsItemFlag.ItemIgnoresTransformations)
        text = label.text
        if label.room is not None:
            width, height = np.abs(frame.stretch * label.room)
            width /= _BOLD_WIDTH if label.bold else 1
            fits = min(width / (look.metrics.horizontalAdvance(label.text) + 1), height / look.em)
            text = text if fits >= label.least else ""
            look = _sized(look, round(min(fits, label.size or _MOST_ENLARGED), 2))
        elif label.size is not None:
            look = _sized(look, label.size)
        self.write(text, look, LABELS.get(label.role, "ink"), label.anchor, label.bold)
        self.setPos(*to_view(label.xy, frame.log))

    def write(
        self, text: str, look: Look, colour: str, anchor: tuple[float, float], bold: bool = False
    ) -> None:
        font = QFont(look.font)
        font.setBold(bold)
        self.setFont(font)
        self.setBrush(look.colour(colour))
        self.setText(printable(text))
        width, height = (self.boundingRect().size() * self.scale()).toTuple()
        self.setTransform(QTransform.fromTranslate(-anchor[0] * width, -anchor[1] * height))
