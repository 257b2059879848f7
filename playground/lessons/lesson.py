"""Lessons: steps of text, each with a live experiment. See docs/teaching.md."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from playground.core.messages import tr_later
from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.files.experiments.saving import SavedExperiment, restored, saved_form
from playground.lessons.challenges import Challenge
from playground.lessons.homework.terms import Homework
from playground.lessons.rules import Rules, sealed
from playground.lessons.setups import Setup, set_up

SUFFIX, FORMAT, VERSION = ".lesson", "ml-playground lesson", 2
MAX_STEPS = 200

# What a step can show beside the canvas, besides single settings of the model or the generator.
PANELS = {
    "tasks": tr_later("Task and tools"),
    "data": tr_later("Data"),
    "another": tr_later("Another sample"),
    "truth": tr_later("Sketch or paint the truth"),
    "model": tr_later("Choice of model"),
    "settings": tr_later("All its sliders"),
    "standardize": tr_later("Standardise"),
    "validation": tr_later("Validation"),
    "player": tr_later("Player"),
    "chart": tr_later("Chart"),
    "inside": tr_later("Inside the model"),
}


class Question(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Asks for a prediction. `then` and `reveal` follow the answer."""

    ask: str
    reveal: str = ""
    choices: Annotated[tuple[str, ...], Meta(max_length=4)] = ()
    answer: int = 0
    written: bool = False  # whether the student answers in their own words
    then: Setup | None = None
    after: SavedExperiment | None = None  # in place of `then`
    also: tuple[str, ...] = ()  # controls that would have given the answer away


class Illustration(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A picture that has the stage in place of the experiment."""

    description: str = ""  # for those who cannot see it
    drawing: str = ""  # the name of one that ships
    image: bytes = b""  # or else a PNG or a JPEG


class Step(Struct, forbid_unknown_fields=True, omit_defaults=True):
    title: str = ""
    text: str = ""
    picture: Illustration | None = None
    controls: tuple[str, ...] | None = None  # of PANELS and settings; None: everything
    question: Question | None = None
    challenge: Challenge | None = None
    setup: Setup | None = None
    experiment: SavedExperiment | None = None

    def offered(self, revealed: bool) -> tuple[str, ...] | None:
        also = self.question.also if self.question and revealed else ()
        return None if self.controls is None else (*self.controls, *also)

    def rules(self, start: Experiment) -> Rules | None:
        """What a student may change, if the step is a challenge."""
        if self.challenge is None:
            return None
        return Rules(start, self.challenge.keep, self.offered(revealed=True))


class Lesson(Struct, forbid_unknown_fields=True, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    title: str
    homework: Homework | None = None
    steps: Annotated[tuple[Step, ...], Meta(min_length=1, max_length=MAX_STEPS)]

    def start(self, index: int) -> Experiment:
        """The experiment that a step opens on. A challenge's has its test points hidden."""
        experiment = self._set_up(index)
        return sealed(experiment) if self.steps[index].challenge else experiment

    def _set_up(self, index: int) -> Experiment:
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
            msgspec.structs.replace(step, setup=None, experiment=saved_form(self._set_up(index)))
            for index, step in enumerate(self.steps)
        )
        return Lesson(title=self.title, homework=self.homework, steps=tuple(steps))


def revealed(step: Step, experiment: Experiment) -> Experiment:
    question = step.question or Question("")
    if question.after is not None:
        return restored(question.after)
    return set_up(experiment, question.then) if question.then else experiment
