"""Tuning for drags: an SVM starts from the weights, and the sums, of a moment ago."""

import numpy as np

from playground.core.arrays import Array, Floats
from playground.kernels import Kernel
from playground.models.contract import Problem
from playground.models.expansions import expand
from playground.models.svm.machine import ClassPair, Machine


class CarriedStart:
    """An earlier machine's β, fitted to the rows and the C of now."""

    def __init__(self, pair: ClassPair, c: float, now: Problem, old: Machine, was: Problem) -> None:
        # Rows match if they have the same id and the same y.
        keys = 2 * now.ids[pair.rows] + (pair.y > 0)
        old_keys = 2 * was.ids[old.pair.rows] + (old.pair.y > 0)
        _, rows, old_rows = np.intersect1d(keys, old_keys, assume_unique=True, return_indices=True)
        beta = np.bincount(rows, old.beta[old_rows], len(pair.rows)).astype(float)
        self.beta = balanced(beta if c == old.c else beta / old.c * c, c)
        self._x, self._old_x = now.inputs[pair.rows], was.inputs[old.pair.rows]
        same = self._x[rows] == self._old_x[old_rows]
        still = same.all(axis=1) if same.ndim == 2 else same
        self._rows, self._old_rows = rows[still], old_rows[still]
        self._old_beta = old.beta

    def sums(self, kernel: Kernel, old_kernel: Kernel, old_sums: Floats) -> Floats:
        """Kβ, by working out only what has changed."""
        x, beta, still = self._x, self.beta, self._rows
        if kernel != old_kernel or len(still) < 0.75 * len(x):
            return expand(kernel, x, x, beta)
        moved = np.delete(np.arange(len(x)), still)
        change = np.bincount(self._old_rows, beta[still], len(old_sums)) - self._old_beta
        sums = expand(
            kernel, x, np.concatenate([self._old_x, x[moved]]), np.append(change, beta[moved])
        )
        sums[still] += old_sums[self._old_rows]
        sums[moved] = expand(kernel, x[moved], x, beta)
        return sums


def balanced(beta: Floats, c: Array | float) -> Floats:
    """Σβ = 0 again after rows have gone. If they can, the free weights share the change."""
    excess, sizes = beta.sum(), np.abs(beta)
    if abs(excess) > 1e-13 * sizes.sum():
        room = np.where(beta * excess > 0, sizes, c - sizes) * ((sizes > 0) & (sizes < c))
        room = np.minimum(room, abs(excess))
        if room.sum() > 1.001 * abs(excess):
            return beta - excess * (room / room.sum())
        # The heavier class gives up its smallest weights.
        heavy = np.flatnonzero(np.sign(beta) == np.sign(excess))
        heavy = heavy[np.argsort(sizes[heavy], kind="stable")]
        sizes = sizes[heavy]
        beta[heavy] = np.sign(excess) * np.clip(sizes.cumsum() - abs(excess), 0, sizes)
    return np.clip(beta, -c, c)
