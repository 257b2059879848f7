"""Every step of every lesson that ships, and what their texts claim."""

from dataclasses import replace

import numpy as np
import pytest

from playground.core.errors import PlaygroundError
from playground.engine import edits
from playground.engine.charts import chart_of
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.engine.measures import MEASURES
from playground.lessons.challenges import judge
from playground.lessons.course import shipped_lessons
from playground.lessons.lesson import PANELS, revealed
from playground.lessons.quotes import filled
from playground.lessons.setups import Setup, set_up, with_settings
from playground.models import model_named

LESSONS = shipped_lessons()
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def test_there_are_twelve():
    assert len(LESSONS) == 12


@pytest.mark.parametrize("name", LESSONS)
def test_each_step_fits_and_has_its_figures_and_its_controls(name):
    lesson = LESSONS[name]
    assert any(step.question for step in lesson.steps)
    for index, step in enumerate(lesson.steps):
        start = lesson.start(index)
        assert evaluate(start).trained, step.title
        assert start.display.chart in ("", chart_of(start).name) or "chart" not in step.controls
        texts = [filled(step.text, start)]
        if step.question:
            texts += [
                filled(step.question.ask, start),
                filled(step.question.reveal, revealed(step, start)),
            ]
        assert not any("{" in text or "undefined" in text for text in texts), texts
        known = {*PANELS, *start.model.params(), "size", "noise", "extra", "seed"}
        assert set(step.controls) <= known, step.title


@pytest.mark.parametrize("name", LESSONS)
def test_it_ends_with_a_challenge_that_is_open_and_can_be_solved(name):
    lesson = LESSONS[name]
    challenge, start = lesson.steps[-1].challenge, lesson.start(len(lesson.steps) - 1)
    assert not judge(challenge, start, start).solved
    solved = set_up(start, challenge.solution)
    assert judge(challenge, start, solved).solved
    cheated = point_edits.remove_points(solved, solved.data.ids[-1:])
    assert "must stay" in judge(challenge, start, cheated).text


def test_a_challenge_can_forbid_a_setting():
    lesson = LESSONS["regularisation"]
    challenge, start = lesson.steps[-1].challenge, lesson.start(len(lesson.steps) - 1)
    assert "degree must stay" in judge(challenge, start, edits.set_knob(start, "degree", 3)).text


def measured(experiment, measure, **changes):
    return MEASURES[measure].value(evaluate(with_settings(replace(experiment, fold=None), changes)))


# What each answer says of a measure, before and after it is revealed.
CLAIMS = [
    ("curve-fitting", 2, "train_error", lambda before, after: after < before / 2),
    ("curve-fitting", 4, "test_error", lambda before, after: after > 2 * before),
    ("overfitting", 0, "test_error", lambda before, after: after > before),
    ("overfitting", 0, "train_error", lambda before, after: after < 1e-12),
    ("overfitting", 2, "largest_weight", lambda before, after: round(after, -5) == 1.1e6),
    ("regularisation", 0, "train_error", lambda before, after: before < 0.2 < after < 0.3),
    ("regularisation", 2, "largest_weight", lambda before, after: abs(after - 91.53) < 0.015),
    ("neighbours", 0, "test_error", lambda before, after: after == 0.15),
    ("neighbours", 2, "test_error", lambda before, after: after > 2 * before),
    ("digits", 0, "test_error", lambda before, after: after < 0.1),
    ("digits", 3, "test_error", lambda before, after: before < 0.1 and after > 0.3),
    ("bayes", 1, "recall", lambda before, after: after < before),
    ("kernel-trick", 2, "train_error", lambda before, after: before > 0.3 and after == 0),
    ("svm", 0, "support_vectors", lambda before, after: before == after <= 3),
    ("svm", 1, "support_vectors", lambda before, after: after > before),
    ("building-kernels", 1, "least_eigenvalue", lambda before, after: before >= 0 > after),
    ("building-kernels", 2, "test_error", lambda before, after: before > 0.3 > 0.05 > after),
    ("structured-kernels", 1, "cv_error", lambda before, after: after > before),
]


