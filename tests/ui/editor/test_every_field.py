"""The editor can make whatever the built-in lessons do, and loses none of it."""

import time

import pytest
from msgspec.structs import fields, replace
from PySide6.QtWidgets import QApplication, QMainWindow, QPushButton

from playground.engine import edits
from playground.engine.measures import measure_named
from playground.lessons.challenges import Challenge, Goal
from playground.lessons.course import shipped_lessons
from playground.lessons.lesson import PANELS, Illustration, Question, Step
from playground.lessons.lesson_files import open_lesson
from playground.ui.editor.draft import LessonWork
from playground.ui.editor.panel import LessonEditor
from playground.ui.state.document import Document
from playground.ui.state.store import Store
from playground.ui.workers.file_tasks import FileTasks
from playground.ui.workers.worker import Gate

# What these tests and test_making.py enter by the form. A state has two ways to be written.
ENTERED = {
    Step: {"title", "text", "picture", "controls", "question", "challenge", "setup", "experiment"},
    Question: {"ask", "reveal", "choices", "answer", "written", "then", "after", "also"},
    Challenge: {"goals", "keep", "hint", "debrief", "solution", "solved"},
    Goal: {"measure", "below", "above"},
    Illustration: {"description", "drawing", "image"},
}


@pytest.fixture
def editor(app):
    """Without a window to fit for, and with a shut gate, so that no study runs."""
    window, store = QMainWindow(), Store(edits.opening())
    document = Document(window, store, tasks := FileTasks(store))
    document.keeper.stop()
    editor = LessonEditor(document, print, tasks, Gate())
    yield editor
    for worker in (tasks.worker, *editor.workers):
        worker.close()
    editor.deleteLater()
    window.deleteLater()


def settle(editor):
    while editor.states.worker.busy:
        time.sleep(0.0005)
        QApplication.processEvents()


def press(part, text):
    next(button for button in part.findChildren(QPushButton) if button.text() == text).click()


def choose(chooser, text):
    assert chooser.findText(text) >= 0, text
    chooser.activated.emit(chooser.findText(text))


def tick(name, *lists):
    """A kernel's "gamma" has the box of "kernel.gamma"."""
    boxes = {path: box for each in lists for path, box in each.boxes.items()}
    found = [path for path in boxes if name in (path, path.rpartition(".")[2])]
    for path in found:
        boxes[path].click()
    return bool(found)


def with_states_only(step):
    question, challenge = step.question, step.challenge
    return Step(
        experiment=step.experiment,
        question=question and Question("", then=question.then),
        challenge=challenge and Challenge((Goal("points"),), solution=challenge.solution),
    )


def enter_question(fold, question):
    texts = question.ask, question.reveal, *question.choices
    for field, text in zip((fold.ask, fold.reveal, *fold.choices), texts, strict=False):
        field.box.setPlainText(text)
    fold.right.button(question.answer).click()
    if question.written:
        fold.written.click()
    assert all(tick(name, fold.also) for name in question.also)


def enter_challenge(editor, challenge):
    fold, start = editor.form.challenge, editor.states.known["start"]
    for index, goal in enumerate(challenge.goals):
        editor.states.show("solution")  # whose model may have a setting that the start's lacks
        press(fold, "Add a goal")
        line, measure = fold.goals[index + 1], measure_named(goal.measure)
        choose(line.measure, measure.label(editor.states.known["solution"]))
        sides = "under" if goal.above is None else "over" if goal.below is None else "between"
        choose(line.side, sides)
        for name, box in line.limits.items():
            if (limit := getattr(goal, name)) is not None:
                assert ("%" in box.suffix()) == ("%" in measure.limit_text(limit, start))
                box.setValue(limit * (100 if box.suffix() else 1))
    fold.goals[0].remove.click()
    for name in challenge.keep:
        assert tick(name, fold.locks) or not editor.draft.step.rules(start).allows(name)
    fold.hint.box.setPlainText(challenge.hint)
    fold.debrief.box.setPlainText(challenge.debrief)


def enter(editor, step):
    form = editor.form
    form.title.textEdited.emit(step.title)
    form.text.setPlainText(step.text)
    if step.picture:
        choose(form.picture.drawing, step.picture.drawing)
        form.picture.description.textEdited.emit(step.picture.description)
        assert editor.draft.step.controls == ()
    if form.controls.everything.isChecked() != (step.controls is None):
        form.controls.everything.click()
    if step.controls is not None:
        for name in step.controls:
            assert tick(name, form.controls.settings, form.controls.panels), (step.title, name)
    if step.question:
        enter_question(form.question, step.question)
    if step.challenge:
        enter_challenge(editor, step.challenge)


def meaning(step, start):
    """The same for steps that differ only in how they name a control, or lock it twice."""

    def short(names):
        return names and tuple(dict.fromkeys(name.rpartition(".")[2] for name in names))

    question, challenge = step.question, step.challenge
    if challenge:
        unkept = replace(step, challenge=replace(challenge, keep=())).rules(start)
        locks = [
            name
            for name in challenge.keep
            if name == "points" or unkept.allows_setting(name, "" if name in PANELS else "settings")
        ]
        challenge = replace(challenge, keep=short(tuple(locks)))
    question = question and replace(question, also=short(question.also))
    return replace(step, controls=short(step.controls), question=question, challenge=challenge)


def test_no_field_is_left_out():
    assert {kind: {field.name for field in fields(kind)} for kind in ENTERED} == ENTERED


@pytest.mark.parametrize("name", shipped_lessons())
@pytest.mark.sampled(5)
def test_a_built_in_lesson_can_be_typed_into_the_form(editor, name):
    whole = shipped_lessons()[name].self_contained()
    editor.draft.take(LessonWork(replace(whole, steps=tuple(map(with_states_only, whole.steps)))))
    for index, step in enumerate(whole.steps):
        editor.list.setCurrentRow(index)
        settle(editor)
        assert editor.states.on_show == "start"
        enter(editor, step)
        start = editor.states.known["start"]
        assert meaning(editor.draft.step, start) == meaning(step, start)


def test_a_built_in_lesson_is_saved_whole(editor, tmp_path):
    lesson = shipped_lessons()["validation"]
    editor.draft.take(LessonWork(lesson.self_contained()))
    for index in range(len(lesson.steps)):
        editor.list.setCurrentRow(index)
        settle(editor)
        press(editor.bar, "Update the step")
        editor.form.text.insertPlainText("!")
        editor.form.text.textCursor().deletePreviousChar()
    editor.work.save(tmp_path / "mine.lesson")
    mine = open_lesson(tmp_path / "mine.lesson")
    for index, (ours, theirs) in enumerate(zip(lesson.steps, mine.steps, strict=True)):
        assert replace(theirs, experiment=None) == replace(ours, setup=None)
        assert mine.start(index) == lesson.start(index)
