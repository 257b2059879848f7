"""A lesson's challenge, and how the app checks it."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from playground.core.data.dataset import Dataset, Role
from playground.core.messages import tr, tr_later
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment
from playground.engine.measures import MEASURES
from playground.lessons.setups import Setup

_MUST_STAY = {
    "points": tr_later("The points must stay as at the start."),
    "model": tr_later("The model must stay as at the start."),
    "test points": tr_later("The test points must stay as at the start."),
}


class Goal(Struct, forbid_unknown_fields=True, omit_defaults=True):
    measure: str
    below: float | None = None
    above: float | None = None

    def is_met(self, value: float) -> bool:
        low = -math.inf if self.above is None else self.above
        return low < value < (math.inf if self.below is None else self.below)


class Challenge(Struct, forbid_unknown_fields=True, omit_defaults=True):
    goals: Annotated[tuple[Goal, ...], Meta(min_length=1)]
    # What must stay as it is: "points", "model", or the name of a hyperparameter or of a setting
    # of the generator. The test points must always stay.
    keep: tuple[str, ...] = ()
    hint: str = ""
    solution: Setup | None = None


@dataclass(frozen=True)
class Verdict:
    solved: bool
    text: str


def _same(a: Dataset, b: Dataset) -> bool:
    return a.has_rows_of(b) and a.used == b.used and np.array_equal(a.roles, b.roles)


def _broken(rule: str, start: Experiment, now: Experiment) -> bool:
    if rule == "points":
        return not _same(start.data, now.data)
    if rule == "test points":
        tests = [each.data.rows(each.data.roles != Role.TRAIN) for each in (start, now)]
        if not start.task.supervised:  # it has no use for a truth's fresh points
            tests[0] = tests[0].rows(tests[0].roles != Role.FRESH)
        # More points from a generator bring more test points with them.
        return not _same(tests[0], tests[1].rows(np.isin(tests[1].ids, tests[0].ids)))
    if rule == "model":
        return type(start.model) is not type(now.model)
    records = [[each.model, each.data.recipe] for each in (start, now)]
    before, after = ([getattr(record, rule, None) for record in pair] for pair in records)
    return before != after


def judge(
    challenge: Challenge, start: Experiment, now: Experiment, earlier: Report | None = None
) -> Verdict:
    for rule in (*challenge.keep, "test points"):
        if _broken(rule, start, now):
            setting = tr("The setting {name} must stay as at the start.", name=rule)
            cause = tr(_MUST_STAY[rule]) if rule in _MUST_STAY else setting
            return Verdict(False, " ".join([cause, tr("Undo, or reset the step.")]))
    report, parts, solved = evaluate(now, earlier), [], True
    for goal in challenge.goals:
        measure = MEASURES[goal.measure]
        value = measure.value(report)
        met, hidden = goal.is_met(value), goal.measure == "test_error" and now.display.hide_test
        solved &= met
        shown = tr("hidden") if hidden else measure.text(value, now.task)
        parts.append(tr("{measure} {value}", measure=measure.label(now), value=shown))
    message = tr_later("Solved: {figures}.") if solved else tr_later("Not yet: {figures}.")
    return Verdict(solved, tr(message, figures=", ".join(parts)))
