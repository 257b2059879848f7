"""An iterative model's progress, step by step."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.errors import NeedsPoints
from playground.core.marks import Axis, Curve, Dots, Figure, Key, Mark
from playground.core.messages import tr, tr_later
from playground.core.progress import part
from playground.engine.charts import parts
from playground.engine.charts.base import Action, Chart, Plot
from playground.engine.edits import set_fold, set_step
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment
from playground.engine.headlines import error_text
from playground.engine.pool import shared_out
from playground.engine.training import FitAtStep, Split, TrainingRun, error_of, learn
from playground.engine.validation.cross_validation import Folding, Judge
from playground.engine.validation.sampling import sample_notes, scored
from playground.engine.validation.sweep import best_of
from playground.models import Iterative
from playground.models.capabilities import Density

_MOST_STEPS = 80
_LONG_RUN = 500  # one of more steps does most of its learning early, so it gets a log axis


def _go(experiment: Experiment, step: float, last: int) -> Experiment:
    return set_step(set_fold(experiment, None), max(0, round(step)) if round(step) < last else None)


def _now(experiment: Experiment, last: int) -> int:
    return last if experiment.step is None else min(experiment.step, last)


class ObjectiveChart(Chart[Floats]):
    name = "objective"
    title = tr_later("Objective at each step")

    def applies(self, experiment: Experiment) -> bool:
        return isinstance(experiment.model, Iterative) and bool(experiment.model.objective)

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[Floats]:
        objective = evaluate(question, report).require().learned.run.objective
        assert objective is not None
        yield objective

    def plot(self, answer: Floats, experiment: Experiment) -> Plot:
        model, last = experiment.model, int(answer[-1, 0])
        assert isinstance(model, Iterative)
        low, high = min(0.0, answer[:, 1].min()), max(0.0, answer[:, 1].max())
        up = Axis(model.objective, 1.1 * low, 1.1 * high or 1.0)
        if model.offers(Density):  # a log-likelihood has no natural zero
            up = parts.spanning(model.objective, answer[:, 1].min(), answer[:, 1].max(), False)
        marks: list[Mark] = [*parts.marker(_now(experiment, last), up), Curve("total", answer)]
        phases = list(zip(model.phases, ("assign", "update"), (1, 0), strict=False))
        marks += [Dots(role, answer[answer[:, 0] % 2 == odd]) for _, role, odd in phases]
        legend = tuple(Key(tr(text), role) for text, role, _ in phases)
        figure = Figure(Axis(tr("step"), -0.5, last + 0.5, whole=True), up, tuple(marks), legend)
        note = tr("No step can raise {objective}.", objective=model.objective)
        if not model.monotone:
            note = tr("A step that is too long can raise {objective}.", objective=model.objective)
        return Plot(figure, note, columns={"step": answer[:, 0], "objective": answer[:, 1]})

    def pick(self, experiment: Experiment, answer: Floats, x: float, y: float) -> Experiment:
        return _go(experiment, x, int(answer[-1, 0]))


@dataclass(frozen=True, eq=False)
class StepErrors:
    steps: Ints
    curves: dict[str, Floats]
    best: int | None = None  # an index into the steps
    judge: Judge | None = None
    too_few: bool = False  # whether a fold has too few points to learn from
    notes: tuple[str, ...] = ()


def _fits_along(learned: TrainingRun, steps: Ints) -> Iterator[FitAtStep]:
    # At the last step every run is finished, however many steps it took.
    return map(learned.at, [*steps[:-1].tolist(), None])


def _losses_along(learned: TrainingRun, steps: Ints, rows: Ints) -> Floats:
    return np.array([fit.outcome(rows)[1] for fit in _fits_along(learned, steps)])


def _held_out_losses(experiment: Experiment, folding: Folding, steps: Ints, fold: int) -> Floats:
    learned = learn(experiment, folding.pool[folding.folds != fold])
    return _losses_along(learned, steps, folding.judged[folding.judged_folds == fold])


def step_errors(experiment: Experiment, report: Report | None = None) -> Iterator[StepErrors]:
    """Each fold's run is stopped after the same number of steps as the whole run."""
    task, split = experiment.task, Split.of(experiment)
    learned = evaluate(experiment, report).require().learned
    last = learned.run.last
    spaced, first = (np.geomspace, 1) if last > _LONG_RUN else (np.linspace, 0)
    steps = np.unique(spaced(first, last, _MOST_STEPS).round().astype(int))
    folding = Folding.of(experiment)
    train = scored(experiment, split.train)
    notes = sample_notes("train", len(train), len(split.train))
    curves = {role: np.full(len(steps), np.nan) for role in ("train", "test")}
    for index, fit in enumerate(_fits_along(learned, steps)):
        with part(index, 2 * len(steps)):
            for role, rows in (("train", train), ("test", split.test)):
                curves[role][index] = error_of(task, fit.outcome(rows)[1])
        yield StepErrors(steps, {role: c.copy() for role, c in curves.items()}, notes=notes)
    try:
        with part(1, 2):
            if experiment.validation.method == "holdout":
                held_out = [_losses_along(learned, steps, folding.judged)]
            else:
                work = partial(_held_out_losses, experiment, folding, steps)
                found = dict(shared_out(work, range(folding.count)))
                held_out = [found[fold] for fold in range(folding.count)]
    except NeedsPoints:
        yield StepErrors(steps, curves, too_few=True, notes=notes)
        return
    curves["validation"] = np.array([error_of(task, each) for each in np.hstack(held_out)])
    best = best_of(curves["validation"], steps.astype(float))
    yield StepErrors(steps, curves, best, folding.judge, notes=notes)


class EarlyStoppingChart(Chart[StepErrors]):
    name = "early-stopping"
    title = tr_later("Early stopping")
    many_fits = True

    def applies(self, experiment: Experiment) -> bool:
        return isinstance(experiment.model, Iterative) and experiment.task.supervised

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[StepErrors]:
        return step_errors(question, report)

    def plot(self, answer: StepErrors, experiment: Experiment) -> Plot:
        steps, last = answer.steps.astype(float), int(answer.steps[-1])
        up, marks, keys = parts.error_series(experiment, steps, answer.curves)
        note, edit = tr("A fold has too few points to learn from.") if answer.too_few else "", None
        if answer.best is not None and answer.judge is not None:
            step, error = answer.steps[answer.best], answer.curves["validation"][answer.best]
            marks.append(parts.best_mark(experiment.task, step, error))
            edit = partial(_go, step=float(step), last=last)
            where = tr("step {step}", step=step)
            note = parts.best_note(answer.judge, error_text(experiment.task, error), where)
        pad = max(0.5, 0.03 * last)
        assert isinstance(experiment.model, Iterative)
        ends = parts.fit_ends(int(experiment.model.steps_overfit))
        across = Axis(tr("step"), -pad, last + pad, whole=True, ends=ends)
        if last > _LONG_RUN:
            across = replace(parts.spanning(across.label, 1, last, True), ends=ends)
        now = max(_now(experiment, last), steps[0])
        figure = Figure(across, up, (*parts.marker(now, up), *marks), tuple(keys))
        hint = tr("Go to the step with the lowest validation error")
        action = Action(tr("Stop at best"), edit, hint, shortcut=True)
        columns = {"step": answer.steps, **parts.error_columns(experiment, answer.curves)}
        return Plot(figure, " ".join([note, *answer.notes]).strip(), (action,), columns=columns)

    def pick(self, experiment: Experiment, answer: StepErrors, x: float, y: float) -> Experiment:
        return _go(experiment, x, int(answer.steps[-1]))
