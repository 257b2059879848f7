"""A lesson's text, questions and challenges, in a layout that holds still."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollArea

from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.engine.headlines import headlines
from playground.lessons.homework.terms import Homework
from playground.lessons.lesson import Question
from playground.lessons.setups import Setup
from tests.ui.legibility import clipped
from tests.ui.lessons.small_course import (
    CHALLENGE,
    CHOICE,
    FIGURES,
    PICTURE,
    RUN,
    WRITTEN,
    begin,
)

SENTENCE = "The curve follows every training point, and so misses others. "  # ten words


def place_of(widget):
    return widget.mapTo(widget.window(), QPoint()), widget.size()


def scroll_of(user):
    return user.wait().window.workspace.left.findChild(QScrollArea).verticalScrollBar()


def goals(story):
    return [line.text() for line in story.challenge.goals if line.isVisible()]


def test_a_lesson_shows_only_its_controls_and_gives_the_users_work_back(user):
    own, window = user.click((0.5, 1)).experiment, user.window
    layout = [place_of(each) for each in (user.wait().canvas, window.scores)]
    begin(user, FIGURES, PICTURE)
    assert not window.data.isVisible() and not window.chart.isVisible()
    user.click((0.2, -1)).keys("PgDown").wait().keys("PgUp").wait()
    assert len(user.points) == 11 and len(user.press("Reset this step").points) == 10
    assert user.press("Leave the lesson").experiment is own and window.data.isVisible()
    assert layout == [place_of(each) for each in (user.wait().canvas, window.scores)]
    assert len(user.keys("Ctrl+Z").points) == 10


def test_nothing_moves_from_step_to_step(user):
    steps = FIGURES, CHOICE, RUN, PICTURE, CHALLENGE
    story, stages, columns = begin(user, *steps), [], []
    for step in steps:
        assert story.title.text() == step.title
        assert story.picture.isVisible() == bool(step.picture) != user.canvas.isVisible()
        stages += [] if step.picture else [place_of(user.canvas)]
        columns.append([place_of(w) for w in (user.window.workspace.left, story.back, story.next)])
        for _ in range(2 if step.question else 1):
            user.press("Next").wait()
    assert all(each == places[0] for places in (stages, columns) for each in places)


def test_figures_follow_the_points_and_only_those_marked_follow_the_slider(user):
    text = begin(user, FIGURES).text
    before = user.errors[0]
    dragged = user.drag(user.points[2], (0.3, -1)).errors[0]
    assert dragged != before
    assert text.plain_text() == f"At degree 3 it is {dragged}, and now {dragged}."
    now = user.type("Degree", 1).errors[0]
    assert now != dragged and text.plain_text() == f"At degree 3 it is {dragged}, and now {now}."


def test_the_question_and_the_choice_stay_and_the_reveal_follows(user):
    story = begin(user, CHOICE)
    question = story.question
    assert not question.reveal.isVisible()
    user.press("Both lower").wait()
    assert all(each.isVisible() for each in (story.text, question.ask, question.reveal))
    names = [button.accessibleName() for button in question.choices[:3]]
    assert names == ["✗ Both lower", "✓ Only one lower", "Both higher"]
    assert question.reveal.plain_text() == f"The test error is {user.errors[1]}."
    assert user.keys("PgUp").wait().experiment.model.degree == 3
    user.press("Both higher").wait()
    assert [button.accessibleName()[0] for button in question.choices[:3]] == ["B", "✓", "✗"]


def test_a_question_keeps_its_figures_when_the_reveal_brings_other_points(user):
    more = Setup(points=[(0.5, 2.0, 0)])
    question = Question("Add to these {points}?", "Now {points}.", then=more)
    story = begin(user, replace(CHOICE, text="Here are {points}.", question=question))
    user.keys("PgDown").wait()
    texts = [view.plain_text() for view in (story.text, story.question.ask, story.question.reveal)]
    assert texts == ["Here are 10.", "Add to these 10?", "Now 11."]


def test_a_steps_text_has_its_room_before_the_event_loop_turns(user):
    story = begin(user, replace(FIGURES, text=SENTENCE * 7), replace(FIGURES, text="Short."))
    user.keys("PgDown").wait().window.lesson.jump(0)
    assert story.text.height() >= story.text.heightForWidth(story.text.width()) > 100
    assert story.text.visibleRegion().boundingRect() == story.text.rect()


def test_keys_in_a_written_answer_are_no_shortcuts(user):
    question = begin(user, WRITTEN, FIGURES).question
    before = user.experiment, user.store.brush
    assert not question.submit.isEnabled()
    question.box.setFocus()
    for keys in ("A", "T", "D", "E", "Space", "2", ".", "Home", "End", "Ctrl+D", "Ctrl+T"):
        user.keys(keys)
    assert (user.experiment, user.store.brush) == before
    assert question.box.toPlainText() == "atde 2."
    user.press("Submit").wait()
    assert question.written.text() == "atde 2." and question.reveal.isVisible()
    user.keys("PgUp").wait()
    question.box.setFocus()
    assert question.box.toPlainText() == "atde 2."
    assert user.keys("PgDown").keys("PgDown").wait().window.lesson.index == 1


@pytest.mark.parametrize("size", [None, (1280, 720), (1920, 1080)])
def test_a_full_step_fits_and_a_longer_one_brings_its_reveal_into_view(user, size):
    if size:
        user.keys("F5").window.setWindowState(Qt.WindowState.WindowNoState)
        user.wait().window.resize(*size)
    choices = ("It will fall further", "It stays the same", "It will rise again")
    question = Question(SENTENCE, SENTENCE * 3, choices)
    full = replace(CHOICE, text=f"{SENTENCE * 2}\n\n{SENTENCE * 2}And so on.", question=question)
    story = begin(user, full, replace(full, text=SENTENCE * 20))
    assert scroll_of(user.keys("PgDown")).maximum() == 0 and clipped(user.window) == []
    assert scroll_of(user.keys("PgDown")).value() == 0
    user.keys("PgDown").wait()
    reveal = story.question.reveal
    user.until(lambda: reveal.visibleRegion().boundingRect() == reveal.rect(), 5)


def test_scores_wait_until_a_step_introduces_them(user):
    hidden = replace(FIGURES, setup=Setup(hide_test=True, hide=["scores"]))
    begin(user, hidden, replace(FIGURES, setup=Setup(show=["scores"])), FIGURES)
    tiles = user.window.scores.tiles
    for shown in ([], ["train"], ["train", "test"]):
        assert [role for role, tile in tiles.items() if tile.isVisible()] == shown
        user.keys("PgDown").wait()


def test_a_challenge_is_judged_only_when_it_is_committed(user):
    story = begin(user, CHALLENGE)
    card = story.challenge
    assert card.remark.text() == "You cannot move points or switch models."
    assert not card.solution.isVisible() and user.errors[1] == "?"
    user.press("Hint").type("Degree", 1).wait()
    assert story.aside.plain_text() == "Go lower."
    assert goals(story) == ["? Test error under 0.4 (hidden)", "✓ Degree at most 5 (now 1)"]
    user.type("Degree", 0).press("Commit").wait()  # before the picture has come
    exact = headlines(evaluate(edits.set_knob(edits.opening(), "degree", 0)))["test"].value
    assert goals(story)[0] == f"✗ Test error under 0.4 (now {exact})" and user.errors[1] == exact
    assert (card.verdict.text(), card.attempts.text()) == ("Not solved", "Attempt 1")
    assert not story.aside.isVisible()
    user.keys("Ctrl+Z").keys("Ctrl+Z").store.apply(edits.set_knob, "degree", 3)
    assert user.experiment.model.degree == 0
    user.press("Show a solution").wait()
    assert user.experiment.model.degree == 3 and card.verdict.text() == "A solution"
    user.press("Try again").keys("Ctrl+Z").wait()
    assert (user.experiment.model.degree, user.errors[1]) == (0, "?")
    assert card.attempts.text() == "Attempt 2" and "seen the test set" in card.remark.text()
    user.type("Degree", 4).press("Commit").wait()
    assert card.verdict.text() == "Solved" and story.aside.plain_text() == "Fewer bends."


def test_a_commit_stays_when_the_step_is_left_and_a_clicker_makes_none(user):
    story = begin(user, CHALLENGE, FIGURES)
    user.keys("PgDown").keys("PgUp").wait()
    assert user.window.notebook.step(0).commits == () and user.errors[1] == "?"
    user.press("Commit").keys("Ctrl+T").press("Next").wait()
    QTest.mouseClick(story.progress, Qt.MouseButton.LeftButton, pos=QPoint(5, 5))
    assert user.wait().store.rules.committed and story.challenge.verdict.text() == "Not solved"


def test_homework_gives_back_neither_a_choice_nor_an_attempt(user):
    story = begin(user, CHOICE, CHALLENGE, homework=Homework(attempts=2))
    card, notebook = story.challenge, user.window.notebook
    assert user.keys("PgDown").wait().window.lesson.index == 0 and not notebook.step(0).revealed
    user.press("Both lower").keys("PgUp").press("Reset this step").wait()
    assert notebook.step(0).choice == 0 and story.question.reveal.isVisible()
    user.keys("PgDown").wait().press("Commit").wait()
    assert card.attempts.text() == "Attempt 1 of 2" and not card.solution.isVisible()
    user.press("Try again").press("Commit").keys("PgUp").keys("PgDown").wait()
    assert card.attempts.text() == "Attempt 2 of 2" and user.store.rules.committed
    assert not (card.again.isVisible() or card.commit.isVisible() or story.aside.isVisible())
    assert story.save.isVisible()


def test_a_step_that_quotes_the_validation_error_shows_it(user):
    begin(user, FIGURES, replace(FIGURES, text="It is {cv_error}."))
    tile = user.window.scores.tiles["validation"]
    assert not tile.isVisible()
    story = user.keys("PgDown").wait().window.story
    assert tile.isVisible() and story.text.plain_text() == f"It is {tile.headline.value}."
