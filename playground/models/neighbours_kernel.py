"""Nearest points in a kernel's feature space: d(x, z)² = k(x, x) + k(z, z) − 2 k(x, z)."""

import numpy as np

from playground.core.arrays import Array, Floats, Ints, Mask, batches
from playground.kernels import RBF, Composed, Kernel, Linear, Normalized, Poly, Product, Scaled, Sum
from playground.models.neighbours import Neighbours, fixed_order

# Distances that differ by less than this share of their terms count as equal.
_ROUNDING = 2.0**-48
_LARGEST = 1e300


def nearest_by(kernel: Kernel, points: Array, k: int) -> "Neighbours | KernelNeighbours":
    """A search by the simplest kernel that puts all neighbours in the same order.

    That is quicker, and it is right even far away, where exp(−γ d²) has become 0 for every point.
    """
    if _grows_with_distance(kernel):
        return Neighbours(points, k, 2.0)
    if isinstance(kernel, Scaled) and kernel.weight > 0:
        return nearest_by(kernel.of[0], points, k)
    if isinstance(kernel, Composed) and _grows_with_distance(kernel.of[0]):
        return nearest_by(kernel.of[1], points, k)
    return KernelNeighbours(points, k, kernel)


def _grows_with_distance(kernel: Kernel) -> bool:
    """Whether its d(x, z) is a rising function of ‖x − z‖ alone."""
    match kernel:
        case Linear() | Poly(degree=1):
            return True
        case Scaled(weight=0):
            return False
        case Sum() | Scaled() | Composed():
            return all(map(_grows_with_distance, kernel.parts))
    return _is_bell(kernel)


def _is_bell(kernel: Kernel) -> bool:
    """Whether k(x, z) itself is a positive, falling function of ‖x − z‖."""
    match kernel:
        case Scaled(weight=0):
            return False
        case Sum() | Scaled() | Product() | Normalized():
            return all(map(_is_bell, kernel.parts))
    return isinstance(kernel, RBF)


class KernelNeighbours:
    """The k nearest of some inputs of any kind. Equally distant ones come in a fixed order."""

    def __init__(self, points: Array, k: int, kernel: Kernel) -> None:
        self.k, self.kernel, self.rows = k, kernel, fixed_order(points)
        self.points = points[self.rows]
        self.squares = kernel.diag(self.points)
        # What all of a query's distances share is left out, or it would swamp a small k(x, z).
        self._least = self.squares.min()

    def keys(self, queries: Array, ranks: Ints | slice) -> Floats:
        """d² from each query to these points, less a number that depends on the query alone."""
        keys = -2 * self.kernel.gram(queries, self.points[ranks])
        keys += self.squares[ranks] - self._least
        if not np.isfinite(keys.sum()):
            keys = np.clip(np.nan_to_num(keys, nan=_LARGEST), -_LARGEST, _LARGEST)
        return keys

    def of(self, queries: Array) -> Ints:
        """Each query's k nearest rows, nearest first."""
        return self.search(queries)[0]

    def search(self, queries: Array) -> tuple[Ints, Floats]:
        """Those rows, and how far the last of them is, as `within` takes it."""
        ranks, keys = self.among(queries, slice(None))
        return self.rows[ranks], keys + self._least

    def among(self, queries: Array, candidates: Ints | slice) -> tuple[Ints, Floats]:
        """The k nearest of these ascending ranks, and the key of the last."""
        ranks = np.arange(len(self.points))[candidates]
        own, k = self.squares[candidates] - self._least, self.k
        nearest, reach = np.empty((len(queries), k), int), np.empty(len(queries))
        for batch in batches(len(queries), len(ranks) // 2):
            keys = self.keys(queries[batch], candidates)
            first = keys.argpartition(min(k, len(ranks) - 1), axis=1)[:, : k + 1]
            order, apart = _ranked(keys, own, first)
            if len(tied := np.flatnonzero(~apart.all(axis=1))):
                order[tied] = _ties_by_rank(keys[tied], own)[:, : k + 1]
            nearest[batch] = ranks[order[:, :k]]
            reach[batch] = keys[np.arange(len(keys)), order[:, k - 1]]
        return nearest, reach

    def within(self, queries: Array, reach: Floats, places: Array) -> Mask:
        """Whether any of the places is within each query's reach."""
        own, dots = self.kernel.diag(places), self.kernel.gram(queries, places)
        margin = 1e-9 * (np.abs(own) + np.abs(dots))
        return ~(own - 2 * dots - margin > reach[:, None]).all(axis=1)


def _ranked(keys: Floats, own: Floats, columns: Ints) -> tuple[Ints, Mask]:
    """Each row's columns by rising key, and whether each is clearly beyond the one before."""
    each = np.arange(len(keys))[:, None]
    order = columns[each, keys[each, columns].argsort(axis=1)]
    rising = keys[each, order]
    noise = _ROUNDING * (2 * own[order] + np.abs(rising))
    return order, np.diff(rising, axis=1) > np.maximum(noise[:, 1:], noise[:, :-1])


def _ties_by_rank(keys: Floats, own: Floats) -> Ints:
    count = keys.shape[1]
    order, apart = _ranked(keys, own, np.broadcast_to(np.arange(count), keys.shape))
    order[:, 1:] += count * apart.cumsum(axis=1)
    return np.sort(order, axis=1) % count
