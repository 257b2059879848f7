"""The confusion matrix, precision, recall, and ROC curves."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats, Ints, Mask
from playground.engine.evaluate import Report
from playground.models import Classifier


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
    """Point i comes from accepting the i highest distinct scores."""

    rates: Floats  # (false positive rate, true positive rate)
    scores: Floats  # the distinct scores, descending

    @classmethod
    def of(cls, evidence: Floats, positive: Mask) -> "Roc | None":
        """None unless there are both positive and negative rows."""
        if positive.all() or not positive.any():
            return None
        scores, rank = np.unique(-evidence, return_inverse=True)
        counts = np.column_stack([np.bincount(rank, ~positive), np.bincount(rank, positive)])
        running = np.vstack([np.zeros(2), counts.cumsum(axis=0)])
        return cls(running / running[-1], -scores)

    @property
    def auc(self) -> float:
        return float(np.trapezoid(self.rates[:, 1], self.rates[:, 0]))

    def threshold(self, index: int) -> float:
        """A round value that gives this point: between the last score taken and the first left."""
        margin = 0.05 * (float(np.ptp(self.scores)) or 1.0)
        bounds = np.concatenate([self.scores[:1] + margin, self.scores, self.scores[-1:] - margin])
        high, low = bounds[index : index + 2].tolist()
        rounded = (float(f"{(high + low) / 2:.{digits}g}") for digits in range(1, 18))
        return next((value for value in rounded if low < value < high), high)


def roc(report: Report, name: str, positive: int) -> Roc | None:
    """One class against all the others."""
    trained, rows = report.require(), report.scores[name].rows
    fit, data = trained.fit, report.experiment.data
    assert isinstance(fit, Classifier)
    scores = fit.scores(trained.scaler.apply(data.inputs(report.experiment.task)[rows]))
    return Roc.of(fit.evidence(scores, positive), data.labels[rows] == positive)


def overall_auc(report: Report, name: str) -> float:
    """With more than two classes, the mean of each class's AUC against the rest."""
    classes = np.unique(report.experiment.data.labels[report.scores[name].rows])
    binary = len(confusion(report, name)[0]) == 2
    with np.errstate(all="ignore"):
        curves = [roc(report, name, int(c)) for c in (classes[-1:] if binary else classes)]
    return float(np.mean([curve.auc if curve else np.nan for curve in curves]))
