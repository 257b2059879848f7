"""Shortlists of nearest points, and an order for ties that does not depend on the rows' order."""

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
    each = np.arange(len(values))[:, None]
    columns = values.argpartition(count - 1)[:, :count]
    columns = columns[each, values[each, columns].argsort()]
    return values[each, columns], columns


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
        self._squares = np.einsum("ij,ij->i", self.points, self.points)

    def shortlists(self, queries: Floats, k: int) -> Iterator[tuple[Ints, Ints]]:
        """Groups of queries, and for each query the ranks of its k nearest, ties and a few more."""
        pending = np.arange(len(queries))
        count = k + 1
        while len(pending):
            count = min(count, len(self.points))
            # A matrix product needs a few hundred rows at a time to reach its speed.
            width = max(count * queries.shape[1], 0 if self.tree else len(self.points)) // 5
            unfinished = []
            for batch in batches(len(pending), width):
                which = pending[batch]
                values, ranks, noise = self._nearest(queries[which], count)
                done = values[:, -1] > values[:, k - 1] * (1 + 8 * TIE) + noise
                done |= count == len(self.points)
                yield which[done], ranks[done]
                unfinished.append(which[~done])
            pending = np.concatenate(unfinished)
            count *= 2

    def nearest_first(self, candidates: Ints, distances: Floats) -> Ints:
        return self.rows[nearest_first(candidates, distances, TIE * distances)]

    def reach(self, queries: Floats) -> Floats:
        """The distance from each query to its k-th nearest point. It needs few columns."""
        return self.tree.query(queries, [self.k], p=self.p)[0][:, 0]

    def _nearest(self, queries: Floats, count: int) -> tuple[Floats, Ints, Floats | float]:
        """Distances or their squares, their ranks, and how far rounding may have put them out."""
        if self.tree:
            values, ranks = self.tree.query(queries, np.arange(count) + 1, p=self.p)
            return values, ranks, 0.0
        if self.p != 2 or count > self.k + 1:
            return *smallest(measured(queries, self.points, self.p), count), 0.0
        # ‖x − z‖² by a matrix product is much quicker, but loses digits: it gets the first try.
        values, ranks = smallest((-2 * queries) @ self.points.T + self._squares, count)
        own = np.einsum("ij,ij->i", queries, queries)
        return values + own[:, None], ranks, 1e-15 * queries.shape[1] * (own + self._squares.max())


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
