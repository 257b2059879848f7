"""The picture has the room, nothing moves under the hand, and no text is clipped."""

import sys

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QApplication, QSlider

from playground.core.task import TABS, Task
from playground.engine import edits
from playground.engine.charts import charts_for
from playground.models import all_models
from playground.ui.theme import DARK
from tests.ui.legibility import clipped, controls, shown

SIZES = (1024, 768), (1280, 720), (1920, 1080)


def plot_share(user):
    area, window = user.wait().canvas.frame().area, user.window
    return area.width() * area.height() / (window.width() * window.height())


def place(user, widget):
    return widget.mapTo(user.window, widget.rect().topLeft()).toTuple()


def present(user, size):
    user.keys("F5").wait().window.resize(*size)
    return user.until(lambda: user.window.size().toTuple() == size).wait()


def test_the_first_screen_is_mostly_picture_with_few_controls(user):
    assert user.window.size().toTuple() == (1280, 720)
    # Margins are counted in lines of text, and the lines of Windows' font are tall.
    assert plot_share(user) >= (0.43 if sys.platform == "win32" else 0.45)
    assert len(controls(user.window)) <= 24, controls(user.window)


def test_plot_and_buttons_keep_their_places_from_task_to_task(user):
    def places():
        buttons = [user.find(QAbstractButton, n) for n in ("Erase", "Test", "Blank", "Present")]
        widgets = *buttons, user.window.model.picker, user.window.chart.chooser
        return user.wait().canvas.frame().area, [place(user, widget) for widget in widgets]

    first = places()
    for task in TABS:
        assert user.press(task.label).wait() and places() == first, task
    assert user.press("Blank").click((0, 0)).wait() and places() == first


@pytest.mark.parametrize("kind", all_models(), ids=lambda kind: kind.name)
@pytest.mark.sampled(4)
def test_no_text_is_clipped_under_any_model_at_any_size(user, kind):
    user.press(kind.task.tab.label).choose("Model", kind.title)
    user.press("More").press("Inside the model")
    assert user.wait().store.report.trained
    for size in SIZES:
        user.window.resize(*size)
        assert user.wait().window.size().toTuple() == size
        assert clipped(user.window) == [], size
    assert clipped(present(user, SIZES[0]).window) == []


@pytest.mark.parametrize("model", ["Polynomial", "Support vector machine"])
def test_no_text_is_clipped_beside_any_chart(user, model):
    user.store.set_look(theme=DARK)
    user.window.resize(*SIZES[0])
    if model != "Polynomial":
        user.press("Classification").type("Points", 24).choose("Model", model)
    for chart in charts_for(user.experiment):
        user.choose("Chart", chart.title).wait()
        assert clipped(user.window) == [], chart.name


def test_the_side_panels_collapse_and_the_scores_stay(user):
    usual = plot_share(user)
    assert plot_share(user.press("Hide the side panels")) > 1.4 * usual
    assert user.window.scores.isVisible() and not user.window.data.isVisible()
    assert plot_share(user.keys("F9")) == usual


@pytest.mark.parametrize(("key", "name"), [("F6", "chart"), ("F7", "inside")])
def test_a_view_swaps_onto_the_stage_and_grows_with_the_window(user, key, name):
    view, stage = getattr(user.window, name), user.window.stage.size()
    assert user.keys(key).wait() and view.size() == stage
    assert user.canvas.isVisible() and user.canvas.width() < 300 and user.canvas.hasFocus()
    user.window.resize(1600, 900)
    assert user.wait() and view.width() > 1.2 * stage.width()
    user.window.resize(1280, 720)
    assert user.keys("Esc").wait().window.stage.size() == stage


def test_the_gallery_takes_the_stage_until_other_data_come(user):
    user.choose("Data", "Parse trees").wait().press("Enlarge the examples").wait()
    assert not user.canvas.isVisible() and user.window.inspector.height() > 550
    assert user.choose("Data", "Moons").wait().canvas.isVisible()


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("task", ["Regression", "Clustering"])
@pytest.mark.sampled(2)
def test_presenting_shows_the_picture_the_scores_and_a_slider_or_two(user, task, size):
    present(user.press(task), size)
    assert plot_share(user) >= 0.7
    assert all(user.canvas.frame().area.contains(user.pixel(xy)) for xy in user.points)
    assert user.window.scores.tiles["train"].lettering()[0][1].pixelSize() >= size[1] / 26
    sliders = [slider.accessibleName() for slider in shown(user.window, QSlider)]
    assert sorted(sliders) == (
        ["Degree", "Regularisation"] if task == "Regression" else ["Clusters", "Step"]
    )


