"""The one door from data to a model. Whatever is learned, is learned from the rows given here."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, cast
from weakref import WeakValueDictionary

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.caching import cached_property
from playground.core.data.dataset import Column, Dataset, Role, domains
from playground.core.data.names import shown_classes, shown_columns, shown_target
from playground.core.data.scaler import Scaler
from playground.core.data.storage import MOST_AS_FLOATS, AsFloats
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.progress import checkpoint
from playground.core.task import Task
from playground.engine.experiment import Experiment
from playground.engine.validation.folds import folds_of
from playground.engine.validation.sampling import drawn, is_large
from playground.models import (
    Classifier,
    Fit,
    HandleFit,
    Iterative,
    Model,
    ModelDisplay,
    Problem,
    Run,
    Threshold,
    Unsupervised,
    WarmStart,
    display_of,
)
from playground.models.capabilities import Density, SoftClusters, log_volume
from playground.numerics.pairs import pair_losses

# Beyond these, squares of the numbers leave the range of floating point.
LARGEST, SMALLEST_SPREAD = 1e100, 1e-100
_BLOCK = 2500  # rows of a large data set that are predicted at a time

# Large problems that are still in use. Fits on the same rows share one, and what was built on it.
_shared: WeakValueDictionary[object, Problem] = WeakValueDictionary()


def is_validated(experiment: Experiment) -> bool:
    """Whether held-out error can choose between settings. More centres always lower a distance."""
    return experiment.task.supervised or experiment.model.offers(Density)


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
        if fold is None or len(pool) < 2 or not is_validated(experiment):
            return cls(pool, test, pool[:0])
        folds = folds_of(experiment, pool)
        held = folds == min(fold, folds.max())
        return cls(pool[~held], test, pool[held])

    def test_sources(self, data: Dataset) -> list[str]:
        """Where the test rows came from: "fresh", "held-out", "file" or "placed"."""
        roles, placed = data.roles[self.test], data.hand_made[self.test]
        sources = {
            "fresh": roles == Role.FRESH,
            "held-out": roles == Role.HELD_OUT,
            "file": (roles == Role.TEST) & ~placed,
            "placed": (roles == Role.TEST) & placed,
        }
        return [name for name, rows in sources.items() if rows.any()]

    @property
    def pool(self) -> Ints:
        """All the training rows, held out or not."""
        return np.sort(np.concatenate([self.train, self.validation]))


def problem_of(experiment: Experiment, rows: Ints) -> Problem:
    data, task = experiment.data, experiment.task
    if not is_large(data) or len(rows) == 0:
        return _problem(experiment, rows, data.inputs(task)[rows])
    inputs, scales = data.inputs(task), experiment.scales_inputs
    # Standardising makes floats of bytes anyway.
    takes = data.stored_points.dtype == np.uint8 if scales else experiment.model.takes_bytes
    takes |= len(rows) > experiment.model.max_points and not scales  # it will only refuse them
    as_stored = takes and task.is_spatial and len(rows) * len(data.used) > MOST_AS_FLOATS
    key = data, task, rows.tobytes(), scales, as_stored, experiment.seed
    if (problem := _shared.get(key)) is None:
        # Consecutive rows need no copy.
        chosen = slice(rows[0], rows[-1] + 1) if (np.diff(rows) == 1).all() else rows
        inputs = (data.stored_points if as_stored else inputs)[chosen]
        problem = _problem(experiment, rows, inputs)
        problem.inputs.flags.writeable = False
        if problem.inputs.dtype not in (float, object):
            problem = replace(problem, inputs=cast(Array, AsFloats(inputs)), stored=inputs)
        _shared[key] = problem
    return problem


def _problem(experiment: Experiment, rows: Ints, inputs: Array) -> Problem:
    data, task = experiment.data, experiment.task
    columns, targets = data.input_columns(task), data.targets(task)[rows]
    extremes = inputs
    if data.objects is None and len(rows):
        extremes = np.array([inputs.min(axis=0), inputs.max(axis=0)], float)
        _check_magnitudes(extremes, targets)
    elif len(rows):
        _check_magnitudes(np.zeros((1, 1)), targets)
    scaler = Scaler.of(inputs) if experiment.scales_inputs and len(rows) else Scaler()
    return Problem(
        scaler.apply(inputs),
        targets,
        data.ids[rows],
        _domain(columns, extremes),
        experiment.seed,
        data.classes,
        tuple(column.name for column in columns),
        scaler,
        columns=columns,
        target=data.target_column(task),
    )


def _domain(columns: tuple[Column, ...], inputs: Array) -> Floats:
    """A table's comes from the rows at hand, so that each fold has its own."""
    if columns and columns[0].spread is not None and inputs.dtype != object:
        return domains(inputs)
    return np.array([(column.low, column.high) for column in columns])


