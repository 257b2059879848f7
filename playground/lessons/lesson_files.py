"""Opens and saves a .lesson file."""

from pathlib import Path

from msgspec.structs import replace

from playground.core.messages import tr
from playground.core.text import quoted
from playground.engine.measures import is_measure
from playground.files.experiments import saving
from playground.files.experiments.saved_data import require
from playground.files.experiments.saving import Header, restored
from playground.files.writing import write_whole
from playground.lessons.lesson import FORMAT, SUFFIX, VERSION, Lesson, Step
from playground.lessons.markup import escaped


def is_lesson(path: Path) -> bool:
    return saving.holds(path, FORMAT, SUFFIX)


def open_lesson(path: Path) -> Lesson:
    lesson = saving.read_saved(path, Lesson, Header(FORMAT, VERSION))
    with saving.errors_of_file(path.name):
        for step in lesson.steps:
            _check(step)
    if lesson.version == 1:
        return replace(lesson, version=VERSION, steps=tuple(map(_with_plain_text, lesson.steps)))
    return lesson


def save_lesson(lesson: Lesson, path: Path) -> None:
    write_whole(path, saving.encoded(lesson))


def _check(step: Step) -> None:
    after = step.question.after if step.question else None
    for saved in filter(None, [step.experiment, after]):
        restored(saved)
    for goal in step.challenge.goals if step.challenge else ():
        unknown = tr("There is no measure {name}.", name=quoted(goal.measure))
        require(is_measure(goal.measure), unknown)
    if step.question and step.question.choices:
        offered = 0 <= step.question.answer < len(step.question.choices)
        require(offered, tr("An answer is not among its choices."))


def _with_plain_text(step: Step) -> Step:
    """Version 1 had no markup, so its $ and * stand for themselves."""
    question, challenge = step.question, step.challenge
    if question:
        ask, reveal, *choices = map(escaped, (question.ask, question.reveal, *question.choices))
        question = replace(question, ask=ask, reveal=reveal, choices=tuple(choices))
    if challenge:
        challenge = replace(challenge, hint=escaped(challenge.hint))
    return replace(step, text=escaped(step.text), question=question, challenge=challenge)
