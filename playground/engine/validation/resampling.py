"""Fits on many resamples: how much they differ is variance, and how far their mean is off, bias."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.core.arrays import Array, Floats, Ints, Mask
from playground.core.errors import NeedsPoints, PlaygroundError
from playground.core.marks import Curve, Mark, View, joined
from playground.core.messages import tr
from playground.core.task import Task
from playground.engine.edits.generated import sample_of
from playground.engine.experiment import Experiment
from playground.engine.pool import shared_out
from playground.engine.scene.boundaries import boundaries
from playground.engine.training import Split, learn
from playground.engine.validation.trials import PIECES, Trial, Trials, coarse_to_fine, families
from playground.models import Model
from playground.models.classifiers import winners

RESAMPLES = 40
_FIRST_RESAMPLES = 4  # for a first picture
_PROBES = 200
_CLASS_PROBES = 600
_FAINT_BOUNDARIES = 15


def resample(experiment: Experiment, index: int) -> tuple[Experiment, Ints]:
    """Fresh points where the truth is known, and otherwise a bootstrap sample."""
    data, rows = experiment.data, Split.of(experiment).train
    if len(rows) < 2:
        raise NeedsPoints(tr("Resampling needs at least two training points."))
    if experiment.truth is None:
        return experiment, np.random.default_rng([experiment.split_seed, index]).choice(
            rows, len(rows)
        )
    fresh = sample_of(experiment.truth, len(rows), stream=2 + index)
    fresh = replace(fresh, columns=data.columns, groupings=data.groupings)
    return replace(experiment, data=fresh), np.arange(len(rows))


@dataclass(frozen=True, eq=False)
class Decomposition:
    """Curves of "bias", "variance" and "noise". The bootstrap's "bias" holds the noise."""

    curves: dict[str, Floats]
    complete: bool
    fits: float  # how many judge each point
    resamples: int  # the fewest behind any value. Until it is complete, not all

    @property
    def total(self) -> Floats:
        return np.sum(list(self.curves.values()), axis=0)

    @property
    def resolved_bias(self) -> Floats:
        """NaN where the variance is so large that the fits' mean is itself mostly chance.

        Drawn there, the bias would seem to rise with flexibility, which it does not.
        """
        mean_variance = self.curves["variance"] / self.fits
        bias, least = self.curves["bias"], np.nan_to_num(self.total, nan=np.inf).min()
        return np.where((mean_variance > 0.1 * least) & (mean_variance > 0.1 * bias), np.nan, bias)


def decompose(experiment: Experiment, variants: Sequence[Model]) -> Iterator[Decomposition]:
    """Ever fuller results. The parts add up exactly to the resampled fits' mean error."""
    data, task, truth = experiment.data, experiment.task, experiment.truth
    rows = Split.of(experiment).train
    curves = {name: np.full(len(variants), np.nan) for name in ("bias", "variance")}
    if truth is not None and truth.is_curve:
        queries = View((*truth.span, 0, 1), _PROBES, 1).xs[:, None]
        unseen = np.ones((RESAMPLES, _PROBES), bool)
        divide = partial(_bias_and_variance, task, truth.curve(queries[:, 0]))
        curves["noise"] = np.full(len(variants), truth.noise_variance)
    elif truth is not None:
        queries = sample_of(truth, _CLASS_PROBES, stream=1).points
        unseen = np.ones((RESAMPLES, _CLASS_PROBES), bool)
        posterior = truth.density.posterior(queries, truth.label_noise)
        divide = partial(_beyond_bayes, truth.density.classes, posterior)
        curves["noise"] = np.full(len(variants), truth.density.bayes_error(truth.label_noise))
    else:
        # A row is judged only by the fits whose samples happened to leave it out.
        asked = rows[:2000]
        queries, targets = data.inputs(task)[asked], data.targets(task)[asked]
        unseen = np.array([~np.isin(asked, resample(experiment, i)[1]) for i in range(RESAMPLES)])
        divide = partial(_bias_and_variance, task, targets)
    make = partial(_trial, experiment, queries)
    trials = Trials.of(make, RESAMPLES, experiment, len(rows) + len(queries))
    pieces = _pieces(variants, trials)
    tasks = [([variants[index] for index in group], batch) for group, batch in pieces]
    found: dict[int, dict[int, Floats]] = {}  # by group, and then by resample
    counts = np.zeros(len(variants), int)  # the resamples behind each value
    for done, (piece, predicted) in enumerate(shared_out(trials.predictions, tasks), start=1):
        group, batch = pieces[piece]
        known = found.setdefault(group[0], {})
        known.update(zip(batch, predicted, strict=True))
        drawn = sorted(known)
        if len(drawn) == RESAMPLES:
            del found[group[0]]
        elif len(drawn) < 3 * counts[group[0]] or not unseen[drawn].any():
            continue  # too little is new for another picture
        for index, each in zip(group, np.stack([known[i] for i in drawn], 1), strict=True):
            parts = (np.nan, np.nan) if np.isnan(each).any() else divide(unseen[drawn], each)
            curves["bias"][index], curves["variance"][index] = parts
        counts[group] = len(drawn)
        so_far = {name: curve.copy() for name, curve in curves.items()}
        fewest = int(counts[counts > 0].min())
        fits = float(unseen[:fewest].sum(axis=0).mean())
        yield Decomposition(so_far, done == len(tasks), fits, fewest)


