"""Finding the k nearest points quickly, and the same ones whatever the order of the rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from playground.core.arrays import Array, Floats, Ints, batches

# Points are ranked by their coordinates, and each rank stretches a distance by this share. So
# equally distant points are taken in a fixed order, even where rounding makes them differ.
TIE_BREAK = 2.0**-44
# Queries are brought in to here, where squared distances do not yet overflow.
FARTHEST = 1e150


def kd_tree(points: Floats) -> Any:
    from scipy.spatial import cKDTree  # slow to import, so kept off the way to the first paint

    return cKDTree(points, balanced_tree=False)


class Neighbours:
    """The k nearest of some points under the Minkowski distance of an order: 1, 2 or ∞."""

    def __init__(self, points: Floats, k: int, order: float) -> None:
        self.k, self.order = k, order
        rows = np.lexsort(points.T[::-1])
        # Beyond k copies of one point, none can ever be a neighbour.
        needed = np.ones(len(rows), bool)
        needed[k:] = (points[rows[k:]] != points[rows[:-k]]).any(axis=1)
        self.rows = rows[needed]  # the caller's row for each rank
        self.points = points[self.rows]
        self.stretch = 1 + TIE_BREAK * np.arange(len(self.rows))
        self._tree = kd_tree(self.points)

    def of(self, queries: Floats) -> Ints:
        """Each query's k nearest rows, nearest first."""
        queries = np.clip(queries, -FARTHEST, FARTHEST)
        nearest = np.empty((len(queries), self.k), int)
        for which, ranks, distances in self.candidates(queries, np.zeros(len(queries)), self.k + 1):
            keys = distances * self.stretch[ranks]
            unsure = np.flatnonzero((np.diff(keys, axis=1) <= 0).any(axis=1))
            order = np.lexsort((ranks[unsure], keys[unsure]))
            ranks[unsure] = np.take_along_axis(ranks[unsure], order, axis=1)
            nearest[which] = ranks[:, : self.k]
        return self.rows[nearest]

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
                distances, ranks = self._tree.query(queries[which], width, p=self.order)
                distances, ranks = distances.reshape(-1, width), ranks.reshape(-1, width)
                reach = (distances[:, self.k - 1] + slack[which]) * self.stretch[-1]
                done = (distances[:, -1] > reach) | (width == len(self.points))
                yield which[done], ranks[done], distances[done]
                unfinished.append(which[~done])
            pending, width = np.concatenate(unfinished), 2 * width
