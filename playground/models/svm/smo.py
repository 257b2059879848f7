"""Sequential minimal optimisation (Platt 1998), which solves the SVM's dual problem.

In the signed weights βᵢ = αᵢ yᵢ, that problem is

    maximise W(β) = Σᵢ βᵢ yᵢ − ½ Σᵢⱼ βᵢ βⱼ Kᵢⱼ,  with Σᵢ βᵢ = 0 and lowᵢ ≤ βᵢ ≤ highᵢ,

and its gradient is g = y − Kβ. The smallest change that keeps the sum is to raise one βᵢ and lower
one βⱼ by as much, which helps if gᵢ > gⱼ. So the optimum is reached when no weight that can rise
has a larger gradient than one that can fall. The largest such difference is the gap.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.progress import checkpoint
from playground.models.svm.smo_joint import JointSteps

TOLERANCE = 1e-6  # the gap that it aims for
ACCEPTABLE = 1e-3  # the gap that counts as converged, if it can get no further

_EPSILON = float(np.finfo(float).eps)
_PAIRS_PER_ROUND = 12
_PATIENCE = 100  # the rounds that it spends on closing a gap that is acceptable already
_CACHED_NUMBERS = 4_000_000


@dataclass(frozen=True, eq=False)
class Dual:
    """The problem to solve. Of K it needs the diagonal and some rows, and never the whole."""

    row: Callable[[int], Floats]
    diag: Floats
    y: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Path:
    """Only what each step changed: step s gave `values` to `rows`, from ends[s − 1] to ends[s]."""

    rows: Ints
    values: Floats
    ends: Ints

    def __len__(self) -> int:
        return len(self.ends) - 1

    def changed_by(self, step: int) -> Ints:
        return self.rows[self.ends[step - 1] : self.ends[step]]

    def beta_after(self, step: int, count: int) -> Floats:
        beta, end = np.zeros(count), self.ends[step]
        beta[self.rows[:end]] = self.values[:end]  # of a row's values, the last one stays
        return beta


@dataclass(frozen=True, eq=False)
class Solution:
    beta: Floats
    sums: Floats  # Kβ
    path: Path
    gap: float
    rounding: float

    @property
    def converged(self) -> bool:
        return self.gap <= ACCEPTABLE and self.rounding <= ACCEPTABLE


def rounding_of(beta: Floats, diag: Floats) -> float:
    """A bound on the rounding in Kβ, from |Kᵢⱼ| ≤ √(Kᵢᵢ Kⱼⱼ)."""
    lengths = np.sqrt(np.abs(diag))
    return _EPSILON * float(np.abs(beta) @ lengths) * float(lengths.max())


def most_steps(count: int) -> int:
    return 2000 + 40 * min(count, 5000)


def solve(dual: Dual, beta: Floats, sums: Floats, tolerance: float = TOLERANCE) -> Solution:
    """From a β that meets the constraints, and its Kβ."""
    smo, joint = _SMO(dual, beta, sums), JointSteps(len(beta))
    rounding, done, patience = rounding_of(smo.beta, dual.diag), 0.0, _PATIENCE
    for _ in range(most_steps(len(beta)) // _PAIRS_PER_ROUND):
        gap = smo.gap()
        if not gap > max(tolerance, rounding) or rounding > ACCEPTABLE:
            break
        if gap <= ACCEPTABLE and (patience := patience - 1) < 0:
            break
        done = max(done, min(1.0, math.log(2 / gap) / math.log(2 / tolerance)))
        checkpoint(done)
        for _ in range(_PAIRS_PER_ROUND):
            if not smo.step_pair(tolerance):
                break
        else:
            free = np.flatnonzero(smo.cannot_rise == smo.cannot_fall)
            if joint.is_due(_PAIRS_PER_ROUND, len(free)):
                smo.step_jointly(free, joint)
        rounding = rounding_of(smo.beta, dual.diag)
    path = Path(np.array(smo.rows, np.int32), np.array(smo.values), np.array(smo.ends))
    return Solution(smo.beta, dual.y - smo.g, path, smo.gap(), rounding)


class _SMO:
    def __init__(self, dual: Dual, beta: Floats, sums: Floats) -> None:
        self.dual, self.beta, self.g = dual, beta.copy(), dual.y - sums
        # Added to g, these keep the weights that are at a bound from being chosen.
        self.cannot_rise = np.where(beta < dual.high, 0.0, -np.inf)
        self.cannot_fall = np.where(beta > dual.low, 0.0, np.inf)
        self.rows: list[int] = []
        self.values: list[float] = []
        self.ends = [0]
        cached = lru_cache(maxsize=max(2, _CACHED_NUMBERS // len(beta)))
        self._row = row = cached(dual.row)

        @cached
        def distances(i: int) -> Floats:
            """From xᵢ in feature space. Where K is not valid, their squares can be negative."""
            own = dual.diag.item(i)
            return np.sqrt(np.maximum(dual.diag - 2 * row(i) + own, _EPSILON * abs(own) + 1e-280))

        self._distances = distances

    def gap(self) -> float:
        return float((self.g + self.cannot_rise).max() - (self.g + self.cannot_fall).min())

    def step_pair(self, tolerance: float) -> bool:
        """Improve one pair of weights, and say whether there was one to improve."""
        # i has the steepest gradient. Moving δ from j to i adds δ(gᵢ − gⱼ) − ½ δ² dᵢⱼ² to W, at
        # best ½ ((gᵢ − gⱼ) / dᵢⱼ)², and j is the row that promises most (Fan, Chen and Lin 2005).
        rising = self.g + self.cannot_rise
        i = int(rising.argmax())
        slopes, distances = rising.item(i) - self.g - self.cannot_fall, self._distances(i)
        j = int((slopes / distances).argmax())
        if not slopes.item(j) > tolerance:
            j = int(slopes.argmax())
            if not slopes.item(j) > tolerance:
                return False
        beta_i, beta_j = self.beta.item(i), self.beta.item(j)
        top, bottom = self.dual.high.item(i), self.dual.low.item(j)
        delta = min(slopes.item(j) / distances.item(j) ** 2, top - beta_i, beta_j - bottom)
        self.g -= delta * (self._row(i) - self._row(j))
        # A weight that comes within rounding of its bound is put on it.
        almost = delta * (1 + 1e-12)
        self._set(i, top if almost >= top - beta_i else beta_i + delta)
        self._set(j, bottom if almost >= beta_j - bottom else beta_j - delta)
        self.ends.append(len(self.rows))
        return True

    def step_jointly(self, free: Ints, joint: JointSteps) -> None:
        rows, before = np.array([self._row(i) for i in free.tolist()]), self.beta[free]
        low, high = self.dual.low[free], self.dual.high[free]
        after = joint.improved(rows[:, free], self.g[free], before, low, high)
        self.g -= (after - before) @ rows
        for i, value in zip(free.tolist(), after.tolist(), strict=True):
            self._set(i, value)
        self.ends.append(len(self.rows))

    def _set(self, i: int, value: float) -> None:
        self.beta[i] = value
        self.cannot_rise[i] = 0.0 if value < self.dual.high.item(i) else -np.inf
        self.cannot_fall[i] = 0.0 if value > self.dual.low.item(i) else np.inf
        self.rows.append(i)
        self.values.append(value)