@pytest.mark.parametrize(("name", "index", "measure", "holds"), CLAIMS)
def test_the_right_answer_is_what_the_engine_finds(name, index, measure, holds):
    start = LESSONS[name].start(index)
    after = revealed(LESSONS[name].steps[index], start)
    assert holds(measured(start, measure), measured(after, measure))


def test_the_other_claims():
    start = LESSONS["validation"].start(2)
    for measure in ("cv_error", "test_error"):
        assert measured(start, measure) < measured(start, measure, degree=14)
    stuck = LESSONS["kmeans"].start(2)
    stuck = edits.set_step(stuck, None)
    assert measured(stuck, "objective") > 3 * measured(stuck, "objective", init="k-means++")
    assert evaluate(LESSONS["kernel-trick"].start(1)).trained.fit.converged
    before = LESSONS["svm"].start(0)
    fits = [evaluate(each).trained for each in (before, revealed(LESSONS["svm"].steps[0], before))]
    xs = np.linspace(-1, 1, 50)
    assert np.mean(fits[0].regions(xs, xs) == fits[1].regions(xs, xs)) > 0.998


def test_braces_that_name_no_figure_stay_text():
    assert filled("{a, b} {points}", edits.opening()) == "{a, b} 10"


def picked_best(experiment):
    chart = chart_of(experiment)
    *_, answer = chart.study(chart.question(experiment))
    return chart.plot(answer, experiment).actions[0].edit(experiment)


@pytest.mark.parametrize("name", ["overfitting", "regularisation", "validation", "neighbours"])
def test_honest_validation_is_enough_to_solve_the_challenge(name):
    lesson = LESSONS[name]
    start = lesson.start(len(lesson.steps) - 1)
    assert judge(lesson.steps[-1].challenge, start, picked_best(start)).solved


def test_the_cures_that_the_lessons_show_do_cure():
    late = LESSONS["validation"].start(4)
    assert evaluate(picked_best(late)).error("test") < 0.7 * evaluate(late).error("test")
    learned = LESSONS["neighbours"].start(3)
    plain = edits.choose_model(learned, model_named("knn"))
    assert evaluate(learned).error("test") < evaluate(plain).error("test")
    assert measured(LESSONS["building-kernels"].start(3), "top_kernel_weight") < 0.9


@pytest.mark.parametrize(
    ("name", "index", "chart"),
    [
        ("overfitting", 1, "complexity"),
        ("overfitting", 3, "weights"),
        ("regularisation", 1, "learning-curve"),
        ("validation", 5, "heat-map"),
        ("digits", 1, "confusion"),
        ("bayes", 5, "roc"),
        ("building-kernels", 0, "gram"),
    ],
)
def test_a_step_about_a_chart_has_it_on_the_stage(name, index, chart):
    start = LESSONS[name].start(index)
    assert (start.display.stage, chart_of(start).name) == ("chart", chart)


@pytest.mark.parametrize("name", LESSONS)
def test_no_chart_stays_on_the_stage_after_its_step(name):
    for index, step in enumerate(LESSONS[name].steps):
        assert LESSONS[name].start(index).display.stage != "chart" or "chart" in step.controls


def test_j_is_the_sum_over_the_points_wherever_a_lesson_says_j():
    lesson = LESSONS["kmeans"]
    start, challenge = lesson.start(5), lesson.steps[5].challenge
    points, centres = start.data.points, evaluate(start).trained.handles()
    total = ((points[:, None] - centres) ** 2).sum(axis=2).min(axis=1).sum()
    assert f"J = {total:.1f}." in filled(lesson.steps[5].text, start)
    assert f"J {total:.1f}" in judge(challenge, start, start).text
    assert evaluate(start).error("train") == pytest.approx(total / len(points))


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
