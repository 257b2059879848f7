"""Asks which lesson to export as a handout, and whether with its answers."""

import re
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from playground.core.messages import tr
from playground.engine.notices import Notice
from playground.lessons.course import shipped_lessons
from playground.lessons.homework.terms import is_handed_out
from playground.lessons.lesson import Lesson
from playground.ui.export.handout import write_handout
from playground.ui.file_dialogs import ask_where_to_save
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    Chooser,
    column,
    configured,
    label,
    push_button,
    row,
)
from playground.ui.workers.file_tasks import FileTasks


class HandoutDialog(QDialog):
    def __init__(self, parent: QWidget, store: Store, tasks: FileTasks, shown: Lesson | None):
        super().__init__(parent)
        self.setWindowTitle(tr("Export a handout"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._store, self._tasks = store, tasks
        self._lessons: list[Lesson] = [*shipped_lessons().values()]
        titles = [f"{n}. {lesson.title}" for n, lesson in enumerate(self._lessons, start=1)]
        if shown is not None and shown not in self._lessons:
            self._lessons.insert(0, shown)
            titles.insert(0, shown.title)
        self.chooser = Chooser(tr("Lesson"), self._choose)
        self.chooser.setMinimumContentsLength(36)
        self.chooser.offer(enumerate(titles), self._lessons.index(shown) if shown else 0)
        self.answers = QCheckBox(tr("With the answers"))
        about = label(tr("An A4 PDF of every step, with its picture and its question."), "help")
        save = configured(push_button(tr("Save…"), self._save), objectName="primary", default=True)
        buttons = row(push_button(tr("Cancel"), self.reject), None, save)
        self.setLayout(column(about, self.chooser, self.answers, buttons, spacing=10, margin=14))
        self._choose(self.chooser.currentIndex())

    def _choose(self, index: int) -> None:
        self._lesson = self._lessons[index]
        self.answers.setHidden(is_handed_out(self._lesson))

    def _save(self) -> None:
        answers = self.answers.isChecked() and not self.answers.isHidden()
        title = self._lesson.title[:60]
        name = tr("{title} (with the answers)", title=title) if answers else title
        name = "-".join(re.findall(r"\w+", name.lower())) or "handout"
        path = ask_where_to_save(self, self.windowTitle(), f"{name}.pdf", ".pdf")
        if path is not None:
            store, written = self._store, Notice("hint", tr("Wrote {name}.", name=path.name))
            work = partial(write_handout, self._lesson, path, answers)
            self._tasks.run(tr("Exporting…"), work, lambda _: store.notice_posted.emit(written))
            self.accept()


def ask_for_handout(window: QWidget, store: Store, tasks: FileTasks, shown: Lesson | None) -> None:
    HandoutDialog(window, store, tasks, shown).open()
