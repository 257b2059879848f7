"""Making a lesson, by mouse and keys."""

import io
import json
import math

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QLocale, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from playground.core.errors import PlaygroundError
from playground.files.experiments.saving import restored
from playground.lessons.challenges import Goal
from playground.lessons.lesson_files import open_lesson
from playground.lessons.setups import Setup, set_up
from playground.ui.editor.picture import small_picture
from playground.ui.homework.setting import SettingDialog
from playground.ui.prose.handout_dialog import HandoutDialog
from playground.ui.state.recovery import kept_work
from tests.ui.editor.lecturer import Lecturer

DIFFERS = "The window differs from this step."


def test_a_lecturer_makes_a_lesson_and_a_student_works_through_it(user, tmp_path):
    lecturer = Lecturer(user.type("Degree", 1))
    form, window = lecturer.form, user.window
    lecturer.add_step("A line").write("Step text", "It is ").press("Bold")
    lecturer.write("Step text", "stiff")
    QTest.keyClick(form.text, Qt.Key.Key_End)
    lecturer.write("Step text", " <b>: ").pick("Figure", "training error")
    lecturer.write("Step text", ". See ").press("Term")
    QTest.keyClicks(QApplication.activePopupWidget().search, "overf\r")
    lecturer.write("Step text", " ").press("Maths")
    words = f"It is stiff <b>: {user.errors[0]}. See overfitting"
    user.until(lambda: form.prose.preview.plain_text().startswith(words), 10)
    lecturer.press("Controls for students", "All the window's controls", "Offer Degree")
    lecturer.press("Question").write("Question", "And at degree 9?")
    lecturer.write("Choice 1", "Higher").write("Choice 2", "Lower").press("Choice 2 is right")
    lecturer.write("Answer", "It is {degree}.").press("Students answer in their own words")
    user.type("Degree", 9)
    lecturer.press("Reveal the current state", "Controls that come with the answer", "Reveal Chart")
    assert lecturer.state == "✓ The window shows the answer."

    Image.new("RGB", (3200, 800), "teal").save(tmp_path / "wide.png")
    lecturer.add_step("A picture").press("Picture")
    user.answer_file_dialog(tmp_path / "wide.png")
    lecturer.press("Choose a PNG or JPEG…")
    user.wait().write("Description of the picture", "All teal")

    user.type("Degree", 1)
    lecturer.add_step("Your turn").press("Controls for students", "Offer Noise", "Challenge")
    lecturer.add_goal("test error", "under", 0.4).add_goal("Degree", "between", 2.5, 3.5)
    lecturer.press("Lock Noise").write("Hint", "Bend it.").write("Debrief", "A cubic will do.")
    assert "Choice of model" in form.challenge.locked_anyway.text()
    user.type("Degree", 3)
    lecturer.press("Use the current state")
    assert lecturer.state == "✓ The window shows the solution."
    assert form.challenge.goals[0].now.text() == f"now {user.errors[1]}"
    lecturer.press("Add a recap").save(tmp_path / "mine")
    entries = [lecturer.editor.list.item(n).text() for n in range(3)]
    assert entries == ["1. Question · A line", "2. Picture · A picture", "3. Challenge · Your turn"]
    user.write("Lesson title", "Lines", lecturer.editor).press("Save", lecturer.editor)
    assert open_lesson(tmp_path / "mine.lesson").title == "Lines"
    first, second, third, recap = open_lesson(tmp_path / "mine.lesson").steps
    assert first.question.written and first.question.answer == 1 and first.controls == ("degree",)
    assert (
        Image.open(io.BytesIO(second.picture.image)).size == (1600, 400) and second.controls == ()
    )
    assert third.challenge.goals == (Goal("test_error", 0.4), Goal("degree", 3.5, 2.5))
    assert third.challenge.keep == ("points", "noise") and recap.text == "- A line\n- A picture"

    lecturer.select(0).press("Try it")
    story = user.wait().window.story
    assert not lecturer.editor.isVisible() and story.text.plain_text().startswith(words)
    assert not window.chart.isVisible() and not window.data.isVisible()
    user.keys("PgDown").wait()
    assert story.question.reveal.plain_text() == "It is 9." and window.chart.isVisible()
    user.keys("PgDown").wait()
    assert story.picture.isVisible() and story.picture.accessibleName() == "All teal"
    user.keys("PgDown").wait().click((0.5, 1)).press("Hint").wait()
    assert len(user.points) == 10 and "Bend it." in story.aside.plain_text()
    user.type("Degree", 3).wait().press("Commit").wait()
    assert "Solved" in story.challenge.verdict.text() and "cubic" in story.aside.plain_text()
    user.press("Back to the editor")
    assert lecturer.editor.isVisible() and lecturer.state == "✓ The window shows this step."