def _check_magnitudes(inputs: Floats, targets: Array) -> None:
    if max(np.abs(inputs).max(), np.abs(targets).max()) > LARGEST:
        raise PlaygroundError(
            tr("Numbers beyond 1e100 are too large to compute with. Rescale them.")
        )
    if 0 < np.ptp(inputs, axis=0).max() < SMALLEST_SPREAD:
        raise PlaygroundError(
            tr("The inputs differ by less than 1e-100: too little. Rescale them.")
        )


@dataclass(frozen=True, eq=False)
class TrainingRun:
    """A model's run on some rows."""

    experiment: Experiment
    rows: Ints
    problem: Problem
    run: Run
    draft: bool = False  # a quick stand-in, made during a drag

    def at(self, step: int | None, threshold: Threshold | None = None) -> "FitAtStep":
        return FitAtStep(
            self, self.run.last if step is None else min(step, self.run.last), threshold
        )


def _run(model: Model, problem: Problem) -> Run:
    return model.run(problem) if isinstance(model, Iterative) else Run.of(model.learn(problem))


def learn(experiment: Experiment, rows: Ints, problem: Problem | None = None) -> TrainingRun:
    """`problem` is that of these rows, if the caller has made it already."""
    problem = problem_of(experiment, rows) if problem is None else problem
    experiment.model.check(problem)
    return TrainingRun(experiment, rows, problem, _run(experiment.model, problem))


def learn_quickly(experiment: Experiment, rows: Ints, earlier: "FitAtStep") -> TrainingRun:
    """A draft from the earlier fit where the model offers one, and otherwise the real thing."""
    before, problem = earlier.learned.experiment, problem_of(experiment, rows)
    model = experiment.model
    alike = type(before.model) is type(model) and before.space == experiment.space
    if alike and isinstance(model, WarmStart) and experiment.step is None:
        model.check(problem)
        if (fit := model.draft(problem, earlier.fit)) is not None:
            return TrainingRun(experiment, rows, problem, Run.of(fit), draft=True)
    return learn(experiment, rows, problem)


