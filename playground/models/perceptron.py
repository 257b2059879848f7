"""The kernel perceptron.

    f(x) = Σᵢ αᵢ yᵢ k(x, xᵢ) + b,  yᵢ = ±1

It visits the points in turn. At a mistake, yᵢ f(xᵢ) ≤ 0, it adds 1 to αᵢ and yᵢ to b. With more
than two classes each has its own f, and the largest wins: a mistake counts +1 for the point's own
class and −1 for its strongest rival. For two classes that is the same rule.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from playground.core.arrays import Array, Floats, Ints, lottery
from playground.core.marks import Detail, Note
from playground.core.params import Number, declare
from playground.core.progress import checkpoint
from playground.core.task import Task
from playground.core.text import counted, number
from playground.kernels import RBF, Kernel, KernelParam, kernel_formulas
from playground.models.base import Model, Problem, Run
from playground.models.scores import Classifier

_CACHED_NUMBERS = 20_000_000
# A lead smaller than this share of its terms, or than _NEGLIGIBLE, is rounding: it counts as 0.
_ROUNDING, _NEGLIGIBLE = 1e-14, 1e-100


@dataclass(frozen=True)
class Perceptron(Model):
    name = "perceptron"
    title = "Kernel perceptron"
    task = Task.CLASSIFICATION
    max_points = 25_000
    iterative = True
    reseed_title = "New random order"

    kernel: Kernel = declare(RBF(10.0), KernelParam("Kernel", "How alike two points count as."))
    epochs: int = declare(
        30,
        Number(
            "Epochs",
            "The most passes through the points.",
            1,
            200,
            whole=True,
            scale="log",
            limits=(1, 10_000),
            flexibility=1,
        ),
    )

    def formulas(self) -> list[str]:
        return [r"f(x) = \sum_i \alpha_i y_i \, k(x, x_i) + b", *kernel_formulas(self.kernel)]

    def learn(self, problem: Problem) -> Run:
        classes, y = np.unique(problem.targets, return_inverse=True)
        # Files are often sorted by class, which is the worst order, so the seed picks one.
        order = np.argsort(lottery(problem.ids, problem.seed))
        mistakes, converged = train(self.kernel, problem.inputs[order], y[order], self.epochs)
        mistakes[:, 1] = order[mistakes[:, 1]]
        return Run(
            lambda step: PerceptronFit(self, problem, classes, y, mistakes, step, converged),
            last=len(mistakes),
        )


def train(kernel: Kernel, x: Array, y: Ints, epochs: int) -> tuple[Ints, bool]:
    """Every mistake in order, as (epoch, row, rival class), and whether they came to an end."""
    others = int(y.max())
    rivals = np.arange(others) + (np.arange(others) >= y[:, None])  # N × others
    # How far each point's own class is ahead of each rival. Keeping these up to date lets numpy
    # find the next mistake, in place of a Python loop over the points that are right. They leave
    # out b, beside which small similarities would be lost.
    leads, b = np.zeros(rivals.size), [0] * (others + 1)

    @lru_cache(maxsize=_CACHED_NUMBERS // len(leads))
    def correction(i: int, rival: int) -> Floats:
        push = np.zeros(others + 1)
        push[y[i]], push[rival] = 1, -1
        change = (kernel.gram(x, x[i : i + 1]) * (push[y, None] - push[rivals])).ravel()
        return change - _ROUNDING * np.abs(change)

    @lru_cache(maxsize=_CACHED_NUMBERS // len(leads) // 10)
    def handicaps(*b: int) -> Floats:
        """What each lead must exceed: the rival's b less its own class's."""
        own, other = np.take(b, y[:, None]), np.take(b, rivals)
        return (other - own + _ROUNDING * np.abs(own) + _NEGLIGIBLE).ravel()

    mistakes: list[tuple[int, int, int]] = []
    for epoch in range(epochs):
        start = 0
        while start < len(leads):
            needed = handicaps(*b)
            first = start + int((leads[start:] <= needed[start:]).argmax())
            if leads[first] > needed[first]:
                break
            i = first // others
            start = (i + 1) * others
            own = slice(start - others, start)
            rival = int(rivals[i, (leads[own] - needed[own]).argmin() if others > 1 else 0])
            leads += correction(i, rival)
            b[y[i]] += 1
            b[rival] -= 1
            mistakes.append((epoch, i, rival))
            checkpoint((epoch + i / len(x)) / epochs)
        if np.all(leads > handicaps(*b)):
            return np.array(mistakes), True
    return np.array(mistakes), False


class PerceptronFit(Classifier):
    """The perceptron after so many corrections."""

    def __init__(
        self,
        model: Perceptron,
        problem: Problem,
        classes: Ints,
        y: Ints,
        mistakes: Ints,
        step: int,
        converged: bool,
    ) -> None:
        self._kernel, self._problem, self.classes = model.kernel, problem, classes
        self._mistakes, self._step, self.converged = mistakes, step, converged
        _, rows, rivals = mistakes[:step].T
        self.alpha = np.bincount(rows, minlength=len(y))
        weights = np.zeros((len(y), len(classes)))  # αᵢ yᵢ, for each class's f
        np.add.at(weights, (rows, y[rows]), 1)
        np.add.at(weights, (rows, rivals), -1)
        self._support, self._weights = problem.inputs[self.alpha > 0], weights[self.alpha > 0]
        # Far from every point f is b plus rounding. The offset swallows that rounding when b = 0.
        self.bias = weights.sum(axis=0)
        self._offset = self.bias + _NEGLIGIBLE
        if not converged:
            self.warnings = (
                f"It still made mistakes after {counted(model.epochs, 'epoch')}, and stopped. "
                "This kernel may not separate these points.",
            )

    def scores(self, inputs: Array) -> Floats:
        return (self._kernel.expand(inputs, self._support, self._weights) + self._offset).T

    def score_grid(self, xs: Floats, ys: Floats) -> Floats:
        scores = self._kernel.expand_on_grid(xs, ys, self._support, self._weights)
        scores += self._offset[:, None, None]
        return scores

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
