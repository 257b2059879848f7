"""The button that swaps a view onto the stage, and back."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton

from playground.core.messages import tr
from playground.engine import edits
from playground.engine.experiment import Stage
from playground.ui.keys import bindings, with_key
from playground.ui.state.store import Store
from playground.ui.widgets.basic import configured, set_icon, tool_button


class StageAction(QAction):
    def __init__(self, store: Store, view: Stage, title: str, key: str) -> None:
        super().__init__(title, store, checkable=True)
        self.setShortcuts(bindings(key))
        self._store = store
        self._view = view
        self._shown: object = None
        self.triggered.connect(self._swap)
        store.adjusted.connect(self._refresh)
        store.look_changed.connect(self._refresh)
        self._refresh()

    def button(self) -> QToolButton:
        return configured(tool_button(self), iconSize=QSize(16, 16))

    def _swap(self, on: bool) -> None:
        self._store.apply(lambda e: edits.set_display(e, stage=self._view if on else "canvas"))

    def _refresh(self) -> None:
        on = self._store.experiment.display.stage == self._view
        self.setChecked(on)
        if (on, self._store.look.theme) != self._shown:
            self._shown = on, self._store.look.theme
            set_icon(self, "arrow-collapse" if on else "arrow-expand", self._store)
            title = tr("Back to the canvas") if on else self.iconText()
            self.setToolTip(with_key(title, self.shortcut()))
