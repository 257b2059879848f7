"""The button that starts a fit by hand. It takes no room, and is not on the first screen."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QAction

from playground.engine.guess.rules import active_guess
from playground.ui.panels.more import MorePanel
from playground.ui.state.store import Store
from playground.ui.widgets.basic import configured, tool_button


class Door(QObject):
    """It stands beside More, once that is open or the mouse has been over the controls."""

    def __init__(self, store: Store, action: QAction, more: MorePanel) -> None:
        super().__init__(more)
        self._store = store
        self._action = action
        self._toggle = more.toggle
        self._pointed_at = False
        self._button = tool_button(action, text=True)
        size = QSize(14, 14)
        configured(self._button, usualIconSize=size, iconSize=size, objectName="framed")
        self._button.setParent(more)
        self._column = more.parent()
        self._column.installEventFilter(self)  # type: ignore[union-attr]
        self._toggle.installEventFilter(self)
        for signal in (self._toggle.toggled, store.adjusted, store.look_changed):
            signal.connect(self._refresh)
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kinds = QEvent.Type
        if event.type() == kinds.Enter and watched is self._column:
            self._pointed_at = True
            self._refresh()
        elif event.type() in (kinds.Resize, kinds.Move):
            self._refresh()
        return False

    def _refresh(self) -> None:
        button, place = self._button, self._toggle.geometry()
        offered = self._action.isEnabled() and active_guess(self._store.experiment) is None
        wanted = self._pointed_at or self._toggle.isChecked()
        button.setVisible(offered and wanted and self._store.focus is None)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        if self._toggle.sizeHint().width() + button.sizeHint().width() > place.width():
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        button.adjustSize()
        button.move(place.right() - button.width(), place.center().y() - button.height() // 2 + 1)
