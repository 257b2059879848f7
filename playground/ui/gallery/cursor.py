"""The keyboard's stand-in for the mouse, on the drawing pad and in the graph editor."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QWidget

from playground.core.arrays import Floats
from playground.engine.notices import Notice
from playground.ui.plots.look import Look
from playground.ui.state.store import Store
from playground.ui.widgets.basic import ARROWS

_STEP = 8  # pixels. A longer one could jump over an edge of a graph
_DIAMOND = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])


def step_of(event: QKeyEvent, look: Look) -> Floats:
    return np.multiply(ARROWS[event.key()], _STEP * look.scale)


def paint_cursor(painter: QPainter, at: Floats, look: Look, filled: bool = False) -> None:
    """The canvas's diamond, with a rim that keeps it visible on ink."""
    corners = [QPointF(*corner) for corner in at + 10 * look.scale * _DIAMOND]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(look.colour("accent") if filled else Qt.BrushStyle.NoBrush)
    for colour, width in ("paper", 4), ("accent", 2):
        painter.setPen(QPen(look.colour(colour), width))
        painter.drawPolygon(corners)


def tell_keys(widget: QWidget, store: Store, line: str) -> None:
    """Under the picture, and to a screen reader."""
    widget.setAccessibleDescription(line)
    store.notice_posted.emit(Notice("hint", line))
