"""Predictions for many settings at once, and validation error from them.

Only training rows are ever passed to a model from here, and each fold is standardised by itself.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.caching import cached_property
from playground.core.errors import NeedsPoints, PlaygroundError
from playground.core.messages import tr
from playground.core.progress import checkpoint, part
from playground.core.task import Task
from playground.core.text import quoted
from playground.engine.experiment import Experiment
from playground.engine.training import Split, is_validated, learn, losses, problem_of
from playground.engine.validation.folds import folds_of
from playground.engine.validation.sampling import sample_notes, scored
from playground.models import Model, Problem, SharedSweep
from playground.models.capacity import Growing
from playground.numerics.pairs import pair_count, pair_error


def shared_setting(model: Model) -> str:
    return model.shared if isinstance(model, SharedSweep) else ""


def _sizes(variants: Sequence[Model]) -> list[int]:
    """The sizes of growing models that differ in nothing else. Otherwise there are none."""
    first = variants[0]
    if len(variants) == 1 or not isinstance(first, Growing):
        return []
    others = [name for name in first.params() if name != first.size]
    alike = all(getattr(m, name) == getattr(first, name) for m in variants for name in others)
    return [getattr(model, first.size) for model in variants] if alike else []


def families(variants: Sequence[Model]) -> list[list[int]]:
    """The variants, by index, in groups that differ only in the hyperparameter they can share."""
    if variants and _sizes(variants):
        return [list(range(len(variants)))]
    groups: dict[Model, list[int]] = {}
    for index, model in enumerate(variants):
        shared = shared_setting(model)
        plain = model.set(shared, getattr(variants[0], shared)) if shared else model
        groups.setdefault(plain, []).append(index)
    return list(groups.values())


def _can_share(experiment: Experiment, model: Model, problem: Problem) -> bool:
    if experiment.step is not None or experiment.threshold is not None:
        return False
    with suppress(PlaygroundError):
        model.check(problem)
        return True
    return False


def predictions(
    experiment: Experiment, family: Sequence[Model], rows: Ints, queries: Array
) -> Floats:
    """What each model of a family predicts (models × queries) after learning from these rows.

    NaN for a model that declines them. A density gives −ln p of each query.
    """
    problem, first = problem_of(experiment, rows), family[0]
    found = np.full((len(family), len(queries)), np.nan)
    if experiment.task is Task.CLASSIFICATION and len(rows) and np.ptp(problem.targets) == 0:
        return np.full_like(found, problem.targets[0])  # all that one class can teach
    if experiment.task is Task.RANKING and len(rows) and np.ptp(problem.targets) == 0:
        return np.zeros_like(found)  # one grade teaches no order
    if isinstance(first, Growing) and (sizes := _sizes(family)):
        if _can_share(experiment, first, problem):
            found = first.predict_for_sizes(sizes, problem, problem.scaler.apply(queries))
    elif isinstance(first, SharedSweep) and _can_share(experiment, first, problem):
        values = [getattr(model, first.shared) for model in family]
        with suppress(PlaygroundError):
            found = first.predict_for(values, problem, problem.scaler.apply(queries))
    for index in np.flatnonzero(np.isnan(found).any(axis=1)).tolist():
        checkpoint()
        with suppress(PlaygroundError):
            learned = learn(replace(experiment, model=family[index]), rows, problem)
            found[index] = learned.at(experiment.step, experiment.threshold).judged(queries)
    return found


def errors(task: Task, predicted: Floats, targets: Array, fits: Ints | None = None) -> Floats:
    """The error of each row of predictions. NaN if any prediction is missing.

    `fits` tells apart the columns that come from different fits, which ranking cannot compare.
    """
    if task is Task.RANKING:
        return np.array([pair_error(scores, targets, fits) for scores in predicted])
    each = np.where(np.isnan(predicted), np.nan, losses(task, predicted, targets))
    means = each.mean(axis=1) if each.shape[1] else np.full(len(each), np.nan)
    return np.sqrt(means) if task is Task.REGRESSION else means


@dataclass(frozen=True)
class Judge:
    """What chooses between settings."""

    name: str  # in JSON, which is the same in every language
    label: str

    @classmethod
    def of(cls, method: str, folds: int, rows: int) -> "Judge":
        if method == "holdout":
            return cls("hold-out", tr("hold-out"))
        if folds == rows:
            return cls("leave one out", tr("leave one out"))
        return cls(f"{folds}-fold", tr("{count}-fold", count=folds))


@dataclass(frozen=True, eq=False)
class Folding:
    """The training rows, dealt into folds."""

    pool: Ints
    folds: Ints
    count: int  # of folds that are held out in turn: 1 for a hold-out set
    judge: Judge
    notes: tuple[str, ...]
    judged: Ints  # the rows that are held out at some time, or a sample of very many

    @classmethod
    def of(cls, experiment: Experiment) -> "Folding":
        pool, validation = Split.of(experiment).pool, experiment.validation
        if len(pool) < 2:
            raise NeedsPoints(tr("Validation needs at least two training points."))
        if experiment.task is Task.CLASSIFICATION and np.ptp(experiment.data.labels[pool]) == 0:
            raise NeedsPoints(tr("Validation needs training points of two classes."))
        folds = folds_of(experiment, pool)
        count, notes = int(folds.max()) + 1, []
        judge = Judge.of(validation.method, count, len(pool))
        if validation.method == "holdout":
            count = 1
        elif experiment.task is Task.RANKING:
            if validation.method == "loo" or validation.folds > count:
                judge = Judge("leave two out", tr("leave two out"))
                notes.append(tr("One point has no order, so points are left out in pairs."))
        elif validation.method == "folds" and validation.folds > len(pool):
            notes.append(
                tr(
                    "{count:,} points cannot fill {folds} folds, so each is left out in turn.",
                    count=len(pool),
                    folds=validation.folds,
                )
            )
        if experiment.task is Task.RANKING:
            grades = experiment.data.targets(Task.RANKING)[pool]
            if not any(pair_count(grades[folds == fold]) for fold in range(count)):
                raise NeedsPoints(tr("Validation needs two points of unequal grades in a fold."))
        if experiment.task is Task.CLASSIFICATION:
            lone = np.flatnonzero(np.bincount(experiment.data.labels[pool]) == 1)
            if len(lone):
                notes.append(
                    tr(
                        "{name} has one training point, so it is always wrong when it is held out.",
                        name=quoted(experiment.data.classes[lone[0]]),
                    )
                )
        held = pool[folds < count]
        # The shortcuts for leaving one out judge every row at once.
        judged = held if count == len(pool) else scored(experiment, held)
        if len(judged) < len(held):
            judge = replace(judge, label=tr("{method}, sampled", method=judge.label))
            notes += sample_notes("validation", len(judged), len(held))
        return cls(pool, folds, count, judge, tuple(notes), judged)

    @property
    def sample_notes(self) -> tuple[str, ...]:
        """Those of its notes that say that it judges only a sample."""
        return sample_notes("validation", len(self.judged), int(np.sum(self.folds < self.count)))

    @cached_property
    def judged_folds(self) -> Ints:
        return self.folds[self.pool.searchsorted(self.judged)]

    def __iter__(self) -> Iterator[tuple[Ints, Ints]]:
        """The rows to learn from and those to judge by, for each fold."""
        for fold in range(self.count):
            yield self.pool[self.folds != fold], self.judged[self.judged_folds == fold]


def _leave_one_out(family: Sequence[Model], problem: Problem) -> Floats:
    checkpoint()
    first = family[0]
    assert isinstance(first, SharedSweep)
    return first.leave_one_out([getattr(model, first.shared) for model in family], problem)


def held_out_predictions(
    experiment: Experiment, family: Sequence[Model], folding: Folding
) -> Floats:
    """Each judged row's prediction (models × rows) by the fit that did not see it."""
    judged, first = folding.judged, family[0]
    found = np.full((len(family), len(judged)), np.nan)
    # A standardised fit has another scale in each fold, which no shortcut allows for.
    if folding.count == len(folding.pool) > 2 and not experiment.scales_inputs:
        problem = problem_of(experiment, folding.pool)
        if isinstance(first, SharedSweep) and _can_share(experiment, first, problem):
            groups = [[model] for model in family] if _sizes(family) else [list(family)]
            with suppress(PlaygroundError):
                found = np.vstack([_leave_one_out(group, problem) for group in groups])
    inputs, folds = experiment.data.inputs(experiment.task), folding.folds
    judged_folds, declined = folding.judged_folds, np.zeros(len(family), bool)
    unfinished = np.unique(judged_folds[np.isnan(found).any(axis=0)])
    for index, fold in enumerate(unfinished):
        columns = np.flatnonzero(judged_folds == fold)
        needed = np.flatnonzero(np.isnan(found[:, columns]).any(axis=1) & ~declined)
        if len(needed):
            with part(index, len(unfinished)):
                models, rows = [family[i] for i in needed.tolist()], folding.pool[folds != fold]
                predicted = predictions(experiment, models, rows, inputs[judged[columns]])
            found[np.ix_(needed, columns)] = predicted
            declined[needed] = np.isnan(predicted).any(axis=1)
    return found


