"""The ways to put several fits side by side."""

from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from playground.core.messages import tr
from playground.engine import edits
from playground.ui.state.store import Store
from playground.ui.widgets.basic import keep_icon


class CompareMenu(QMenu):
    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(tr("&Compare"), window)
        keep_icon(self.menuAction(), "view-grid-outline", store)
        self.pin = QAction(tr("&Pin these settings"), self, shortcut=QKeySequence("Ctrl+D"))
        self.pin.triggered.connect(lambda: partial(store.apply, edits.pin)())
        self.addAction(self.pin)
        window.addAction(self.pin)
