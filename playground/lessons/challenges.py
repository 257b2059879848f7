"""A lesson's challenge, and how the app checks an answer."""

import math
from dataclasses import dataclass, replace
from typing import Annotated

from msgspec import Meta, Struct

from playground.core.messages import tr
from playground.core.text import local
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment
from playground.engine.measures import measure_named
from playground.files.experiments.saving import SavedExperiment, restored
from playground.lessons.rules import Rules, sealed
from playground.lessons.setups import Setup, set_up


class Goal(Struct, forbid_unknown_fields=True, omit_defaults=True):
    measure: str
    below: float | None = None
    above: float | None = None

    def is_met(self, value: float) -> bool:
        low = -math.inf if self.above is None else self.above
        return low < value < (math.inf if self.below is None else self.below)

    def text(self, experiment: Experiment) -> str:
        measure = measure_named(self.measure)
        name = measure.label(experiment)
        if measure.whole and (text := self._whole_text(name, measure.things(experiment))):
            return text
        low, high = (
            None if limit is None else measure.limit_text(limit, experiment)
            for limit in (self.above, self.below)
        )
        if low and high:
            return tr("{measure} between {low} and {high}", measure=name, low=low, high=high)
        if low:
            return tr("{measure} over {limit}", measure=name, limit=low)
        return tr("{measure} under {limit}", measure=name, limit=high) if high else name

    def _whole_text(self, name: str, things: str) -> str:
        """With the limits that are allowed: under 13 is at most 12."""
        above, below = (
            limit if limit is not None and math.isfinite(limit) else None
            for limit in (self.above, self.below)
        )
        low = "" if above is None else local(f"{math.floor(above) + 1:,}")
        high = "" if below is None else local(f"{math.ceil(below) - 1:,}")
        if low and high:
            if things:
                return tr("{low} to {high} {things}", low=low, high=high, things=things)
            return tr("{measure} from {low} to {high}", measure=name, low=low, high=high)
        if low:
            if things:
                return tr("at least {limit} {things}", limit=low, things=things)
            return tr("{measure} at least {limit}", measure=name, limit=low)
        if high and things:
            return tr("at most {limit} {things}", limit=high, things=things)
        return tr("{measure} at most {limit}", measure=name, limit=high) if high else ""


class Challenge(Struct, forbid_unknown_fields=True, omit_defaults=True):
    goals: Annotated[tuple[Goal, ...], Meta(min_length=1)]
    # What is locked though the step may show it: "points", "model", or the name of a setting.
    keep: tuple[str, ...] = ()
    hint: str = ""
    debrief: str = ""  # follows a solved challenge, or its solution
    solution: Setup | None = None
    solved: SavedExperiment | None = None  # in place of `solution`

    def solution_from(self, start: Experiment) -> Experiment | None:
        if self.solved is not None:
            return sealed(restored(self.solved))
        return set_up(start, self.solution) if self.solution else None


@dataclass(frozen=True)
class Outcome:
    """How an answer does on one goal."""

    goal: str  # "test error under 0.35"
    value: float
    shown: str
    met: bool | None  # None: it is hidden until the answer is committed


@dataclass(frozen=True)
class Verdict:
    outcomes: tuple[Outcome, ...] = ()
    broken: str = ""  # the rule that the answer breaks

    @property
    def solved(self) -> bool:
        return not self.broken and all(outcome.met for outcome in self.outcomes)


def judge(
    challenge: Challenge,
    rules: Rules,
    answer: Experiment,
    earlier: Report | None = None,
    committed: bool = True,
) -> Verdict:
    """Until the answer is committed, it says nothing that comes from the test points."""
    if broken := replace(rules, committed=False).broken_by(answer):
        return Verdict(broken=broken)
    # The lecturer's way of validating counts, so that a lucky split wins nothing.
    report = evaluate(replace(answer, validation=rules.start.validation, fold=None), earlier)
    outcomes = []
    for goal in challenge.goals:
        measure, text = measure_named(goal.measure), goal.text(rules.start)
        if measure.on_test and answer.has_test_points and not committed:
            outcomes.append(Outcome(text, math.nan, tr("hidden"), None))
        else:
            value = measure.value(report)
            outcomes.append(Outcome(text, value, measure.text(value, answer), goal.is_met(value)))
    return Verdict(tuple(outcomes))
