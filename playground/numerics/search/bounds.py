"""Quick lower bounds on distances. Rounding only ever lowers them, so no neighbour is lost."""

from abc import ABC, abstractmethod

import numpy as np

from playground.core.arrays import Array, Floats, Ints, batches
from playground.numerics.search.neighbours import measured

_AXES = 96
_SAMPLE = 2000  # rows that the axes are found from
_STEPS = 3  # into which each column's range is cut for the Manhattan distance
# The share of ‖s‖² + ‖t‖² that is taken off. Rounding in 99 float32 terms is under a tenth of it.
_SLACK = 2.0**-12
# Sketches shorter or longer than these have squares beyond float32.
_SHORTEST, _LONGEST = 1e-15, 1e15


class Bound(ABC):
    dtype: type = np.float64
    # If it leaves more than this share of the points, the next bound is the quicker way.
    useful_below = 1.0

    def prepared(self, queries: Floats) -> Array:
        return queries

    @abstractmethod
    def fill(self, table: Array, prepared: Array, points: Floats, rows: Ints | None = None) -> None:
        """Writes a bound for each query and each of these rows, or all rows."""

    def of_distance(self, distances: Floats) -> Floats:
        """The most that the bound can be for a point so far away."""
        return distances


class Measured(Bound):
    """The distance itself."""

    def __init__(self, p: float) -> None:
        self.p = p

    def fill(self, table: Array, prepared: Array, points: Floats, rows: Ints | None = None) -> None:
        # Bytes are compared several times faster as they are.
        as_bytes = self.p == np.inf and points.dtype == np.uint8 and are_bytes(prepared)
        for block in batches(table.shape[1], (2 if as_bytes else 4) * points.shape[1]):
            some = points[block if rows is None else rows[block]]
            if as_bytes:
                for found, query in zip(table, prepared.astype(np.uint8), strict=True):
                    found[block] = (np.maximum(some, query) - np.minimum(some, query)).max(axis=1)
            else:
                table[:, block] = measured(prepared, some, self.p)


class Product(Bound):
    """‖x‖² + ‖z‖² − 2 x·z, which loses its digits far from the origin."""

    useful_below = 1 / 4

    def fill(self, table: Array, prepared: Array, points: Floats, rows: Ints | None = None) -> None:
        sure = 1 - 1e-15 * points.shape[1]
        own, doubled = sure * _squares(prepared)[:, None] - 1e-300, -2 * prepared
        for block in batches(table.shape[1], max(points.shape[1], len(table))):
            some = np.asarray(points[block if rows is None else rows[block]], float)
            np.matmul(doubled, some.T, out=table[:, block])
            table[:, block] += sure * _squares(some)
        table += own

    def of_distance(self, distances: Floats) -> Floats:
        return distances**2


class Sketch(Bound):
    """A point's sketch is its leading principal coordinates, and the length of the rest.

    Sketches are never farther apart than their points, and one float32 product compares them all.

    For the Manhattan distance, each column is first cut into steps of some width w. Within a step
    a gap g is at most w, so Σ g²/w ≤ Σ |g|: a squared Euclidean distance that is a lower bound.
    """

    dtype = np.float32

    def __init__(self, points: Floats, p: float) -> None:
        self.p = p
        self.useful_below = 1 / 40 if p == 2 else 1 / 4
        sample = np.asarray(points[:: -(-len(points) // _SAMPLE)], float)
        if p == 1:
            self._edges = np.linspace(sample.min(axis=0), sample.max(axis=0), _STEPS + 1)
            self._edges.sort(axis=0)
            self._weights = np.maximum(np.diff(self._edges, axis=0), 1e-200).ravel() ** -0.5
        self._middle = self._cut(sample).mean(axis=0)
        sample = self._offsets(sample)
        self._unit = max(float(np.median(np.sqrt(_squares(sample)))), 1e-100)
        self._axes = _leading_axes(sample)
        self._rows = np.ones((len(points), self._axes.shape[1] + 3), np.float32)
        for block in batches(len(points), 2 * len(self._middle)):
            sketches = self.sketches(points[block])
            self._rows[block, :-2] = sketches
            self._rows[block, -2] = (1 - _SLACK) * _squares(sketches)

    @property
    def of_points(self) -> Array:
        return self._rows[:, :-2]

    def _cut(self, x: Floats) -> Floats:
        if self.p != 1:
            return x
        return np.minimum(np.maximum(x[:, None], self._edges[:-1]), self._edges[1:]).reshape(
            len(x), -1
        )

    def _offsets(self, x: Floats) -> Floats:
        offsets = self._cut(x) - self._middle
        if self.p == 1:
            offsets *= self._weights
        return offsets

    def sketches(self, x: Floats) -> Floats:
        found = np.empty((len(x), self._axes.shape[1] + 1))
        for block in batches(len(x), 2 * len(self._middle)):
            offsets = self._offsets(x[block])
            whole, leading = _squares(offsets), offsets @ self._axes
            rest = np.sqrt(np.maximum(whole - _squares(leading), 0))
            # Drawing far points in to a sphere brings no two of them farther apart.
            unit = np.maximum(self._unit, np.sqrt(whole) / _LONGEST)
            found[block] = np.column_stack([leading, rest]) / unit[:, None]
        return found

    def prepared(self, queries: Floats) -> Array:
        return self.factors(self.sketches(queries))

    @staticmethod
    def factors(sketches: Floats) -> Array:
        """(−2s, 1, ‖s‖²), whose product with a point's (t, ‖t‖², 1) is ‖s − t‖²."""
        own = (1 - _SLACK) * _squares(sketches) - _SHORTEST**2
        return np.column_stack([-2 * sketches, np.ones(len(own)), own]).astype(np.float32)

    def fill(self, table: Array, prepared: Array, points: Floats, rows: Ints | None = None) -> None:
        some = self._rows if rows is None else self._rows.take(rows, axis=0)
        np.matmul(prepared, some.T, out=table)

    def of_distance(self, distances: Floats) -> Floats:
        lengths = np.sqrt(distances) if self.p == 1 else distances
        return (np.minimum(lengths, 4 * _LONGEST * self._unit) / self._unit) ** 2


def are_bytes(values: Floats) -> bool:
    return np.array_equal(values.clip(0, 255).astype(np.uint8), values)


def _squares(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows)


def _leading_axes(sample: Floats) -> Floats:
    """Orthonormal columns. Any would be correct; the more variance they hold, the quicker."""
    if sample.shape[1] <= _AXES:
        return np.eye(sample.shape[1])
    sample = (sample / (np.abs(sample).max() or 1.0)).astype(np.float32)
    axes = np.random.default_rng(0).normal(size=(sample.shape[1], _AXES))
    for _ in range(3):  # subspace iteration
        axes = np.linalg.qr((sample.T @ (sample @ axes.astype(np.float32))).astype(float))[0]
    return axes
