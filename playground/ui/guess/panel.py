"""The user's own fit, beside the model's."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame

from playground.ui.state.store import Store
from playground.ui.workers.studies import StudyRunner


class GuessPanel(QFrame):
    def __init__(self, store: Store, runner: StudyRunner) -> None:
        super().__init__()
        self.commands: list[QAction] = []  # for the menus
