"""Nearest points in many dimensions, where a k-d tree is slower than measuring them all."""

import numpy as np

from playground.core.arrays import Floats, Ints, batches

_METRICS = {1.0: "cityblock", 2.0: "euclidean", np.inf: "chebyshev"}


class Scan:
    """Answers `query` as a k-d tree does."""

    def __init__(self, points: Floats) -> None:
        self._points, self._origin = points, points[len(points) // 2]
        self._squares = _distances(self._origin[None], points, 2.0)[0] ** 2
        self._longest = np.sqrt(self._squares.max()) + np.linalg.norm(self._origin)

    def query(self, queries: Floats, count: int, p: float) -> tuple[Floats, Ints]:
        """The distances to each query's nearest points, and their rows, nearest first."""
        distances, rows = np.empty((len(queries), count)), np.empty((len(queries), count), int)
        quick = p == 2 and count < len(self._points)
        # A matrix product needs a few hundred rows at a time to reach its speed.
        for batch in batches(len(queries), len(self._points) // (5 if quick else 1)):
            part = queries[batch]
            found = self._by_products(part, count) if quick else self._by_measure(part, count, p)
            distances[batch], rows[batch] = found
        order = distances.argsort(axis=1)
        return np.take_along_axis(distances, order, 1), np.take_along_axis(rows, order, 1)

    def _by_measure(self, queries: Floats, count: int, p: float) -> tuple[Floats, Ints]:
        distances = _distances(queries, self._points, p)
        rows = distances.argpartition(count - 1, axis=1)[:, :count]
        return np.take_along_axis(distances, rows, 1), rows

    def _by_products(self, queries: Floats, count: int) -> tuple[Floats, Ints]:
        """‖x − z‖² from dot products picks the points, and differences then measure them."""
        offsets = queries - self._origin
        keys = (-2 * offsets) @ self._points.T
        keys += self._squares
        rows = keys.argpartition(count, axis=1)[:, : count + 1]
        keys = np.take_along_axis(keys, rows, 1)
        rows, distances = rows[:, :count], np.empty((len(queries), count))
        for batch in batches(len(queries), count * queries.shape[1]):
            gaps = self._points[rows[batch]]
            gaps -= queries[batch, None]
            distances[batch] = np.sqrt(np.einsum("ijk,ijk->ij", gaps, gaps))
        # Where rounding could have swapped the last in with the first out, measure them all.
        sizes = 2 * np.linalg.norm(offsets, axis=1) * self._longest + self._squares.max()
        doubtful = ~(
            keys[:, count] - keys[:, :count].max(axis=1) > 5e-16 * len(self._origin) * sizes
        )
        distances[doubtful], rows[doubtful] = self._by_measure(queries[doubtful], count, 2.0)
        return distances, rows


def _distances(a: Floats, b: Floats, p: float) -> Floats:
    from scipy.spatial.distance import cdist  # slow to import

    return cdist(a, b, _METRICS[p])
