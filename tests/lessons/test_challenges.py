"""Every challenge that ships is open, honest and worth solving."""

from dataclasses import replace

import numpy as np
import pytest

from playground.core.data.dataset import Role
from playground.engine.edits.truths import another_sample
from playground.engine.evaluate import evaluate
from playground.engine.measures import measure_named
from playground.lessons.challenges import judge
from playground.lessons.lazy import lazy_wins
from tests.lessons.course import LESSONS, challenges

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@pytest.mark.parametrize("name", LESSONS)
def test_no_lazy_move_wins(name):
    assert challenges(name)
    for found in challenges(name):
        assert lazy_wins(found.step, found.start) == []


def samples(experiment, count=5):
    """The same settings on other points from the same source."""
    if experiment.data.recipe is None and not experiment.test_share:
        # Its test points are fixed, so it is dealt into other folds.
        return [replace(experiment, split_seed=experiment.split_seed + n) for n in range(count)]
    drawn = [experiment]
    for _ in range(count):
        drawn.append(another_sample(drawn[-1]))
    return drawn[1:]


@pytest.mark.parametrize("name", LESSONS)
def test_the_solution_wins_within_the_rules_and_is_better_on_fresh_data(name):
    for found in challenges(name):
        challenge, start = found.step.challenge, found.start
        rules, solved = found.step.rules(start), challenge.solution_from(start)
        rules.check(start, solved)
        assert judge(challenge, rules, solved).solved
        assert challenge.hint and challenge.debrief
        missed = [
            goal
            for goal, outcome in zip(
                challenge.goals, judge(challenge, rules, start).outcomes, strict=True
            )
            if not outcome.met
        ]
        reports = [[evaluate(each) for each in samples(state)] for state in (start, solved)]
        for goal in missed:
            measure = measure_named(goal.measure)
            before, after = (np.mean([measure.value(each) for each in row]) for row in reports)
            too_high = goal.below is not None and not before < goal.below
            too_high |= goal.above is None
            assert np.isnan(before) or (after < before if too_high else after > before), goal


@pytest.mark.parametrize("name", LESSONS)
def test_a_goal_on_errors_is_not_met_by_fitting_the_validation_noise(name):
    """A solution that wins on the validation error does better on the test points too."""
    for found in challenges(name):
        goals, start = found.step.challenge.goals, found.start
        chosen = [goal for goal in goals if goal.measure == "cv_error"]
        if chosen and (start.data.roles != Role.TRAIN).any():
            solved = found.step.challenge.solution_from(start)
            lower = measure_named("cv_error").value(evaluate(start)) < chosen[0].below
            assert lower or evaluate(solved).error("test") < evaluate(start).error("test")
