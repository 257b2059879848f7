"""Fitting by hand, with the mouse and the keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QApplication

from playground.core.data.dataset import Role
from playground.ui.export.formats import ExportRequest, export
from tests.support import with_role
from tests.ui.legibility import clipped


def handles(user):
    user.wait().canvas.redraw()
    return with_role(user.canvas.plot.figure.marks, "guess-handle")[0].xy


def figure(user, who, role):
    return user.wait().window.guess.cells[who, role].text()


def rows(user, *roles):
    data = user.experiment.data
    return np.isin(data.roles, roles)


def test_a_line_follows_its_handles_and_the_error_surface(user):
    assert not user.window.guess.isVisible()
    QApplication.sendEvent(user.window.model.parent(), QEnterEvent(*[QPointF()] * 3))
    area, points = user.canvas.frame().area, user.points
    assert len(handles(user.press("Be the model"))) == 4
    left, right = handles(user.choose("What you fit", "A straight line"))
    user.hold(left).move((0.3, 0.9))  # the figures come before the button is released
    np.testing.assert_allclose(handles(user), [(left[0], 0.9), right], atol=0.015)
    w0, w1 = user.experiment.guess.weights
    for role, kind in (("train", Role.TRAIN), ("test", Role.FRESH)):
        x, t = user.experiment.data.points[rows(user, kind)].T
        expected = np.sqrt(np.mean((w0 + w1 * x - t) ** 2))
        assert float(figure(user, "you", role)) == pytest.approx(expected, abs=6e-4)
    user.release((0.3, 0.9))
    assert with_role(user.plot.figure.marks, "guess")[0].xy.tolist() == [[w0, w1]]
    assert (figure(user, "model", "train"), figure(user, "model", "test")) == user.errors

    best = np.polyfit(*points.T, 1)[::-1]
    user.drag_on_chart((0, 0), best)
    assert float(figure(user, "you", "train")) == pytest.approx(float(user.errors[0]), abs=0.004)
    assert user.keys("Ctrl+Z").experiment.guess.weights == (w0, w1)
    assert figure(user.keys("Ctrl+T"), "you", "test") == figure(user, "model", "test") == "?"
    assert user.canvas.frame().area == area and clipped(user.window) == []
    np.testing.assert_array_equal(user.points, points)

    assert not user.type("Degree", 2).wait().window.guess.isVisible() and not user.marks("guess")
    assert user.store.brush.tool == "point"
    user.canvas.setFocus()
    assert len(handles(user.keys("Ctrl+Z"))) == 2 and user.window.guess.isVisible()
    svg = export(user.experiment, ExportRequest("svg", "canvas", 600, 400)).decode()
    assert "Your squared residuals" in svg and "test ?" in svg and "<image" not in svg
    assert user.keys("G").experiment.guess is None


def test_a_separating_line_is_drawn_turned_slid_and_swapped(user):
    user.press("Classification").type("Points", 30).canvas.setFocus()
    user.keys("G").wait().drag((-0.5, 0.5), (0.5, -0.4)).wait().drag((0.5, -0.4), (0.5, 0.1))
    np.testing.assert_allclose(handles(user), [(-0.5, 0.5), (0.5, 0.1)], atol=0.015)
    user.drag((0, 0.3), (0, 0))
    (x0, y0), (x1, y1) = ends = handles(user)
    np.testing.assert_allclose(ends, [(-0.5, 0.2), (0.5, -0.2)], atol=0.025)
    data, train = user.experiment.data, rows(user, Role.TRAIN)
    x, y = data.points[train].T
    above = 0 if "Above your line is “A”" in user.window.guess.note.text() else 1
    wrong = (y > y0 + (x - x0) * (y1 - y0) / (x1 - x0)) != (data.labels[train] == above)
    assert figure(user, "you", "train") == f"{100 * wrong.mean():.1f} %"
    np.testing.assert_array_equal(user.marks("guess-mistake")[0].xy, data.points[train][wrong])
    user.press("Swap my line's sides")
    assert figure(user, "you", "train") == f"{100 * (~wrong).mean():.1f} %"
    assert clipped(user.window) == []


def test_a_freehand_curve_is_tested_only_on_request(user):
    assert "Place some training points" in user.press("Blank").keys("Y").notice
    for x in np.linspace(0.1, 0.9, 7):
        user.click((x, x))
    user.keys("Y").wait().drag((0.02, 0.5), (0.98, 0.5))
    assert "no test points" in user.keys("Shift+Y").notice
    user.press("Hold out 30 %", user.window.guess)
    assert figure(user, "you", "test") == "?" and not user.marks("test") + user.marks("fit")
    assert clipped(user.window) == []
    assert user.press("Show my test error").marks("test")
    t = user.experiment.data.points[rows(user, Role.HELD_OUT), 1]
    expected = np.sqrt(np.mean((t - user.experiment.guess.points[0][1]) ** 2))
    assert float(figure(user, "you", "test")) == pytest.approx(expected, abs=6e-4)
    user.keys("F5").wait().drag((0.2, 0.2), (0.4, 0.4))
    assert user.marks("guess")[-1].text.endswith("test ?") and not user.marks("test")
    assert not user.keys("Shift+Y").marks("guess")[-1].text.endswith("?")


def test_a_drawn_curve_is_offered_its_test_error_under_the_canvas(user):
    user.keys("Y").wait().drag((0.02, 0.5), (0.98, 0.5))
    assert figure(user, "you", "test") == "?"
    user.press("Show my test error", user.window.notices)
    assert float(figure(user, "you", "test")) > 0.5
