"""Makes a lesson from the states of the window, with no code."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QWidget

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, trn
from playground.files.experiments.saving import restored, saved_form
from playground.files.work import Copy, Work, dated_name, stamp_of
from playground.lessons.lesson import MAX_STEPS, SUFFIX, Lesson, Step
from playground.lessons.lesson_files import open_lesson, save_lesson
from playground.ui.dialogs.sizing import resize_for_text
from playground.ui.dialogs.step_form import StepForm
from playground.ui.state.document import Document, last_folder, remember
from playground.ui.state.history import History
from playground.ui.state.recovery import kept_work
from playground.ui.widgets.basic import (
    ask_where_to_save,
    boxed,
    column,
    configured,
    label,
    push_button,
    row,
)

_UNDO, _REDO = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo


class LessonWork(Work[Lesson]):
    def write(self, value: Lesson, path: Path) -> None:
        save_lesson(value, path)

    def backup_name(self, value: Lesson) -> str:
        size, name = len(value.steps), value.title[:36]
        text = trn("lesson {name}, {count} step", "lesson {name}, {count} steps", size, name=name)
        return dated_name(text, SUFFIX)

    def is_saved(self, value: Lesson) -> bool:
        return not value.steps or super().is_saved(value)


def _blank() -> LessonWork:
    return LessonWork(Lesson(title=tr("My lesson"), steps=()))


class LessonEditor(QDialog):
    """The draft is kept as it is typed, and is there again at the next start."""

    def __init__(self, parent: QWidget, document: Document, play: Callable[[Lesson], None]) -> None:
        super().__init__(parent)
        self._document = document
        self._store = document.store
        self._play = play
        self._history = History[tuple[LessonWork, Lesson, int]]()  # with the step on show
        self.title = configured(QLineEdit(), accessibleName=tr("Lesson title"))
        self.list = configured(QListWidget(), accessibleName=tr("Steps"), wordWrap=True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.form = StepForm(self._store, self._change_step)
        self.status = label(name="help", wrap=True)
        self._arrange()
        self.title.textEdited.connect(self._change_title)
        self.list.currentRowChanged.connect(self._fill)
        form = self.form
        for field in (self.title, form.text, form.answer, form.limit, *form.lines.values()):
            field.installEventFilter(self)
        QShortcut(_UNDO, self, self._undo.click)
        QShortcut(_REDO, self, self._redo.click)
        self._show(self._last_draft(), 0)

    def _arrange(self) -> None:
        moves = row(
            push_button(tr("Up"), partial(self._move, -1)),
            push_button(tr("Down"), partial(self._move, 1)),
            push_button(tr("Delete"), self._delete),
        )
        state = row(
            push_button(tr("Show this step"), self._show_in_window),
            push_button(tr("Replace it with the current state"), self._retake),
            None,
        )
        self._per_step = [boxed(moves), boxed(column(self.form, state))]
        how = tr(
            "Set the window up as a step should show it, and add it. Then write its text here."
        )
        self._how = configured(label(how, wrap=True), alignment=Qt.AlignmentFlag.AlignCenter)
        add = push_button(tr("Add the current state as a step"), self._add)
        steps = column(self.list, configured(add, objectName="primary"), self._per_step[0])
        body = row(steps, self._per_step[1], self._how, spacing=12)
        for index, share in enumerate((3, 8, 8)):
            body.setStretch(index, share)
        self._undo = push_button(tr("Undo"), partial(self._move_history, back=True))
        self._redo = push_button(tr("Redo"), partial(self._move_history, back=False))
        self._whole = [push_button(tr("Try it"), self._try), push_button(tr("Save…"), self._save)]
        new = push_button(tr("New"), lambda: self._take(_blank()))
        bottom = row(self.status, new, *self._whole)
        bottom.setStretch(0, 1)
        top = row(label(tr("Lesson")), self.title, self._undo, self._redo)
        self.setLayout(column(top, body, bottom, spacing=8, margin=12))
        self.setWindowTitle(tr("Make a lesson"))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The fields leave undo and redo to the lesson's own history."""
        override = event.type() == QEvent.Type.ShortcutOverride
        return override and isinstance(event, QKeyEvent) and any(map(event.matches, (_UNDO, _REDO)))

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.work.value.steps

    def _last_draft(self) -> LessonWork:
        for path in (path for path in kept_work() if path.suffix == SUFFIX):
            try:
                stamp, lesson = stamp_of(path), open_lesson(path)
                return LessonWork(lesson, backup=Copy(path, stamp, lesson))
            except PlaygroundError as failure:
                self.status.setText(tr("{cause} It is kept as {path}.", cause=failure, path=path))
        return _blank()

    def start(self, draft: Copy | None) -> None:
        if draft and draft.value not in (None, self.work.value):
            self._take(LessonWork(draft.value, backup=draft))
        if self.isHidden():
            resize_for_text(self, 70, 46)
        self.show()
        self.raise_()

    def edit(self, lesson: Lesson | None) -> None:
        def take(whole: Lesson) -> None:
            self._take(LessonWork(whole, example=whole))

        if lesson is not None:
            self._document.tasks.run(tr("Preparing the steps…"), lesson.self_contained, take)

    def _take(self, work: LessonWork) -> None:
        if not self.work.is_saved(self.work.value):
            self.status.setText(tr("The earlier draft is kept, under File ▸ Open recent."))
        self._history.record(self._state())
        self._show(work, 0)

    def _state(self) -> tuple[LessonWork, Lesson, int]:
        return self.work, self.work.value, self.list.currentRow()

    def _move_history(self, back: bool) -> None:
        work, lesson, current = self._history.move(self._state(), back)
        work.value = lesson
        self._show(work, current)

    def _change(self, run: object | None = None, **changes: object) -> None:
        if (lesson := replace(self.work.value, **changes)) != self.work.value:
            self._history.record(self._state(), run)
            self.work.value = lesson
            self._enable()

    def _change_title(self, text: str) -> None:
        self._change("title", title=text.strip() or tr("My lesson"))

    def _change_step(self, step: Step, typed_in: str = "") -> None:
        """Typing in one field undoes as one."""
        if 0 <= (index := self.list.currentRow()) < len(self.steps):
            steps = *self.steps[:index], step, *self.steps[index + 1 :]
            self._change((index, typed_in) if typed_in else None, steps=steps)
            self.list.item(index).setText(f"{index + 1}. {step.title}")

    def _set_steps(self, steps: Sequence[Step], current: int) -> None:
        self._change(steps=tuple(steps))
        self._show(self.work, current)

    def _show(self, work: LessonWork, current: int) -> None:
        self.work: LessonWork = work
        self._document.keeper.hold("draft", work)
        self.title.setText(work.value.title)
        self.list.clear()
        self.list.addItems([f"{n}. {step.title}" for n, step in enumerate(self.steps, start=1)])
        self.list.setCurrentRow(min(current, len(self.steps) - 1))
        self._enable()

    def _enable(self) -> None:
        for widget in (*self._per_step, *self._whole):
            widget.setEnabled(bool(self.steps))
        self._per_step[1].setVisible(bool(self.steps))
        self._how.setVisible(not self.steps)
        self._undo.setEnabled(bool(self._history.past))
        self._redo.setEnabled(bool(self._history.future))

    def _fill(self, index: int) -> None:
        self.form.show_step(self.steps[index] if 0 <= index < len(self.steps) else Step())

    def _try(self) -> None:
        self.hide()
        self._play(self.work.value)

    def _add(self) -> None:
        if len(self.steps) >= MAX_STEPS:
            self.status.setText(tr("A lesson has up to {most} steps.", most=MAX_STEPS))
            return
        experiment = self._store.experiment
        step = Step(tr(experiment.model.title), experiment=saved_form(experiment))
        self._set_steps([*self.steps, step], len(self.steps))
        self.form.text.setFocus()

    def _retake(self) -> None:
        index = self.list.currentRow()
        self._change_step(replace(self.steps[index], experiment=saved_form(self._store.experiment)))
        self._fill(index)

    def _show_in_window(self) -> None:
        if saved := self.steps[self.list.currentRow()].experiment:
            self._store.apply(lambda earlier: restored(saved))

    def _move(self, by: int) -> None:
        index, steps = self.list.currentRow(), list(self.steps)
        if 0 <= index + by < len(steps):
            steps.insert(index + by, steps.pop(index))
            self._set_steps(steps, index + by)

    def _delete(self) -> None:
        index = self.list.currentRow()
        self._set_steps(self.steps[:index] + self.steps[index + 1 :], index)

    def _save(self) -> None:
        name = self.work.file.path if self.work.file else last_folder() / f"lesson{SUFFIX}"
        if (path := ask_where_to_save(self, tr("Save the lesson"), name, SUFFIX)) is None:
            return
        try:
            self.work.save(path)
            remember(path)
            saved = tr("Saved {name}.", name=path.name)
            text = " ".join([saved, tr("It holds its data, so it can be shared as it is.")])
        except PlaygroundError as failure:
            text = str(failure)
        self.status.setText(text)
