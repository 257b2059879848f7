"""Another sample, with fading traces of the earlier fits."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from playground.ui.canvas.stage import Stage
from playground.ui.state.store import Store


class AnotherSample(QObject):
    def __init__(self, window: QWidget, store: Store, stage: Stage) -> None:
        super().__init__(window)
        self.commands: list[QAction] = []  # for the menus
