"""Sets a lesson as homework."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLayout, QWidget

from playground.core.messages import tr
from playground.core.text import valid_text
from playground.files.windows import file_name
from playground.lessons.homework.personal import challenges_in
from playground.lessons.homework.setting import Prepared, prepared, save_homework
from playground.lessons.homework.terms import Homework
from playground.lessons.lesson import SUFFIX, Lesson
from playground.ui.file_dialogs import ask_where_to_save
from playground.ui.homework.working import WorkingDialog
from playground.ui.state.recent import HOMEWORK_SET, remember
from playground.ui.widgets.basic import (
    Chooser,
    boxed,
    column,
    configured,
    label,
    push_button,
    row,
)

_ATTEMPTS = 1, 2, 3, 5, 10
_WIDTH = 38  # in heights of the type


class SettingDialog(WorkingDialog):
    """The challenges are checked whenever an option changes, so the findings come before Save."""

    def __init__(self, parent: QWidget, lesson: Lesson) -> None:
        super().__init__(parent, tr("Set as homework"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._lesson = lesson
        self._ready: Prepared | None = None
        terms = lesson.homework or Homework(attempts=3)
        self.personal = QCheckBox(tr("Give each student other data in the challenges"))
        self.personal.setChecked(terms.personal)
        self.corrects = QCheckBox(tr("This corrects the homework that I have already sent"))
        self.attempts = Chooser(tr("Attempts at each challenge"), lambda _: None)
        self._counts = [*sorted({*_ATTEMPTS, terms.attempts} - {0}), 0]
        options = ((n, str(n) if n else tr("Any number")) for n in self._counts)
        self.attempts.offer(options, terms.attempts)
        self.attempts.setMinimumContentsLength(11)
        attempts = row(label(tr("Attempts at each challenge")), self.attempts, None)
        challenges = boxed(column(self.personal, attempts, spacing=8))
        self._options = boxed(column(challenges, self.corrects, spacing=8))
        self._about = label(
            tr(
                "You get two files: one to send, and your own copy. "
                "Students send back an .answers file, for Lessons ▸ Mark homework.\n\n"
                "The file to send leaves out the challenges' solutions and the model answers to "
                "written questions. It does hold the right choices, their explanations and the "
                "test points, which a text editor shows. So it does not suit an exam."
            ),
            "help",
            wrap=True,
        )
        self.save = configured(push_button(tr("Save…"), self._save), objectName="primary")
        self._close = push_button(tr("Cancel"), self.reject)
        title = label(lesson.title, "title", wrap=True)
        parts = title, self._about, self._options, self.status, self.bar
        self.setLayout(
            layout := column(*parts, row(None, self._close, self.save), spacing=12, margin=16)
        )
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.ensurePolished()
        for text in (title, self._about, self.status):
            text.setFixedWidth(_WIDTH * self.fontInfo().pixelSize())
        challenges.setVisible(bool(challenges_in(lesson)))
        self.corrects.setVisible(bool(terms.id))
        for box in (self.personal, self.corrects):
            box.toggled.connect(self._check)
        self._check()

    def refresh(self) -> None:
        self.save.setEnabled(bool(self._ready) and not self.busy)

    def _check(self) -> None:
        def done(found: Prepared) -> None:
            self._ready = found
            self.status.setText("\n\n".join(found.findings))

        self._ready = None
        options = self.personal.isChecked(), self.corrects.isChecked()
        self.run(tr("Checking the challenges…"), partial(prepared, self._lesson, *options), done)

    def _save(self) -> None:
        name = file_name(tr("{title} - homework", title=self._lesson.title[:40]), SUFFIX)
        title = tr("Save the file to send")
        if path := ask_where_to_save(self, title, name, SUFFIX):
            self.save_to(path)

    def save_to(self, path: Path) -> None:
        def done(beside: Path) -> None:
            remember(beside)
            remember(beside, HOMEWORK_SET)
            texts = [
                tr("Send this to your students:\n{name}", name=path.name),
                tr("Keep this, with the solutions, for yourself:\n{name}", name=beside.name),
                tr("Both are in {folder}.", folder=path.absolute().parent),
            ]
            self.status.setText(valid_text("\n\n".join(texts)))
            self._close.setText(tr("Close"))
            for widget in (self._about, self._options, self.save):
                widget.hide()

        assert self._ready is not None
        copy = self._ready.with_attempts(self._counts[self.attempts.currentIndex()])
        self.run(tr("Saving…"), partial(save_homework, copy, path), done)


def set_as_homework(parent: QWidget, lesson: Lesson) -> SettingDialog:
    dialog = SettingDialog(parent, lesson)
    dialog.open()
    return dialog
