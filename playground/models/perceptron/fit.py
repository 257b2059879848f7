"""The kernel perceptron at one step of its run: what it predicts, and what it shows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.marks import Detail, Note
from playground.core.text import counted, number, quoted
from playground.kernels import Kernel
from playground.models.classifiers import Classifier
from playground.models.contract import Model, Problem
from playground.models.display import Explanation
from playground.models.expansions import KnownSums, as_inputs, expand, largest_terms, same_inputs

NEGLIGIBLE = 1e-100


@dataclass(frozen=True, eq=False)
class History:
    model: Model
    kernel: Kernel
    problem: Problem
    mistakes: Ints  # in order, as (epoch, row, rival class)
    stopped: int | None  # the number of epochs after which it gave up, if it did


def weights_after(mistakes: Ints, y: Ints) -> Floats:
    """αᵢ yᵢ for each class's f, shape (N, classes)."""
    (_, rows, rivals), count = mistakes.T, int(y.max()) + 1
    own, against = (
        np.bincount(rows * count + c, minlength=len(y) * count) for c in (y[rows], rivals)
    )
    return (own - against).reshape(len(y), count).astype(float)


class PerceptronFit(Classifier):
    """The perceptron after so many corrections."""

    known: KnownSums | None = None  # a draft has its sums at the training points already

    def __init__(self, history: History, step: int) -> None:
        self.history, self._step, self.converged = history, step, history.stopped is None
        # A draft's sums before its first epoch, by that epoch.
        self.began: dict[int, KnownSums] = {}
        self._kernel, self._problem, self._mistakes = (
            history.kernel,
            history.problem,
            history.mistakes,
        )
        self.classes, y = np.unique(self._problem.targets, return_inverse=True)
        self.alpha = np.bincount(self._mistakes[:step, 1], minlength=len(y))
        self.weights = weights = weights_after(self._mistakes[:step], y)
        self._support, self._weights = self._problem.inputs[self.alpha > 0], weights[self.alpha > 0]
        # Far from every point f is b plus rounding. The offset swallows that rounding when b = 0.
        self.bias = weights.sum(axis=0)
        self._offset = self.bias + NEGLIGIBLE
        if history.stopped is not None:
            self.warnings = (
                f"It still made mistakes after {counted(history.stopped, 'epoch')}, and stopped. "
                "This kernel may not separate these points.",
            )

    def scores(self, inputs: Array) -> Floats:
        if self.known is not None and same_inputs(inputs, self.known.inputs):
            scores = (self.known.sums + self._offset).T
            # They will do unless rounding decides a point's class.
            close = scores >= scores.max(axis=0) - 1e-9 * np.abs(scores).max()
            if close.sum() == len(inputs):
                return scores
        return (expand(self._kernel, inputs, self._problem.inputs, self.weights) + self._offset).T

    def score_grid(self, xs: Floats, ys: Floats) -> Floats:
        scores = self._kernel.expand_on_grid(xs, ys, self._support, self._weights)
        scores += self._offset[:, None, None]
        return scores

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        if len(self.classes) > 2 or self.threshold is not None:
            return super().regions(xs, ys)
        # The two scores are −f and f, so one of them tells all.
        (sums,) = self._kernel.expand_on_grid(xs, ys, self._support, self._weights[:, 1:])
        low, high = self.classes.astype(np.int16)
        return low + (high - low) * (sums > NEGLIGIBLE * 1e-16 - self.bias[1])

    def explain(self, point: Array) -> Explanation:
        query, two = as_inputs(point, self._problem.inputs), len(self.classes) == 2
        scores = self.scores(query)
        (winner,) = self.decide(scores)
        shown = 1 if two else int(self.classes.searchsorted(winner))
        f = scores[shown, 0] if abs(scores[shown, 0]) > 2 * NEGLIGIBLE else 0.0
        value = f"f = {number(f, 3)}, with b = {number(self.bias[shown])}"
        name = quoted(self._problem.classes[winner]) + (
            " (by the threshold)" if self.threshold else ""
        )
        weights = self.weights[:, shown]
        verdict = f"{value} → {name}" if two else f"{name} wins: its {value}"
        return largest_terms(self._kernel, query, self._problem.inputs, weights, verdict)

    def importance(self) -> Floats:
        return self.alpha.astype(float)

    def flagged(self) -> dict[str, Ints]:
        finished = self._step == len(self._mistakes)
        rows = self._mistakes[:, 1]
        return {
            "corrected": rows[max(0, self._step - 1) : self._step],
            "next": rows[:0] if finished else rows[self._step : self._step + 1],
        }

    def caption(self) -> str:
        if self._step == 0:
            return "Start: every α is 0. The dashed ring marks the first mistake."
        epoch, row, rival = self._mistakes[self._step - 1]
        names = self._problem.classes
        own, other = names[self._problem.targets[row]], names[self.classes[rival]]
        text = f"Epoch {epoch + 1}: the ringed point is “{own}”, not “{other}”, so its α rises"
        done = self.converged and self._step == len(self._mistakes)
        return f"{text} to {self.alpha[row]}." + (" No mistakes remain." if done else "")

    def summary(self) -> dict[str, Any]:
        return {"mistakes": self._step, "alpha": self.alpha}

    def details(self) -> list[Detail]:
        names = [self._problem.classes[c] for c in self.classes]
        if len(names) == 2:
            signs = f"y = +1 for “{names[1]}” and −1 for “{names[0]}”. b = {number(self.bias[1])}."
        else:
            biases = ", ".join(
                f"{number(b)} for “{n}”" for b, n in zip(self.bias, names, strict=True)
            )
            signs = (
                "Each class has its own f, and the largest wins. A mistake counts +1 for the "
                f"point's class and −1 for its strongest rival. b = {biases}."
            )
        mistakes, points = counted(self._step, "mistake"), counted(len(self._support), "point")
        return [Note(f"α counts mistakes: {mistakes} on {points}, drawn larger."), Note(signs)]
