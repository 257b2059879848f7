"""Presenting, and working from the keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QLineEdit,
    QScrollArea,
    QScrollBar,
    QWidget,
)


def test_one_key_presents_and_escape_ends_it(user):
    window = user.keys("F5").wait().window
    assert window.isFullScreen() and user.store.look.scale > 1 and user.store.look.lines > 1
    user.keys("Ctrl+D")
    assert user.experiment.pins
    assert not user.keys("Esc").window.isFullScreen() and user.store.look.scale == 1


def test_points_are_placed_moved_and_removed_by_keys(user):
    user.blank("Classification").canvas.setFocus()
    for keys in ("Return", "Right", "Right", "2", "Return"):
        user.keys(keys)
    before = user.points.copy()
    assert user.experiment.data.labels.tolist() == [0, 1]
    for keys in ("N", "Return", "Up", "Up", "Return"):
        user.keys(keys)
    assert user.points[0, 1] > before[0, 1] and len(user.points) == 2
    assert len(user.keys("Del").points) == 1
    np.testing.assert_array_equal(user.keys("Ctrl+Z").keys("Ctrl+Z").points, before)


def test_a_chart_is_worked_by_keys(user):
    user.wait().window.chart.view.setFocus()
    assert user.keys("Right").experiment.model.degree == 7  # just past the middle of 0 to 12


@pytest.mark.parametrize("source", ["Sine", "Iris", "Old Faithful", "MUTAG molecules"])
def test_every_control_has_a_name_and_is_reached_by_tab(user, source):
    window = user.choose("Data", source).wait().window
    kinds = QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit
    for control in window.centralWidget().findChildren(QWidget):
        inner = isinstance(control.parent(), kinds) or isinstance(control, QScrollBar)
        if isinstance(control, kinds) and control.isVisible() and not inner:
            assert control.accessibleName() or control.text(), control
            assert control.focusPolicy().value & Qt.FocusPolicy.TabFocus.value, control


@pytest.mark.parametrize(("item", "word"), [("Keyboard", "Ctrl+S"), ("About", "Ripley (1994)")])
def test_help(user, item, word):
    dialogs = user.menu("Help", item).window.findChildren(QDialog)
    (page,) = [dialog.findChild(QScrollArea) for dialog in dialogs if dialog.isVisible()]
    assert word in page.plain_text()
