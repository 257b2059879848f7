import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from playground.core.data.dataset import Role
from playground.ui.plots.look import TINTS
from tests.ui.plots.test_legend import click_entry
from tests.ui.user import LEFT, MIDDLE, PLAIN, RIGHT


def tint(user, group):
    theme = user.store.look.theme
    return theme.tint(theme.group(group), TINTS["regions"]).rgb()


def test_click_adds_drag_moves_and_right_click_removes(user):
    user.blank("Regression").click((0.2, 0.5))
    assert user.points == pytest.approx(np.array([[0.2, 0.5]]), abs=0.01)
    user.drag((0.2, 0.5), (0.7, -0.5))
    assert user.points == pytest.approx(np.array([[0.7, -0.5]]), abs=0.01)
    user.click((0.7, -0.5), RIGHT)
    assert len(user.points) == 0


def test_a_click_that_slips_adds_one_point_and_one_on_the_axes_adds_none(user):
    user.blank("Regression")
    at = user.pixel((0.5, 0))
    user.drag_over(user.canvas, at, at + QPoint(7, 0))
    QTest.mouseClick(user.canvas, LEFT, pos=QPoint(10, 200))
    assert len(user.points) == 1


def test_the_fit_follows_during_a_drag_and_the_axes_stay(user):
    start, box, before = user.points[0], user.canvas.frame().box, user.errors
    user.hold(start).move((start[0], 1.4))
    assert user.errors != before
    assert user.store.report.experiment is user.experiment
    user.move((5, 50)).release((5, 50))
    assert user.wait().canvas.frame().box == box
    assert user.points[0] == pytest.approx((box[1], box[3]))


def test_each_gesture_is_one_undo_step(user):
    states = [user.experiment]
    slider = user.window.model.form.control("degree").slider
    for gesture in (
        lambda: user.click((0.5, 1.2)),
        lambda: user.drag((0.5, 1.2), (0.6, 1.0)),
        lambda: user.drag_over(slider, QPoint(20, 8), QPoint(90, 8), QPoint(120, 8)),
        lambda: user.type("Degree", 2),
        lambda: user.press("Spray").drag((0.1, 0), (0.3, 0)),
        lambda: user.press("Erase").drag((0.1, 0), (0.3, 0)),
        lambda: user.press("Clustering"),
        lambda: user.press("Standardise"),
        lambda: user.menu("Edit", "Clear all points"),
        lambda: user.choose("Data", "Iris"),
    ):
        gesture()
        assert user.experiment != states[-1]
        states.append(user.experiment)
    for state in reversed(states[:-1]):
        assert user.keys("Ctrl+Z").experiment is state
    assert not user.store.can_undo
    for index, state in enumerate(states[1:]):
        assert user.keys("Ctrl+Y" if index % 2 else "Ctrl+Shift+Z").experiment is state


def test_undo_works_right_after_typing(user):
    assert user.type("Degree", 7).keys("Ctrl+Z").experiment.model.degree == 3


def test_spraying_stops_at_the_release_and_only_the_latest_fit_shows(user):
    user.press("Classification").choose("Data", "Moons").type("Points", 2000)
    user.choose("Model", "Kernel perceptron").type("Epochs", 100).press("Spray").hold((0, 0))
    user.until(lambda: len(user.points) > 2005).release((0, 0))
    count = len(user.points)
    user.until(lambda: user.window.fitter.idle).qtbot.wait(80)
    assert len(user.points) == count
    assert user.store.report.experiment is user.experiment


def test_a_fast_sweep_erases_or_relabels_all_that_it_passes(user):
    user.blank("Classification")
    for x in (-0.6, 0, 0.6):
        user.click((x, 0))
    user.click((0, 0.8)).press("Class B").press("Relabel")
    user.hold((-0.9, 0)).move((0.9, 0)).release((0.9, 0))
    assert user.experiment.data.labels.tolist() == [1, 1, 1, 0]
    user.press("Erase").hold((-0.9, 0)).move((0.9, 0)).release((0.9, 0))
    assert user.experiment.data.labels.tolist() == [0]


def test_test_points_change_no_fit(user):
    inside = user.inside
    user.press("Test").click((0.5, 1.3))
    assert user.experiment.data.roles[-1] == Role.TEST
    assert user.inside == inside


