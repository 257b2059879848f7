"""The confusion matrix, precision, recall, and ROC curves."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats, Ints, Mask
from playground.core.progress import checkpoint
from playground.engine.evaluate import Report
from playground.models.classifiers import Classifier, Probability, sigmoid
from playground.models.posteriors import Posterior


def judged_on(report: Report) -> str:
    """The part of the split that the window's metrics are for."""
    if "test" in report.scores and not report.experiment.display.hide_test:
        return "test"
    return "validation" if "validation" in report.scores else "train"


def confusion(report: Report, name: str) -> tuple[Ints, Ints]:
    """The classes in play, and the counts with true classes down and predicted ones across."""
    labels, score = report.experiment.data.labels, report.scores[name]
    classes = np.union1d(labels[report.split.train], labels[score.rows])
    counts = np.zeros((len(classes), len(classes)), int)
    np.add.at(counts, tuple(classes.searchsorted([labels[score.rows], score.predictions])), 1)
    return classes, counts


def precision_and_recall(counts: Ints) -> tuple[Floats, Floats]:
    """For each class. NaN where it is never predicted, or never occurs."""
    with np.errstate(invalid="ignore"):
        return counts.diagonal() / counts.sum(axis=0), counts.diagonal() / counts.sum(axis=1)


@dataclass(frozen=True, eq=False)
class Roc:
    """Point i comes from accepting the i highest distinct levels of evidence."""

    rates: Floats  # (false positive rate, true positive rate)
    levels: Floats  # descending
    log_odds: bool = False  # whether they are log-odds, which users know as probabilities

    @classmethod
    def of(cls, evidence: Floats, positive: Mask, log_odds: bool = False) -> "Roc | None":
        """None unless there are both positive and negative rows."""
        if positive.all() or not positive.any():
            return None
        levels, rank = np.unique(-evidence, return_inverse=True)
        counts = np.column_stack([np.bincount(rank, ~positive), np.bincount(rank, positive)])
        running = np.vstack([np.zeros(2), counts.cumsum(axis=0)])
        return cls(running / running[-1], -levels, log_odds)

    @property
    def auc(self) -> float:
        return float(np.trapezoid(self.rates[:, 1], self.rates[:, 0]))

    @property
    def scores(self) -> Floats:
        """The levels in the unit of a threshold."""
        return sigmoid(self.levels) if self.log_odds else self.levels

    def threshold(self, index: int) -> float:
        """A round value that gives this point: between the last score taken and the first left."""
        margin = 0.05 * (float(np.ptp(self.levels)) or 1.0)
        bounds = np.concatenate([self.levels[:1] + margin, self.levels, self.levels[-1:] - margin])
        high, low = bounds[index : index + 2].tolist()
        if not self.log_odds:
            return _round_between(low, high)
        least, most = float(sigmoid(low)), float(sigmoid(high))
        if most - least > 1e-9:
            return _round_between(least, most)
        return Probability.of(_round_between(low, high))


def _round_between(low: float, high: float) -> float:
    # It keeps clear of both ends, so that rounding cannot carry it past one.
    gap = (high - low) / 100
    rounded = (float(f"{(high + low) / 2:.{digits}g}") for digits in range(1, 18))
    return next((value for value in rounded if low + gap < value < high - gap), high)


def _rocs(report: Report, name: str, positives: list[int]) -> list[Roc | None]:
    trained, rows = report.require(), report.scores[name].rows
    fit, data = trained.fit, report.experiment.data
    if not isinstance(fit, Classifier):
        return [None] * len(positives)
    with np.errstate(all="ignore"):
        a = fit.activations(trained.scaler.apply(data.inputs(report.experiment.task)[rows]))
        known = {}
        if len(positives) > 1:
            known = dict(zip(fit.classes.tolist(), fit.evidences(a), strict=True))
        labels, curves = data.labels[rows], []
        for c in positives:
            checkpoint()
            evidence = known[c] if c in known else fit.evidence(a, c)
            curves.append(Roc.of(evidence, labels == c, isinstance(fit, Posterior)))
        return curves


def roc(report: Report, name: str, positive: int) -> Roc | None:
    """One class against all the others. None also for a fit that has no scores."""
    return _rocs(report, name, [positive])[0]


def overall_auc(report: Report, name: str) -> float:
    """With more than two classes, the mean of each class's AUC against the rest."""
    classes = np.unique(report.experiment.data.labels[report.scores[name].rows]).tolist()
    binary = len(confusion(report, name)[0]) == 2
    curves = _rocs(report, name, classes[-1:] if binary else classes)
    return float(np.mean([curve.auc if curve else np.nan for curve in curves]))
