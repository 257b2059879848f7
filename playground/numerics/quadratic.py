"""Maximises βᵀy − ½ βᵀKβ for low ≤ β ≤ high and a fixed Σβ. Its gradient is g = y − Kβ.

Steps on pairs of weights soon find which belong at a bound, but then zigzag towards the values of
the rest, for millions of steps if the bounds are wide. Those values solve one small linear system,
so a Newton step on all of them is taken now and then.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from playground.core.arrays import Floats
from playground.core.progress import checkpoint
from playground.numerics.gram_rows import Rows

# The gap is the most by which g of a weight that can rise exceeds g of one that can fall.
TOLERANCE = 1e-6  # the gap that it aims for
ACCEPTABLE = 1e-3  # the gap that counts as converged, if it can get no further
MOST_FREE = 600  # the most weights in a Newton step

_PAIRS_PER_ROUND = 20
_PATIENCE = 60  # the rounds that it spends on closing a gap that is acceptable already
# Work is counted in rough microseconds, not timed, so that fits repeat.
_NEWTON_SHARE = 4  # times the work of the pairs
_LONGEST_NEWTON = 500_000


@dataclass(frozen=True, eq=False)
class Solution:
    beta: Floats
    g: Floats
    steps: list[dict[int, float]]  # the weights that each step changed, with their new values
    gap: float
    rounding: float  # a bound on the rounding in g

    @property
    def converged(self) -> bool:
        return self.gap <= ACCEPTABLE and self.rounding <= ACCEPTABLE


def most_steps(count: int) -> int:
    return 2000 + 40 * min(count, 5000)


def maximise(
    pair_steps: Callable[..., Iterator[tuple[int, int]]],
    k: Rows,
    bounds: tuple[Floats, Floats],
    beta: Floats,
    g: Floats,
    tolerance: float = TOLERANCE,
) -> Solution:
    """From a β within the bounds. `pair_steps` improves β and g in place, a pair at a time."""
    (low, high), beta, g = bounds, beta.copy(), g.copy()
    pairs = pair_steps(k, low, high, beta, g, tolerance)
    lengths = np.sqrt(np.abs(k.diag))  # |Kᵢⱼ| ≤ lengthᵢ · lengthⱼ
    errors = np.finfo(float).eps * lengths.max() * lengths
    steps: list[dict[int, float]] = []
    done = credit = 0.0
    patience = _PATIENCE
    for rounds_left in range(most_steps(len(beta)) // _PAIRS_PER_ROUND, -1, -1):
        rises, falls = beta < high, beta > low
        gap = float(np.where(rises, g, -np.inf).max() - np.where(falls, g, np.inf).min())
        rounding = float(np.abs(beta) @ errors)
        patience -= gap <= ACCEPTABLE
        improvable = gap > max(tolerance, rounding) and rounding <= ACCEPTABLE
        if not (improvable and patience and rounds_left):
            break
        checkpoint(done := max(done, math.log(2 / gap) / math.log(2 / tolerance)))
        free = np.flatnonzero(rises & falls)
        setup = len(free) * (1 + len(beta) / 1000)
        if 2 < len(free) <= MOST_FREE and credit >= setup + 2 * _work_to_solve(len(free)):
            rows = np.array([k.row(i) for i in free.tolist()])
            after, work = _newton_step(rows[:, free], low[free], high[free], beta[free], g[free])
            g -= (after - beta[free]) @ rows
            beta[free] = after
            steps.append(dict(zip(free.tolist(), after.tolist(), strict=True)))
            credit -= setup + work
        steps += ({i: beta.item(i), j: beta.item(j)} for i, j in islice(pairs, _PAIRS_PER_ROUND))
        credit += _NEWTON_SHARE * _PAIRS_PER_ROUND * (10 + len(beta) / 150)
    return Solution(beta, g, steps, gap, rounding)


def _work_to_solve(count: int) -> float:
    return 40 + count**2 / 100 + count**3 / 40_000


def _newton_step(
    block: Floats, low: Floats, high: Floats, beta: Floats, g: Floats
) -> tuple[Floats, float]:
    """The new β, and the work done. A weight that meets its bound stays, and the rest go on."""
    moving, work = np.arange(len(beta)), 0.0
    while len(moving) > 1 and work < _LONGEST_NEWTON:
        checkpoint()
        work += _work_to_solve(len(moving))
        d = np.zeros(len(beta))
        d[moving] = balanced_solve(block[moving][:, moving], g[moving])
        if not 0 < (size := np.abs(d).max()) < np.inf:
            break
        d /= size if g @ d > 0 else -size  # an invalid kernel can point it downhill
        change, bound = block @ d, np.where(d > 0, high, low)
        room = np.divide(bound - beta, d, out=np.full(len(d), np.inf), where=d != 0)
        length, slope, curvature = room.min(), g @ d, change @ d
        if slope < curvature * length:
            return np.clip(beta + slope / curvature * d, low, high), work
        met = room <= length * (1 + 1e-12)
        beta = np.where(met, bound, beta + length * d)
        g = g - length * change
        moving = moving[~met[moving]]
    return np.clip(beta, low, high), work


def balanced_solve(block: Floats, right: Floats) -> Floats:
    """The d with Σd = 0 and block · d = right, but for a constant. `right` may have columns."""
    count, size = len(block), np.abs(block).max() or 1.0
    system = np.ones((count + 1, count + 1))
    system[:count, :count] = block / size
    system.flat[:: count + 2] += 1e-14 * count  # so d is long, not infinite, where block is flat
    system[count, count] = 0
    try:
        d = np.linalg.solve(system, np.concatenate([right, 0 * right[:1]]))[:count]
    except np.linalg.LinAlgError:
        return np.zeros_like(right)
    return (d - d.sum(axis=0) / count) / size
