"""Seeing, measuring and curing overfitting, through the window."""

import threading

import numpy as np

from playground.core.progress import checkpoint
from playground.engine.charts.errors.complexity import ComplexityChart


def test_dragging_the_marker_moves_the_slider_as_one_undo_step(user):
    user.drag_on_chart((3, 0.5), (6, 0.5), (9, 0.5))
    assert user.window.model.form.control("degree").box.text() == "9"
    assert user.errors[0] == "0"
    assert user.keys("Ctrl+Z").experiment.model.degree == 3


def test_the_complexity_curve_follows_a_dragged_point(user):
    before = user.plot.columns["train_error"]
    user.drag(user.points[0], user.points[0] + (0, 0.6))
    after = user.plot.columns["train_error"]
    assert after[3] != before[3]
    assert f"{after[3]:.3f}" == user.errors[0]


def test_pick_best_goes_by_validation_error(user):
    columns = user.choose("Data", "Ripley's data").plot.columns
    user.press("Pick best").wait()
    chosen = list(columns["k"]).index(user.experiment.model.k)
    assert columns["validation_error"][chosen] == columns["validation_error"].min()
    assert chosen != columns["test_error"].argmin()


def test_a_click_on_the_heat_map_sets_both_hyperparameters(user):
    user.choose("Chart", "Heat map").drag_on_chart((5, 23))
    assert (user.experiment.model.degree, round(np.log(user.experiment.model.lam))) == (5, 5)


def test_the_player_walks_through_the_folds(user):
    user.press("Walk through the folds")
    held = []
    for _ in range(5):
        held += user.marks("held")[0].xy.tolist()
        user.keys(".")
    assert sorted(held) == sorted(user.points.tolist())
    assert user.window.player.position.text() == "fold 5 of 5"


def test_the_test_error_can_be_hidden_and_revealed(user):
    shown = user.errors[1]
    assert user.menu("View", "Hide the test error").errors[1] == "?"
    assert user.press("Hide the test error").errors[1] == shown
    assert user.keys("Ctrl+T").errors[1] == "?"


def test_more_points_keep_those_that_were_there(user):
    before = user.points
    user.choose("Chart", "Learning curve").wait().press("More points")
    assert len(user.points) == 20
    np.testing.assert_array_equal(user.points[:10], before)


def test_resampled_fits_show_while_the_bias_chart_is_up(user):
    assert user.choose("Chart", "Bias and variance").marks("resample") and user.marks("mean")
    assert not user.choose("Chart", "Weight table").marks("resample")


def test_stop_at_best_goes_to_the_step_with_the_lowest_validation_error(user):
    user.choose("Data", "Moons").choose("Model", "Kernel perceptron")
    columns = user.choose("Chart", "Early stopping").plot.columns
    user.press("Stop at best")
    assert user.experiment.step == columns["step"][columns["validation_error"].argmin()]


def test_a_cell_of_the_confusion_matrix_highlights_its_points(user):
    user.choose("Data", "Ripley's data").choose("Chart", "Confusion matrix").drag_on_chart((1, 0))
    assert len(user.marks("lit")[0].xy) == user.plot.columns["predicted 1"][0] > 0


def test_dragging_along_the_roc_curve_moves_the_boundary(user):
    user.choose("Data", "Ripley's data").type("Neighbours", 21).choose("Chart", "ROC curve")
    before = user.marks("regions")[0].groups.mean()
    user.drag_on_chart((0.1, 0.9), (0.5, 1))
    assert user.marks("regions")[0].groups.mean() > before
    assert "threshold" in user.notice
    assert user.press("Reset").errors[1] == "9.2 %"


def test_a_slow_chart_looks_out_of_date_and_holds_up_no_fit(user, monkeypatch):
    study, free = ComplexityChart.study, threading.Event()

    def slow(*arguments):
        while not free.wait(0.005):
            checkpoint(0.5)
        yield from study(*arguments)

    monkeypatch.setattr(ComplexityChart, "study", slow)
    chart = user.click((0.5, 1)).window.chart
    user.until(lambda: chart.view.stale and chart.progress.isVisible())
    assert user.store.report.experiment is user.experiment
    free.set()
    assert not user.wait().window.chart.view.stale
