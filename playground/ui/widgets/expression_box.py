"""A box to type a kernel in. It wraps, and is as tall as its text, up to a limit."""

import math

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QSizePolicy, QTextEdit

from playground.core.messages import tr, tr_later
from playground.ui.keys import key_text
from playground.ui.state.store import Store
from playground.ui.widgets.basic import configured

_UNDO, _REDO = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo
_MOST_LINES = 12  # a view may name hundreds of inputs


class ExpressionBox(QTextEdit):
    entered = Signal()
    abandoned = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        configured(self, accessibleName=tr("Kernel expression"), minimumWidth=60)
        self._store = store
        hint = tr_later("Type a kernel, such as 0.3*linear + rbf(gamma=2), and press {key}")
        self.setToolTip(tr(hint, key=key_text("Enter")))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.document().setDocumentMargin(3)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.textChanged.connect(self._clear_mark)
        store.gesture_ended.connect(self._fit)

    def _fit(self) -> None:
        if not self._store.in_gesture:  # or the slider below would move under the hand
            wanted, most = (
                self.document().size().height(),
                _MOST_LINES * self.fontMetrics().height(),
            )
            self.setFixedHeight(math.ceil(min(wanted, most)) + 2 * self.frameWidth())
            bars = Qt.ScrollBarPolicy
            self.setVerticalScrollBarPolicy(
                bars.ScrollBarAlwaysOn if wanted > most else bars.ScrollBarAlwaysOff
            )

    def _clear_mark(self) -> None:
        self.setExtraSelections([])

    def point_at(self, start: int, end: int) -> None:
        """Selects and underlines these characters."""
        cursor, last = self.textCursor(), self.document().characterCount() - 1
        cursor.setPosition(min(start, last))
        cursor.setPosition(min(end, last), QTextCursor.MoveMode.KeepAnchor)
        style = QTextCharFormat()
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        style.setUnderlineColor(self._store.look.colour("mistake"))
        mark = QTextEdit.ExtraSelection()
        mark.cursor = cursor
        mark.format = style
        self.setExtraSelections([mark])
        self.setTextCursor(cursor)

    def event(self, event: QEvent) -> bool:
        # Undo belongs to the experiment, unless there is typing to undo.
        asked = isinstance(event, QKeyEvent) and any(map(event.matches, (_UNDO, _REDO)))
        typed = asked and self.document().isUndoAvailable()
        if asked and not typed and event.type() == QEvent.Type.ShortcutOverride:
            event.ignore()
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
        elif event.key() == Qt.Key.Key_Escape and self.document().isUndoAvailable():
            self.abandoned.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.entered.emit()
