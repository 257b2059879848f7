"""An iterative model's progress, step by step."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.errors import NeedsPoints
from playground.core.marks import Axis, Curve, Dots, Figure, Key
from playground.core.progress import part
from playground.core.task import Task
from playground.engine.charts import parts
from playground.engine.charts.base import Action, Chart, Plot
from playground.engine.edits import set_fold, set_step
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment
from playground.engine.headlines import error_text
from playground.engine.training import Split, TrainingRun, error_of, learn
from playground.engine.validation.cross_validation import Folding
from playground.engine.validation.sweep import best_of
from playground.models import Iterative

_MOST_STEPS = 80


def _go(experiment: Experiment, step: float, last: int) -> Experiment:
    return set_step(set_fold(experiment, None), max(0, round(step)) if round(step) < last else None)


def _now(experiment: Experiment, last: int) -> int:
    return last if experiment.step is None else min(experiment.step, last)


class ObjectiveChart(Chart):
    name = "objective"
    title = "J at each half-step"

    def applies(self, experiment: Experiment) -> bool:
        return isinstance(experiment.model, Iterative) and experiment.task is Task.CLUSTERING

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[Floats]:
        objective = evaluate(question, report).require().learned.run.objective
        assert objective is not None
        yield objective

    def plot(self, answer: Floats, experiment: Experiment) -> Plot:
        last, up = int(answer[-1, 0]), Axis("J", 0, 1.1 * answer[:, 1].max() or 1.0)
        marks = (
            *parts.marker(_now(experiment, last), up),
            Curve("train", answer),
            Dots("assign", answer[::2]),
            Dots("update", answer[1::2]),
        )
        legend = Key("After assign", "assign"), Key("After update", "update")
        figure = Figure(Axis("half-step", -0.5, last + 0.5, whole=True), up, marks, legend)
        columns = {"step": answer[:, 0], "objective": answer[:, 1]}
        return Plot(figure, "No half-step can raise J.", columns=columns)

    def pick(self, experiment: Experiment, answer: Floats, x: float, y: float) -> Experiment:
        return _go(experiment, x, int(answer[-1, 0]))


@dataclass(frozen=True, eq=False)
class StepErrors:
    steps: Ints
    curves: dict[str, Floats]
    best: int | None = None  # an index into the steps
    method: str = ""


def _losses_along(learned: TrainingRun, steps: Ints, rows: Ints) -> Floats:
    found = []
    # At the last step every run is finished, however many steps it took.
    for index, step in enumerate([*steps[:-1].tolist(), None]):
        with part(index, len(steps)):
            found.append(learned.at(step).outcome(rows)[1])
    return np.array(found)


def step_errors(experiment: Experiment, report: Report | None = None) -> Iterator[StepErrors]:
    """Each fold's run is stopped after the same number of steps as the whole run."""
    task, split = experiment.task, Split.of(experiment)
    learned = evaluate(experiment, report).require().learned
    steps = np.unique(np.linspace(0, learned.run.last, _MOST_STEPS).round().astype(int))
    folding, curves = Folding.of(experiment), {}
    for index, (role, rows) in enumerate((("train", split.train), ("test", split.test))):
        with part(index, folding.count + 2):
            curves[role] = np.array(
                [error_of(task, e) for e in _losses_along(learned, steps, rows)]
            )
    yield StepErrors(steps, dict(curves))
    held_out = []
    for index, (rows, held) in enumerate(folding):
        with part(index + 2, folding.count + 2):
            try:
                run = learned if folding.method == "hold-out" else learn(experiment, rows)
            except NeedsPoints:
                yield StepErrors(steps, curves, method="too few")
                return
            held_out.append(_losses_along(run, steps, held))
    curves["validation"] = np.array([error_of(task, each) for each in np.hstack(held_out)])
    yield StepErrors(
        steps, curves, best_of(curves["validation"], steps.astype(float)), folding.method
    )


class EarlyStoppingChart(Chart):
    name = "early-stopping"
    title = "Early stopping"

    def applies(self, experiment: Experiment) -> bool:
        return isinstance(experiment.model, Iterative) and experiment.task.supervised

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[StepErrors]:
        return step_errors(question, report)

    def plot(self, answer: StepErrors, experiment: Experiment) -> Plot:
        steps, last = answer.steps.astype(float), int(answer.steps[-1])
        up, marks, keys = parts.error_series(experiment, steps, answer.curves)
        note, edit = "A fold has too few points to learn from." if answer.method else "", None
        if answer.best is not None:
            step, error = answer.steps[answer.best], answer.curves["validation"][answer.best]
            marks.append(parts.best_mark(experiment.task, step, error))
            edit = partial(_go, step=float(step), last=last)
            note = (
                f"Best by {answer.method}: {error_text(experiment.task, error)}, at step {step:,}."
            )
        pad = max(0.5, 0.03 * last)
        across = Axis("step", -pad, last + pad, whole=True, ends=("← underfits", "overfits →"))
        figure = Figure(
            across, up, (*parts.marker(_now(experiment, last), up), *marks), tuple(keys)
        )
        action = Action("Stop at best", edit, "Go to the step with the lowest validation error")
        columns = {"step": answer.steps, **parts.error_columns(experiment, answer.curves)}
        return Plot(figure, note, action, columns=columns)

    def pick(self, experiment: Experiment, answer: StepErrors, x: float, y: float) -> Experiment:
        return _go(experiment, x, int(answer.steps[-1]))