def validation_errors(experiment: Experiment, family: Sequence[Model], folding: Folding) -> Floats:
    """All held-out predictions are pooled into one error for each model."""
    targets = experiment.data.targets(experiment.task)[folding.judged]
    predicted = held_out_predictions(experiment, family, folding)
    return errors(experiment.task, predicted, targets, folding.judged_folds)


@dataclass(frozen=True)
class Validated:
    error: float
    method: str = ""
    notes: tuple[str, ...] = ()
    sample: int = 0  # if it is from only a sample of the rows, of how many


@np.errstate(all="ignore")
def validate(experiment: Experiment) -> Validated:
    """The validation error of the experiment's own settings. If it is NaN, a note says why."""
    if not is_validated(experiment):
        return Validated(np.nan, "", (tr("Cross-validation needs a target to predict."),))
    try:
        folding = Folding.of(experiment)
    except NeedsPoints as lack:
        return Validated(np.nan, tr("too few points"), (str(lack),))
    (error,) = validation_errors(experiment, [experiment.model], folding)
    if np.isnan(error):
        notes = _why_not(experiment, folding), *folding.notes
        return Validated(error, tr("fails on a fold"), notes)
    sample = len(folding.judged) if folding.sample_notes else 0
    return Validated(float(error), folding.judge.label, folding.notes, sample)


def validation_study(experiment: Experiment) -> Iterator[Validated]:
    """As a study. Unlike a lambda, it can be sent to another process."""
    yield validate(experiment)


def _why_not(experiment: Experiment, folding: Folding) -> str:
    for rows, _ in folding:
        try:
            learn(experiment, rows)
        except PlaygroundError as refusal:
            return tr(
                "There is no validation error, because with a fold held out: {why}", why=refusal
            )
    return tr("The validation error is too large to compute.")
