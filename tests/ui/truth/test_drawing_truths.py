"""Sketching, typing and painting a truth, and overfitting it, by mouse and keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QSlider

from playground.core.task import Task
from playground.engine.floors import irreducible_error
from playground.ui.truth.overlay import HANDLES
from tests.ui.legibility import clipped

X = np.linspace(0.02, 0.98, 25)
WAVE = np.column_stack([X, 0.9 * np.sin(8 * X**2)])
UPPER, LOWER = (np.column_stack([1.6 * X - 0.8, y + 0.3 * np.sin(6 * X)]) for y in (0.25, -0.25))


def stroke(user, path):
    user.hold(path[0])
    for xy in path[1:]:
        user.move(xy)
    return user.release(path[-1]).wait()


def slide(user, name, share):
    slider = user.find(QSlider, name)
    return user.drag_over(slider, QPoint(round(share * (slider.width() - 1)), 8)).wait()


def type_truth(user, text):
    box = user.window.data.truth.box
    assert box.isVisible()
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)
    return user.wait()


def recipe(user):
    return user.experiment.data.recipe


def errors(user):
    report = user.wait().store.report
    return report.error("train"), report.error("test")


def test_a_new_user_overfits_a_sketch_by_following_the_hints(user):
    assert "draw the true curve" in user.press("Blank").press("Sketch a curve").notice
    assert "“Degree” right" in stroke(user, WAVE).notice
    np.testing.assert_allclose(recipe(user).curve(X), WAVE[:, 1], atol=0.08)
    before = errors(user)
    assert "Overfitting" in slide(user, "Degree", 0.8).notice and "Hold A" in user.notice
    train, test = errors(user)
    assert train < irreducible_error(user.experiment) < before[1] < test
    assert "Overfitting" in slide(user, "Degree", 1).notice and "18 weights" in user.notice
    assert user.keys("A").marks("resample")


def test_a_new_user_overfits_a_painting_by_following_the_hints(user):
    assert "paint" in user.press("Classification").press("Blank").press("Paint classes").notice
    assert "Now choose “B”" in stroke(user, UPPER).notice
    assert "“Neighbours” left" in stroke(user.press("Class B"), LOWER).notice
    _, before = errors(user)
    assert "Overfitting" in slide(user, "Neighbours", 0).notice
    train, test = errors(user)
    assert train == 0 and test > before and test > irreducible_error(user.experiment) + 0.05
    assert user.keys("A").marks("resample")
    user.window.resize(1024, 768)
    assert clipped(user.wait().window) == []
    assert not user.keys("F5").wait().window.notices.isVisible()


def test_the_sample_and_its_errors_follow_the_pen_and_a_stroke_is_one_step(user):
    empty = user.choose("Data", "Sketch a curve").wait().experiment
    user.hold(WAVE[0])
    seen = []
    for xy in WAVE[[6, 12, 18]]:
        user.move(xy).until(lambda: user.store.report.experiment is user.experiment)
        assert recipe(user).curve(xy[:1]) == pytest.approx(xy[1], abs=0.05)
        seen.append(user.store.report.error("test"))
    assert len(set(seen)) == 3 and len(user.points) == recipe(user).size
    assert user.release(WAVE[18]).keys("Ctrl+Z").experiment == empty
    assert user.click((0.5, 0.5)).experiment == empty  # a tap draws no curve


def test_a_built_in_curve_is_reshaped_by_a_handle(user):
    sine = user.experiment
    assert not user.marks(HANDLES)
    (handles,) = user.press("Reshape the truth").marks(HANDLES)
    x, y = handles.xy[2]
    user.drag((x, y), (x, y - 0.6))
    assert recipe(user).curve(np.array([x])) == pytest.approx(y - 0.6, abs=0.02)
    others = np.delete(handles.xy, 2, axis=0)
    np.testing.assert_allclose(recipe(user).curve(others[:, 0]), others[:, 1], atol=1e-12)
    assert user.type("Outlier share", 0.2) and recipe(user).outliers == 0.2
    user.canvas.setFocus()
    assert user.keys("Ctrl+Z").keys("Ctrl+Z").experiment == sine
    assert user.choose("Data", "Step").store.brush.tool == "point"


def test_a_typed_mistake_is_pointed_at_and_the_last_good_truth_stays(user):
    editor = user.menu("Edit", "Type the true curve").wait().window.data.truth
    assert editor.box.toPlainText() == recipe(user).formula
    good = type_truth(user, "20*x^2").experiment
    assert recipe(user).curve(np.array([0.5])) == 5
    assert user.canvas.frame().box[3] > 20
    assert type_truth(user, " 2*sine(x)").experiment is good
    assert editor.box.textCursor().selectedText() == "sine" and editor.mistake.isVisible()
    assert clipped(user.window) == []
    QTest.keyClick(editor.box, Qt.Key.Key_Escape)
    assert editor.box.toPlainText() == "20*x^2" and not editor.mistake.isVisible()
    assert user.keys("Ctrl+Z").wait().canvas.frame().box[3] < 3


def test_paint_goes_to_the_chosen_class_and_can_be_erased(user):
    user.choose("Data", "Paint classes").wait().type("Label noise", 0)
    painted = stroke(stroke(user, UPPER[:8]).keys("2"), LOWER[-8:]).experiment
    data = painted.data
    np.testing.assert_array_equal(data.labels, data.points[:, 0] > 0)
    assert "Add label noise" in user.notice
    stroke(user.press("Erase paint"), LOWER[-8:])
    assert {dab[3] for dab in recipe(user).dabs} == {0}
    assert user.keys("Ctrl+Z").experiment == painted


def test_painted_patches_are_clusters(user):
    user.choose("Data", "Paint clusters").wait()
    patches = np.array([[-0.6, -0.5], [0.6, -0.5], [0, 0.6]])
    for xy in patches:
        user.click(xy)
    assert user.experiment.task is Task.CLUSTERING and recipe(user).label_noise == 0
    centres = user.wait().store.report.trained.handles()
    assert np.linalg.norm(centres[:, None] - patches, axis=2).min(axis=0).max() < 0.08


def test_points_drawn_by_hand_stay_when_they_get_a_truth(user):
    own = user.press("Blank").click((0.2, 0.3)).click((0.7, -0.2)).points
    assert user.errors[1] == "–"
    stroke(user.press("Sketch a curve"), WAVE[::3])
    data = user.experiment.data
    np.testing.assert_array_equal(data.points[data.hand_made], own)
    assert errors(user)[1] > 0
    assert not user.window.data.invite.isVisible()
    assert user.find(QAbstractButton, "Sketch").isChecked()


def test_a_truth_on_a_tables_axes_lies_under_the_pen(user):
    table = user.choose("Data", "Motorcycle crash").wait().experiment
    assert "will replace these" in user.keys("D").notice
    stroke(user, [(5, -100), (30, -40), (55, 20)])
    assert recipe(user).curve(np.array([30.0])) == pytest.approx(-40, abs=5)
    assert user.keys("Ctrl+Z").experiment == table


@pytest.mark.parametrize("task", ["Regression", "Classification"])
def test_the_view_grows_to_hold_points_that_noise_throws_out_of_it(user, task):
    user.press(task).wait().type("Noise", 3)
    left, right, bottom, top = user.canvas.frame().box
    points = user.experiment.data.points[: recipe(user).size]
    assert np.abs(points).max() > 2
    assert ((points > (left, bottom)) & (points < (right, top))).all()
