"""Reports, and the pictures made from them."""

import numpy as np
import pytest

from playground.core.arrays import grid_nodes
from playground.core.marks import View
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.evaluate import evaluate
from playground.engine.scene.boundaries import boundaries
from playground.engine.scene.canvas import backdrop, layers
from playground.engine.scene.framing import aspect, widened
from playground.engine.scene.hover import explain
from playground.engine.scene.points import point_marks
from playground.engine.scene.verdict import Verdict
from playground.engine.summary import strict, summary
from tests.support import experiment_on, points, predicted_on_grid, sample, view_of, with_role


def ripley(**settings):
    return experiment_on(sample("ripley").dataset(), "knn", **settings)


def marked_wrong(experiment, report):
    return [xy for m in with_role(point_marks(experiment, report), "mistake") for xy in m.xy]


def test_as_many_points_are_marked_wrong_as_the_errors_claim():
    experiment = ripley(k=3)
    assert len(marked_wrong(experiment, evaluate(experiment))) == 19 + 134
    hidden = edits.show_layer(experiment, "test", False)
    assert len(marked_wrong(hidden, evaluate(hidden))) == 19


def test_an_older_report_dresses_the_right_points():
    report = evaluate(ripley(k=3))
    train = report.scores["train"]
    gone = np.array([*train.rows[train.losses == 0][:9], 1249])
    edited = point_edits.remove_points(report.experiment, gone)
    edited = point_edits.add_points(edited, np.zeros((1, 2)))
    np.testing.assert_array_equal(
        marked_wrong(edited, report), marked_wrong(report.experiment, report)
    )


@pytest.mark.parametrize("standardize", [False, True])
def test_regions_are_sampled_at_cell_centres_with_row_0_at_the_bottom(standardize):
    report = evaluate(ripley(standardize=standardize))
    (regions,) = with_role(backdrop(report, View((-1, 1, 0, 1), 20, 10)), "regions")
    xs, ys = np.linspace(-0.95, 0.95, 20), np.linspace(0.05, 0.95, 10)
    np.testing.assert_array_equal(regions.groups, predicted_on_grid(report.trained, xs, ys))


def test_a_boundary_lies_within_a_cell_of_the_true_border():
    view = View((-2, 2, -1.5, 1.5), 80, 60)
    inside = np.hypot(*grid_nodes(view.xs, view.ys).T).reshape(60, 80) < 1
    radii = np.hypot(*boundaries(np.where(inside, 2, 5), view).T)
    assert np.nanmax(np.abs(radii - 1)) < 0.05


def test_each_border_between_three_classes_is_drawn_once():
    view = View((0, 30, 0, 10), 30, 10)
    line = boundaries(np.tile(np.repeat([1, 0, 2], 10), (10, 1)), view)
    assert np.unique(line[~np.isnan(line[:, 0]), 0].round(9)).tolist() == [10, 20]
    assert np.nansum(np.hypot(*np.diff(line, axis=0).T)) == pytest.approx(2 * 9)
    assert len(boundaries(np.ones((10, 30), int), view)) == 0


def test_the_curve_passes_through_the_points_and_residuals_join_them_to_it():
    experiment = experiment_on(points([[0, 0], [1, 3], [2, 0]]), "polynomial", degree=0)
    report = evaluate(experiment)
    (residuals,) = with_role(backdrop(report, view_of(experiment)), "residual")
    ends = residuals.xy.reshape(3, 3, 2)[:, :2]
    np.testing.assert_allclose(ends, [[[0, 0], [0, 1]], [[1, 3], [1, 1]], [[2, 0], [2, 1]]])
    assert explain(report, np.array([0.5, 9]))[0] == Verdict(
        "Fit: 1", remark="predicted x2 at x1 = 0.5"
    )
    report = evaluate(edits.set_knob(experiment, "degree", 2))
    (curve,) = with_role(backdrop(report, view_of(experiment)), "fit")
    assert all(xy in curve.xy.tolist() for xy in experiment.data.points.tolist())


def test_every_layer_can_be_switched_on_and_off():
    def roles(experiment):
        report = evaluate(experiment)
        marks = [*backdrop(report, view_of(experiment)), *point_marks(experiment, report)]
        return {"test" if mark.role == "fresh" else mark.role for mark in marks}

    experiment = edits.opening()
    assert list(dict(layers(experiment))) == ["train", "test", "fit", "truth", "residual", "power"]
    for role, _ in layers(experiment):
        shown, hidden = (roles(edits.show_layer(experiment, role, on)) for on in (True, False))
        assert shown - hidden == {role}


def test_stepping_reuses_the_run_and_gives_what_a_fresh_start_gives():
    finished = evaluate(experiment_on(sample("iris").dataset(), "kmeans"))
    for step in (0, 2, 10_000):
        stepped = edits.set_step(finished.experiment, step)
        report = evaluate(stepped, finished)
        assert report.trained.learned is finished.trained.learned
        assert summary(report) == summary(evaluate(stepped))


@pytest.mark.parametrize(
    ("data", "model", "remedy"),
    [
        (points([]), "knn", "Load an example"),
        (sample("old_faithful").dataset(), "kmeans", "Standardise"),
    ],
)
def test_a_hints_remedy_deals_with_it(data, model, remedy):
    experiment = experiment_on(data, model)
    (hint,) = evaluate(experiment).notices
    assert (hint.kind, hint.remedy) == ("hint", remedy)
    assert evaluate(hint.edit(experiment)).notices == ()


def test_a_circle_is_a_circle_for_models_that_measure_distance():
    assert aspect(edits.opening()) is None
    assert aspect(ripley()) == 1
    across, up = sample("ripley").dataset().points[:250].std(axis=0)
    assert aspect(ripley(standardize=True)) == pytest.approx(up / across)
    assert widened((0, 2, 0, 2), 1, 200, 100) == (-1, 3, 0, 2)


def test_strict_data_has_null_for_what_is_not_finite():
    loose = {"a": np.array([1, np.inf]), "b": (np.float64("nan"), np.int64(2))}
    assert strict(loose) == {"a": [1, None], "b": [None, 2]}
