"""Makes a lesson from the states of the window, with no code."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QWidget,
)

from playground.core.errors import PlaygroundError
from playground.files.experiments.saving import restored, saved_form
from playground.lessons.lesson import (
    MAX_STEPS,
    SUFFIX,
    Lesson,
    Step,
    open_lesson,
    save_lesson,
)
from playground.ui.dialogs.step_form import StepForm
from playground.ui.faults import app_folder
from playground.ui.state.recovery import dated_name
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    ask_where_to_save,
    boxed,
    column,
    configured,
    label,
    push_button,
    row,
)
from playground.ui.workers.file_tasks import FileTasks
from playground.ui.workers.worker import Job, Worker, single_shot

_UNTITLED = "My lesson"


def _draft_path() -> Path:
    return app_folder() / f"draft{SUFFIX}"


def _set_draft_aside() -> Path:
    return _draft_path().replace(app_folder() / f"draft {dated_name(SUFFIX)}")


class LessonEditor(QDialog):
    """The draft is kept as it is typed, and is there again at the next start."""

    def __init__(
        self, parent: QWidget, store: Store, file_tasks: FileTasks, play: Callable[[Lesson], None]
    ) -> None:
        super().__init__(parent)
        self._store, self._play, self.file_tasks, self.drafts = store, play, file_tasks, Worker()
        self.steps: list[Step] = []
        self.title = configured(QLineEdit(_UNTITLED), accessibleName="Lesson title")
        self.list = configured(QListWidget(), accessibleName="Steps")
        self.form, self.status = StepForm(store, self._change), label(name="help", wrap=True)
        self._due = single_shot(self, 1000)
        self._due.timeout.connect(self._keep_draft)
        self._arrange()
        self.title.textEdited.connect(lambda: self._due.start())
        self.list.currentRowChanged.connect(self._fill)
        self._show_steps(0)
        if _draft_path().exists():
            self._open_draft()

    def _arrange(self) -> None:
        moves = row(
            *(push_button(text, partial(self._move, by)) for text, by in (("Up", -1), ("Down", 1))),
            push_button("Delete", self._delete),
        )
        state = row(
            push_button("Show this step", self._show_in_window),
            push_button("Replace it with the current state", self._retake),
            None,
        )
        self._per_step = [boxed(moves), boxed(column(self.form, state))]
        add = push_button("Add the current state as a step", self._add)
        body = row(column(self.list, add, self._per_step[0]), self._per_step[1], spacing=12)
        body.setStretch(1, 1)
        self._whole = [
            push_button("Try it", self._try),
            push_button("Save…", self._save),
        ]
        bottom = row(self.status, push_button("New", self._start_afresh), *self._whole)
        bottom.setStretch(0, 1)
        self.setLayout(column(row(label("Lesson"), self.title), body, bottom, spacing=8, margin=12))
        self.setWindowTitle("Make a lesson")
        self.resize(860, 500)

    def lesson(self) -> Lesson:
        return Lesson(title=self.title.text().strip() or _UNTITLED, steps=tuple(self.steps))

    def _take(self, lesson: Lesson) -> None:
        self.title.setText(lesson.title)
        self.steps = list(lesson.steps)
        self._show_steps(0)

    def _open_draft(self) -> None:
        try:
            self._take(open_lesson(_draft_path()))
        except PlaygroundError as failure:
            self.status.setText(f"{failure} It is kept as {_set_draft_aside()}.")

    def edit(self, lesson: Lesson) -> None:
        def take(whole: Lesson) -> None:
            self._start_afresh()
            if not self.steps:
                self._take(whole)

        self.file_tasks.run("Preparing the steps…", lesson.self_contained, take)

    def _start_afresh(self) -> None:
        if self.steps:
            self.drafts.close()  # a write under way must not land after this one
            self.drafts = Worker()
            if not self._write(_draft_path()):
                return
            _set_draft_aside()
            self.status.setText("The earlier draft is kept, under File ▸ Open recent.")
        self.title.setText(_UNTITLED)
        self.steps = []
        self._show_steps(0)

    def _show_steps(self, current: int) -> None:
        self.list.clear()
        self.list.addItems([f"{n}. {step.title}" for n, step in enumerate(self.steps, start=1)])
        self.list.setCurrentRow(min(current, len(self.steps) - 1))
        for widget in (*self._per_step, *self._whole):
            widget.setEnabled(bool(self.steps))
        self._due.start()

    def _fill(self, index: int) -> None:
        self.form.show_step(self.steps[index] if 0 <= index < len(self.steps) else Step())

    def _change(self, step: Step) -> None:
        if 0 <= (index := self.list.currentRow()) < len(self.steps):
            self.steps[index] = step
            self.list.item(index).setText(f"{index + 1}. {step.title}")
            self._due.start()

    def _try(self) -> None:
        self.hide()
        self._play(self.lesson())

    def _add(self) -> None:
        if len(self.steps) >= MAX_STEPS:
            self.status.setText(f"A lesson has up to {MAX_STEPS} steps.")
            return
        experiment = self._store.experiment
        self.steps.append(Step(experiment.model.title, experiment=saved_form(experiment)))
        self._show_steps(len(self.steps))
        self.form.text.setFocus()

    def _retake(self) -> None:
        index = self.list.currentRow()
        self._change(replace(self.steps[index], experiment=saved_form(self._store.experiment)))
        self._fill(index)

    def _show_in_window(self) -> None:
        if saved := self.steps[self.list.currentRow()].experiment:
            self._store.apply(lambda earlier: restored(saved))

    def _move(self, by: int) -> None:
        index = self.list.currentRow()
        if 0 <= index + by < len(self.steps):
            self.steps.insert(index + by, self.steps.pop(index))
            self._show_steps(index + by)

    def _delete(self) -> None:
        index = self.list.currentRow()
        del self.steps[index]
        self._show_steps(index)

    def _write(self, path: Path) -> bool:
        try:
            save_lesson(self.lesson(), path)
        except PlaygroundError as failure:
            self.status.setText(str(failure))
            return False
        return True

    def _draft_job(self) -> Callable[[], list[None]]:
        lesson = self.lesson() if self.steps else None

        def write() -> list[None]:
            if lesson is None:
                _draft_path().unlink(missing_ok=True)
            else:
                save_lesson(lesson, _draft_path())
            return []

        return write

    def _keep_draft(self) -> None:
        self.drafts.submit(Job(self._draft_job(), str, lambda why: self.status.setText(str(why))))

    def finish(self) -> None:
        """Before the window closes."""
        self._due.stop()
        self.drafts.close()
        with suppress(PlaygroundError, OSError):
            self._draft_job()()

    def _save(self) -> None:
        path = ask_where_to_save(self, "Save the lesson", Path(f"lesson{SUFFIX}"), SUFFIX)
        if path is not None and self._write(path):
            self.status.setText(
                f"Saved {path.name}. It holds its data, so it can be shared as it is."
            )
