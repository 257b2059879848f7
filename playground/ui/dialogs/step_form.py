"""The fields of one step of a lesson. An edit changes its own field, and leaves the rest."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QLocale, QSignalBlocker
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from playground.core.messages import tr, tr_later
from playground.core.text import listed
from playground.engine.measures import MEASURES
from playground.files.experiments.saving import saved_form
from playground.lessons.challenges import Challenge, Goal
from playground.lessons.lesson import PANELS, Question, Step
from playground.lessons.quotes import unknown_quotes
from playground.ui.state.store import Store
from playground.ui.widgets.basic import Chooser, configured, label, push_button, row

_GOALS = {
    "": tr_later("None"),
    "test_error": tr_later("Get the test error below"),
    "cv_error": tr_later("Get the validation error below"),
    "train_error": tr_later("Get the training error below"),
    "objective": tr_later("Get J below"),
}
_TEXT_HELP = tr_later(
    "A few sentences. {train_error}, {test_error} and {cv_error} become the step's figures."
)


class _LimitBox(QDoubleSpinBox):
    """In the C locale, it takes either decimal mark."""

    def validate(self, text: str, position: int) -> Any:
        return super().validate(text.replace(",", "."), position)

    def textFromValue(self, value: float) -> str:
        return np.format_float_positional(value, trim="-")


def _paragraph(name: str, hint: str) -> QPlainTextEdit:
    box = QPlainTextEdit(placeholderText=hint, tabChangesFocus=True)
    return configured(box, accessibleName=name, minimumHeight=40)


class StepForm(QWidget):
    def __init__(self, store: Store, changed: Callable[[Step, str], None]) -> None:
        """`changed` gets the new step, and the name of the field if that was typed in."""
        super().__init__()
        self._store = store
        self._changed = changed
        self._step = Step()
        self.lines: dict[str, QLineEdit] = {}
        self.text = _paragraph(tr("Step text"), tr(_TEXT_HELP))
        self.answer = _paragraph(tr("Answer"), tr("The text once it is revealed"))
        self.goal = Chooser(tr("Challenge"), self._choose_goal)
        self.goal.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self.limit = _LimitBox(decimals=9, maximum=1e12)
        configured(self.limit, accessibleName=tr("Limit value"), locale=QLocale.c())
        self.panels = {name: QCheckBox(tr(title)) for name, title in PANELS.items()}
        self.warning = label(name="mistake", wrap=True)
        after = push_button(
            tr("Reveal the current state"),
            self._take_after,
            tr("The answer then shows the window as it is now"),
        )
        form, shows = QFormLayout(self), QGridLayout()
        form.setContentsMargins(0, 0, 0, 0)
        for index, (name, box) in enumerate(self.panels.items()):
            shows.addWidget(box, *divmod(index, 3))
            box.clicked.connect(partial(self._show_panel, name))
        starred = tr("Optional: it rises | *it falls, with a star on the right one")
        question = self._line("ask", tr("Question"), tr("Optional: ask for a prediction"))
        form.addRow(tr("Title"), self._line("title", tr("Step title"), ""))
        form.addRow(tr("Text"), self.text)
        form.addRow(tr("Question"), question)
        form.addRow(tr("Choices"), self._line("choices", tr("Choices"), starred))
        form.addRow(tr("Answer"), self.answer)
        form.addRow("", row(after, None))
        form.addRow(tr("Challenge"), row(self.goal, self.limit))
        form.addRow(tr("Hint"), self._line("hint", tr("Hint"), tr("Optional")))
        form.addRow(tr("Shows"), shows)
        form.addRow(self.warning)
        self.text.textChanged.connect(lambda: self._change("text", text=self.text.toPlainText()))
        self.answer.textChanged.connect(
            lambda: self._change_question("reveal", reveal=self.answer.toPlainText())
        )
        self.limit.valueChanged.connect(self._take_limit)

    def _line(self, key: str, name: str, hint: str) -> QLineEdit:
        line = self.lines[key] = configured(QLineEdit(placeholderText=hint), accessibleName=name)
        line.textEdited.connect(partial(self._take_line, key))
        return line

    def show_step(self, step: Step) -> None:
        self._step, question = step, step.question or Question("")
        choices = ("*" * (n == question.answer) + text for n, text in enumerate(question.choices))
        texts = {
            "title": step.title,
            "ask": question.ask,
            "choices": " | ".join(choices),
            "hint": step.challenge.hint if step.challenge else "",
        }
        for key, line in self.lines.items():
            line.setText(texts[key])
            line.setCursorPosition(0)
        for name, box in self.panels.items():
            box.setChecked(step.controls is None or name in step.controls)
        for field, text in ((self.text, step.text), (self.answer, question.reveal)):
            with QSignalBlocker(field):
                field.setPlainText(text)
        self._show_goal()
        self._warn()

    def _goal(self) -> Goal:
        return self._step.challenge.goals[0] if self._step.challenge else Goal("", below=0.1)

    def _in_percent(self) -> bool:
        """As the window shows the goal's measure. The file holds shares."""
        saved = self._step.experiment
        task = self._store.experiment.task
        task = saved.model.kind(task).task if saved else task
        form = MEASURES[self._goal().measure or "test_error"].form
        return form == "share" or (form == "error" and task.error_is_share)

    def _show_goal(self) -> None:
        goal, percent = self._goal(), self._in_percent()
        options = {measure: tr(text) for measure, text in _GOALS.items()}
        if goal.measure not in options:
            options[goal.measure] = tr(
                "As set: {name}", name=MEASURES[goal.measure].label(self._store.experiment)
            )
        self.goal.offer(options.items(), goal.measure)
        configured(self.limit, suffix=" %" if percent else "", singleStep=1 if percent else 0.01)
        with QSignalBlocker(self.limit):
            self.limit.setValue((goal.below or 0) * (100 if percent else 1))
        self.limit.setEnabled(bool(goal.measure) and goal.below is not None)
        self.lines["hint"].setEnabled(bool(goal.measure))

    def _warn(self) -> None:
        question = self._step.question or Question("")
        unknown = unknown_quotes(f"{self._step.text} {question.ask} {question.reveal}")
        text = tr("No figure is called {name}, so that stays as it is typed.", name=listed(unknown))
        self.warning.setText(text)
        self.warning.setVisible(bool(unknown))

    def _change(self, typed_in: str = "", **changes: object) -> None:
        self._step = replace(self._step, **changes)
        self._warn()
        self._changed(self._step, typed_in)

    def _change_question(self, typed_in: str = "", **changes: object) -> None:
        question = replace(self._step.question or Question(""), **changes)
        self._change(typed_in, question=None if question == Question("") else question)

    def _take_line(self, key: str, text: str) -> None:
        if key == "title":
            self._change(key, title=text)
        elif key == "choices":
            marked = [choice.strip() for choice in text.split("|") if choice.strip()][:4]
            right = next((n for n, choice in enumerate(marked) if choice.startswith("*")), 0)
            choices = tuple(choice.removeprefix("*") for choice in marked)
            self._change_question(key, choices=choices, answer=right)
        elif key == "ask":
            self._change_question(key, ask=text)
        elif self._step.challenge:
            self._change(key, challenge=replace(self._step.challenge, hint=text))

    def _take_after(self) -> None:
        self._change_question(then=None, after=saved_form(self._store.experiment))

    def _show_panel(self, name: str) -> None:
        shown = PANELS if self._step.controls is None else self._step.controls
        others = [each for each in shown if each != name]
        self._change(controls=(*others, name) if self.panels[name].isChecked() else tuple(others))

    def _set_goal(self, goal: Goal, typed_in: str = "") -> None:
        challenge = self._step.challenge or Challenge((goal,), keep=("points",))
        self._change(typed_in, challenge=replace(challenge, goals=(goal, *challenge.goals[1:])))

    def _choose_goal(self, measure: str) -> None:
        if not measure:
            self._change(challenge=None)
        elif measure in _GOALS:
            self._set_goal(Goal(measure, below=self._goal().below or 0.1))
        self._show_goal()

    def _take_limit(self, value: float) -> None:
        if self._step.challenge:
            below = round(value / 100, 11) if self._in_percent() else value
            self._set_goal(replace(self._goal(), below=below), "limit")
