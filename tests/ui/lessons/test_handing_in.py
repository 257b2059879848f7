"""A lesson that was not set as homework can be handed in too."""

from playground.lessons.course import lesson_named
from playground.lessons.homework.mark_sheet import mark_folder
from playground.ui.homework import notebook
from playground.ui.state.last_time import offer_kept_work
from playground.ui.state.settings import app_settings
from tests.ui.lessons.small_course import CHOICE, FIGURES, WRITTEN, begin

RIGHT = "Only one lower"


def marked(user, folder):
    folder.mkdir()
    user.window.notebook.save_to(folder / "a.answers")
    (row,) = mark_folder(user.wait().window.notebook.lesson, folder).rows
    return row


def test_a_choice_that_follows_the_reveal_earns_no_point(user, tmp_path):
    app_settings().setValue("student", "Ana")
    story = begin(user, CHOICE, CHOICE)
    assert story.next.objectName() != "primary"  # the choices are what to press
    user.keys("PgDown").wait().keys("PgUp").wait().press(RIGHT).wait().press("Next").wait()
    user.press(RIGHT).wait().keys("PgUp").wait().keys("PgDown").wait()
    row = marked(user, tmp_path / "in")
    assert [step.right for step in row.steps.values()] == [False, True]
    assert (row.status, row.notes) == ("check", ("Step 1: The answer had been revealed first.",))


def test_a_revealed_written_question_says_how_to_answer_it(user):
    app_settings().setValue("student", "Ana")
    begin(user, WRITTEN)
    user.keys("PgDown").wait().menu("Lessons", "Save my answers")
    assert "Back asks the question again" in user.window.notebook.prompt.text.text()


def test_the_last_step_offers_a_file_that_is_named_for_student_and_lesson(user, monkeypatch):
    offered = []
    monkeypatch.setattr(notebook, "ask_where_to_save", lambda *given: offered.append(given[2]))
    story = begin(user, CHOICE, FIGURES)
    user.press(RIGHT).wait()
    assert not story.save.isVisible()
    user.press("Next").wait().press("Save my answers…")
    prompt = user.window.notebook.prompt
    user.write("Your full name", "Ana Ruiz", prompt).press("Go on", prompt).wait()
    assert offered == ["Ana Ruiz - Trial.answers"]


def test_leaving_at_the_last_step_finishes_a_lesson_with_nothing_unanswered(user):
    begin(user, CHOICE, FIGURES)
    lesson, window = user.window.lesson.lesson, user.window
    window.lesson.jump(1)
    user.wait().press("Leave the lesson").wait()
    assert window.notebook.progress_in(lesson) == 1
    window.lesson.resume(lesson)
    user.wait().keys("PgUp").wait().press(RIGHT).wait().press("Next").wait()
    user.press("Leave the lesson").wait()
    assert window.notebook.progress_in(lesson) == 2


def test_a_lesson_that_was_open_at_the_end_is_offered_once(open_window):
    def reopened():
        user = open_window()
        offer_kept_work(user.store, user.window.document.open, user.window.lesson.resume)
        return user.wait()

    first = open_window()
    first.window.lesson.start(lesson_named("overfitting"), 2)
    first.wait().window.close()
    user = reopened()
    assert "“Overfitting” is kept" in user.notice
    assert user.press("Go on with it").wait().window.lesson.index == 2
    user.press("Leave the lesson").wait()
    assert "is kept" not in reopened().notice
