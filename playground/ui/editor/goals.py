"""One goal of a challenge, in the units that the window shows."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QLocale, QSignalBlocker
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QFrame, QSizePolicy

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.text import local
from playground.engine.experiment import Experiment
from playground.engine.measures import measure_named
from playground.lessons.challenges import Goal
from playground.ui.editor.measuring import Measures
from playground.ui.state.store import Store
from playground.ui.widgets.basic import Chooser, column, configured, icon_button, label, row
from playground.ui.widgets.typed_numbers import with_point

_HIGHER_IS_BETTER = "auc", "recall", "precision", "explained", "log_likelihood"
_LN_OF_NONE, _MOST_LN = -41.0, 700.0  # just under the slider's range; what a float can hold


def first_goal(name: str, measures: Measures) -> Goal:
    """One that the solution just meets or, without one, that the present value just misses."""
    met = math.isfinite(value := measures.of_solution(name))
    value = value if met else measures.value(name)
    value, higher = value if math.isfinite(value) else 0.1, name in _HIGHER_IS_BETTER
    way = 1 if higher != met else -1
    if measure_named(name).form == "ln":
        return Goal(name, below=math.exp(round(_ln(value)) + way))
    room = 1 - value if higher and name != "log_likelihood" else abs(value)
    limit = value + 0.2 * way * (room or 0.05 * met)
    limits = (float(f"{limit:.{digits}g}") for digits in range(2, 18))
    goals = [Goal(name, above=each) if higher else Goal(name, below=each) for each in limits]
    return next((goal for goal in goals if goal.is_met(value) == met), goals[0])


def _ln(value: float) -> float:
    return math.log(value) if value > 0 else _LN_OF_NONE


class _LimitBox(QDoubleSpinBox):
    """It takes either decimal mark, and hands Qt the number in the C locale."""

    def __init__(self, name: str, store: Store) -> None:
        super().__init__(decimals=12, minimum=-1e12, maximum=1e12)
        self._store = store
        configured(self, accessibleName=name, locale=QLocale.c(), minimumWidth=60)
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._typed = ""  # Qt has replaced a doubtful text by the time that editing ends
        self.lineEdit().textEdited.connect(partial(setattr, self, "_typed"))
        self.editingFinished.connect(self._refuse_doubt)

    def _plain(self, text: str) -> str:
        typed = text.removeprefix(self.prefix()).removesuffix(self.suffix())
        return self.prefix() + with_point(typed) + self.suffix()

    def validate(self, text: str, position: int) -> Any:
        try:
            judged: Any = super().validate(self._plain(text), position)
        except PlaygroundError:
            return QValidator.State.Intermediate, text, position
        return judged[0], text, position

    def fixup(self, text: str) -> str:
        return text  # Qt's own would drop a decimal comma

    def valueFromText(self, text: str) -> float:
        return super().valueFromText(self._plain(text))

    def _refuse_doubt(self) -> None:
        try:
            self._plain(self._typed)
        except PlaygroundError as mistake:
            self._store.refuse(str(mistake))
        self._typed = ""

    def textFromValue(self, value: float) -> str:
        return local(np.format_float_positional(value, trim="-"))


class GoalRow(QFrame):
    def __init__(
        self, store: Store, measures: Measures, changed: Callable[[Goal | None, str], object]
    ) -> None:
        """`changed` gets the new goal, or None, and the name of the field if that was typed in."""
        super().__init__()
        configured(self, objectName="card")
        self._measures, self._changed = measures, changed
        self._goal, self._factor = Goal("train_error"), 1
        self._is_ln = False
        self.measure = Chooser(tr("Measure"), self._choose_measure)
        self.side = Chooser(tr("Kind of limit"), self._choose_side)
        self.side.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self.limits = {
            "above": _LimitBox(tr("Lower limit value"), store),
            "below": _LimitBox(tr("Upper limit value"), store),
        }
        for name, box in self.limits.items():
            box.valueChanged.connect(partial(self._take_limit, name))
        self.now = label(name="help")
        self.remove = icon_button(store, tr("Remove this goal"), "close", lambda: changed(None, ""))
        top = row(self.measure, self.now, self.remove, spacing=4)
        top.setStretch(0, 1)
        limits = row(self.side, *self.limits.values(), spacing=4)
        for index in (1, 2):
            limits.setStretch(index, 1)
        self.setLayout(column(top, limits, spacing=2, margin=5))

    def show_goal(self, goal: Goal, start: Experiment) -> None:
        self._goal, measure = goal, measure_named(goal.measure)
        options = self._measures.offered() | {goal.measure: measure.label(start)}
        if not self.measure.view().isVisible():
            self.measure.offer(options.items(), goal.measure)
        sides = {"below": tr("under"), "above": tr("over"), "both": tr("between")}
        side = "below" if goal.above is None else "above" if goal.below is None else "both"
        self.side.offer(sides.items(), side)
        is_share = measure.form == "share" or (
            measure.form == "error" and start.task.error_is_share
        )
        self._factor, suffix = (100, local(" %")) if is_share else (1, "")
        self._is_ln = measure.form == "ln"
        prefix = "ln λ = " if self._is_ln else ""
        for name, box in self.limits.items():
            box.setVisible(side in (name, "both"))
            limit = getattr(goal, name) or 0
            with QSignalBlocker(box):  # setting what it already has would undo half-typed text
                if (box.prefix(), box.suffix()) != (prefix, suffix):
                    box.setPrefix(prefix)
                    box.setSuffix(suffix)
                if self._in_file_units(box.value()) != limit:
                    box.setValue(round(_ln(limit), 9) if self._is_ln else limit * self._factor)
        value = self._measures.text(goal.measure)
        self.now.setText(tr("now {value}", value=value) if value else "")

    def _in_file_units(self, value: float) -> float:
        if self._is_ln:
            return math.exp(min(value, _MOST_LN))
        return float(f"{value / self._factor:.14g}")

    def _choose_measure(self, name: str) -> None:
        if name != self._goal.measure:
            self._changed(first_goal(name, self._measures), "")

    def _choose_side(self, side: str) -> None:
        goal = self._goal
        limit = (goal.above if goal.below is None else goal.below) or 0.0
        if side != "both":
            kept = getattr(goal, side)
            self._changed(Goal(goal.measure, **{side: limit if kept is None else kept}), "")
        elif goal.above is None:
            self._changed(replace(goal, above=limit - abs(limit) / 2, below=limit), "")
        elif goal.below is None:
            self._changed(replace(goal, below=limit + (abs(limit) or 1.0)), "")

    def _take_limit(self, name: str, value: float) -> None:
        self._changed(replace(self._goal, **{name: self._in_file_units(value)}), name)
