"""The kernel perceptron.

    f(x) = Σᵢ αᵢ yᵢ k(x, xᵢ) + b,  yᵢ = ±1

It visits the points in turn. At a mistake, yᵢ f(xᵢ) ≤ 0, it adds 1 to αᵢ and yᵢ to b. With more
than two classes each has its own f, and the largest wins: a mistake counts +1 for the point's own
class and −1 for its strongest rival. For two classes that is the same rule.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from playground.core.arrays import Array, Floats, Ints, stable_order
from playground.core.params import Number, declare
from playground.core.progress import checkpoint
from playground.core.task import Task
from playground.kernels import Kernel, kernel_formulas
from playground.models.capabilities import Iterative, Randomised, Run, WarmStart
from playground.models.contract import Fit, Problem
from playground.models.declarations import declare_kernel
from playground.models.expansions import KnownSums, earlier_rows, expand
from playground.models.perceptron.fit import NEGLIGIBLE, History, PerceptronFit, weights_after

_CACHED_NUMBERS = 6_000_000
# A lead smaller than this share of its terms, or than NEGLIGIBLE, is rounding: it counts as 0.
_ROUNDING = 1e-14
# During a drag, more points than this go through only so many more epochs.
_QUICK_POINTS, _DRAFT_EPOCHS = 250, 3
_MISTAKES_A_CHECKPOINT = 8


@dataclass(frozen=True)
class Perceptron(Iterative, Randomised, WarmStart):
    name = "perceptron"
    title = "Kernel perceptron"
    task = Task.CLASSIFICATION
    fit_type = PerceptronFit
    max_points = 25_000
    reseed_title = "New random order"

    kernel: Kernel = declare_kernel()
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

    def run(self, problem: Problem) -> Run:
        classes, y = np.unique(problem.targets, return_inverse=True)
        none, sums = np.empty((0, 3), int), np.zeros((len(y), len(classes)))
        history, _ = self._go_on(problem, y, none, sums, range(self.epochs))
        return Run(lambda step: PerceptronFit(history, step), last=len(history.mistakes))

    def draft(self, problem: Problem, earlier: Fit) -> Fit | None:
        """It keeps the earlier mistakes, and goes on from them or makes the last epoch again."""
        if len(problem) <= _QUICK_POINTS or not isinstance(earlier, PerceptronFit):
            return None
        (classes, y), x = np.unique(problem.targets, return_inverse=True), problem.inputs
        was, made = earlier.history.problem, earlier.history.mistakes
        same = earlier.history.model == self and was.seed == problem.seed
        if not (same and np.array_equal(earlier.classes, classes)):
            return None
        first = min(int(made[:, 0].max(initial=-1)) + 1, self.epochs - 1)
        made = made[made[:, 0] < first]
        made[:, 1] = earlier_rows(was, problem)[made[:, 1]]
        made = made[made[:, 1] >= 0]
        weights = weights_after(made, y)
        known = earlier.began.get(first, earlier.known)
        if known is None or was.inputs.shape[1:] != x.shape[1:]:
            sums = expand(self.kernel, x, x, weights)
        else:
            sums = known.carried(self.kernel, x, weights, earlier_rows(problem, was))
        epochs = range(first, min(first + _DRAFT_EPOCHS, self.epochs))
        history, after = self._go_on(problem, y, made, sums, epochs)
        fit = PerceptronFit(history, len(history.mistakes))
        fit.began = {first: KnownSums(x, weights, sums)}
        fit.known = KnownSums(x, fit.weights, after)
        return fit

    def _go_on(
        self, problem: Problem, y: Ints, made: Ints, sums: Floats, epochs: range
    ) -> tuple[History, Floats]:
        """Go through these epochs, after the mistakes that are `made`. `sums` is each f less b."""
        # Files are often sorted by class, which is the worst order, so the seed picks one.
        order = stable_order(problem.ids, problem.seed)
        b = weights_after(made, y).sum(axis=0).astype(int).tolist()
        x, y, sums = problem.inputs[order], y[order], sums[order]
        new, converged = train(self.kernel, x, y, sums, b, epochs)
        new[:, 1] = order[new[:, 1]]
        mistakes, stopped = np.concatenate([made, new]), None if converged else epochs.stop
        return History(self, self.kernel, problem, mistakes, stopped), sums[order.argsort()]


def train(
    kernel: Kernel, x: Array, y: Ints, sums: Floats, b: list[int], epochs: range
) -> tuple[Ints, bool]:
    """Every further mistake in order, as (epoch, row, rival class), and whether they ended.

    It brings `sums` (N × classes) and `b` up to date.
    """
    others = int(y.max())
    rivals = np.arange(others) + (np.arange(others) >= y[:, None])  # N × others
    # How far each point's own class is ahead of each rival. Keeping these up to date lets numpy
    # find the next mistake, in place of a Python loop over the points that are right. They leave
    # out b, beside which small similarities would be lost.
    every = np.arange(len(y))[:, None]
    leads = (sums[every, y[:, None]] - sums[every, rivals]).ravel()
    by_column = np.asfortranarray(x)

    @lru_cache(maxsize=_CACHED_NUMBERS // len(leads) // 10)
    def effects(own: int, rival: int) -> Floats:
        """On each lead, for each unit of similarity to the point that is corrected."""
        push = np.zeros(others + 1)
        push[own], push[rival] = 1, -1
        return push[y, None] - push[rivals]

    @lru_cache(maxsize=_CACHED_NUMBERS // len(leads))
    def correction(i: int, rival: int) -> Floats:
        change = (kernel.gram(x[i : i + 1], by_column).T * effects(y[i], rival)).ravel()
        return change - _ROUNDING * np.abs(change)

    @lru_cache(maxsize=_CACHED_NUMBERS // len(leads) // 10)
    def handicaps(*b: int) -> Floats:
        """What each lead must exceed: the rival's b less its own class's."""
        own, other = np.take(b, y[:, None]), np.take(b, rivals)
        return (other - own + _ROUNDING * np.abs(own) + NEGLIGIBLE).ravel()

    mistakes: list[tuple[int, int, int]] = []
    labels = y.tolist()
    for epoch in epochs:
        start = 0
        while True:
            needed = handicaps(*b)
            ahead = (leads > needed).tobytes()  # bytes can be searched from a place, and quickly
            if (first := ahead.find(0, start)) < 0:
                break
            i = first // others
            start = (i + 1) * others
            own = slice(start - others, start)
            strongest = int((leads[own] - needed[own]).argmin()) if others > 1 else 0
            rival = strongest + (strongest >= labels[i])
            leads += correction(i, rival)
            b[labels[i]] += 1
            b[rival] -= 1
            mistakes.append((epoch, i, rival))
            if len(mistakes) % _MISTAKES_A_CHECKPOINT == 0:
                checkpoint((epoch + i / len(x)) / epochs.stop)
        if converged := 0 not in ahead:
            break
    # A point's sums add up to 0, so its leads give them back.
    by_rival = leads.reshape(rivals.shape)
    sums[:] = by_rival.sum(axis=1, keepdims=True) / (others + 1)
    sums[every, rivals] -= by_rival
    return np.array(mistakes, int).reshape(-1, 3), converged