def test_the_window_shows_the_chosen_step_and_says_when_it_differs(user):
    lecturer = Lecturer(user).add_step()
    editor, stage = lecturer.editor, user.window.stage
    assert user.window.size().toTuple() == (1280, 720) and stage.width() > 640
    assert stage.mapTo(user.window, stage.rect().topRight()).x() < editor.x()
    user.click((0.5, 1)).choose("On the stage", "Stage: chart")
    assert lecturer.state == DIFFERS and user.wait().window.chart.isVisible()
    lecturer.add_step().select(0)
    assert len(user.points) == 10 and lecturer.state != DIFFERS and user.canvas.isVisible()
    user.type("Degree", 7)
    assert lecturer.state == DIFFERS and lecturer.press("Update the step").state != DIFFERS
    assert restored(editor.steps[0].experiment).model.degree == 7
    user.type("Degree", 2)
    assert len(lecturer.select(1).user.points) == 11 and "Undo" in editor.status.text()
    assert user.menu("Edit", "Undo").experiment.model.degree == 2


def test_the_faults_of_a_challenge_are_named_in_place(user):
    lecturer = Lecturer(user.type("Degree", 0)).add_step().press("Challenge")
    assert "starts solved" in lecturer.add_goal("training error", "under", 5).warning
    user.type("Upper limit", 0.2)
    assert "without thought" in lecturer.warning and "starts solved" not in lecturer.warning
    user.type("Degree", 1)
    assert "misses “training error under 0.2”" in lecturer.press("Use the current state").warning
    assert "breaks a lock" in lecturer.press("Lock Degree").warning
    fold = lecturer.form.challenge
    added = lecturer.press("Add a goal").step.challenge.goals[1]
    assert added.measure == "test_error" and added.is_met(user.store.report.error("test"))
    user.press("Remove this goal", fold.goals[1])
    lecturer.press("Remove this state").add_goal("largest weight", "under", 9)
    load(user, "moons", model="knn")
    assert "under 9” cannot be measured" in lecturer.press("Update the step").warning


def test_faults_in_the_text_are_named_in_place(user):
    lecturer = Lecturer(user).add_step()
    problems = lecturer.write(
        "Step text", "[[nosuch]] {tset_error} {test_error k=3}"
    ).form.prose.problems
    user.until(lambda: all(word in problems.text() for word in ("nosuch", "tset_error", "“k”")))
    lecturer.form.text.selectAll()
    assert not lecturer.write("Step text", "Plain").form.prose.problems.isVisible()


def test_every_change_can_be_undone_and_redone(user):
    before = user.click((0.5, 1)).experiment
    lecturer = Lecturer(user)
    editor = lecturer.editor
    changes = [
        lecturer.add_step,
        lambda: lecturer.write("Step text", "some words"),
        lambda: lecturer.press("Question").write("Question", "Why?"),
        lambda: user.write("Lesson title", "Mine", editor),
        lambda: lecturer.press("Challenge", "Add a goal"),
        lambda: user.type("Upper limit", 0.125),
        lambda: lecturer.press("Controls for students", "All the window's controls"),
        lambda: lecturer.press("Offer the panel Chart"),
        lecturer.add_step,
        lambda: lecturer.press("Up"),
        lambda: lecturer.press("Delete"),
        lambda: lecturer.pick("Lesson", "New lesson"),
    ]
    states = [editor.work.value]
    for change in changes:
        change()
        states.append(editor.work.value)
        assert states[-1] != states[-2]
    for state in reversed(states[:-1]):
        user.keys("Ctrl+Z")
        assert editor.work.value == state and editor.list.count() == len(state.steps)
        assert lecturer.form.prose.text == lecturer.step.text
    for state in states[1:]:
        assert lecturer.press("Redo").editor.work.value == state
    assert user.wait().experiment is before
    # The key takes back the latest change, though a button left the focus in the editor.
    assert not len(user.press("Blank").points)
    assert user.keys("Ctrl+Z").experiment is before and editor.work.value == states[-1]


