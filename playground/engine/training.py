"""The one door from data to a model. Whatever is learned, is learned from the rows given here."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.caching import cached_property
from playground.core.dataset import Role
from playground.core.errors import PlaygroundError
from playground.core.scaler import Scaler
from playground.core.task import Task
from playground.engine.experiment import Experiment
from playground.engine.folds import folds_of
from playground.models import Classifier, Fit, Problem, Run, Threshold

# Beyond these, squares of the numbers leave the range of floating point.
LARGEST, SMALLEST_SPREAD = 1e100, 1e-100


@dataclass(frozen=True, eq=False)
class Split:
    """Row numbers of the data set."""

    train: Ints
    test: Ints
    validation: Ints  # training rows that this fit holds out

    @classmethod
    def of(cls, experiment: Experiment) -> "Split":
        usable = experiment.data.usable(experiment.task)
        trains = experiment.data.roles == Role.TRAIN
        pool, test = np.flatnonzero(usable & trains), np.flatnonzero(usable & ~trains)
        fold = 0 if experiment.validation.method == "holdout" else experiment.fold
        if fold is None or len(pool) < 2 or not experiment.task.validated:
            return cls(pool, test, pool[:0])
        folds = folds_of(experiment, pool)
        held = folds == min(fold, folds.max())
        return cls(pool[~held], test, pool[held])

    @property
    def pool(self) -> Ints:
        """All the training rows, held out or not."""
        return np.sort(np.concatenate([self.train, self.validation]))


def problem_of(experiment: Experiment, rows: Ints) -> Problem:
    data, task = experiment.data, experiment.task
    columns = data.input_columns(task)
    inputs, targets = data.inputs(task)[rows], data.targets(task)[rows]
    if data.objects is None and len(rows):
        _check_magnitudes(inputs, targets)
    scaler = Scaler.of(inputs) if experiment.scales_inputs and len(rows) else Scaler()
    return Problem(
        scaler.apply(inputs),
        targets,
        data.ids[rows],
        np.array([(column.low, column.high) for column in columns]),
        experiment.seed,
        data.classes,
        tuple(column.name for column in columns),
        scaler,
    )


def _check_magnitudes(inputs: Floats, targets: Array) -> None:
    if max(np.abs(inputs).max(), np.abs(targets).max()) > LARGEST:
        raise PlaygroundError("Numbers beyond 1e100 are too large to compute with. Rescale them.")
    if 0 < np.ptp(inputs, axis=0).max() < SMALLEST_SPREAD:
        raise PlaygroundError("The inputs differ by less than 1e-100: too little. Rescale them.")


@dataclass(frozen=True, eq=False)
class Learned:
    """A model's run on some rows."""

    experiment: Experiment
    rows: Ints
    problem: Problem
    run: Run
    draft: bool = False  # a quick stand-in, made during a drag

    def at(self, step: int | None, threshold: Threshold | None = None) -> "Trained":
        return Trained(self, self.run.last if step is None else min(step, self.run.last), threshold)


def learn(experiment: Experiment, rows: Ints, problem: Problem | None = None) -> Learned:
    """`problem` is that of these rows, if the caller has made it already."""
    problem = problem_of(experiment, rows) if problem is None else problem
    experiment.model.check(problem)
    return Learned(experiment, rows, problem, experiment.model.learn(problem))


def learn_quickly(experiment: Experiment, rows: Ints, earlier: "Trained") -> Learned:
    """A draft from the earlier fit where the model offers one, and otherwise the real thing."""
    before, problem = earlier.learned.experiment, problem_of(experiment, rows)
    alike = (
        type(before.model) is type(experiment.model) and before.data.axes == experiment.data.axes
    )
    if alike and experiment.step is None and before.origin is experiment.origin:
        experiment.model.check(problem)
        if (fit := experiment.model.draft(problem, earlier.fit)) is not None:
            return Learned(experiment, rows, problem, Run.of(fit), draft=True)
    return learn(experiment, rows, problem)


@dataclass(frozen=True, eq=False)
class Trained:
    """One step of a run. Unlike its `fit`, it takes and gives coordinates in the data's units."""

    learned: Learned
    step: int
    threshold: Threshold | None = None

    @cached_property
    def fit(self) -> Fit:
        fit = self.learned.run.at(self.step)
        if self.threshold is not None and isinstance(fit, Classifier):
            return fit.with_threshold(self.threshold)
        return fit

    @property
    def scaler(self) -> Scaler:
        return self.learned.problem.scaler

    def predict(self, inputs: Array) -> Array:
        return self.fit.predict(self.scaler.apply(inputs))

    def regions(self, xs: Floats, ys: Floats) -> Array:
        return self.fit.regions(self.scaler.apply_to_axis(xs, 0), self.scaler.apply_to_axis(ys, 1))

    def handles(self) -> Floats | None:
        handles = self.fit.handles()
        return None if handles is None else self.scaler.undo(handles)

    def outcome(self, rows: Ints) -> tuple[Array, Floats]:
        """The prediction and the loss for each of these rows of the data set."""
        data, task = self.learned.experiment.data, self.learned.experiment.task
        inputs = self.scaler.apply(data.inputs(task)[rows])
        if task.supervised:
            predictions = self.fit.predict(inputs)
            return predictions, losses(task, predictions, data.targets(task)[rows])
        own = self.fit.fitted() if np.array_equal(rows, self.learned.rows) else None
        return own or (self.fit.predict(inputs), self.fit.losses(inputs))


def losses(task: Task, predictions: Array, targets: Array) -> Floats:
    if task is Task.REGRESSION:
        return np.square(predictions - targets)
    return (predictions != targets).astype(float)


def error_of(task: Task, each: Floats) -> float:
    """E_RMS, the share misclassified, or the mean squared distance. NaN without rows."""
    mean = float(each.mean()) if len(each) else np.nan
    return mean**0.5 if task is Task.REGRESSION else mean
