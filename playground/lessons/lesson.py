"""Lessons: steps of text, each with a live experiment. See docs/teaching.md."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.text import listed, quoted
from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Experiment
from playground.engine.measures import MEASURES
from playground.files.experiments import saving
from playground.files.experiments.saved_data import require
from playground.files.experiments.saving import Header, SavedExperiment, restored, saved_form
from playground.files.resources import ASSETS
from playground.files.writing import write_whole
from playground.lessons.challenges import Challenge
from playground.lessons.setups import Setup, set_up, with_settings

SUFFIX, FORMAT, VERSION = ".lesson", "ml-playground lesson", 2
MAX_STEPS = 200

# What a step can show beside the canvas, besides single hyperparameters.
PANELS = {
    "tasks": tr_later("Task and tools"),
    "data": tr_later("Data"),
    "model": tr_later("Choice of model"),
    "settings": tr_later("All its sliders"),
    "validation": tr_later("Validation"),
    "player": tr_later("Player"),
    "chart": tr_later("Chart"),
    "inside": tr_later("Inside the model"),
}

_QUOTE = re.compile(r"\{(\w+)((?: \w+=[^ {}]+)*)\}")


class Question(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Asks for a prediction. `then` and `reveal` follow the answer."""

    ask: str
    reveal: str = ""
    choices: Annotated[tuple[str, ...], Meta(max_length=4)] = ()
    answer: int = 0
    then: Setup | None = None
    after: SavedExperiment | None = None  # in place of `then`
    also: tuple[str, ...] = ()  # controls that would have given the answer away


class Step(Struct, forbid_unknown_fields=True, omit_defaults=True):
    title: str = ""
    text: str = ""
    controls: tuple[str, ...] | None = None  # of PANELS and hyperparameters; None: everything
    question: Question | None = None
    challenge: Challenge | None = None
    setup: Setup | None = None
    experiment: SavedExperiment | None = None


class Lesson(Struct, forbid_unknown_fields=True, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    title: str
    steps: Annotated[tuple[Step, ...], Meta(min_length=1, max_length=MAX_STEPS)]

    def start(self, index: int) -> Experiment:
        """The experiment that a step opens on."""
        steps = self.steps[: index + 1]
        fresh = [n for n, s in enumerate(steps) if s.experiment or (s.setup and s.setup.data)]
        experiment = edits.opening()
        for n in range(max(fresh, default=0), index + 1):
            step = self.steps[n]
            experiment = restored(step.experiment) if step.experiment else experiment
            experiment = set_up(experiment, step.setup) if step.setup else experiment
            experiment = revealed(step, experiment) if n < index else experiment
        return experiment

    def self_contained(self) -> "Lesson":
        """With a whole experiment in each step, so that the steps can be reordered."""
        steps = (
            msgspec.structs.replace(step, setup=None, experiment=saved_form(self.start(index)))
            for index, step in enumerate(self.steps)
        )
        return Lesson(title=self.title, steps=tuple(steps))


class ShippedLesson(Lesson, kw_only=True):
    """It also has what its card shows."""

    description: str
    cover: int  # the index of the step whose outcome is its picture


def revealed(step: Step, experiment: Experiment) -> Experiment:
    question = step.question or Question("")
    if question.after is not None:
        return restored(question.after)
    return set_up(experiment, question.then) if question.then else experiment


def unknown_quotes(text: str) -> list[str]:
    return [quote[1] for quote in _QUOTE.finditer(text) if quote[1] not in MEASURES]


def filled(text: str, experiment: Experiment) -> str:
    """With the engine's figure for each quote, such as {test_error} or {test_error degree=9}."""

    def figure(quote: re.Match[str]) -> str:
        if quote[1] not in MEASURES:
            return quote[0]
        changes = dict(pair.split("=", 1) for pair in quote[2].split())
        varied = with_settings(replace(experiment, fold=None), dict(changes))
        measure = MEASURES[quote[1]]
        return measure.text(measure.value(evaluate(varied)), experiment.task).replace(" ", "\u00a0")

    return _QUOTE.sub(figure, text)


@cache
def shipped_lessons() -> dict[str, ShippedLesson]:
    """By name, in teaching order. A file is called NUMBER-NAME.toml."""
    return {
        path.stem.partition("-")[2]: msgspec.toml.decode(path.read_bytes(), type=ShippedLesson)
        for path in sorted((ASSETS / "lessons").glob("*.toml"))
    }


def is_lesson(path: Path) -> bool:
    return saving.holds(path, FORMAT, SUFFIX)


def open_lesson(path: Path) -> Lesson:
    lesson = saving.read_saved(path, Lesson, Header(FORMAT, VERSION))
    with saving.errors_of_file(path.name):
        for step in lesson.steps:
            after = step.question.after if step.question else None
            for saved in filter(None, [step.experiment, after]):
                restored(saved)
            for goal in step.challenge.goals if step.challenge else ():
                unknown = tr("There is no measure {name}.", name=quoted(goal.measure))
                require(goal.measure in MEASURES, unknown)
            if step.question and step.question.choices:
                offered = 0 <= step.question.answer < len(step.question.choices)
                require(offered, tr("An answer is not among its choices."))
    return msgspec.structs.replace(lesson, version=VERSION)


def lesson_named(name: str) -> Lesson:
    """A shipped lesson, by name or number, or a lesson file."""
    lessons = shipped_lessons()
    numbered = {str(number): lesson for number, lesson in enumerate(lessons.values(), start=1)}
    if found := lessons.get(name) or numbered.get(name):
        return found
    if name.lower().endswith(SUFFIX):
        return open_lesson(Path(name))
    raise PlaygroundError(
        tr(
            "There is no lesson {name}. The lessons are {names}.",
            name=quoted(name),
            names=listed(lessons, 30),
        )
    )


def save_lesson(lesson: Lesson, path: Path) -> None:
    write_whole(path, saving.encoded(lesson))
