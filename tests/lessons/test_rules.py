"""What a challenge lets a student change, and what it tells them before they commit."""

import math
from dataclasses import replace

import numpy as np
import pytest

from playground.core.errors import PlaygroundError
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.edits.truths import another_sample
from playground.engine.evaluate import evaluate
from playground.engine.guess import edits as guess_edits
from playground.lessons.challenges import Challenge, Goal, judge
from playground.lessons.lazy import lazy_wins
from playground.lessons.lesson import Lesson, Step
from playground.lessons.quotes import filled
from playground.lessons.rules import unsealed
from playground.lessons.setups import Setup, set_up
from playground.models import model_named

LOW_TEST_ERROR = (Goal("test_error", below=0.3),)


def challenge(controls, keep=("points",), goals=LOW_TEST_ERROR, **setup):
    setup = Setup(**{"data": "sine", "hide": ["truth"], **setup})
    step = Step(controls=controls, setup=setup, challenge=Challenge(goals, keep))
    start = Lesson(title="", steps=(step,)).start(0)
    return step, start, step.rules(start)


REFUSED = {
    "points are": lambda e: point_edits.add_points(e, np.array([[0.5, 0.5]])),
    "The points are": another_sample,
    "model is": lambda e: edits.choose_model(e, model_named("rbf")),
    "Regularisation": lambda e: edits.set_knob(e, "lam", 1.0),
    "validating": lambda e: edits.set_validation(e, "method", "loo"),
    "Standardising": lambda e: edits.set_standardize(e, True),
    "random start": lambda e: replace(e, seed=3),
    "task is": lambda e: edits.choose_task(e, model_named("kmeans").task),
    "test points stay": lambda e: edits.set_display(e, hide_test=False),
    "points stay hidden": lambda e: edits.show_layer(e, "test", True),
    "stay hidden until": lambda e: edits.set_apart(e, True),
    "truth stays": lambda e: edits.show_layer(e, "truth", True),
    "knows the truth": lambda e: edits.set_display(e, chart="bias-variance"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_has_no_control_is_locked(cause):
    _, start, rules = challenge(("degree", "chart"))
    rules.check(start, edits.set_knob(start, "degree", 5))
    with pytest.raises(PlaygroundError, match=cause):
        rules.check(start, REFUSED[cause](start))


def test_one_setting_of_a_kernel_can_be_free():
    _, start, rules = challenge(("gamma",), data="moons", model="svm")
    assert not rules.broken_by(edits.set_knob(start, "kernel.gamma", 30.0))
    assert rules.broken_by(edits.with_settings(start, {"kernel": "linear"}))
    assert rules.broken_by(edits.set_knob(start, "c", 77.0))
    _, start, rules = challenge(("kernel",), data="moons", model="svm")
    assert not rules.broken_by(edits.with_settings(start, {"kernel": "linear + rbf(gamma=2)"}))


def test_a_slider_may_move_the_setting_behind_it():
    _, start, rules = challenge(("width",), data="moons", model="network")
    assert not rules.broken_by(edits.set_knob(start, "width", 3))
    assert rules.broken_by(edits.set_knob(start, "depth", 3))


def test_a_slider_for_the_number_of_points_does_not_unlock_them():
    _, start, rules = challenge(("size",))
    more = edits.set_recipe(start, "size", 40)
    assert not rules.broken_by(more)
    assert "points are" in rules.broken_by(point_edits.add_points(more, np.array([[0.5, 0.5]])))


def test_with_every_control_only_what_it_keeps_and_the_test_points_are_locked():
    _, start, rules = challenge(None, keep=("degree",))
    assert not rules.broken_by(point_edits.add_points(start, np.array([[0.5, 0.5]])))
    assert not rules.broken_by(edits.set_recipe(start, "size", 50))
    assert "Degree" in rules.broken_by(edits.set_knob(start, "degree", 5))
    assert "test points" in rules.broken_by(edits.set_recipe(start, "noise", 0.0))


def test_a_line_by_hand_cannot_become_a_freehand_curve():
    _, start, rules = challenge((), guess="line")
    assert not rules.broken_by(guess_edits.set_weights(start, np.array([1.0, -2.0])))
    assert "by hand" in rules.broken_by(guess_edits.start_curve(start))


def test_a_committed_answer_can_be_looked_at_but_not_changed():
    _, start, rules = challenge(("degree",))
    committed = replace(rules, committed=True)
    committed.check(start, unsealed(start))
    with pytest.raises(PlaygroundError, match="committed"):
        committed.check(start, edits.set_knob(start, "degree", 5))


def test_the_test_score_waits_for_the_commit():
    goals = Goal("test_error", below=9), Goal("degree", below=4)
    step, start, rules = challenge(("degree",), goals=goals)
    early = judge(step.challenge, rules, start, committed=False)
    assert [each.met for each in early.outcomes] == [None, True] and not early.solved
    assert math.isnan(early.outcomes[0].value)
    final = judge(step.challenge, rules, start)
    assert final.solved and final.outcomes[0].value == evaluate(start).error("test")


def test_the_lecturers_way_of_validating_counts():
    step, start, rules = challenge(("validation",), goals=(Goal("cv_error", below=1),))
    other = edits.set_validation(start, "method", "holdout")
    assert judge(step.challenge, rules, other) == judge(step.challenge, rules, start)


def test_lazy_wins_are_found():
    sine = {"recipe": {"size": 30}, "set": {"degree": 0}}
    step, start, _ = challenge(("degree",), goals=(Goal("test_error", below=0.4),), **sine)
    found = lazy_wins(step, start)
    assert found[0].startswith("The chart's best point") and "default settings" in found[1]
    step, start, _ = challenge(("degree",), goals=(Goal("test_error", below=9),), **sine)
    assert lazy_wins(step, start)[0].startswith("Doing nothing")


@pytest.mark.parametrize(
    ("goal", "text"),
    [
        (Goal("size", below=13), "at most 12 points"),
        (Goal("size", below=12.5), "at most 12 points"),
        (Goal("leaves", above=2), "at least 3 leaves"),
        (Goal("points", above=29, below=34), "30 to 33 training points"),
        (Goal("degree", below=6), "Degree at most 5"),
        (Goal("test_error", below=6), "test error under 6"),
    ],
)
def test_a_goal_in_whole_numbers_names_those_that_meet_it(goal, text):
    assert goal.text(edits.opening()) == text


def test_a_figure_follows_the_points_and_with_now_the_sliders_too():
    start = set_up(edits.opening(), Setup(data="sine"))
    text = r"{points}, {degree}, {degree now}, {points now}; $\frac{points}{2}$ {a, b}"
    rest = r"; $\frac{points}{2}$ {a, b}"
    edited = edits.set_knob(point_edits.add_points(start, np.array([[0.5, 0.5]])), "degree", 7)
    assert filled(text, start, evaluate(edited)) == "11, 3, 7, 11" + rest
    assert (
        filled(text, start, evaluate(edits.set_recipe(start, "size", 50))) == "10, 3, 3, 50" + rest
    )


def test_a_setup_keeps_the_split_unless_it_asks_for_the_truth():
    def sources(**changes):
        experiment = set_up(edits.opening(), Setup(model="knn", **changes))
        split = evaluate(experiment).split
        return len(split.train), split.test_sources(experiment.data)

    dabs = [[-0.3, 0.0, 0.5, 0.0], [0.3, 0.0, 0.5, 1.0]]
    assert sources(data="moons") == (140, ["held-out"])
    assert sources(data="moons", test_share=0) == (200, [])
    assert sources(data="moons", test_share=0, recipe={"fresh": True}) == (200, ["fresh"])
    assert sources(data="painted", recipe={"dabs": dabs, "size": 40}) == (40, ["fresh"])
    typed = set_up(edits.opening(), Setup(data="curve", recipe={"formula": "3*x", "noise": 0}))
    assert typed.data.points[:, 1] == pytest.approx(3 * typed.data.points[:, 0])
    with pytest.raises(PlaygroundError, match="formula or knots"):
        set_up(edits.opening(), Setup(data="moons", recipe={"formula": "x"}))
    with pytest.raises(PlaygroundError, match="must be one of"):
        set_up(edits.opening(), Setup(data="curve", recipe={"truth": "x"}))
