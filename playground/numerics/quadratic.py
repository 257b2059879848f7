"""Maximises βᵀy − ½ βᵀKβ for low ≤ β ≤ high and a fixed Σβ. Its gradient is g = y − Kβ.

Steps on pairs of weights soon find which belong at a bound, but then zigzag towards the values of
the rest, for millions of steps if the bounds are wide. Those values solve one small linear system,
so a Newton step on all of them is taken now and then. Where K is far from singular, that step can
also free many weights from their bounds, and put many on them, at once.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from playground.core.arrays import Floats, Ints, Mask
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
_HEAD_START = 2000.0
_LONGEST_NEWTON = 500_000
_MANY_FREE = 16  # from here on, a Newton step may free as many weights again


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
    done, credit = 0.0, _HEAD_START
    patience, bold_from = _PATIENCE, _MANY_FREE
    for rounds_left in range(most_steps(len(beta)) // _PAIRS_PER_ROUND, -1, -1):
        rises, falls = beta < high, beta > low
        gap = float(g.max(where=rises, initial=-np.inf) - g.min(where=falls, initial=np.inf))
        rounding = float(np.abs(beta) @ errors)
        patience -= gap <= ACCEPTABLE
        improvable = gap > max(tolerance, rounding) and rounding <= ACCEPTABLE
        if not (improvable and patience and rounds_left):
            break
        checkpoint(done := max(done, math.log(2 / gap) / math.log(2 / tolerance)))
        free: Ints = (rises & falls).nonzero()[0]
        bold = len(free) >= bold_from
        if bold:
            free = _with_the_strained(free, rises, falls, g)
        setup = len(free) * (1 + len(beta) / 1000)
        if 2 < len(free) <= MOST_FREE and credit >= setup + 2 * _work_to_solve(len(free)):
            rows, before = k.rows(free), beta[free]
            part = rows.take(free, axis=1), low[free], high[free], before, g[free]
            after, work = (_bold_step if bold else _newton_step)(*part)
            credit -= setup + work
            if after is not before:
                g -= (after - before) @ rows
                beta[free] = after
                steps.append(dict(zip(free.tolist(), after.tolist(), strict=True)))
            if bold:
                bold_from = _MANY_FREE if after is not before else 2 * len(free)
                continue
        steps += ({i: beta.item(i), j: beta.item(j)} for i, j in islice(pairs, _PAIRS_PER_ROUND))
        credit += _NEWTON_SHARE * _PAIRS_PER_ROUND * (10 + len(beta) / 150)
    return Solution(beta, g, steps, gap, rounding)


def _work_to_solve(count: int) -> float:
    return 40 + count**2 / 100 + count**3 / 40_000


def _with_the_strained(free: Ints, rises: Mask, falls: Mask, g: Floats) -> Ints:
    """The free weights, and as many again of those that pull hardest away from their bounds."""
    pull = (g - g[free].sum() / len(free)) * (1.0 * rises - falls)
    pull[free] = np.inf
    (chosen,) = (pull > 0).nonzero()
    return chosen[np.argsort(-pull[chosen], kind="stable")[: 2 * len(free)]]


def _bold_step(
    block: Floats, low: Floats, high: Floats, beta: Floats, g: Floats
) -> tuple[Floats, float]:
    """As `_newton_step`, but all that cross a bound stay on it. If that is no gain, β itself."""
    after, moving, work = beta.copy(), np.arange(len(beta)), 0.0
    system, size = _bordered(block)
    right = np.append(g / size, 0.0)
    while len(moving) > 1:
        checkpoint()
        work += _work_to_solve(len(moving))
        d = _solved(system, right)[:-1]
        start, lowest, highest = beta[moving], low[moving], high[moving]
        aim = start + d
        near = 1e-12 * (np.abs(d) + np.abs(start))  # within rounding of a bound is on it
        under, over = aim <= lowest + near, aim >= highest - near
        after[moving] = ends = np.where(under, lowest, np.where(over, highest, aim))
        if not (met := under | over).any():
            d = after - beta
            balanced = abs(d.sum()) <= 1e-13 * np.abs(after).sum()
            return after if balanced and g @ d > d @ block @ d / 2 else beta, work
        right -= system[:, :-1] @ ((ends - start) * met)
        (kept,) = np.append(~met, True).nonzero()
        system, right = system.take(kept, axis=0).take(kept, axis=1), right[kept]
        moving = moving[kept[:-1]]
    return beta, work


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
        if not slope > 0:  # only rounding is left, and a step back could leave the bounds
            break
        if slope < curvature * length:
            return np.clip(beta + slope / curvature * d, low, high), work
        met = room <= length * (1 + 1e-12)
        beta = np.where(met, bound, beta + length * d)
        g = g - length * change
        moving = moving[~met[moving]]
    return np.clip(beta, low, high), work


def balanced_solve(block: Floats, right: Floats) -> Floats:
    """The d with Σd = 0 and block · d = right, but for a constant. `right` may have columns."""
    system, size = _bordered(block)
    d = _solved(system, np.concatenate([right, 0 * right[:1]]))[:-1]
    return (d - d.sum(axis=0) / len(d)) / size


def _bordered(block: Floats) -> tuple[Floats, float]:
    """The block over its size, with a row and a column for Σd; and that size."""
    count, size = len(block), np.abs(block).max() or 1.0
    system = np.ones((count + 1, count + 1))
    system[:count, :count] = block / size
    system.flat[:: count + 2] += 1e-14 * count  # so d is long, not infinite, where block is flat
    system[count, count] = 0
    return system, size


def _solved(system: Floats, right: Floats) -> Floats:
    try:
        return np.linalg.solve(system, right).astype(float, copy=False)
    except np.linalg.LinAlgError:
        return np.zeros_like(right)
