"""Predictions for many settings at once, and validation error from them.

Only training rows are ever passed to a model from here, and each fold is standardised by itself.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.caching import cached_property
from playground.core.data.names import shown_classes
from playground.core.errors import NeedsPoints, PlaygroundError
from playground.core.messages import tr
from playground.core.progress import checkpoint
from playground.core.task import Task
from playground.core.text import quoted
from playground.engine.experiment import Experiment
from playground.engine.pool import shared_out
from playground.engine.training import Split, is_validated, learn, losses, problem_of
from playground.engine.validation.folds import folds_of
from playground.engine.validation.sampling import sample_notes, scored
from playground.engine.validation.trials import PIECES, Trial, Trials, can_share, sizes_of
from playground.models import Model, Problem, SharedSweep
from playground.numerics.pairs import pair_count, pair_error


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
                        name=quoted(shown_classes(experiment.data)[lone[0]]),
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


@dataclass(frozen=True, eq=False)
class Validator:
    """Judges any number of families on the same folds."""

    experiment: Experiment
    folding: Folding
    # Further rows, which the fit on the whole training set predicts, as if it were one more fold.
    further: Ints = field(default_factory=lambda: np.empty(0, int))

    @cached_property
    def _asked(self) -> Ints:
        return np.concatenate([self.folding.judged, self.further])

    @cached_property
    def _asked_folds(self) -> Ints:
        return np.append(self.folding.judged_folds, np.full(len(self.further), self.folding.count))

    @cached_property
    def _trials(self) -> Trials:
        experiment, folding = self.experiment, self.folding
        make = partial(_fold_trial, experiment, folding, self._asked, self._asked_folds)
        return Trials.of(make, folding.count + 1, experiment, len(folding.pool))

    def _left_out(self, family: Sequence[Model]) -> Floats | float:
        """NaN where there is no shortcut."""
        experiment, folding, first = self.experiment, self.folding, family[0]
        # A standardised fit has another scale in each fold, which no shortcut allows for.
        if folding.count == len(folding.pool) > 2 and not experiment.scales_inputs:
            problem = problem_of(experiment, folding.pool)
            if isinstance(first, SharedSweep) and can_share(experiment, first, problem):
                groups = [[model] for model in family] if sizes_of(family) else [list(family)]
                with suppress(PlaygroundError):
                    return np.vstack([_leave_one_out(group, problem) for group in groups])
        return np.nan

    def judge(self, family: Sequence[Model]) -> tuple[Floats, Floats]:
        """Each model's error, pooled over all held-out rows; and its `further` predictions."""
        experiment, folding, folds = self.experiment, self.folding, self._asked_folds
        found, held = np.full((len(family), len(folds)), np.nan), len(folding.judged)
        found[:, :held] = self._left_out(family)
        # The folds that are still to be fitted, by the models that need them.
        unknown, needs = np.isnan(found), defaultdict(list)
        for fold in np.unique(folds[unknown.any(axis=0)]).tolist():
            lacking = np.flatnonzero(unknown[:, folds == fold].any(axis=1))
            needs[tuple(lacking.tolist())].append(fold)
        pieces = [
            (needed, batch)
            for needed, unfinished in needs.items()
            for batch in self._trials.batches(family[0], unfinished, PIECES)
        ]
        tasks = [([family[index] for index in needed], batch) for needed, batch in pieces]
        for index, predicted in shared_out(self._trials.predictions, tasks):
            needed, batch = pieces[index]
            for fold, each in zip(batch, predicted, strict=True):
                found[np.array(needed)[:, None], np.flatnonzero(folds == fold)] = each
        targets = experiment.data.targets(experiment.task)[folding.judged]
        return errors(experiment.task, found[:, :held], targets, folds[:held]), found[:, held:]


def _fold_trial(
    experiment: Experiment, folding: Folding, asked: Ints, asked_folds: Ints, fold: int
) -> Trial:
    whole = fold == folding.count
    rows = Split.of(experiment).train if whole else folding.pool[folding.folds != fold]
    queries = experiment.data.inputs(experiment.task)[asked[asked_folds == fold]]
    return Trial(experiment, rows, queries)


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
    (error,), _ = Validator(experiment, folding).judge([experiment.model])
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
