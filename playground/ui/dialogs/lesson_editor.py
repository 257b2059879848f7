"""Makes a lesson from the states of the window, with no code."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QWidget,
)

from playground.core.errors import PlaygroundError
from playground.engine.measures import MEASURES
from playground.files.challenges import Challenge, Goal
from playground.files.experiments import restored, saved_form
from playground.files.lessons import (
    MAX_STEPS,
    PANELS,
    SUFFIX,
    Lesson,
    Question,
    Step,
    open_lesson,
    save_lesson,
)
from playground.ui.faults import app_folder
from playground.ui.store import Store
from playground.ui.widgets import (
    Chooser,
    ask_where_to_save,
    boxed,
    column,
    configured,
    label,
    push_button,
    row,
)
from playground.ui.worker import single_shot

_GOALS = {"": "None"} | {
    name: f"Get the {MEASURES[name].title} below"
    for name in ("test_error", "cv_error", "train_error", "objective")
}
_TEXT_HELP = (
    "A few sentences. {train_error}, {test_error} and {cv_error} become the step's figures."
)


def _draft_path() -> Path:
    return app_folder() / f"draft{SUFFIX}"


class LessonEditor(QDialog):
    """The draft is kept as it is typed, and is there again at the next start."""

    def __init__(self, parent: QWidget, store: Store, play: Callable[[Lesson], None]) -> None:
        super().__init__(parent)
        self._store, self._filling, self._goal = store, False, ""
        self.steps: list[Step] = []
        self.title = configured(QLineEdit("My lesson"), accessibleName="Lesson title")
        self.list = configured(QListWidget(), accessibleName="Steps")
        self.fields = {
            name: configured(QLineEdit(), accessibleName=name)
            for name in ("Step title", "Question", "Answer")
        }
        self.fields["Question"].setPlaceholderText("Optional: ask for a prediction")
        self.text = configured(
            QPlainTextEdit(),
            accessibleName="Step text",
            placeholderText=_TEXT_HELP,
            tabChangesFocus=True,
        )
        self.goal = Chooser("Challenge", self._choose_goal)
        self.limit = configured(
            QDoubleSpinBox(decimals=3, maximum=1e12, singleStep=0.01),
            accessibleName="Limit value",
            toolTip="For classes, a share: 0.1 is 10 %",
        )
        self.panels = {name: QCheckBox(title) for name, title in PANELS.items()}
        self.status = label(name="help", wrap=True)
        self._due = single_shot(self, 1000)
        self._due.timeout.connect(self.keep_draft)
        self._arrange(play)
        for field in self.fields.values():
            field.textEdited.connect(self._take_fields)
        for box in self.panels.values():
            box.clicked.connect(self._take_panels)
        self.text.textChanged.connect(self._take_fields)
        self.limit.valueChanged.connect(lambda: self._choose_goal(self._goal))
        self.title.textEdited.connect(lambda: self._due.start())
        self.list.currentRowChanged.connect(self._fill)
        self._show_steps(0)
        with suppress(PlaygroundError):  # there is no draft yet
            self._take(open_lesson(_draft_path()))

    def _arrange(self, play: Callable[[Lesson], None]) -> None:
        form, shows = QFormLayout(), QGridLayout()
        for index, box in enumerate(self.panels.values()):
            shows.addWidget(box, *divmod(index, 3))
        form.addRow("Title", self.fields["Step title"])
        form.addRow("Text", self.text)
        form.addRow("Question", self.fields["Question"])
        form.addRow("Answer", self.fields["Answer"])
        form.addRow("Challenge", row(self.goal, self.limit))
        form.addRow("Shows", shows)
        moves = row(
            *(push_button(text, partial(self._move, by)) for text, by in (("Up", -1), ("Down", 1))),
            push_button("Delete", self._delete),
        )
        state = row(
            push_button("Show this step", self._show_in_window),
            push_button("Replace it with the current state", self._retake),
            None,
        )
        self._per_step = [boxed(moves), boxed(column(form, state))]
        add = push_button("Add the current state as a step", self._add)
        body = row(column(self.list, add, self._per_step[0]), self._per_step[1], spacing=12)
        body.setStretch(1, 1)
        self._whole = [
            push_button("Try it", lambda: play(self.lesson())),
            push_button("Save…", self._save),
        ]
        bottom = row(self.status, push_button("New", self._start_afresh), *self._whole)
        bottom.setStretch(0, 1)
        self.setLayout(column(row(label("Lesson"), self.title), body, bottom, spacing=8, margin=12))
        self.setWindowTitle("Make a lesson")
        self.resize(820, 430)

    def lesson(self) -> Lesson:
        return Lesson(title=self.title.text().strip() or "My lesson", steps=tuple(self.steps))

    def _take(self, lesson: Lesson) -> None:
        """Each step gets a whole experiment of its own, so that the steps can be reordered."""
        self.title.setText(lesson.title)
        self.steps = [
            step
            if step.experiment and not step.setup
            else replace(step, setup=None, experiment=saved_form(lesson.start(n)))
            for n, step in enumerate(lesson.steps)
        ]
        self._show_steps(0)

    def edit(self, lesson: Lesson) -> None:
        self._start_afresh()
        self._take(lesson)

    def _start_afresh(self) -> None:
        if self.steps:
            earlier = app_folder() / f"earlier-draft{SUFFIX}"
            if not self._write(earlier):
                return
            self.status.setText(f"The earlier draft is kept as {earlier}.")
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
        step, self._filling = self.steps[index] if 0 <= index < len(self.steps) else Step(), True
        question, goals = (
            step.question or Question(""),
            step.challenge.goals if step.challenge else (),
        )
        for name, text in (
            ("Step title", step.title),
            ("Question", question.ask),
            ("Answer", question.reveal),
        ):
            self.fields[name].setText(text)
        self.text.setPlainText(step.text)
        self._goal = goals[0].measure if goals else ""
        self.goal.offer(_GOALS.items(), self._goal)
        self.limit.setValue(goals[0].below or 0 if goals else 0.1)
        self.limit.setEnabled(bool(goals))
        for name, box in self.panels.items():
            box.setChecked(step.controls is None or name in step.controls)
        self._filling = False

    def _change(self, **changes: object) -> None:
        if not self._filling and 0 <= (index := self.list.currentRow()) < len(self.steps):
            self.steps[index] = replace(self.steps[index], **changes)
            self.list.item(index).setText(f"{index + 1}. {self.steps[index].title}")
            self._due.start()

    def _take_fields(self) -> None:
        if self.steps and not self._filling:
            title, ask, reveal = (field.text() for field in self.fields.values())
            asked = self.steps[self.list.currentRow()].question or Question("")
            question = replace(asked, ask=ask, reveal=reveal) if ask or reveal else None
            self._change(title=title, text=self.text.toPlainText(), question=question)

    def _take_panels(self) -> None:
        self._change(controls=tuple(name for name, box in self.panels.items() if box.isChecked()))

    def _choose_goal(self, measure: str) -> None:
        self._goal = measure
        self.limit.setEnabled(bool(measure))
        goal = Goal(measure, below=self.limit.value())
        self._change(challenge=Challenge((goal,), keep=("points",)) if measure else None)

    def _add(self) -> None:
        if len(self.steps) >= MAX_STEPS:
            self.status.setText(f"A lesson has up to {MAX_STEPS} steps.")
            return
        experiment = self._store.experiment
        self.steps.append(Step(experiment.model.title, experiment=saved_form(experiment)))
        self._show_steps(len(self.steps))
        self.text.setFocus()

    def _retake(self) -> None:
        self._change(experiment=saved_form(self._store.experiment))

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

    def keep_draft(self) -> None:
        self._due.stop()
        if self.steps:
            self._write(_draft_path())
        else:
            _draft_path().unlink(missing_ok=True)

    def _save(self) -> None:
        path = ask_where_to_save(self, "Save the lesson", Path(f"lesson{SUFFIX}"), SUFFIX)
        if path is not None and self._write(path):
            self.status.setText(
                f"Saved {path.name}. It holds its data, so it can be shared as it is."
            )
