"""A small homework, and students who do it."""

from functools import cache

from msgspec.structs import replace

from playground.engine.edits import with_settings
from playground.files.experiments.saving import saved_form
from playground.lessons.challenges import Challenge, Goal
from playground.lessons.homework import setting
from playground.lessons.homework.answer_files import SavedAnswer, save_answers
from playground.lessons.homework.answers import StepAnswers
from playground.lessons.homework.storage import Book
from playground.lessons.lesson import Lesson, Question, Step
from playground.lessons.setups import Setup

CHOICE, WRITTEN, CHALLENGE = 0, 1, 2
LIMIT = 0.32
LESSON = Lesson(
    title="Curves",
    steps=(
        Step(
            "Predict",
            "Here is a sine.",
            controls=(),
            setup=Setup(data="sine", recipe={"size": 20}, set={"degree": 1}),
            question=Question("What will the training error do?", "It falls.", ("Rise", "Fall"), 1),
        ),
        Step(
            "Explain",
            "Think.",
            controls=(),
            question=Question("Why is that?", "More freedom.", written=True),
        ),
        Step(
            "Challenge",
            "Fit it.",
            controls=("degree",),
            challenge=Challenge(
                (Goal("test_error", below=LIMIT),),
                ("points",),
                debrief="A cubic will do.",
                solution=Setup(set={"degree": 3}),
            ),
        ),
    ),
)


@cache
def lecturers_copy(personal=True, attempts=2):
    seeds, setting.SEEDS = setting.SEEDS, setting.SEEDS[:20]
    try:
        return setting.prepared(LESSON, personal).with_attempts(attempts)
    finally:
        setting.SEEDS = seeds


def answers_of(lesson, name, degrees=(3,), choice=1, written="It bends.", changed=1e9):
    book = Book.blank(lesson, name)
    start = book.own.start(CHALLENGE)
    commits = tuple(with_settings(start, {"degree": degree}) for degree in degrees)
    steps = StepAnswers(choice=choice), StepAnswers(written=written), StepAnswers(commits=commits)
    return replace(book.answers, steps=steps, changed=changed)


def hand_in(path, answers, lesson=None):
    """With the `lesson`, as the window saves it. Without, each experiment has all its rows."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if lesson is None:
        saved = answers.converted(lambda _, each: SavedAnswer(saved_form(each)))
    else:
        saved = Book.blank(lesson, answers.student).packed(answers)
    save_answers(saved, path, lesson)
    return path
