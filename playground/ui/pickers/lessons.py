"""Chooses a lesson."""

from functools import partial

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu, QWidget

from playground.lessons.lesson import shipped_lessons
from playground.ui.panels.lesson import LessonPanel
from playground.ui.state.store import Store
from playground.ui.widgets.basic import literal


class LessonPicker(QMenu):
    def __init__(self, window: QWidget, store: Store, panel: LessonPanel) -> None:
        super().__init__(window)
        self._panel = panel

    def start(self) -> None:
        self.clear()
        for number, lesson in enumerate(shipped_lessons().values(), start=1):
            self.addAction(literal(f"{number}. {lesson.title}"), partial(self._panel.start, lesson))
        self.popup(QCursor.pos())
