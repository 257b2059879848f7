"""Shortlists of nearest points, and an order for ties that does not depend on the rows' order."""

import math
from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np

from playground.core.arrays import Array, Floats, Ints, batches

# Distances that differ by less than this share count as equal, so rounding settles no tie.
TIE = 2.0**-38
# With more columns than this, a k-d tree visits most of the points anyway.
FEW_COLUMNS = 12
_METRICS = {1.0: "cityblock", 2.0: "euclidean", np.inf: "chebyshev"}


def kd_tree(points: Floats, balanced: bool = False) -> Any:
    from scipy.spatial import cKDTree  # slow to import, so kept off the way to the first paint

    return cKDTree(points, balanced_tree=balanced)


def fixed_order(points: Array, among: Ints | None = None) -> Ints:
    """The rows, or the places in `among`, in an order that depends on their contents alone.

    A row's place in that order is its rank.
    """
    if points.dtype == object:
        return np.array([str(point) for point in points], object).argsort(kind="stable")
    if points.shape[1] <= FEW_COLUMNS:
        return np.lexsort((points if among is None else points[among]).T[::-1])
    rows = np.arange(len(points)) if among is None else among
    order = np.arange(len(rows))
    for columns in reversed(list(batches(points.shape[1], len(rows) // 4))):
        # Big-endian bytes sort by size, so a change of units keeps the order.
        block = np.ascontiguousarray(points[rows[order], columns], ">f8")
        order = order[block.view(f"V{8 * block.shape[1]}").ravel().argsort(kind="stable")]
    return order


def nearest_first(ranks: Ints, distances: Floats, noise: Floats) -> Ints:
    """Each row's ranks by rising distance. Within `noise` of each other, the lower rank leads."""
    unsure = np.flatnonzero((distances[:, 1:] - noise[:, 1:] <= distances[:, :-1]).any(axis=1))
    if len(unsure) == 0:
        return ranks
    order = unsure[:, None], distances[unsure].argsort()
    groups = (np.diff(distances[order], prepend=0) > noise[order]).cumsum(axis=1)
    ranks = ranks.copy()
    ranks[unsure] = np.take_along_axis(ranks[order], np.lexsort((ranks[order], groups)), axis=1)
    return ranks


def smallest(values: Floats, count: int) -> tuple[Floats, Ints]:
    """The `count` smallest values of each row, rising, and their columns."""
    each, width = np.arange(len(values))[:, None], values.shape[1]
    size = math.isqrt(width // count)
    if size < 6:
        columns = _least_columns(values, count)
    else:
        # Minima are quicker than a partition, and the smallest lie in the groups with the least.
        groups = width // size
        least = values[:, : size * groups].reshape(-1, size, groups).min(axis=1)
        chosen = _least_columns(least, count)[..., None] + groups * np.arange(size)
        rest = np.tile(np.arange(size * groups, width), (len(values), 1))
        columns = np.hstack([chosen.reshape(-1, count * size), rest])
        columns = columns[each, _least_columns(values.take(each * width + columns), count)]
    columns = columns[each, values[each, columns].argsort()]
    return values[each, columns], columns


def _least_columns(values: Floats, count: int) -> Ints:
    """`argpartition` takes several times as long as `partition`, so it gets only the tied rows."""
    within = values <= np.partition(values, count - 1)[:, count - 1, None]
    tied = within.sum(axis=1, dtype=np.int32) != count
    within[tied] = False
    columns = np.empty((len(values), count), int)
    columns[~tied] = np.flatnonzero(within).reshape(-1, count) % values.shape[1]
    columns[tied] = values[tied].argpartition(count - 1)[:, :count]
    return columns


class Searcher(Protocol):
    """Rules out the points that are not among the k nearest, in the Minkowski distance p."""

    @property
    def points(self) -> Floats: ...

    @property
    def p(self) -> float: ...

    def shortlists(self, queries: Floats, k: int) -> Iterator[tuple[Ints, Ints]]:
        """Groups of queries, and for each query k or more candidates among `points`."""

    def nearest_first(self, candidates: Ints, distances: Floats) -> Ints:
        """The candidates' training rows by rising distance, with ties in the fixed order."""


class Search:
    """The searcher for few columns or few points, up to some k. It keeps a sorted copy of them."""

    def __init__(self, points: Floats, k: int, p: float) -> None:
        self.k = k
        self.p = p
        rows = fixed_order(points)
        ranked = points[rows]
        # Beyond k copies of one point, none can ever be a neighbour.
        needed = np.ones(len(rows), bool)
        needed[k:] = (ranked[k:] != ranked[:-k]).any(axis=1)
        self.rows = rows[needed]  # the caller's row for each rank
        self.points = ranked if needed.all() else ranked[needed]
        self.tree: Any = kd_tree(self.points) if points.shape[1] <= FEW_COLUMNS else None
        self._made: dict[type, tuple[Floats, float, Array]] = {}

    def shortlists(self, queries: Floats, k: int) -> Iterator[tuple[Ints, Ints]]:
        """Groups of queries, and for each query the ranks of its k nearest, ties and a few more."""
        pending = np.arange(len(queries))
        count = k + (1 if self.tree else 3)
        # A matrix product is much quicker than measuring but loses digits, so it is tried first.
        precisions = iter([np.float32, np.float64] if self.p == 2 else [])
        while len(pending):
            count, precision = min(count, len(self.points)), next(precisions, None)
            # The product needs a few hundred rows at a time to reach its speed.
            width = max(count * queries.shape[1], 0 if self.tree else len(self.points)) // 3
            unfinished = []
            for batch in batches(len(pending), width):
                which = pending[batch]
                values, ranks, noise = self._nearest(queries[which], count, precision)
                done = values[:, -1] > values[:, k - 1] * (1 + 8 * TIE) + noise
                done |= count == len(self.points)
                yield from in_batches(which[done], ranks[done], queries.shape[1])
                unfinished.append(which[~done])
            pending = np.concatenate(unfinished)
            count *= 2

    def nearest_first(self, candidates: Ints, distances: Floats) -> Ints:
        return self.rows[nearest_first(candidates, distances, TIE * distances)]

    def reach(self, queries: Floats) -> Floats:
        """The distance from each query to its k-th nearest point. It needs few columns."""
        return self.tree.query(queries, [self.k], p=self.p)[0][:, 0]

    def _nearest(
        self, queries: Floats, count: int, precision: type | None
    ) -> tuple[Floats, Ints, Floats | float]:
        """Distances or their squares, their ranks, and how far rounding may have put them out."""
        if self.tree:
            values, ranks = self.tree.query(queries, np.arange(count) + 1, p=self.p)
            return values, ranks, 0.0
        if precision is None:
            return *smallest(measured(queries, self.points, self.p), count), 0.0
        middle, unit, factors = self._factors(precision)
        # So far out, the noise is too large for the answer to be taken anyway.
        offsets = ((queries - middle) / unit).clip(-1e15, 1e15)
        own = np.vecdot(offsets, offsets)
        left: Array = np.column_stack([-2 * offsets, np.ones(len(own))]).astype(precision)
        values, ranks = smallest(left @ factors.T, count)
        share = 2 * np.finfo(precision).eps * (len(middle) + 4)
        return values + own[:, None], ranks, share * (own + factors[:, -1].max())

    def _factors(self, precision: type) -> tuple[Floats, float, Array]:
        """A middle and a unit, and each point's (z, ‖z‖²) in them, to multiply by (−2x, 1)."""
        if precision not in self._made:
            middle = self.points.mean(axis=0)
            unit = float(np.ptp(self.points, axis=0).max()) or 1.0
            factors: Array = np.empty((len(self.points), len(middle) + 1), precision)
            for rows in batches(*factors.shape):
                factors[rows, :-1] = z = (self.points[rows] - middle) / unit
                factors[rows, -1] = np.vecdot(z, z)
            self._made[precision] = middle, unit, factors
        return self._made[precision]


def in_batches(queries: Ints, found: Ints, columns: int) -> Iterator[tuple[Ints, Ints]]:
    """So few at a time that their candidates' inputs stay in the processor's cache."""
    for batch in batches(len(found), 4 * found.shape[1] * columns):
        yield queries[batch], found[batch]


def measured(a: Floats, b: Floats, p: float) -> Floats:
    from scipy.spatial.distance import cdist

    return cdist(a, b, _METRICS[p])


def near_blocks(points: Floats, margin: float) -> Iterator[tuple[Ints, Ints]]:
    """Blocks of rows i, each with the rows j that may have d²ᵢⱼ ≤ minₖ≠ᵢ d²ᵢₖ + margin.

    Each j starts with i itself.
    """
    halvings = (len(points) // 100).bit_length()  # so that the blocks are cells of the tree
    columns = points.T.copy()
    for block in np.array_split(kd_tree(points, balanced=True).indices, 2**halvings):
        own = columns[:, block]
        reach = np.sqrt(np.sort(measured(own.T, own.T, 2.0))[:, 1] ** 2 + margin)
        low = (own - reach).min(axis=1, keepdims=True)
        high = (own + reach).max(axis=1, keepdims=True)
        near = ((low <= columns) & (columns <= high)).all(axis=0)
        near[block] = False
        yield block, np.concatenate([block, np.flatnonzero(near)])
