"""The fields of one step of a lesson. An edit changes its own field, and leaves the rest."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from playground.core.text import listed
from playground.engine.measures import MEASURES
from playground.files.experiments.saving import saved_form
from playground.lessons.challenges import Challenge, Goal
from playground.lessons.lesson import PANELS, Question, Step, unknown_quotes
from playground.ui.state.store import Store
from playground.ui.widgets.basic import Chooser, configured, label, push_button, row

_GOALS = {"": "None"} | {
    name: f"Get the {MEASURES[name].title} below"
    for name in ("test_error", "cv_error", "train_error", "objective")
}
_TEXT_HELP = (
    "A few sentences. {train_error}, {test_error} and {cv_error} become the step's figures."
)
_LINES = {
    "Step title": "",
    "Question": "Optional: ask for a prediction",
    "Choices": "Optional: it rises | *it falls, with a star on the right one",
    "Answer": "The text once it is revealed",
    "Hint": "Optional",
}


class StepForm(QWidget):
    def __init__(self, store: Store, changed: Callable[[Step], None]) -> None:
        super().__init__()
        self._store, self._changed, self._step = store, changed, Step()
        self.lines = {
            name: configured(QLineEdit(), accessibleName=name, placeholderText=hint)
            for name, hint in _LINES.items()
        }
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
        self.warning = label(name="mistake", wrap=True)
        after = push_button(
            "Reveal the current state",
            self._take_after,
            "The answer then shows the window as it is now",
        )
        form, shows = QFormLayout(self), QGridLayout()
        form.setContentsMargins(0, 0, 0, 0)
        for index, (name, box) in enumerate(self.panels.items()):
            shows.addWidget(box, *divmod(index, 3))
            box.clicked.connect(partial(self._show_panel, name))
        form.addRow("Title", self.lines["Step title"])
        form.addRow("Text", self.text)
        for name in ("Question", "Choices"):
            form.addRow(name, self.lines[name])
        form.addRow("Answer", row(self.lines["Answer"], after))
        form.addRow("Challenge", row(self.goal, self.limit))
        form.addRow("Hint", self.lines["Hint"])
        form.addRow("Shows", shows)
        form.addRow(self.warning)
        for name, line in self.lines.items():
            line.textEdited.connect(partial(self._take_line, name))
        self.text.textChanged.connect(lambda: self._change(text=self.text.toPlainText()))
        self.limit.valueChanged.connect(self._take_limit)

    def show_step(self, step: Step) -> None:
        self._step, question = step, step.question or Question("")
        choices = ("*" * (n == question.answer) + text for n, text in enumerate(question.choices))
        texts = (
            step.title,
            question.ask,
            " | ".join(choices),
            question.reveal,
            step.challenge.hint if step.challenge else "",
        )
        for line, text in zip(self.lines.values(), texts, strict=True):
            line.setText(text)
            line.setCursorPosition(0)
        for name, box in self.panels.items():
            box.setChecked(step.controls is None or name in step.controls)
        self.text.blockSignals(True)
        self.text.setPlainText(step.text)
        self.text.blockSignals(False)
        self._show_goal()
        self._warn()

    def _show_goal(self) -> None:
        goal = self._step.challenge.goals[0] if self._step.challenge else Goal("", below=0.1)
        own = (
            {}
            if goal.measure in _GOALS
            else {goal.measure: f"As set: {MEASURES[goal.measure].title}"}
        )
        self.goal.offer((_GOALS | own).items(), goal.measure)
        self.limit.blockSignals(True)
        self.limit.setValue(goal.below or 0)
        self.limit.blockSignals(False)
        self.limit.setEnabled(bool(goal.measure) and goal.below is not None)
        self.lines["Hint"].setEnabled(bool(goal.measure))

    def _warn(self) -> None:
        question = self._step.question or Question("")
        unknown = unknown_quotes(f"{self._step.text} {question.ask} {question.reveal}")
        self.warning.setText(
            f"No figure is called {listed(unknown)}, so that stays as it is typed."
        )
        self.warning.setVisible(bool(unknown))

    def _change(self, **changes: object) -> None:
        self._step = replace(self._step, **changes)
        self._warn()
        self._changed(self._step)

    def _change_question(self, **changes: object) -> None:
        question = replace(self._step.question or Question(""), **changes)
        self._change(question=None if question == Question("") else question)

    def _take_line(self, name: str, text: str) -> None:
        if name == "Step title":
            self._change(title=text)
        elif name == "Choices":
            choices = [choice.strip() for choice in text.split("|") if choice.strip()][:4]
            right = next((n for n, choice in enumerate(choices) if choice.startswith("*")), 0)
            self._change_question(choices=tuple(c.removeprefix("*") for c in choices), answer=right)
        elif name != "Hint":
            self._change_question(**{"ask" if name == "Question" else "reveal": text})
        elif self._step.challenge:
            self._change(challenge=replace(self._step.challenge, hint=text))

    def _take_after(self) -> None:
        self._change_question(then=None, after=saved_form(self._store.experiment))

    def _show_panel(self, name: str) -> None:
        others = [
            each
            for each in (tuple(PANELS) if self._step.controls is None else self._step.controls)
            if each != name
        ]
        self._change(controls=(*others, name) if self.panels[name].isChecked() else tuple(others))

    def _set_goal(self, goal: Goal) -> None:
        challenge = self._step.challenge or Challenge((goal,), keep=("points",))
        self._change(challenge=replace(challenge, goals=(goal, *challenge.goals[1:])))

    def _choose_goal(self, measure: str) -> None:
        if not measure:
            self._change(challenge=None)
        elif measure in _GOALS:
            self._set_goal(Goal(measure, below=self.limit.value()))
        self._show_goal()

    def _take_limit(self, value: float) -> None:
        if self._step.challenge:
            self._set_goal(replace(self._step.challenge.goals[0], below=value))