LIMITS = {
    "moons": [("10", 0.1, "10 %"), ("2,5", 0.025, "2.5 %"), ("7", 0.07, "7 %")],
    "sine": [("0.1", 0.1, "0.1"), ("0,05", 0.05, "0.05")],
}


def load(user, generator, **changes):
    """Not by the picker, whose thumbnails take long."""
    user.store.apply(lambda now: set_up(now, Setup(data=generator, recipe={"size": 20}, **changes)))
    return user


@pytest.mark.parametrize("locale", ["en_GB", "it_IT"])
def test_a_limit_has_the_windows_unit(user, request, locale):
    usual = QLocale()
    request.addfinalizer(lambda: QLocale.setDefault(usual))
    QLocale.setDefault(QLocale(locale))
    lecturer = Lecturer(user)
    line = lecturer.form.challenge.goals

    def check(typed, below, shown):
        user.type("Upper limit", typed)
        assert line[0].limits["below"].text() == shown
        assert lecturer.step.challenge.goals[0].below == below

    for source, limits in LIMITS.items():
        load(user, source)
        lecturer.press("Add the current state as a step", "Challenge", "Add a goal")
        user.until(lambda: not lecturer.editor.states.loading)
        for limit in limits:
            check(*limit)
    user.choose("Measure", "Regularisation", line[0])
    check("-14,5", math.exp(-14.5), "ln λ = -14.5")
    assert lecturer.step.challenge.goals[0].text(user.experiment).endswith("ln λ = −14.5")


def test_no_draft_is_ever_overwritten(user, app_folder, course):
    app_folder.mkdir(exist_ok=True)
    (app_folder / "draft.lesson").write_text("damaged")
    lecturer = Lecturer(user)
    assert "It is kept as" in lecturer.editor.status.text()
    lecturer.add_step().write("Step text", "my own words")
    titles = [lesson.title for lesson in course.values()]
    for lesson in course.values():
        user.window.lesson.start(lesson)
        user.wait().menu("Lessons", "Edit this lesson").wait()
    kept = "".join(path.read_text("utf-8") for path in kept_work())
    assert "damaged" in kept and "my own words" in kept
    assert lecturer.editor.title.text() == titles[1] and not user.store.in_lesson


def test_a_photograph_becomes_a_small_jpeg_and_other_files_are_refused(tmp_path):
    pixels = np.random.default_rng(0).integers(256, size=(1300, 300, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(tmp_path / "noise.png", compress_level=0)
    image = Image.open(io.BytesIO(small_picture(tmp_path / "noise.png")))
    assert (image.format, image.height) == ("JPEG", 1200)
    (tmp_path / "words.png").write_text("no picture")
    with pytest.raises(PlaygroundError, match="is not a PNG or JPEG"):
        small_picture(tmp_path / "words.png")


def test_a_version_1_lesson_is_opened_edited_and_handed_out(user, tmp_path):
    step = {"title": "Old", "text": "It costs $5, or $6 * 2.", "setup": {"data": "moons"}}
    old = {"format": "ml-playground lesson", "version": 1, "title": "Prices", "steps": [step]}
    (path := tmp_path / "old.lesson").write_text(json.dumps(old))
    lecturer = Lecturer(user)
    user.answer_file_dialog(path)
    lecturer.pick("Lesson", "Open a lesson to edit")
    assert lecturer.state == "✓ The window shows this step."
    assert user.experiment == open_lesson(path).start(0)
    assert lecturer.form.prose.preview.plain_text() == step["text"]
    for item, kind in (("Export a handout", HandoutDialog), ("Set as homework", SettingDialog)):
        lecturer.pick("Hand out", item)
        assert isinstance(dialog := QApplication.activeModalWidget(), kind) and dialog.close()
        user.menu("Lessons", item)
        dialog = QApplication.activeModalWidget()
        assert dialog._lesson is lecturer.editor.draft.lesson and dialog.close()
