"""The lasso, the brush's sliders and the axes' names, by mouse and keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider, QToolButton

from playground.core.data.dataset import Role
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.files.spreadsheets import point_columns
from playground.ui.canvas import tools
from playground.ui.editing.lasso import crossings
from tests.ui.legibility import clipped, shown
from tests.ui.user import LEFT, send_move


def ring(user, left, right, bottom, top):
    corners = (left, bottom), (left, top), (right, top), (right, bottom)
    return user.drag_over(user.canvas, *map(user.pixel, corners)).wait()


def test_a_loop_holds_what_its_angles_wind_around():
    rng = np.random.default_rng(0)
    loop, xy = rng.random((12, 2)), rng.random((2000, 2))
    edges = list(zip(loop, np.roll(loop, -1, axis=0), strict=True))
    turns = sum(np.angle(((b - xy) @ (1, 1j)) / ((a - xy) @ (1, 1j))) for a, b in edges)
    windings = sum(crossings(a, b, xy) for a, b in edges)
    np.testing.assert_array_equal(windings, np.round(turns / (2 * np.pi)))


def test_a_group_is_moved_relabelled_made_test_and_deleted(user):
    user.blank("Classification")
    for xy in (-0.5, 0), (-0.3, 0.2), (0.5, 0), (0.6, -0.5):
        user.click(xy)
    start, bar = user.points, user.window.editing.group_bar
    ring(user.press("Lasso"), -0.7, 0, -0.2, 0.4).until(bar.isVisible)
    assert clipped(bar) == []
    (rings,) = [mark for mark in user.canvas.plot.figure.marks if mark.role == "selected"]
    np.testing.assert_array_equal(rings.xy, start[:2])

    dragged = user.drag((-0.4, 0.1), (-0.4, -0.3)).points
    np.testing.assert_allclose(dragged - start, [(0, -0.4)] * 2 + [(0, 0)] * 2, atol=0.01)
    pixels = (user.keys("Right").keys("Shift+Up").points - dragged) * user.canvas.frame().stretch
    np.testing.assert_allclose(pixels, [(10, -1)] * 2 + [(0, 0)] * 2, atol=1e-6)
    np.testing.assert_array_equal(user.keys("Ctrl+Z").points, dragged)
    np.testing.assert_array_equal(user.keys("Ctrl+Z").points, start)

    assert user.keys("2").experiment.data.labels.tolist() == [1, 1, 0, 0]
    menu = user.wait().find(QToolButton, "Class").menu()
    menu.popup(QPoint())
    assert user.pick(menu, "A").experiment.data.labels.tolist() == [0] * 4
    assert user.keys("T").experiment.data.roles.tolist() == [Role.TEST] * 2 + [Role.TRAIN] * 2
    assert not user.store.brush.test and user.store.brush.label == 0
    assert not user.until(bar.isVisible).press("Make training").experiment.data.roles.any()
    assert len(user.wait().press("Delete").wait().points) == 2 and not bar.isVisible()
    assert user.keys("T").store.brush.test


def test_the_selection_goes_when_it_makes_no_sense(user):
    def selected():
        return len(user.store.selection)

    user.keys("O").keys("Ctrl+A")
    assert selected() == 10  # and none of the fresh points
    assert user.type("Points", 6) and selected() == 6
    user.canvas.setFocus()
    assert user.keys("Esc") and selected() == 0
    assert user.click(user.points[0]) and selected() == 1
    QTest.mouseClick(user.canvas, LEFT, Qt.ControlModifier, user.pixel(user.points[1]))
    assert selected() == 2
    assert user.keys("P") and selected() == 0
    assert user.keys("O").keys("Ctrl+A").choose("Data", "Moons") and selected() == 0


def test_the_keys_draw_a_loop_too(user):
    user.blank("Clustering").click((0.05, 0.05)).click((0.8, 0.8))
    user.keys("O").hover((-0.02, -0.02)).keys("Return")
    for key in ["Right"] * 3 + ["Up"] * 3 + ["Left"] * 3 + ["Return", "Del"]:
        user.keys(key)
    np.testing.assert_allclose(user.points, [(0.8, 0.8)], atol=0.01)


def test_generated_points_stay_as_the_lasso_left_them(user):
    user.keys("O").click(user.points[0]).keys("Up").keys("Esc").click(user.points[1]).keys("T")
    before = user.points
    after = user.type("Noise", 0.5).points
    np.testing.assert_array_equal(after[:2], before[:2])
    assert (after[2:, 1] != before[2:, 1]).all() and user.experiment.data.roles[1] == Role.TEST


def test_on_a_map_a_group_is_edited_but_never_moved(user):
    user.choose("Data", "Iris").press("Use all columns").wait().keys("O")
    data, xy = user.experiment.data, user.store.map.xy
    _, right, bottom, top = user.canvas.frame().box
    ring(user, 0, right - 0.01, bottom + 0.01, top - 0.01)
    chosen = data.ids[xy[:, 0] > 0]
    np.testing.assert_array_equal(user.store.selection, chosen)
    assert user.keys("Left").experiment.data is data
    assert len(user.keys("Del").experiment.data) == 150 - len(chosen)


def test_test_points_leave_a_table_s_spreads(user):
    experiment = user.choose("Data", "Iris").experiment
    data = point_edits.set_test(experiment, experiment.data.ids[:50], True).data
    train = data.values[data.roles == Role.TRAIN]
    assert [c.spread for c in data.columns] == pytest.approx(train.std(axis=0))


def test_the_spray_keeps_to_its_width_and_rate(user, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(tools, "monotonic", lambda: clock[0])
    bar = user.blank("Clustering").window.editing.brush_bar
    assert not bar.isVisible()
    user.press("Spray")
    QTest.keyClick(user.find(QSlider, "Width"), Qt.Key.Key_End)
    QTest.keyClick(user.find(QSlider, "Rate"), Qt.Key.Key_End)
    user.hold((0, 0))
    for _ in range(8):
        clock[0] += 0.125
        user.move((0, 0)).move((0, 0))
    offsets = user.release((0, 0)).points * user.canvas.frame().stretch
    assert len(offsets) == 301 and 100 < np.hypot(*offsets.T).max() < 112
    assert [s.accessibleName() for s in shown(user.press("Erase").window.stage, QSlider)] == [
        "Width"
    ]
    assert len(user.drag((0, 0), (0.02, 0)).points) < 10
    assert user.press("Point") and not bar.isVisible()


def test_a_tool_with_no_button_leaves_none_chosen(user):
    assert not any(b.isChecked() for b in shown(user.keys("H").window.tools, QToolButton))


def test_axes_are_named_for_good(user, tmp_path):
    area, name = user.canvas.frame().area, "<b>age</b> & co"
    title = QPoint(round(area.center().x()), user.canvas.height() - 8)
    send_move(user.canvas, title, Qt.MouseButton.NoButton)
    QTest.mouseDClick(user.canvas, LEFT, pos=title)
    user.write("Axis name", name).keys("Return")
    user.menu("Edit", "vertical axis").write("Axis name", name).keys("Return")
    assert "already called" in user.notice
    user.keys("Ctrl+Shift+F2").write("Axis name", "dropped").keys("Esc")
    assert user.experiment.data.axes[1].name == "t" and QApplication.focusWidget() is user.canvas
    user.keys("Ctrl+Shift+F2").write("Axis name", "height").keys("Return")
    user.store.apply(edits.pin, True)
    user.type("Points", 20).type("Noise", 0.1).wait()
    user.store.apply(point_edits.rename_axis, 1, "size")
    for data in user.wait().experiment.data_sets:
        assert [axis.name for axis in data.axes] == [name, "size"]
    assert [title for title, _ in point_columns(user.store.report)[:2]] == [name, "size"]
    path = tmp_path / "named.playground"
    user.answer_file_dialog(path).keys("Ctrl+S").wait().choose("Data", "Moons")
    user.window.document.open(path)
    assert user.wait().canvas.figure().x.label == name


def test_names_outlast_a_new_truth_and_another_sample():
    sine = point_edits.rename_axis(edits.opening(), 0, "age")
    blank = point_edits.rename_axis(edits.load_blank(sine), 0, "age")
    for drawn in (edits.type_truth(sine, "x^2"), edits.sketch_truth(blank, [(0, 0), (1, 1)])):
        assert edits.another_sample(drawn).data.axes[0].name == "age"


def test_points_made_test_points_are_named_as_the_source_of_the_test_error(user):
    user.press("Classification").wait()
    user.store.apply(point_edits.set_test, user.experiment.data.ids[:20], True)
    assert "your own test points alone" in user.wait().notice
    assert user.window.scores.tiles["test"].headline.source == "placed by hand"
