"""What a family of models predicts after learning from each of many sets of rows."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.caching import cached_property
from playground.core.errors import PlaygroundError
from playground.core.progress import checkpoint, part
from playground.core.task import Task
from playground.engine.experiment import Experiment
from playground.engine.training import learn, problem_of
from playground.models import Model, Problem, SharedSweep
from playground.models.capabilities import WarmSweep
from playground.models.capacity import Nested

_MOST_AT_ONCE = 50  # trials
_MOST_NUMBERS = 2_000_000  # among the trials that are in memory together
_LONGEST_WALK = 10  # settings. The first picture waits for so many
PIECES = 8  # work is cut into about so many, for the cores to share


def sizes_of(variants: Sequence[Model]) -> list[int]:
    """The sizes of nested models that differ in nothing else. Otherwise there are none."""
    first = variants[0]
    if len(variants) == 1 or not isinstance(first, Nested):
        return []
    others = [name for name in first.params() if name != first.size]
    alike = all(getattr(m, name) == getattr(first, name) for m in variants for name in others)
    return [getattr(model, first.size) for model in variants] if alike else []


def families(variants: Sequence[Model]) -> list[list[int]]:
    """The variants, by index, in groups that can share their work."""
    if not variants:
        return []
    first = variants[0]
    if isinstance(first, WarmSweep):
        count = math.ceil(len(variants) / _LONGEST_WALK)
        return [walk.tolist() for walk in np.array_split(np.arange(len(variants)), count)]
    name = first.shared if isinstance(first, SharedSweep) else ""
    varies = name and any(getattr(model, name) != getattr(first, name) for model in variants)
    name = first.size if isinstance(first, Nested) and not varies else name
    others = [other for other in first.params() if other != name]
    groups = defaultdict(list)
    for index, model in enumerate(variants):
        groups[tuple(getattr(model, other) for other in others) if name else model].append(index)
    return list(groups.values())


def coarse_to_fine(groups: list[list[int]]) -> list[list[int]]:
    """The first, and then ever more closely spaced ones: 0, 4, 2, 6, 1, 3, 5, 7."""
    return [groups[i] for i in sorted(range(len(groups)), key=lambda i: -(i & -i or math.inf))]


def can_share(experiment: Experiment, model: Model, problem: Problem) -> bool:
    if experiment.step is not None or experiment.threshold is not None:
        return False
    with suppress(PlaygroundError):
        model.check(problem)
        return True
    return False


@dataclass(frozen=True, eq=False)
class Trial:
    """Rows to learn from, and inputs to predict."""

    experiment: Experiment
    rows: Ints
    queries: Array

    @cached_property
    def problem(self) -> Problem:
        return problem_of(self.experiment, self.rows)

    @cached_property
    def scaled_queries(self) -> Array:
        return self.problem.scaler.apply(self.queries)

    @cached_property
    def foregone(self) -> float:
        """What every model predicts, if there is nothing to learn. Otherwise NaN."""
        task, targets = self.experiment.task, self.problem.targets
        if task not in (Task.CLASSIFICATION, Task.RANKING) or not len(targets) or np.ptp(targets):
            return np.nan
        # One class teaches only itself, and one grade teaches no order.
        return float(targets[0]) if task is Task.CLASSIFICATION else 0.0

    def plainly(self, model: Model) -> Array:
        experiment = self.experiment
        learned = learn(replace(experiment, model=model), self.rows, self.problem)
        return learned.at(experiment.step, experiment.threshold).judged(self.queries)


def _by_shortcut(family: Sequence[Model], trials: Sequence[Trial]) -> list[Floats]:
    found = [np.full((len(family), len(trial.queries)), trial.foregone) for trial in trials]
    first, sizes = family[0], sizes_of(family)
    if not sizes and not isinstance(first, SharedSweep | WarmSweep):
        return found
    able = [
        index
        for index, trial in enumerate(trials)
        if math.isnan(trial.foregone) and can_share(trial.experiment, first, trial.problem)
    ]
    problems, queries = [trials[i].problem for i in able], [trials[i].scaled_queries for i in able]
    if isinstance(first, Nested) and sizes:
        for index, problem, asked in zip(able, problems, queries, strict=True):
            checkpoint()
            found[index] = first.predict_for_sizes(sizes, problem, asked)
    elif able:
        with suppress(PlaygroundError):
            for index, each in zip(able, _together(family, problems, queries), strict=True):
                found[index] = each
    return found


def _together(family: Sequence[Any], problems: list[Problem], queries: list[Array]) -> list[Floats]:
    first: SharedSweep | WarmSweep = family[0]
    if isinstance(first, WarmSweep):
        return first.predict_along(family, problems, queries)
    values = [getattr(model, first.shared) for model in family]
    return first.predict_for_each(values, problems, queries)


def predictions_for(family: Sequence[Model], trials: Sequence[Trial]) -> list[Floats]:
    """For each trial, what each model predicts: models × queries.

    NaN for a model that declines the rows. A density gives −ln p of each query.
    """
    found = _by_shortcut(family, trials)
    missing = [
        (trial, predicted, index)
        for trial, predicted in zip(trials, found, strict=True)
        for index in np.flatnonzero(np.isnan(predicted).any(axis=1)).tolist()
    ]
    for done, (trial, predicted, index) in enumerate(missing):
        with part(done, len(missing)), suppress(PlaygroundError):
            predicted[index] = trial.plainly(family[index])
    return found


def predictions(
    experiment: Experiment, family: Sequence[Model], rows: Ints, queries: Array
) -> Floats:
    return predictions_for(family, [Trial(experiment, rows, queries)])[0]


@dataclass(frozen=True, eq=False)
class Trials:
    """Numbered trials. Each is made when it is wanted, and kept if all are small."""

    make: Callable[[int], Trial]
    count: int
    numbers: int  # in each, at most

    @classmethod
    def of(
        cls, make: Callable[[int], Trial], count: int, experiment: Experiment, rows: int
    ) -> "Trials":
        """Each has up to so many rows and queries."""
        return cls(make, count, max(rows, 1) * (len(experiment.data.used) + 3))

    @cached_property
    def _kept(self) -> dict[int, Trial]:
        return {}

    def _trial(self, index: int) -> Trial:
        trial = self._kept.get(index) or self.make(index)
        if self.count * self.numbers <= _MOST_NUMBERS:
            self._kept[index] = trial
        return trial

    def batches(self, model: Model, indices: Sequence[int], pieces: int = 1) -> list[Sequence[int]]:
        """In about so many pieces, unless the model is quicker with many at once."""
        size = math.ceil(len(indices) / pieces)
        takes_many = isinstance(model, SharedSweep) and model.takes_many()
        size = max(size, 20) if takes_many or isinstance(model, WarmSweep) else size
        size = max(min(size, _MOST_AT_ONCE, _MOST_NUMBERS // self.numbers), 1)
        return [indices[at : at + size] for at in range(0, len(indices), size)]

    def predictions(self, task: tuple[Sequence[Model], Sequence[int]]) -> list[Floats]:
        """For a family and a batch."""
        family, batch = task
        return predictions_for(family, [self._trial(index) for index in batch])
