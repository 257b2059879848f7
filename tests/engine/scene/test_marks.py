"""What the canvas frames, what lies on top, and what its colours stand for."""

import numpy as np
import pytest

from playground.core.marks import View
from playground.core.task import Task
from playground.engine import edits
from playground.engine.charts.kernels.gram import GramChart
from playground.engine.evaluate import evaluate
from playground.engine.scene.canvas import backdrop, canvas_figure, positions
from playground.engine.scene.framing import home_box
from playground.engine.scene.hover import similarity
from playground.engine.scene.maps import map_of
from playground.engine.scene.points import point_marks
from playground.lessons.setups import Setup, set_up
from tests.support import view_of, with_role


def example(**setup):
    return set_up(edits.opening(), Setup(**setup))


@pytest.mark.parametrize("name", ["moons", "ripley", "iris", "blobs"])
def test_the_points_fill_their_box_also_while_some_are_hidden(name):
    experiment = example(data=name, hide=["test"])
    low, high = np.reshape(home_box(experiment), (2, 2)).T
    xy = experiment.data.points
    assert np.all((low < xy) & (xy < high))
    assert np.all(np.ptp(xy, axis=0) > 0.9 * (high - low))


def test_a_blank_canvas_and_a_small_sample_leave_room_for_more():
    assert home_box(example(data="blank", model="knn")) == pytest.approx((-1.1, 1.1, -1.1, 1.1))
    assert home_box(example(data="moons", recipe={"size": 4})) == home_box(example(data="moons"))


def test_the_box_holds_the_points_that_a_pane_keeps():
    noisy = example(data="moons", recipe={"noise": 0.5})
    both = edits.set_recipe(edits.pin(noisy, with_points=True), "noise", 0)
    low, high = np.reshape(home_box(both), (2, 2)).T
    assert np.all((low < noisy.data.points) & (noisy.data.points < high))


def test_the_boundary_lies_over_every_point_ring_and_slack_line():
    experiment = example(data="ripley", model="svm")
    report, view = evaluate(experiment), view_of(experiment, 60, 50)
    marks = [*backdrop(report, view), *point_marks(experiment, report)]
    *under, top = (mark.role for mark in canvas_figure(experiment, view.box, marks).marks)
    assert top == "boundary" and {"train", "test", "mistake", "support", "slack"} <= set(under)


def test_a_map_shows_true_classes_and_rings_the_mistakes():
    experiment = edits.use_all_columns(example(data="iris", model="knn", set={"k": 51}), True)
    report, map_ = evaluate(experiment), map_of(experiment)
    marks, score = point_marks(experiment, report, map_), report.scores["train"]
    labels = experiment.data.labels[score.rows]
    wrong = score.rows[score.predictions != labels]
    assert with_role(marks, "train")[0].groups.tolist() == labels.tolist() and len(wrong)
    assert np.array_equal(with_role(marks, "mistake")[-1].xy, positions(experiment, map_)[wrong])


def test_a_regression_map_shades_its_targets_without_class_colours():
    experiment = edits.use_all_columns(example(data="iris"), True)
    experiment = edits.choose_task(experiment, Task.REGRESSION)
    report = evaluate(experiment)
    marks = point_marks(experiment, report, map_of(experiment))
    targets = experiment.data.targets(Task.REGRESSION)[report.split.train]
    bands = with_role(marks, "train")[0].groups[np.argsort(targets)]
    assert set(bands) == {0, 1, 2} and np.all(np.diff(bands) >= 0)
    assert len(canvas_figure(experiment, (0, 1, 0, 1), marks).styles["train"].dots.shades) == 3


def test_mkl_shows_the_kernel_that_it_learned():
    experiment = example(data="iris", model="mkl", set={"kernel": "linear + rbf(gamma=2)"})
    report = evaluate(experiment)
    summary, problem = report.trained.display.summary(), report.trained.learned.problem
    linear, rbf = np.divide(summary["kernel_weights"], summary["kernel_scales"])
    mean = problem.inputs.mean(axis=0)

    def k(a, b):
        squares = np.square(a[:, None] - b).sum(axis=2)
        return linear * (a - mean) @ (b - mean).T + rbf * np.exp(-2 * squares)

    chart = GramChart()
    (answer,) = chart.study(chart.question(experiment))
    x = experiment.data.points[experiment.data.ids.searchsorted(answer.ids)]
    assert answer.gram.matrix == pytest.approx(k(x, x))
    view = View((1, 7, 0, 2), 9, 2)
    row = k(x[:1], np.array([(a, b) for b in view.ys for a in view.xs])).reshape(2, 9)
    assert similarity(report, x[0], view).values == pytest.approx((row - row.min()) / np.ptp(row))
