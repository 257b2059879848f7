"""Ranking, and regression on objects, in the window."""

import numpy as np
import pytest
from PySide6.QtWidgets import QToolButton

from playground.core.task import Task
from playground.ui.editing.table import TableWindow
from playground.ui.panels.inspector import Inspector


def test_the_ranker_is_a_card_and_takes_points_of_a_chosen_grade(user):
    curve = user.click((0.5, 1.2)).points
    user.choose("Model", "Kernel ranker").wait()
    assert user.experiment.data.name == "Graded hills" and user.marks("level")
    user.keys("4").click((1.2, 0.9)).drag((1.2, 0.9), (1.2, -0.9)).wait()
    assert user.experiment.data.targets(Task.RANKING)[-1] == 4
    assert user.points[-1] == pytest.approx([1.2, -0.9], abs=0.02)
    assert user.find(QToolButton, "Regression: Ranking").isChecked()
    graded = user.points

    user.choose("Model", "Kernel ridge regression").wait()
    assert user.experiment.model.name == "kernel-ridge"
    np.testing.assert_array_equal(user.points, curve)
    np.testing.assert_array_equal(user.choose("Model", "Kernel ranker").points, graded)


def test_a_typed_string_gets_a_value_and_a_rank(user):
    user.choose("Data", "DNA promoters")
    user.until(lambda: user.experiment.data.objects is not None)
    user.press("Regression").wait().write("New input", "gcgcggccgcgc" * 4)
    inspector = user.window.findChild(Inspector)

    def answer():
        gallery = inspector._runner.answer
        return gallery.verdict.answer if gallery and gallery.verdict else ""

    user.until(lambda: answer().startswith("Fit: ") and float(answer().split()[-1]) > 50)
    assert "type its true" in user.press("Add").notice
    user.choose("Model", "Kernel ranker").until(lambda: answer().startswith("Rank "))
    assert int(answer().split()[1]) < 74 / 4
    user.write("Its true value", "100").press("Add")
    assert user.experiment.data.targets(Task.RANKING)[106] == 100

    table = user.keys("Ctrl+Shift+T").window.findChild(TableWindow).points
    assert table.sheet.titles == ["input", "% g or c", "role"]
    assert table.setData(table.index(106, 1), "99,5")
    assert user.experiment.data.targets(Task.RANKING)[106] == 99.5
