"""The table of the points, and the names of the axes."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from playground.ui.canvas.stage import Stage
from playground.ui.state.store import Store


class PreciseEditing(QObject):
    def __init__(self, window: QWidget, store: Store, stage: Stage) -> None:
        super().__init__(window)
        self.commands: list[QAction] = []  # for the menus