def test_keys_work_and_a_notice_moves_nothing_while_presenting(user):
    area = present(user.press("Classification"), (1280, 720)).canvas.frame().area
    assert user.keys("2").keys("T").click((0.9, 0.9)).experiment.data.labels[-1] == 1
    assert "must be" in user.type("Neighbours", 0).notice and user.window.notices.isVisible()
    assert user.canvas.frame().area == area
    user.canvas.setFocus()
    assert user.keys("Ctrl+3").experiment.task is Task.CLUSTERING
    assert user.press("Show the drawing tools").find(QAbstractButton, "Erase")
    assert not user.press("Stop presenting").store.presenting


@pytest.mark.parametrize("first", TABS)
def test_every_task_opens_on_something_that_works(user, first):
    user.press(first.label)
    for task in TABS:
        report = user.press(task.label).wait().store.report
        assert report.experiment.task is task and report.trained and not report.notices


def test_points_stay_where_they_suit_and_otherwise_wait_under_their_tab(user):
    curve = user.click((0.5, 1.2)).points
    assert "waiting under Regression" in user.press("Classification").notice
    assert user.experiment.data.name == "Moons"
    moons = user.press("Clustering").click((0.9, 0.9)).points
    assert len(moons) == 201
    np.testing.assert_array_equal(user.press("Regression").points, curve)
    np.testing.assert_array_equal(user.press("Classification").points, moons)
    np.testing.assert_array_equal(user.keys("Ctrl+Z").points, curve)
    iris = user.choose("Data", "Iris").experiment.data
    assert all(user.press(task.label).experiment.data is iris for task in TABS)


def test_a_blank_canvas_is_one_click_away_and_draws_training_points(user):
    user.choose("Data", "Old Faithful").press("Erase").press("Test").press("Blank").wait()
    assert len(user.points) == 0 and user.canvas.frame().box[3] < 1.5
    assert len(user.click((0.2, 0.3)).wait().store.report.split.train) == 1


def test_drawn_points_get_a_test_set_in_one_click(user):
    user.press("Blank")
    for x in np.linspace(0.1, 0.9, 10):
        user.click((x, x * x))
    assert user.errors[1] == "–"
    assert len(user.press("Hold out 30 %").wait().store.report.split.test) == 3


def test_the_stage_is_saved_with_the_experiment(user):
    user.store.apply(lambda e: edits.set_display(e, stage="chart"))
    assert user.wait().window.chart.width() > 700


def test_one_click_beside_a_slider_spreads_it_over_four_panes(user):
    QApplication.sendEvent(user.window.model.form.control("degree"), QEnterEvent(*[QPointF()] * 3))
    panes = user.press("Compare four values of Degree").experiment.panes()
    assert sorted(pane.model.degree for pane in panes) == [0, 1, 3, 9]


def test_one_drawing_never_pushes_another_from_its_tab(user):
    curve = user.click((0.5, 1.2)).points
    user.press("Classification").press("Blank").wait()
    for x in (-0.5, 0, 0.5):
        user.click((x, x))
    np.testing.assert_array_equal(user.press("Regression").points, curve)
    assert len(user.press("Classification").points) == 3
    assert user.choose("Data", "Iris").press("Regression").experiment.data.name == "Iris"
    np.testing.assert_array_equal(user.press("Show mine").points, curve)


def test_a_value_box_drops_digits_and_never_its_exponent(user):
    user.press("Classification").choose("Model", "Support vector machine")
    box = user.type("Sharpness", 7.12806e-6).find(QAbstractSpinBox, "Sharpness value")
    assert box.text().endswith("e−6") and clipped(user.wait().window) == []
    assert user.experiment.model.kernel.gamma == 7.12806e-6


def test_the_chosen_colours_outlast_the_window(user, open_window):
    user.menu("View", "Dark")
    assert open_window().store.look.theme is DARK