def _trial(experiment: Experiment, queries: Array, index: int) -> Trial:
    return Trial(*resample(experiment, index), queries)


def _pieces(variants: Sequence[Model], trials: Trials) -> list[tuple[list[int], Sequence[int]]]:
    """Groups of variants, each with a batch of resamples. A line needs two groups to begin."""
    groups, every = coarse_to_fine(families(variants)), range(RESAMPLES)
    first, rest = every[:_FIRST_RESAMPLES], every[_FIRST_RESAMPLES:]
    plan = [(group, first, 1) for group in groups[:2]]
    count = math.ceil(PIECES / len(groups))
    plan += [(group, rest if at < 2 else every, count) for at, group in enumerate(groups)]
    return [
        (group, batch)
        for group, indices, count in plan
        for batch in trials.batches(variants[0], indices, count)
    ]


def _beyond_bayes(
    classes: Ints, posterior: Floats, unseen: Mask, predicted: Floats
) -> tuple[float, float]:
    """The error above the Bayes error, split as Kohavi and Wolpert split a noiseless one.

    A share q of the fits predicts a class that is less probable than the best by g. That costs
    g·q, of which g·q² is bias, and g·q(1 − q) is variance.
    """
    shares = np.array([(predicted == c).mean(axis=0) for c in classes])
    costs = (posterior.max(axis=0) - posterior) * shares
    bias = (costs * shares).sum(axis=0).mean()
    return float(bias), float((costs * (1 - shares)).sum(axis=0).mean())


def _bias_and_variance(
    task: Task, targets: Floats, unseen: Mask, predicted: Floats
) -> tuple[float, float]:
    judged = unseen.any(axis=0)
    predicted, targets = predicted[:, judged], targets[judged]
    weights = unseen[:, judged] / unseen[:, judged].sum(axis=0)
    if task is Task.REGRESSION:
        mean = (weights * predicted).sum(axis=0)
        spread = (weights * np.square(predicted - mean)).sum(axis=0)
        return float(np.square(mean - targets).mean()), float(spread.mean())
    # Kohavi and Wolpert's split of the share misclassified.
    classes = np.union1d(predicted, targets)
    shares = np.array([(weights * (predicted == c)).sum(axis=0) for c in classes])
    bias = 0.5 * np.square((targets == classes[:, None]) - shares).sum(axis=0)
    return float(bias.mean()), float(0.5 * (1 - np.square(shares).sum(axis=0)).mean())


def _drawing(experiment: Experiment, view: View, index: int) -> Array | None:
    """A resample's curve or its regions, unless the model declines it."""
    with suppress(PlaygroundError):
        fit = learn(*resample(experiment, index)).at(experiment.step, experiment.threshold)
        if experiment.task is Task.REGRESSION:
            return fit.predict(view.xs[::2, None])
        return fit.regions(view.xs, view.ys)
    return None


def resampled_marks(experiment: Experiment, view: View) -> list[Mark]:
    """Faint fits on the resamples, and their mean: for classes, their majority vote."""
    curves = experiment.task is Task.REGRESSION
    count, view = (RESAMPLES, view) if curves else (_FAINT_BOUNDARIES, view.at_most(90_000))
    found = dict(shared_out(partial(_drawing, experiment, view), range(count)))
    drawings = np.array([found[index] for index in range(count) if found[index] is not None])
    if not len(drawings):
        return []
    if curves:
        x, mean = view.xs[::2], drawings.mean(axis=0)
        lines = joined(np.stack(np.broadcast_arrays(x, drawings), axis=2))
        return [Curve("resample", lines), Curve("mean", np.column_stack([x, mean]))]
    majority = winners((drawings == c).sum(axis=0) for c in range(int(drawings.max()) + 1))
    lines = np.vstack([boundaries(grid, view) for grid in drawings])
    return [Curve("resample", lines), Curve("mean", boundaries(majority, view))]
