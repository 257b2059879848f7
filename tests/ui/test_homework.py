"""Homework in the window, for the student and for the lecturer."""

import shutil
import subprocess

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from playground.cli import main
from playground.core.data.dataset import Role
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.files.experiments.saving import open_experiment
from playground.lessons.course import lesson_named
from playground.lessons.homework import setting
from playground.lessons.homework.mark_sheet import mark_folder
from playground.lessons.homework.personal import own_lesson
from playground.lessons.homework.setting import handed_out
from playground.lessons.lesson_files import open_lesson, save_lesson
from playground.lessons.setups import Setup
from playground.ui.homework.marking import MarkingDialog
from playground.ui.homework.setting import SettingDialog
from playground.ui.state.last_time import offer_kept_work
from playground.ui.state.recovery import kept_work
from playground.ui.state.settings import app_settings
from tests.homework import CHALLENGE, LESSON, answers_of, hand_in, lecturers_copy


@pytest.fixture
def mailed(tmp_path):
    save_lesson(handed_out(lecturers_copy()), tmp_path / "week.lesson")
    return tmp_path / "week.lesson"


def reply(user, button, name=None):
    prompt = user.wait().window.notebook.prompt
    if name is not None:
        user.write("Your full name", name, prompt)
    user.press(button, prompt).wait()
    user.window.activateWindow()
    return user


def begin(user, path, name):
    user.window.document.open(path)
    return reply(user, "Start", name)


def do_it(user):
    user.press("Fall").wait().press("Next").wait()
    QTest.keyClicks(user.find(QPlainTextEdit, "Your answer"), "It bends.")
    user.press("Submit").wait().press("Next").wait()
    return user.type("Degree", 3).wait().press("Commit").wait()


def test_from_the_mailed_file_to_the_marks_and_to_another_computer(
    open_window, mailed, tmp_path, monkeypatch
):
    user = do_it(begin(open_window(), mailed, " Ana  Ruiz"))
    assert user.experiment.data == own_lesson(lecturers_copy(), "ana ruiz").start(CHALLENGE).data
    (tmp_path / "in").mkdir()
    user.answer_file_dialog(tmp_path / "in/Ana").press("Save my answers…").wait()
    (row,) = mark_folder(lecturers_copy(), tmp_path / "in").rows
    assert (row.student, row.status, row.points, row.written) == ("Ana Ruiz", "marked", 2, 1)

    monkeypatch.setenv("PLAYGROUND_HOME", str(tmp_path / "elsewhere"))
    mailed.unlink()
    there = open_window()
    there.window.document.open(row.path)
    reply(there, "Go on as Ana Ruiz")
    assert (there.window.lesson.index, there.experiment.model.degree) == (CHALLENGE, 3)
    assert there.window.notebook.attempts_left(CHALLENGE) == 1


def test_work_outlives_a_kill_and_is_each_students_own(open_window, mailed):
    first = begin(open_window(), mailed, "Ana").press("Rise").wait()
    first.menu("Lessons", "Save my answers")
    assert "Steps 2, 3 are still unanswered" in first.window.notebook.prompt.text.text()
    reply(first, "Cancel")
    user = open_window()  # the first was never closed
    notebook = user.window.notebook
    offer_kept_work(user.store, user.window.document.open, user.window.lesson.resume)
    assert "homework in week.lesson is kept" in user.notice
    user.press("Go on with it")
    reply(reply(user, "I am someone else"), "Start", "Bo")
    assert notebook.step(0).choice is None
    user.press("Fall").wait().menu("Lessons", "Change student")
    reply(user, "Correct my name", "ANA")
    assert "already has work" in user.notice and notebook.student == "Bo"
    reply(user.menu("Lessons", "Change student"), "Another student", "ANA")
    user.window.lesson.start(open_lesson(mailed))
    assert user.wait().window.notebook.step(0).choice == 0


def test_a_corrected_name_keeps_all_that_the_data_allow(user, mailed):
    notebook = do_it(begin(user, mailed, "ana")).window.notebook
    reply(user.menu("Lessons", "Change student"), "Correct my name", "Ana")
    assert (notebook.banner, len(notebook.step(CHALLENGE).commits)) == ("Homework of Ana", 1)
    reply(user.menu("Lessons", "Change student"), "Correct my name", "Bo")
    assert (notebook.step(0).choice, notebook.step(1).written) == (1, "It bends.")
    assert not notebook.step(CHALLENGE).commits and "start again" in notebook.banner


def test_version_1s_progress_is_carried_over(open_window, mailed):
    for name, done in (("svm", 4), ("overfitting", 2), ("bayes", "nonsense")):
        app_settings().setValue(f"lessons/{name}", done)
    user = open_window()
    lessons = [lesson_named(name) for name in ("svm", "overfitting", "bayes")]

    def progress():
        return [user.window.notebook.progress_in(lesson) for lesson in lessons]

    assert progress() == [len(lessons[0].steps), 2, 0]
    begin(user, mailed, "Ana")
    assert progress() == [len(lessons[0].steps), 2, 0]
    reply(user.menu("Lessons", "Change student"), "Another student", "Bo")
    assert progress() == [0, 0, 0]


