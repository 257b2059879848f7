"""Lessons, presenting, and working from the keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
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

from playground.lessons.course import shipped_lessons
from playground.ui.state.recovery import kept_work


@pytest.mark.parametrize("name", shipped_lessons())
def test_a_clicker_goes_through_a_lesson_and_its_challenge_can_be_solved(user, name, monkeypatch):
    monkeypatch.setattr("playground.engine.validation.resampling.RESAMPLES", 4)
    lesson, bar = shipped_lessons()[name], user.window.lesson
    user.choose("Lessons", lesson.title)
    for index, step in enumerate(lesson.steps):
        user.until(lambda: not user.window.file_tasks.worker.busy and user.window.fitter.idle)
        assert bar.index == index and step.title in bar.heading.text() and user.store.report.trained
        if step.question:
            assert step.question.ask[-9:] in bar.text.text()
            assert step.question.ask[-9:] not in user.keys("PgDown").window.lesson.text.text()
        if user.find(QAbstractButton, "Next").text().startswith("Play"):
            assert user.keys("PgDown").window.player.playing
        if not step.challenge:
            user.keys("PgDown")
    user.until(lambda: bar.verdict.text().startswith("Not yet"))
    user.press("Hint").press("Show a solution").until(lambda: "Solved" in bar.verdict.text())


def test_a_lesson_shows_only_its_controls_and_gives_the_users_work_back(user):
    own = user.click((0.5, 1)).experiment
    window = user.choose("Lessons", "Overfitting").wait().window
    assert not window.data.isVisible() and not window.chart.isVisible()
    user.press("Both lower")
    assert [button.label.text()[0] for button in window.lesson.choices[:2]] == ["✗", "✓"]
    assert user.errors[1] in window.lesson.text.text()
    user.keys("PgDown").wait().click((0.2, -1)).keys("PgUp").wait().keys("PgDown").wait()
    assert len(user.points) == 11 and len(user.press("Reset this step").points) == 10
    assert user.press("Leave the lesson").experiment is own and window.data.isVisible()
    assert len(user.keys("Ctrl+Z").points) == 10


def test_a_lecturer_makes_a_lesson_and_a_student_opens_it(user, open_window, tmp_path):
    editor = user.menu("Lessons", "Make a lesson").window.editor
    for source, text in (("Moons", "<b>Moons</b>"), ("Ripley's data", "Error: {test_error}")):
        user.choose("Data", source).press("Add the current state as a step", editor)
        QTest.keyClicks(editor.form.text, text)
    user.press("Up", editor).answer_file_dialog(tmp_path / "mine").press("Save…", editor)
    student = open_window().answer_file_dialog(tmp_path / "mine.lesson").keys("Ctrl+O").wait()
    assert student.window.lesson.text.text() == "Error: 13.4\u00a0%"
    assert student.keys("PgDown").wait().window.lesson.text.text() == "<b>Moons</b>"
    editor.form.show_step(shipped_lessons()["svm"].steps[-1])
    user.type("Limit", "20").press("Chart", editor)
    step = editor.steps[0]
    assert [goal.below for goal in step.challenge.goals] == [0.2, 110] and step.challenge.solution
    assert step.controls == ("kernel", "c", "chart")
    user.window.close()
    assert len(student.menu("Lessons", "Make a lesson").window.editor.steps) == 2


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


def test_no_draft_is_ever_overwritten(user, app_folder):
    app_folder.mkdir(exist_ok=True)
    (app_folder / "draft.lesson").write_text("damaged")
    editor = user.menu("Lessons", "Make a lesson").window.editor
    assert "It is kept as" in editor.status.text()
    user.press("Add the current state as a step", editor)
    QTest.keyClicks(editor.form.text, "my own words")
    for title in ("Overfitting", "Margins and the SVM"):
        user.choose("Lessons", title).wait().menu("Lessons", "Edit this lesson").wait()
    kept = "".join(path.read_text("utf-8") for path in kept_work())
    assert (
        "damaged" in kept and "my own words" in kept and editor.title.text().startswith("Margins")
    )
