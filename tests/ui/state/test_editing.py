"""The lesson editor's undo and units, and the wheel over controls."""

import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QScrollArea, QSlider

from playground.lessons.lesson_files import open_lesson

ADD = "Add the current state as a step"


def editor_of(user):
    editor = user.menu("Teach", "Make a lesson").window.editor
    editor.activateWindow()
    user.until(editor.isActiveWindow)
    return editor


def test_every_change_in_the_editor_can_be_undone_and_redone(user):
    editor, before = editor_of(user), user.click((0.5, 1)).experiment
    changes = [
        lambda: user.press(ADD, editor),
        lambda: QTest.keyClicks(editor.form.text, "some words"),
        lambda: user.write("Question", "Why?", editor),
        lambda: user.write("Lesson title", "Mine", editor),
        lambda: user.choose("Challenge", "Get the test error below", editor),
        lambda: user.press("Chart", editor),
        lambda: user.press(ADD, editor),
        lambda: user.press("Up", editor),
        lambda: user.press("Delete", editor),
        lambda: user.press("New", editor),
    ]
    states = [editor.work.value]
    for change in changes:
        change()
        states.append(editor.work.value)
        assert states[-1] != states[-2]
    editor.activateWindow()
    user.until(editor.isActiveWindow)
    for state in reversed(states[:-1]):
        editor.title.setFocus()
        QTest.keySequence(editor.title, QKeySequence("Ctrl+Z"))
        assert editor.work.value == state and editor.list.count() == len(state.steps)
    for state in states[1:]:
        assert user.press("Redo", editor).window.editor.work.value == state
    assert user.experiment is before


@pytest.mark.parametrize("locale", ["en_GB", "it_IT"])
@pytest.mark.parametrize(
    ("source", "typed", "below", "shown"),
    [("Ripley's data", "10", 0.1, "10 %"), ("Moons", "2,5", 0.025, "2.5 %")]
    + [("Sine", typed, 0.1, "0.1") for typed in ("0.1", "0,1")],
)
def test_a_limit_has_the_windows_unit(user, tmp_path, request, locale, source, typed, below, shown):
    usual = QLocale()
    request.addfinalizer(lambda: QLocale.setDefault(usual))
    QLocale.setDefault(QLocale(locale))
    editor = editor_of(user.choose("Data", source))
    user.press(ADD, editor).choose("Challenge", "Get the test error below", editor)
    user.type("Limit", "7").type("Limit", typed)
    assert editor.form.limit.text() == shown
    user.answer_file_dialog(tmp_path / "mine").press("Save…", editor)
    assert open_lesson(tmp_path / "mine.lesson").steps[0].challenge.goals[0].below == below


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
        top = editor_of(user)
        user.press(ADD, top).choose("Challenge", "Get the test error below", top)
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
