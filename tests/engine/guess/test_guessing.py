"""A fit by hand is judged by plain sums, and drawn as what it is."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from playground.core.data.dataset import Role
from playground.core.errors import PlaygroundError
from playground.core.marks import Curve, Field, View
from playground.core.task import Task
from playground.engine import edits
from playground.engine.charts import chart_of
from playground.engine.evaluate import evaluate
from playground.engine.guess import edits as guessing
from playground.engine.guess.handles import WeightHandles
from playground.engine.guess.judging import judge
from playground.engine.guess.marks import guess_picture
from playground.engine.guess.rules import active_guess
from playground.engine.guess.state import Guess
from playground.engine.scene.canvas import canvas_figure
from playground.engine.scene.picture import picture_of
from playground.engine.scene.points import point_marks
from playground.files.experiments.saving import open_experiment, save_experiment
from playground.models import model_named
from tests.support import UNIT_SQUARE, experiment_on, points, view_of, with_role, with_test_rows

XY = [[0, 1], [0.25, 0], [0.5, 2], [1, 1], [0.75, 3], [0.1, -1]]
CURVE = with_test_rows(points(XY, columns=UNIT_SQUARE), [4, 5])
CLASSES = with_test_rows(points(XY, [0, 1, 0, 1, 0, 0]), [4, 5])


def with_weights(experiment, *weights):
    return guessing.set_weights(experiment, np.array(weights, float))


def drawn(experiment, *path):
    path = np.array(path, float)
    for start, end in pairwise(path):
        experiment = guessing.draw_curve(experiment, start, end)
    return experiment


def errors(experiment):
    return [judge(evaluate(experiment)).scores[role].error for role in ("train", "test")]


def figure_of(experiment):
    picture = picture_of(experiment, view_of(experiment))
    marks = [*picture.marks, *picture.guess.marks, *point_marks(experiment, picture.report)]
    return canvas_figure(experiment, picture.view.box, marks, switches=True)


def test_a_line_has_the_errors_of_a_sum_by_hand():
    line = with_weights(experiment_on(CURVE, "polynomial", degree=1), 1, 2)
    train, test = (0 + 1.5**2 + 0 + 2**2) / 4, (0.5**2 + 2.2**2) / 2
    assert errors(line) == pytest.approx([train**0.5, test**0.5])


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("model", ["polynomial", "rbf"])
def test_the_models_own_weights_have_its_errors_in_any_units(model, standardize):
    xy = np.random.default_rng(0).normal((1990, 50), (20, 9), (30, 2))
    experiment = experiment_on(with_test_rows(points(xy), slice(20, None)), model, standardize)
    experiment = edits.set_fold(experiment, 1)
    report = evaluate(experiment)
    judged = judge(evaluate(with_weights(experiment, *report.trained.fit.weights)))
    assert set(judged.scores) == {"train", "validation", "test"}
    for role, score in judged.scores.items():
        assert score.error == pytest.approx(report.error(role), rel=1e-8)


@pytest.mark.parametrize(
    ("model", "settings", "count"),
    [
        ("polynomial", {"degree": 0}, 1),
        ("polynomial", {"degree": 9}, 10),
        ("rbf", {"count": 5}, 5),
        ("rbf", {"count": 8, "width": 0.02}, 8),
        ("polynomial", {"degree": 20}, None),
        ("rbf", {"count": 30, "width": 2}, None),
    ],
)
def test_a_handle_goes_where_it_is_put_and_the_others_stay(model, settings, count):
    experiment = guessing.start(experiment_on(CURVE, model, **settings))
    handles, weights = WeightHandles.of(evaluate(experiment)), np.array(experiment.guess.weights)
    assert count in (None, len(handles.xs))
    for index in range(len(handles.xs)):
        expected = np.where(np.arange(len(handles.xs)) == index, 3.0, 1.0)  # the mean is 1
        moved = handles.places(handles.dragged(weights, index, 3.0))
        np.testing.assert_allclose(moved[:, 1], expected, atol=1e-5)


def test_squares_are_square_on_the_screen_and_add_up_to_the_error():
    line = with_weights(experiment_on(CURVE, "polynomial", degree=1), 0.5, 0)
    view = View((-1, 2, -4, 6), 300, 200)  # 100 pixels to a unit across, and 20 up
    field, outlines = with_role(guess_picture(evaluate(line), view).marks, "squares")
    assert isinstance(field, Field) and isinstance(outlines, Curve)
    sides = np.ptp(outlines.xy.reshape(4, 6, 2)[:, :5], axis=1) * (100, 20)
    np.testing.assert_allclose(sides, [[10, 10], [10, 10], [30, 30], [10, 10]])
    assert 3 * field.values.sum() == pytest.approx(20**2 * 4 * errors(line)[0] ** 2)


def test_a_boundary_counts_its_mistakes_on_either_side():
    start = guessing.start(experiment_on(CLASSES, "knn"))
    line = guessing.new_boundary(start, np.array([[1, 1.5], [0, 0.5]]))
    assert errors(line) == [0, 0.5]
    assert errors(guessing.swap_sides(line)) == [1, 0.5]
    marks = figure_of(line).marks
    np.testing.assert_array_equal(with_role(marks, "guess-test-mistake")[0].xy, [[0.1, -1]])
    (sides,) = with_role(marks, "guess-sides")
    assert (sides.groups[-1] == 0).all() and (sides.groups[0] == 1).all()
    assert not with_role(marks, "regions") and not with_role(marks, "mistake")
    hidden = figure_of(edits.set_display(line, hide_test=True)).marks
    assert not with_role(hidden, "guess-test-mistake")
    assert with_role(hidden, "guess")[-1].text == "You: train 0.0 % · test ?"


def test_three_classes_and_no_points_are_refused_in_words():
    with pytest.raises(PlaygroundError, match="these points have 3"):
        guessing.start(experiment_on(points(XY, [0, 1, 2, 0, 1, 2]), "knn"))
    with pytest.raises(PlaygroundError, match="Place some training points"):
        guessing.start(edits.load_blank(edits.opening()))


def test_a_later_stroke_replaces_the_curve_over_what_it_spans():
    blank = guessing.start_curve(experiment_on(CURVE, "polynomial"))
    curve = drawn(drawn(blank, (0.2, 0), (0.5, 9), (0.8, 0)), (0.6, 2), (0.4, 2))
    assert curve.guess.points == ((0.2, 0), (0.4, 2), (0.6, 2), (0.8, 0))
    train, test = (1 + 0.5**2 + 0 + 1) / 4, (2.5**2 + 1) / 2
    assert errors(curve) == pytest.approx([train**0.5, test**0.5])


@pytest.mark.parametrize("model", ["polynomial", "rbf", "kernel-ridge"])
def test_only_training_points_show_until_the_test_error_is_asked_for(model):
    sine = edits.choose_model(edits.opening(), model_named(model))
    curve = drawn(guessing.start_curve(edits.set_display(sine, hidden=frozenset())), (0, 1), (1, 0))
    figure = figure_of(curve)
    assert {mark.role for mark in figure.marks} == {"train", "guess", "squares"}
    assert with_role(figure.marks, "guess")[-1].text.endswith("test ?")
    shown = guessing.reveal(curve)
    assert {"fresh", "truth", "fit"} <= {mark.role for mark in figure_of(shown).marks}
    x, t = shown.data.points[shown.data.roles == Role.FRESH].T
    test = judge(evaluate(shown)).headlines()["test"].value
    assert float(test) == pytest.approx(np.sqrt(np.mean((1 - x - t) ** 2)), abs=6e-4)
    assert not drawn(shown, (0, 0), (0.1, 0)).guess.revealed


def test_a_guess_applies_only_while_it_suits():
    cubic = guessing.start(edits.opening())
    assert active_guess(edits.set_knob(cubic, "lam", 1.0)) == cubic.guess
    assert active_guess(edits.set_knob(cubic, "degree", 4)) is None
    bumps = edits.set_knob(edits.choose_model(cubic, model_named("rbf")), "count", 3)
    assert active_guess(bumps) is None
    line = guessing.start(experiment_on(CLASSES, "knn"))
    assert active_guess(edits.choose_model(line, model_named("svm"))) == line.guess
    assert active_guess(edits.choose_task(line, Task.CLUSTERING)) is None
    assert active_guess(replace(line, data=points(XY, [0, 1, 2, 0, 1, 2]))) is None


def test_the_error_surface_is_the_training_error_everywhere():
    line = edits.set_knob(guessing.start_line(experiment_on(CURVE, "rbf")), "lam", 1.0)
    chart, (x, t) = chart_of(line), np.transpose(XY[:4])
    (surface,) = chart.study(chart.question(line))
    plot = chart.plot(surface, line)
    w0, w1, found = plot.columns.values()
    np.testing.assert_allclose(found**2, np.mean((w0[:, None] + w1[:, None] * x - t) ** 2, axis=1))
    place = {mark.role: mark.xy[0] for mark in plot.figure.marks[2:]}
    np.testing.assert_allclose(place["optimum"], np.polyfit(x, t, 1)[::-1])
    slope = np.cov(x, t, bias=True)[0, 1] / (x.var() + 1 / 4)
    np.testing.assert_allclose(place["probe"], [t.mean() - slope * x.mean(), slope])
    assert place["guess"].tolist() == [1, 0]
    assert chart.pick(line, surface, 0.5, 1e9).guess.weights == (0.5, surface.box[3])


def test_each_kind_is_saved(tmp_path):
    regression, path = experiment_on(CURVE, "polynomial"), tmp_path / "a.playground"
    curve = guessing.reveal(drawn(guessing.start_curve(regression), (0, 1), (1, 0)))
    for experiment in (curve, *map(guessing.start, (regression, experiment_on(CLASSES, "knn")))):
        save_experiment(experiment, path)
        assert open_experiment(path).guess == experiment.guess
    path.write_text(path.read_text().replace('"kind":"boundary"', '"kind":"weights"'))
    with pytest.raises(PlaygroundError, match="is damaged: The parts of a fit"):
        open_experiment(path)


@pytest.mark.parametrize(
    "fields",
    [
        {"kind": "weights", "weights": (np.nan,)},
        {"kind": "curve", "points": ((1, 0), (0, 0))},
        {"kind": "boundary", "points": ((1, 0), (1, 0))},
        {"kind": "boundary", "points": ((0, 0), (1, 0)), "sides": (-1, 0)},
    ],
)
def test_a_senseless_guess_is_refused(fields):
    with pytest.raises(PlaygroundError, match="fit by hand"):
        Guess(**fields)
