"""One step of logistic regression, as the canvas and the player show it."""

from collections import Counter
from typing import Any

import numpy as np

from playground.core.arrays import Floats, Ints, batches
from playground.core.marks import Detail, Note, Table
from playground.core.text import listed, number, percent, superscript
from playground.models.contract import Problem
from playground.models.display import Explanation
from playground.models.logistic.features import Terms, features_of
from playground.models.posteriors import Posterior

_MOST_ROWS, _MOST_COLUMNS = 28, 4
_LARGEST = 1e300


class LogisticFit(Posterior):
    step = last = 0

    def __init__(
        self, problem: Problem, classes: Ints, terms: Terms, weights: Floats, objective: float
    ) -> None:
        """`weights` has a row for each class, or with two classes for the second alone."""
        self._problem, self.classes, self.terms = problem, classes, terms
        self.weights, self.objective = weights, objective

    def activations(self, inputs: Floats) -> Floats:
        a = np.zeros((len(self.classes), len(inputs)))
        for rows in batches(len(inputs), len(self.terms)):
            a[-len(self.weights) :, rows] = self.weights @ features_of(inputs[rows], self.terms)
        return _finite(a)

    def activation_grid(self, xs: Floats, ys: Floats) -> Floats:
        size = len(self.terms[-1]) + 1
        table = np.zeros((len(self.weights), size, size))  # the weight of yⁱ xʲ
        table[:, [t.count(1) for t in self.terms], [t.count(0) for t in self.terms]] = self.weights
        across, up = (np.vander(nodes, size, increasing=True) for nodes in (xs, ys))
        a = np.zeros((len(self.classes), len(ys), len(xs)))
        np.matmul(up @ table, across.T, out=a[-len(table) :])
        return _finite(a)

    def caption(self) -> str:
        cost = f"E = {number(self.objective, 8)}"
        if self.converged and self.step == self.last:
            return f"Done: no step lowers E any further. {cost}"
        if self.step == 0:
            return f"Start: every weight is 0, so all classes are equally likely. {cost}"
        return f"The weights take a step downhill. {cost}"

    def summary(self) -> dict[str, Any]:
        return {
            "objective": self.objective,
            "features": [self._name(term) for term in self.terms[1:]],
            "intercepts": self.weights[:, 0],
            "weights": self.weights[:, 1:],
        }

    def _name(self, term: tuple[int, ...]) -> str:
        names = self._problem.input_names
        powers = (names[j] + (superscript(n) if n > 1 else "") for j, n in Counter(term).items())
        return "·".join(powers) or "1"

    def details(self) -> list[Detail]:
        names = [self._problem.classes[c] for c in self.classes]
        found: list[Detail] = [Note(f"E = {number(self.objective, 8)}")]
        if len(names) == 2:
            found.append(Note(f"“{names[0]}” has no weights, so p(“{names[1]}”) = σ(b + w·φ)."))
        if len(self.terms) > _MOST_ROWS or len(names) > _MOST_COLUMNS:
            length = number(float(np.hypot.reduce(self.weights[:, 1:], axis=None)))
            return [*found, Note(f"There are {self.weights.size:,} weights, and ‖w‖ = {length}.")]
        rows = tuple(
            (self._name(term), *map(number, column))
            for term, column in zip(self.terms, self.weights.T, strict=True)
        )
        return [*found, Table(("Feature", *names[-len(self.weights) :]), rows)]

    def explain(self, point: Floats) -> Explanation:
        a, shares = self.activations(point[None])[:, 0], self.scores(point[None])[:, 0]
        names = [self._problem.classes[c] for c in self.classes]
        if len(a) == 2:
            text = f"p(“{names[1]}”) = σ({number(a[1], 3)}) = {percent(round(shares[1], 3))}"
        else:
            each = (
                f"{number(a[c], 3)} for “{names[c]}” ({percent(round(shares[c], 3))})"
                for c in np.argsort(-a, kind="stable")
            )
            text = f"b + w·φ is {listed(each, _MOST_COLUMNS)}"
        why = " (by the threshold)" if self.threshold else ""
        winner = self._problem.classes[self.predict(point[None])[0]]
        return Explanation(f"{text} → {winner}{why}", np.empty(0, int))


def _finite(a: Floats) -> Floats:
    """Far enough from the training points, the powers overflow."""
    if np.isfinite(a.sum()):
        return a
    return np.clip(np.nan_to_num(a), -_LARGEST, _LARGEST)