def test_up_to_eight_named_classes_whose_names_stay_text(user):
    user.blank("Classification")
    for name in ("a<b&c", "B"):
        QTest.mouseDClick(user.window.classes.chips[0], LEFT)
        QTest.keyClicks(user.window.classes.editor, name)
        QTest.keyClick(user.window.classes.editor, Qt.Key.Key_Return)
    assert user.experiment.data.classes[0] == "a<b&c"
    assert user.find(QAbstractButton, "Class a<b&c")
    assert "already called “B”" in user.notice
    user.keys("Ctrl+Z")
    for _ in range(6):
        user.press("Add a class")
    assert user.experiment.data.classes == tuple("ABCDEFGH")
    assert not user.window.classes.add.isVisible()
    user.window.resize(1024, 768)  # where so many are in a list, in any font
    user.wait().press("Rename the class")
    QTest.keyClicks(user.window.classes.editor, "last\r")
    assert user.experiment.data.classes[-1] == "last"


def test_classes_keep_their_colours_when_the_middle_one_goes(user):
    user.blank("Classification").type("Neighbours", 1).press("Add a class")
    for name, x in zip("ABC", (-0.7, 0, 0.7), strict=True):
        user.press(f"Class {name}").click((x, 0))
    assert user.colour_at((0.07, 0.53)).rgb() == tint(user, 1)
    user.click((0, 0), RIGHT)
    assert user.colour_at((-0.67, 0.53)).rgb() == tint(user, 0)
    assert user.colour_at((0.67, 0.53)).rgb() == tint(user, 2)
    assert user.marks("train")[0].groups.tolist() == [0, 2]


def test_regions_have_screen_resolution_and_hold_each_point_under_1nn(user):
    user.choose("Data", "Ripley's data").type("Neighbours", 1)
    (regions,), (train,) = user.marks("regions"), user.marks("train")
    area = user.canvas.frame().area
    assert regions.groups.shape == (area.height(), area.width())
    column, row = (user.canvas.frame().to_pixels(train.xy) - (area.x(), area.y())).astype(int).T
    # Two points that share a pixel cannot both have it.
    apart = np.sort(np.hypot(column - column[:, None], row - row[:, None]))[:, 1] > 1
    assert apart.sum() > 240
    assert np.array_equal(regions.groups[::-1][row, column][apart], train.groups[apart])


def test_misclassified_points_are_marked(user):
    user.choose("Data", "Ripley's data")
    assert [len(mark.xy) for mark in user.marks("mistake")] == [134, 19]
    click_entry(user, "Test")
    assert [len(mark.xy) for mark in user.marks("mistake")] == [19]


def test_zoom_and_pan_redraw_without_refitting_and_keep_circles_round(user):
    user.choose("Data", "Moons").wait()
    report, before = user.store.report, user.canvas.frame()
    at = QPointF(user.pixel((0.5, 0.2)))
    wheel = QWheelEvent(
        at, at, QPoint(), QPoint(0, 360), Qt.MouseButton.NoButton, PLAIN, Qt.NoScrollPhase, False
    )
    QApplication.sendEvent(user.canvas, wheel)
    assert (user.pixel((0.5, 0.2)) - at.toPoint()).manhattanLength() <= 2
    user.hold((0.5, 0.2), MIDDLE).move((0.3, 0.2), MIDDLE).release((0.3, 0.2), MIDDLE)
    frame = user.wait().canvas.frame()
    assert frame.box != before.box
    assert user.marks("regions")[0].box == frame.box
    assert user.store.report is report
    across, up = np.diff(frame.to_pixels(np.array([[0, 0], [1, 1.0]])), axis=0)[0]
    assert across == pytest.approx(-up)


def test_fit_to_data_and_clear_reach_points_that_are_out_of_view(user):
    user.keys("H").drag((0.05, 0), (0.95, 0))
    area = user.canvas.frame().area
    assert not all(area.contains(user.pixel(xy)) for xy in user.points)
    user.keys("Ctrl+0")
    assert all(area.contains(user.pixel(xy)) for xy in user.points)
    user.drag((0.05, 0), (0.95, 0)).menu("Edit", "Clear all points")
    assert len(user.experiment.data) == 0
    assert user.errors == ("–", "–")
    assert not user.marks("fit")


def test_hovering_shows_the_neighbours_and_their_vote(user):
    user.blank("Classification").type("Neighbours", 2)
    user.click((-0.6, 0)).press("Class B").click((0.6, 0)).click((0.9, 0.9))
    canvas = user.hover((0.2, 0)).wait().canvas
    text, marks = canvas.card.text(), canvas.hovered
    assert text == "Class B\nClass A: 1 vote\nClass B: 1 vote\nA tie: the nearest decides."
    (chosen,) = [mark for mark in marks if mark.role == "chosen"]
    assert np.array_equal(chosen.xy, user.points[[1, 0]])
