"""A pad to draw a digit on."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from playground.core.arrays import Floats
from playground.core.messages import tr
from playground.ui.gallery.cursor import paint_cursor, step_of, tell_keys
from playground.ui.keys import DELETES, ENTERS, key_text
from playground.ui.state.store import Store
from playground.ui.widgets.basic import ARROWS

_SIDE, _MARGIN = 124, 6


class Pad(QWidget):
    drawn = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setAccessibleName(tr("Drawing pad"))
        self.setToolTip(tr("Draw a digit. Right-click clears."))
        self._store = store
        self._lines: list[list[QPointF]] = []
        self._cursor: Floats | None = None  # the keyboard's
        self._pen_down = False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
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
        self._pen_down = False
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

    def focusInEvent(self, event: QEvent) -> None:
        self._cursor = np.full(2, self.width() / 2)
        self._tell_keys()

    def focusOutEvent(self, event: QEvent) -> None:
        self._cursor, self._pen_down = None, False
        self.update()

    def _tell_keys(self) -> None:
        line = tr(
            "The arrows move the pen. {enter} lowers or lifts it, and {delete} clears.",
            enter=key_text("Enter"),
            delete=key_text("Del"),
        )
        tell_keys(self, self._store, line)
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._cursor is None or event.key() not in (*ARROWS, *ENTERS, *DELETES):
            event.ignore()
            return
        if event.key() in DELETES:
            self.clear()
        elif event.key() in ENTERS:
            self._pen_down = not self._pen_down
            self._lines += [[]] if self._pen_down else []
        else:
            moved = self._cursor + step_of(event, self._store.look)
            self._cursor = np.clip(moved, _MARGIN, self.width() - _MARGIN)
        if self._pen_down:
            self._lines[-1].append(QPointF(*self._cursor))
            self._changed()
        self._tell_keys()

    def paintEvent(self, event: QPaintEvent) -> None:
        look = self._store.look
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(look.colour("accent"))
            painter.setBrush(look.colour("window"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 5, 5)
            if not self._lines and self._cursor is None:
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
            if self._cursor is not None:
                paint_cursor(painter, self._cursor, look, self._pen_down)
