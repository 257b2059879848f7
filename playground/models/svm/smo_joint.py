"""Tuning for SMO: now and then, a Newton step on all the weights that are between their bounds.

Pairs soon find which weights belong at a bound, but then zigzag towards the values of the rest, for
millions of steps if C is large. Those values solve one small linear system.
"""

import numpy as np

from playground.core.arrays import Floats
from playground.core.progress import checkpoint

_MOST_FREE = 600
_RIDGE = 1e-14
# Work is in rough microseconds. A step that is cut short is soon undone, so it may run into debt.
_SHARE, _MOST_DEBT = 4, 500_000


def balanced_solve(block: Floats, right: Floats) -> Floats:
    """The d with Σd = 0 for which block · d = right, but for a constant. `right` may have columns.

    A trace of ridge makes d long, not infinite, along directions in which the block is flat.
    """
    count, size = len(block), np.abs(block).max() or 1.0
    system = np.ones((count + 1, count + 1))
    system[:count, :count] = block / size
    system.flat[:: count + 2] += _RIDGE * count
    system[count, count] = 0
    try:
        d = np.linalg.solve(system, np.concatenate([right, 0 * right[:1]]))[:count]
    except np.linalg.LinAlgError:
        return np.zeros_like(right)
    return (d - d.sum(axis=0) / count) / size


class JointSteps:
    """They get up to _SHARE times the pairs' work. It is counted, not timed, so fits repeat."""

    def __init__(self, count: int) -> None:
        self._count, self._credit = count, 0.0

    def is_due(self, pairs: int, free: int) -> bool:
        self._credit += _SHARE * pairs * (10 + self._count / 150)
        return 2 < free <= _MOST_FREE and self._credit >= self._setup(free) + 2 * self._cost(free)

    def _setup(self, free: int) -> float:
        return free * (1 + self._count / 1000)

    def _cost(self, free: int) -> float:
        return 40 + free**2 / 100 + free**3 / 40_000

    def improved(self, block: Floats, g: Floats, beta: Floats, low: Floats, high: Floats) -> Floats:
        """Head for the optimum. A weight that meets its bound stays there, and the rest go on."""
        g, beta, moving = g.copy(), beta.copy(), np.arange(len(beta))
        self._credit -= self._setup(len(beta))
        while len(moving) > 1 and self._credit > -_MOST_DEBT:
            checkpoint()
            self._credit -= self._cost(len(moving))
            d = np.zeros(len(beta))
            d[moving] = balanced_solve(block[moving][:, moving], g[moving])
            size = np.abs(d).max()
            if not 0 < size < np.inf:
                break
            d /= size if g @ d > 0 else -size  # an invalid kernel can point it downhill
            change, bound = block @ d, np.where(d > 0, high, low)
            room = np.divide(bound - beta, d, out=np.full(len(d), np.inf), where=d != 0)
            first, slope, curvature = int(room.argmin()), g @ d, change @ d
            if slope < curvature * room[first]:
                beta += slope / curvature * d
                break
            beta += room[first] * d
            g -= room[first] * change
            met = room <= room[first] * (1 + 1e-12)
            beta[met] = bound[met]
            moving = moving[~met[moving]]
        return np.clip(beta, low, high)