def test_the_lecturer_sets_marks_and_looks(user, tmp_path, app_folder, monkeypatch):
    monkeypatch.setattr(setting, "SEEDS", setting.SEEDS[:20])
    user.window.lesson.start(LESSON)
    user.wait().menu("Lessons", "Set as homework")
    dialog = user.window.findChild(SettingDialog)
    user.press(dialog.personal.text(), dialog).until(lambda: not dialog.busy)
    assert "your solution solves it" in dialog.status.text()
    user.choose("Attempts at each challenge", "1", dialog)
    user.answer_file_dialog(tmp_path / "week").press("Save…", dialog).until(lambda: not dialog.busy)
    assert "week - LECTURER ONLY.lesson" in dialog.status.text()
    sent = open_lesson(tmp_path / "week.lesson")
    assert sent.homework.personal and sent.homework.attempts == 1
    user.press("Close", dialog).menu("Lessons", "Leave").wait()

    hand_in(tmp_path / "in/a.answers", answers_of(sent, "<b>Ana</b>", choice=0))
    own, kept = user.experiment, {p: p.read_bytes() for p in app_folder.glob("answers/*/*")}
    user.menu("Lessons", "Mark homework")
    marks = user.window.findChild(MarkingDialog)
    user.until(lambda: not marks.busy)
    assert marks.lessons.currentText() == "week - LECTURER ONLY"
    user.answer_file_dialog(tmp_path / "in").press("Choose the folder…", marks)
    assert user.until(lambda: marks.sheet) and "1 student is marked" in marks.status.text()
    marks.use(LESSON)
    user.until(lambda: marks.sheet)
    assert "Nobody is marked" in marks.status.text() and "week - LECTURER" in marks.status.text()
    user.answer_file_dialog(tmp_path / "week.lesson").choose("Lesson", "Open a lesson file…", marks)
    user.until(lambda: marks.sheet and marks.sheet.lesson.homework)
    item = marks.table.topLevelItem(0)
    assert [item.text(n) for n in range(3)] == ["<b>Ana</b>", "Marked", "1 / 2"]
    user.answer_file_dialog(tmp_path / "m").press("Save CSV…", marks).until(lambda: not marks.busy)
    assert (tmp_path / "m.csv").read_bytes() == marks.sheet.as_csv()
    place = marks.table.visualItemRect(item).center()
    QTest.mouseClick(marks.table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    user.press("Open these answers", marks).until(marks.isHidden)
    notebook = user.wait().window.notebook
    assert notebook.banner == "Answers of <b>Ana</b> (read-only)" and notebook.step(0).choice == 0
    user.press("Next").wait().press("Next").wait()
    assert user.experiment.model.degree == 3
    user.menu("Lessons", "Leave").wait()
    QApplication.processEvents()
    assert marks.isVisible() and user.experiment == own and notebook.student == ""
    assert kept == {p: p.read_bytes() for p in app_folder.glob("answers/*/*")}


def test_a_challenges_test_points_do_not_leave_the_step(user, tmp_path):
    step = LESSON.steps[CHALLENGE]
    free = replace(step.challenge, keep=())
    step = replace(step, challenge=free, setup=Setup(data="sine", test_share=0.3))
    sent = handed_out(replace(lecturers_copy(False), steps=(step,)))
    save_lesson(sent, tmp_path / "week.lesson")
    window = begin(user, tmp_path / "week.lesson", "Ana").window
    assert user.store.edit_points(point_edits.add_points, np.array([[0.5, 1.0]]), 0, False)
    data = user.experiment.data
    train = data.points[data.roles == Role.TRAIN]
    assert Role.HELD_OUT in data.roles and [0.5, 1.0] in train.tolist()

    def check(path):
        left = open_experiment(path).data
        np.testing.assert_array_equal(left.points, train)
        assert left.recipe is None

    def copied():
        return QApplication.clipboard().text()

    window.document.save_to(tmp_path / "a.playground")
    check(tmp_path / "a.playground")
    assert "test points are left out" in user.notice
    user.store.show_table(True)
    window.editing.table.copy()
    assert len(copied().splitlines()) == len(train) + 1 and "test" not in copied()
    user.store.show_table(False)
    user.menu("File", "Export a figure").choose("Format", "CSV numbers", window.exporter)
    user.press("Copy", window.exporter).wait()
    assert copied().count("\ttrain\t") == len(copied().splitlines()) - 1 == len(train)
    user.type("Degree", 2).press("Commit").wait()  # another attempt is left
    (tmp_path / "a.playground").unlink()
    user.menu("Lessons", "Leave").wait()
    (backup,) = kept_work()
    check(backup)


def test_a_marked_question_can_be_neither_tried_out_nor_passed(user, tmp_path):
    steps = replace(LESSON.steps[0], controls=("degree",)), *LESSON.steps[1:]
    save_lesson(handed_out(replace(lecturers_copy(), steps=steps)), tmp_path / "week.lesson")
    window = begin(user, tmp_path / "week.lesson", "Ana").window
    before = user.experiment
    assert not user.store.offers("degree") and not window.story.next.isEnabled()
    assert user.click((0.5, 1)).keys("F6").keys("PgDown").notice == "Answer the question first."
    QTest.mouseClick(window.story.progress, Qt.MouseButton.LeftButton)
    assert user.wait().experiment == before and window.lesson.index == 0
    user.press("Fall").wait().type("Degree", 4)
    assert user.experiment == edits.with_settings(before, {"degree": 4})
    assert user.press("Next").wait().window.lesson.index == 1


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
def test_the_command_exports_a_handout(app, mailed, tmp_path, capsys):
    save_lesson(replace(LESSON, steps=LESSON.steps[:1]), own := tmp_path / "own.lesson")
    pdf = str(tmp_path / "a.pdf")
    for answers in ([], ["--answers"]):
        assert main(["export", str(own), "-o", pdf, *answers]) == 0
        text = subprocess.check_output(["pdftotext", pdf, "-"], text=True)
        assert "Here is a sine." in text and ("It falls." in text) == bool(answers)
    assert main(["export", str(mailed), "-o", pdf, "--answers"]) == 2
    assert main(["export", "overfitting", "-o", str(tmp_path / "a.png")]) == 2
    errors = capsys.readouterr().err
    assert "has no answers" in errors and "must end in .pdf" in errors
