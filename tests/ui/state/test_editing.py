"""The wheel over controls."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QScrollArea, QSlider

from tests.ui.editor.lecturer import Lecturer


def scroll(widget, by=-120):
    top = widget.window()
    QTest.wheelEvent(top.windowHandle(), widget.mapTo(top, widget.rect().center()), QPoint(0, by))


def reading(control):
    if isinstance(control, QComboBox):
        return control.currentText()
    return control.value() if isinstance(control, QSlider) else control.text()


@pytest.mark.parametrize("where", ["window", "strings", "export", "preview", "editor"])
def test_the_wheel_changes_no_control_that_lacks_the_focus(user, where):
    top = user.window
    if where == "strings":
        user.choose("Data", "MUTAG molecules")
    elif where == "export":
        top = user.keys("Ctrl+E").window.exporter
    elif where == "preview":
        QGuiApplication.clipboard().setText("x\ty\n1\t2\n2\t4\n")
        top = user.keys("Ctrl+V").wait().window.document.preview
    elif where == "editor":
        top = Lecturer(user).add_step().press("Challenge").press("Add a goal").editor
    before = user.wait().experiment
    controls = [
        c for kind in (QComboBox, QSlider, QAbstractSpinBox) for c in top.findChildren(kind)
    ]
    controls = [c for c in controls if c.isVisible() and not c.visibleRegion().isEmpty()]
    assert len(controls) > 1
    for control in controls:
        control.clearFocus()
        shown = reading(control)
        for by in (-120, 120, 120):
            scroll(control, by)
            assert reading(control) == shown and not control.hasFocus(), control.accessibleName()
    assert user.experiment is before


def test_the_wheel_scrolls_the_panel_until_a_control_has_the_focus(user):
    user.press("More").window.resize(1100, 400)
    slider = user.wait().find(QSlider, "Points")
    (area,) = [a for a in user.window.findChildren(QScrollArea) if a.isAncestorOf(slider)]
    scroll(slider)
    assert area.verticalScrollBar().value() > 0 and len(user.points) == 10
    area.verticalScrollBar().setValue(0)
    slider.setFocus(Qt.FocusReason.TabFocusReason)
    scroll(slider, 120)
    assert len(user.points) > 10
