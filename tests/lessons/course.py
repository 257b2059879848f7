"""Finds the steps of the lessons that ship."""

from dataclasses import dataclass, replace

from playground.engine.edits import with_settings
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Experiment
from playground.engine.measures import measure_named
from playground.lessons.course import shipped_lessons
from playground.lessons.lesson import Step, revealed

LESSONS = shipped_lessons()


@dataclass(frozen=True)
class Found:
    index: int
    step: Step
    start: Experiment

    @property
    def after(self):
        """What its question reveals."""
        return revealed(self.step, self.start)

    @property
    def right_choice(self):
        return self.step.question.choices[self.step.question.answer]


def step_at(name, index):
    return Found(index, LESSONS[name].steps[index], LESSONS[name].start(index))


def step(name, title):
    return step_at(name, [each.title for each in LESSONS[name].steps].index(title))


def challenges(name):
    return [step_at(name, n) for n, each in enumerate(LESSONS[name].steps) if each.challenge]


def measured(experiment, measure, **changes):
    changed = with_settings(replace(experiment, fold=None), changes)
    return measure_named(measure).value(evaluate(changed))
