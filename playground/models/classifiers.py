"""From a score for each class to a decision."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import ClassVar, Self

import numpy as np
from msgspec import Struct
from msgspec.structs import force_setattr

from playground.core.arrays import Array, Floats, Ints, batches, grid_nodes
from playground.models.contract import Fit

_MANY_CLASSES = 40


def winners(scores: Iterable[Array]) -> Ints:
    """Which array has the largest score at each place; the first, in a tie.

    This is `argmax(axis=0)`, but several times faster when the arrays are few and large.
    """
    if isinstance(scores, np.ndarray) and len(scores) > _MANY_CLASSES:
        return np.asarray(scores.argmax(axis=0), np.int16)
    each = iter(scores)
    best, before = next(each), None
    winner = np.zeros(best.shape, np.int16)
    for index, score in enumerate(each, start=1):
        best = best if before is None else np.maximum(best, before)
        np.maximum(winner, (score > best) * np.int16(index), out=winner)
        before = score
    return winner


def classes_at(classes: Ints, places: Ints) -> Ints:
    """classes[places], for ascending classes. Usually none is missing, which saves the look-up."""
    return places if classes[-1] == len(classes) - 1 else classes.astype(np.int16).take(places)


def sigmoid(log_odds: Floats | float) -> Floats:
    return np.exp(-np.logaddexp(0, -log_odds))


class Probability(float):
    """One that remembers its log-odds, because as a float it may have rounded to 0 or 1."""

    log_odds: float

    @classmethod
    def of(cls, log_odds: float) -> Self:
        probability = cls(sigmoid(log_odds))
        probability.log_odds = log_odds
        return probability


class Threshold(Struct, frozen=True, omit_defaults=True):
    """Predict the class `positive` wherever its probability, or else its lead, reaches `value`."""

    positive: int
    value: float
    log_odds: float | None = None  # of a `Probability`. It then decides in the value's place

    def __post_init__(self) -> None:
        if isinstance(self.value, Probability):
            force_setattr(self, "log_odds", self.value.log_odds)
            force_setattr(self, "value", float(self.value))


@dataclass(frozen=True, eq=False, kw_only=True)
class Classifier(Fit):
    """A fit that scores each class. The highest score wins, unless a threshold is set."""

    classes: Ints  # those that it was trained on, ascending
    probabilistic: ClassVar[bool] = False  # whether the scores are shares that add up to 1
    pooling: ClassVar[np.ufunc] = np.maximum  # how rivals' activations are joined into one
    threshold: Threshold | None = None

    @abstractmethod
    def scores(self, inputs: Array) -> Floats:
        """Shape (len(classes), len(inputs))."""

    def score_grid(self, xs: Floats, ys: Floats) -> Floats:
        """The scores at each node of a grid. Override it to be faster."""
        nodes = grid_nodes(xs, ys)
        parts = [self.scores(nodes[rows]) for rows in batches(len(nodes), 4 * len(self.classes))]
        return np.hstack(parts).reshape(-1, len(ys), len(xs))

    def activations(self, inputs: Array) -> Floats:
        """What `decide` and `evidence` take: the scores, unless those have lost digits."""
        return self.scores(inputs)

    def predict(self, inputs: Array) -> Ints:
        return self.decide(self.activations(inputs))

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        return self.decide(self.score_grid(xs, ys))

    def lead(self, own: Floats, rivals: Floats) -> Floats:
        """What a ROC curve ranks by: the class's share, or half its lead over the best other.

        With two classes whose scores are f and −f, that half lead is f itself.
        """
        return own if self.probabilistic else (own - rivals) / 2

    def evidence(self, scores: Floats, positive: int) -> Floats:
        """The `lead` of one class."""
        own = self.classes == positive
        if not own.any():
            return np.zeros(scores.shape[1:])
        return self.lead(scores[own][0], reduce(self.pooling, scores[~own]))

    def evidences(self, scores: Floats) -> Floats:
        """The `lead` of every class. Its rivals are those before it and those after it."""
        found = np.empty(scores.shape)
        for rows in batches(scores.shape[1], len(scores)):
            padded = np.pad(scores[:, rows], ((1, 1), (0, 0)), constant_values=-np.inf)
            before, after = (self.pooling.accumulate(a) for a in (padded[:-2], padded[:1:-1]))
            found[:, rows] = self.lead(scores[:, rows], self.pooling(before, after[::-1]))
        return found

    def least_evidence(self, threshold: Threshold) -> float:
        return threshold.value

    def decide(self, scores: Floats) -> Ints:
        classes = self.classes.astype(np.int16)
        if self.threshold is None:
            return classes_at(classes, winners(scores))
        others = classes != self.threshold.positive
        least = self.least_evidence(self.threshold)
        accepted = self.evidence(scores, self.threshold.positive) >= least
        return np.where(accepted, self.threshold.positive, classes[others][winners(scores[others])])

    def with_threshold(self, threshold: Threshold) -> Self:
        return replace(self, threshold=threshold if threshold.positive in self.classes else None)
