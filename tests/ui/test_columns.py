"""Choosing a table's columns, and a kernel's views of them."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QToolButton

from playground.core.data.dataset import Dataset
from playground.core.errors import PlaygroundError
from playground.core.task import Task
from playground.engine import edits
from playground.engine.edits.sources import choose_inputs, switch_task
from playground.files.experiments.saving import restored, saved_form
from tests.support import experiment_on
from tests.ui.user import LEFT

BILL, BODY = ["bill_length_mm", "bill_depth_mm"], ["flipper_length_mm", "body_mass_g"]


def tick(*names):
    popup = QApplication.activePopupWidget()
    rows = popup.list.rows
    for name in names:
        (item,) = rows.findItems(name, Qt.MatchFlag.MatchExactly)
        QTest.mouseClick(rows.viewport(), LEFT, pos=rows.visualItemRect(item).center())
    return popup


def inputs(experiment):
    return [column.name for column in experiment.data.input_columns(experiment.task)]


@pytest.fixture
def four(user):
    user.choose("Data", "Palmer penguins").press("Choose columns")
    return user.press("Done", tick(*BODY))


def test_any_part_can_be_put_on_a_view_and_taken_off_it(four):
    before = four.choose("Model", "Support vector machine").experiment.model
    menu = four.press("Build").find(QToolButton, "Build on k₁").menu()
    menu.actions()[-1].trigger()
    QTest.keyClick(tick(*BILL).list.rows, Qt.Key.Key_Return)
    assert four.experiment.model.kernel.inputs == tuple(BILL)
    assert four.experiment.model.kernel.of[0].gamma == 4 * before.kernel.gamma
    assert four.press("Remove View V₁").experiment.model == before


def test_a_choice_of_columns_is_one_step_and_escape_drops_it(four):
    assert inputs(four.experiment) == BILL + BODY
    four.press("Choose columns")
    QTest.keyClick(tick("year").list.rows, Qt.Key.Key_Escape)
    four.press("Choose columns").press("None", popup := tick())
    popup.close()
    assert inputs(four.experiment) == BILL + BODY
    four.press("Choose columns")
    tick("bill_depth_mm").close()
    assert inputs(restored(saved_form(four.experiment))) == [BILL[0], *BODY]
    assert inputs(four.keys("Ctrl+Z").keys("Ctrl+Z").experiment) == BILL


def test_the_classes_are_never_an_input(user):
    user.choose("Data", "Palmer penguins").press("Use all columns").choose("Class", "year")
    assert inputs(user.experiment) == BILL + BODY
    assert user.press("Use all columns").find(QComboBox, "Up").findText("year") < 0
    with pytest.raises(PlaygroundError, match="“year” cannot be both"):
        choose_inputs(user.experiment, (0, 4))
    curve = edits.choose_columns(switch_task(user.experiment, Task.REGRESSION, None), (0, 4))
    assert inputs(switch_task(curve, Task.CLASSIFICATION, None)) == BILL
    with pytest.raises(PlaygroundError, match="“year” cannot be both"):
        choose_inputs(curve, (0, 4))


def test_pixels_come_back_in_their_order():
    pictures = replace(Dataset.of(np.eye(9), np.arange(9) % 2), image_shape=(3, 3))
    some = choose_inputs(experiment_on(pictures, "knn"), (4, 5, 7))
    assert not some.data.shows_images
    assert edits.use_all_columns(some, True).data.used == pictures.used