@dataclass(frozen=True, eq=False)
class FitAtStep:
    """One step of a run. Unlike its `fit`, it takes and gives coordinates in the data's units."""

    learned: TrainingRun
    step: int
    threshold: Threshold | None = None

    @cached_property
    def fit(self) -> Fit:
        fit = self.learned.run.at(self.step)
        if self.threshold is not None and isinstance(fit, Classifier):
            return fit.with_threshold(self.threshold)
        return fit

    @cached_property
    def display(self) -> ModelDisplay[Any, Any]:
        """It names columns and classes in the user's language."""
        experiment, problem = self.learned.experiment, self.learned.problem
        data, model = experiment.data, experiment.model
        columns = shown_columns(data, problem.columns)
        worded = replace(
            problem,
            classes=shown_classes(data),
            input_names=tuple(column.name for column in columns),
            columns=columns,
            target=shown_target(data, experiment.task),
        )
        return display_of(model)(model, self.fit, worded)

    def summary(self) -> dict[str, Any]:
        """The model's own figures, with the names that files have."""
        model = self.learned.experiment.model
        return display_of(model)(model, self.fit, self.learned.problem).summary()

    @property
    def scaler(self) -> Scaler:
        return self.learned.problem.scaler

    def predict(self, inputs: Array) -> Array:
        return self.fit.predict(self.scaler.apply(inputs))

    def regions(self, xs: Floats, ys: Floats) -> Array:
        return self.fit.regions(self.scaler.apply_to_axis(xs, 0), self.scaler.apply_to_axis(ys, 1))

    def handles(self) -> Floats | None:
        return self.scaler.undo(self.fit.handles()) if isinstance(self.fit, HandleFit) else None

    @property
    def _loss_offset(self) -> float:
        """A density is given in the data's own units, so that fits on any scale compare."""
        return log_volume(self.scaler) if isinstance(self.fit, Density) else 0.0

    def judged(self, inputs: Array) -> Array:
        """What `losses` takes: predictions, or where there are no targets the losses themselves."""
        if self.learned.experiment.task.supervised:
            return self.predict(inputs)
        assert isinstance(self.fit, Unsupervised)
        return self.fit.losses(self.scaler.apply(inputs)) + self._loss_offset

    @cached_property
    @np.errstate(all="ignore")
    def soft_colours(self) -> tuple[Ints, Floats] | None:
        """The rows that are drawn, and each cluster's share in them (rows × K), if it is soft."""
        if not isinstance(self.fit, SoftClusters):
            return None
        data, task = self.learned.experiment.data, self.learned.experiment.task
        rows = np.flatnonzero(data.usable(task) & drawn(data))
        inputs, own = self.scaler.apply(data.inputs(task)[rows]), np.isin(rows, self.learned.rows)
        shares = self.fit.fitted_responsibilities(inputs)
        if not own.all():
            shares[:, ~own] = self.fit.responsibilities(inputs[~own])
        return rows, shares.T

    def outcome(self, rows: Ints) -> tuple[Array, Floats]:
        """The prediction and the loss for each of these rows of the data set."""
        data, task = self.learned.experiment.data, self.learned.experiment.task
        if not task.supervised and np.array_equal(rows, self.learned.rows):
            assert isinstance(self.fit, Unsupervised)  # `register` sees to it
            outputs, own = self.fit.fitted(self.learned.problem.inputs)
            return outputs, own + self._loss_offset
        if task is Task.RANKING:  # its pairs reach from block to block
            return self._outcome(rows)
        predictions, each = zip(*map(self._outcome, blocks(data, rows)), strict=True)
        return np.concatenate(predictions), np.concatenate(each)

    def _outcome(self, rows: Ints) -> tuple[Array, Floats]:
        data, task = self.learned.experiment.data, self.learned.experiment.task
        inputs = self.scaler.apply(data.inputs(task)[rows])
        if task.supervised:
            predictions = self.fit.predict(inputs)
            return predictions, losses(task, predictions, data.targets(task)[rows])
        assert isinstance(self.fit, Unsupervised)
        return self.fit.predict(inputs), self.fit.losses(inputs) + self._loss_offset


def blocks(data: Dataset, rows: Ints) -> Iterator[Ints]:
    """The rows, in pieces whose inputs are small enough to copy."""
    count = max(math.ceil(len(rows) / _BLOCK), 1) if is_large(data) else 1
    for index, block in enumerate(np.array_split(rows, count) if count > 1 else [rows]):
        checkpoint(index / count if count > 1 else None)
        yield block


def losses(task: Task, predictions: Array, targets: Array) -> Floats:
    if not task.supervised:
        return predictions
    if task is Task.RANKING:
        return pair_losses(predictions, targets)
    if task is Task.REGRESSION:
        return np.square(predictions - targets)
    return (predictions != targets).astype(float)


def error_of(task: Task, each: Floats) -> float:
    """E_RMS, the share of wrong points or pairs, or the fit's own mean loss. NaN without rows."""
    mean = float(each.mean()) if len(each) else np.nan
    return mean**0.5 if task is Task.REGRESSION else mean
