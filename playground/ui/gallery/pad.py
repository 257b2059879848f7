"""A pad to draw a digit on."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from playground.core.arrays import Floats
from playground.core.messages import tr
from playground.ui.state.store import Store

_SIDE = 124


class Pad(QWidget):
    drawn = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setAccessibleName(tr("Drawing pad"))
        self.setToolTip(tr("Draw a digit. Right-click clears."))
        self._store = store
        self._lines: list[list[QPointF]] = []
        self.setCursor(Qt.CursorShape.CrossCursor)
        store.look_changed.connect(self._resize)
        self._resize()

    def _resize(self) -> None:
        side = round(_SIDE * self._store.look.scale)
        self.setFixedSize(side, side)

    @property
    def strokes(self) -> list[Floats]:
        return [np.array([point.toTuple() for point in line]) for line in self._lines]

    def clear(self) -> None:
        if self._lines:
            self._lines = []
            self._changed()

    def _changed(self) -> None:
        self.update()
        self.drawn.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._lines.append([event.position()])
            self._changed()
        else:
            self.clear()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._lines and event.buttons() & Qt.MouseButton.LeftButton:
            self._lines[-1].append(event.position())
            self._changed()

    def paintEvent(self, event: QPaintEvent) -> None:
        look = self._store.look
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(look.colour("accent"))
            painter.setBrush(look.colour("window"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 5, 5)
            if not self._lines:
                painter.setPen(look.colour("muted"))
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter, tr("Draw a digit\nhere")
                )
            pen = QPen(look.colour("ink"), 9 * look.scale)
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            for line in self._lines:
                painter.drawPolyline([*line, line[-1] + QPointF(0.1, 0)])
