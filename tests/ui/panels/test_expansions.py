"""The design matrix and the representer theorem answer to the mouse."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from tests.ui.user import send_move


def test_the_design_matrix_and_the_canvas_point_at_each_other(user):
    chart = user.choose("Chart", "Design matrix").wait().window.chart
    x, t = user.points[np.argsort(user.points[:, 0])][6]
    send_move(chart.view, chart.view.frame().point(2.5, -6.5).toPoint(), Qt.MouseButton.NoButton)
    user.until(lambda: user.marks("entry"))
    assert user.marks("entry")[0].xy[0] == pytest.approx([x, x**2])
    curve = user.marks("column")[0].xy
    assert curve[:, 1] == pytest.approx(curve[:, 0] ** 2)
    (row,) = user.experiment.data.ids.searchsorted(user.store.pointed)
    assert user.experiment.data.points[row].tolist() == [x, t]
    assert "φ₂(x₇)" in chart.note.text()

    user.hover(user.points[user.points[:, 0].argmin()])
    assert chart.note.text().startswith("x₁ =")


def test_the_bumps_are_added_up_and_the_penalty_is_dragged(user):
    user.choose("Model", "Kernel ridge regression").choose("Chart", "Representer theorem").wait()
    user.press("Add up").wait().press("Next").wait().press("Next").wait().press("Back").wait()
    assert user.plot.note.startswith("Term 1 of 10")
    user.until(lambda: user.marks("one-bump"))
    bump, total = user.marks("one-bump")[0].xy, user.marks("partial-sum")[0].xy
    assert np.array_equal(bump, total, equal_nan=True)

    user.press("All").hover(user.points[4]).until(lambda: user.marks("bump-centre"))
    assert user.marks("bump-centre")[0].xy[0] == pytest.approx(user.points[4])
    user.drag_on_chart((-2, 1), (-8, 1)).wait()
    assert np.log(user.experiment.model.lam) == pytest.approx(-8, abs=0.5)
