"""Opens the files that macOS sends. It starts no new process for a double-click, as others do."""

from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from playground.engine.edits import opening
from playground.ui.window import Window


class Application(QApplication):
    """An event filter would do too, but it would run Python for every event of every widget."""

    def __init__(self, arguments: list[str]) -> None:
        super().__init__(arguments)
        self._opened: list[Window] = []  # nothing else keeps them alive

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent) or not event.file():
            return super().event(event)
        windows = (each for each in self.topLevelWidgets() if isinstance(each, Window))
        window = next(filter(_is_unused, windows), None) or self._new_window()
        window.document.open(Path(event.file()))
        window.raise_()
        window.activateWindow()
        return True

    def _new_window(self) -> Window:
        window = Window(opening())
        self._opened.append(window)
        self.aboutToQuit.connect(window.stop)
        window.show()
        window.plugins.start((), False)
        return window


def _is_unused(window: Window) -> bool:
    """Whether it only shows the opening example, and is not about to show anything else."""
    store, work = window.store, window.document.work
    used = store.can_undo or store.can_redo or store.in_lesson or work.value != work.example
    reading = window.file_tasks.worker.busy or window.document.preview
    asking = QApplication.activeModalWidget()
    return window.isVisible() and not (used or reading or asking or window.editor)
