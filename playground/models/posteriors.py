"""Classifiers whose scores are posterior probabilities: p(c | x) = exp aᶜ(x) / Σₖ exp aᵏ(x).

Posteriors round to 0 and 1, so decisions and ROC curves go by the activations a.
"""

import math
from abc import abstractmethod
from typing import ClassVar, TypeVar

import numpy as np

from playground.core.arrays import Floats, Ints, batches
from playground.core.messages import tr, tr_later
from playground.core.styles import MarkStyle
from playground.core.text import percent
from playground.models.classifiers import Classifier, Threshold
from playground.models.display import AModel, Explanation, ModelDisplay


def softmax(a: Floats) -> Floats:
    """Along the first axis. Taking off the largest changes nothing, and prevents overflow."""
    shares = a - a.max(axis=0)
    np.exp(shares, out=shares)
    shares /= shares.sum(axis=0)
    return shares


def finite(a: Floats) -> Floats:
    """Far enough from the training points, activations overflow."""
    return a if np.isfinite(a.sum()) else np.clip(np.nan_to_num(a), -1e300, 1e300)


class Posterior(Classifier):
    probabilistic = True
    pooling = np.logaddexp

    @abstractmethod
    def activations(self, inputs: Floats) -> Floats:
        """aᶜ(x), shape (len(classes), len(inputs)). They are finite."""

    @abstractmethod
    def activation_grid(self, xs: Floats, ys: Floats) -> Floats:
        """The same at each node of a grid, shape (len(classes), len(ys), len(xs))."""

    def scores(self, inputs: Floats) -> Floats:
        return softmax(self.activations(inputs))

    def score_grid(self, xs: Floats, ys: Floats) -> Floats:
        return softmax(finite(self.activation_grid(xs, ys)))

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        bands = batches(len(ys), 6 * len(self.classes) * len(xs))  # that fit the processor's cache
        return np.vstack([self.decide(self.activation_grid(xs, ys[rows])) for rows in bands])

    def lead(self, own: Floats, rivals: Floats) -> Floats:
        """The class's log-odds against all the others, from the activations."""
        return own - rivals

    def least_evidence(self, threshold: Threshold) -> float:
        p = threshold.value
        if threshold.log_odds is not None:
            return threshold.log_odds
        return math.log(p / (1 - p)) if 0 < p < 1 else math.copysign(math.inf, p - 0.5)


APosterior = TypeVar("APosterior", bound=Posterior)


class PosteriorDisplay(ModelDisplay[AModel, APosterior]):
    styles: ClassVar = {"posterior": MarkStyle(switch=tr_later("Posterior"))}

    @property
    def names(self) -> list[str]:
        """Of the classes that it was trained on."""
        return [self.problem.classes[c] for c in self.fit.classes]

    @abstractmethod
    def reasons(self, point: Floats, a: Floats, percents: list[str]) -> str:
        """How the activations and the posteriors at the point come about."""

    def explain(self, point: Floats) -> Explanation:
        a = self.fit.activations(point[None])
        percents = [percent(round(share, 3)) for share in softmax(a)[:, 0]]
        winner = self.problem.classes[self.fit.decide(a)[0]]
        text = f"{self.reasons(point, a[:, 0], percents)} → {winner}"
        if self.fit.threshold is not None:
            text = tr("{verdict} (by the threshold)", verdict=text)
        return Explanation(text)
