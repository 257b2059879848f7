"""Models from outside the project, which must get all that the shipped ones do."""

import re
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from playground.core.marks import Curve, Dots
from playground.core.styles import DotStyle, MarkStyle
from playground.core.task import Task
from playground.models import (
    Fit,
    Iterative,
    Model,
    ModelDisplay,
    Run,
    all_models,
    register,
    unregister,
)

ROOT = Path(__file__).parent.parent


def run_example(page):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    names = {"__name__": "builtins"}
    exec(code, names)
    return names


Centroid = run_example("docs/architecture.md")["Centroid"]


@dataclass(frozen=True, eq=False)
class Constant(Fit):
    value: float

    def predict(self, inputs):
        return np.full(len(inputs), self.value)


@dataclass(frozen=True)
class Majority(Model):
    """No settings, no scores and no display."""

    name = "majority"
    title = "Commonest class"
    task = Task.CLASSIFICATION

    def learn(self, problem):
        return Constant(np.bincount(problem.targets).argmax())


@dataclass(frozen=True)
class Halving(Iterative):
    """Each step halves the way from 0 to the targets' mean."""

    name = "halving"
    title = "Halving"
    task = Task.REGRESSION
    objective = "L"

    def run(self, problem):
        levels = problem.targets.mean() * (1 - 0.5 ** np.arange(6))
        losses = np.square(levels[:, None] - problem.targets).mean(axis=1)
        return Run(lambda step: Constant(levels[step]), 5, np.column_stack([range(6), losses]))


class HalvingDisplay(ModelDisplay):
    styles = {"goal": MarkStyle("Goal", "Goal", dots=DotStyle("truth", 16))}  # noqa: RUF012

    def marks(self, view):
        xy = np.array([[view.xs[1], self.problem.targets.mean()], [view.xs[-2], self.fit.value]])
        return [Dots("goal", xy[:1]), Curve("undeclared", xy)]


TRIALS = {Centroid: ModelDisplay, Majority: ModelDisplay, Halving: HalvingDisplay}
SHIPPED = all_models()
KINDS = [*SHIPPED, *TRIALS]


@contextmanager
def registered():
    for kind, display in TRIALS.items():
        register(kind, display)
    try:
        yield
    finally:
        for kind in TRIALS:
            unregister(kind)
