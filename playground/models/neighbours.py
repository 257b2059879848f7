"""Finding the k nearest points quickly, and the same ones whatever the order of the rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from playground.core.arrays import Array, Floats, Ints, Mask, batches
from playground.models.neighbours_scan import Scan

# Points are ranked by their coordinates, and each rank stretches a distance by this share. So
# equally distant points are taken in a fixed order, even where rounding makes them differ.
TIE_BREAK = 2.0**-44
# Queries are brought in to here, where squared distances do not yet overflow.
FARTHEST = 1e150
# With more columns than this, a k-d tree visits most of the points anyway.
_FEW_COLUMNS = 12


def kd_tree(points: Floats) -> Any:
    from scipy.spatial import cKDTree  # slow to import, so kept off the way to the first paint

    return cKDTree(points, balanced_tree=False)


def lengths(dx: Floats, dy: Floats, order: float) -> Floats:
    if order == 2:
        squares = dx * dx + dy * dy
        return np.sqrt(squares, out=squares)
    return np.abs(dx) + np.abs(dy) if order == 1 else np.maximum(np.abs(dx), np.abs(dy))


def fixed_order(points: Array) -> Ints:
    """The rows in an order that depends on what they hold alone, with copies side by side."""
    if points.dtype == object:
        texts = [str(point) for point in points]
        return np.array(sorted(range(len(texts)), key=texts.__getitem__))
    if points.shape[1] <= _FEW_COLUMNS:
        return np.lexsort(points.T[::-1])
    as_bytes = np.ascontiguousarray(points).view(f"V{points[0].nbytes}")
    return as_bytes.ravel().argsort(kind="stable")


class Neighbours:
    """The k nearest of some points under the Minkowski distance of an order: 1, 2 or ∞."""

    def __init__(self, points: Floats, k: int, order: float) -> None:
        self.k, self.order = k, order
        rows = fixed_order(points)
        ranked = points[rows]
        # Beyond k copies of one point, none can ever be a neighbour.
        needed = np.ones(len(rows), bool)
        needed[k:] = (ranked[k:] != ranked[:-k]).any(axis=1)
        self.rows = rows[needed]  # the caller's row for each rank
        self.points = ranked if needed.all() else ranked[needed]
        self.stretch = 1 + TIE_BREAK * np.arange(len(self.rows))
        self.tree: Any = (
            kd_tree(self.points) if points.shape[1] <= _FEW_COLUMNS else Scan(self.points)
        )

    def of(self, queries: Floats) -> Ints:
        """Each query's k nearest rows, nearest first."""
        return self.search(queries)[0]

    def search(self, queries: Floats) -> tuple[Ints, Floats]:
        """Those rows, and the distance to the last of them."""
        queries = np.clip(queries, -FARTHEST, FARTHEST)
        nearest, reach = np.empty((len(queries), self.k), int), np.empty(len(queries))
        for which, ranks, distances in self.candidates(queries, np.zeros(len(queries)), self.k + 1):
            keys = distances * self.stretch[ranks]
            unsure = np.flatnonzero((np.diff(keys, axis=1) <= 0).any(axis=1))
            order = np.lexsort((ranks[unsure], keys[unsure]))
            ranks[unsure] = np.take_along_axis(ranks[unsure], order, axis=1)
            nearest[which], reach[which] = ranks[:, : self.k], distances[:, self.k - 1]
        return self.rows[nearest], reach

    def within(self, queries: Floats, reach: Floats, places: Floats) -> Mask:
        """On a plane: whether any of the places is within each query's reach, or nearly."""
        x, y = np.clip(queries, -FARTHEST, FARTHEST).T
        distances = lengths(x - places[:, :1], y - places[:, 1:], self.order)
        return distances.min(axis=0, initial=np.inf) <= reach * (1 + 1e-7)

    def candidates(
        self, queries: Floats, slack: Floats, width: int
    ) -> Iterator[tuple[Ints, Ints, Array]]:
        """For groups of queries: which they are, and the ranks and distances of their nearest.

        They include every point within `slack` of the k-th nearest distance. The search starts
        with `width` points, and doubles for the queries that need more.
        """
        pending = np.arange(len(queries))
        while len(pending):
            width = min(width, len(self.points))
            unfinished = []
            for batch in batches(len(pending), width):
                which = pending[batch]
                distances, ranks = self.tree.query(queries[which], width, p=self.order)
                distances, ranks = distances.reshape(-1, width), ranks.reshape(-1, width)
                reach = (distances[:, self.k - 1] + slack[which]) * self.stretch[-1]
                done = (distances[:, -1] > reach) | (width == len(self.points))
                yield which[done], ranks[done], distances[done]
                unfinished.append(which[~done])
            pending, width = np.concatenate(unfinished), 2 * width
