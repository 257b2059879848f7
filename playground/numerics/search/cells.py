"""Approximate search: k-means deals the points into cells, and a query looks in the nearest few.

Among the points of those cells the search is exact, so more effort never finds fewer neighbours.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from playground.core.arrays import (
    Array,
    Floats,
    Ints,
    Mask,
    batches,
    squared_distances,
    stable_order,
)
from playground.core.progress import checkpoint
from playground.numerics import centres
from playground.numerics.search.bounds import Bound, Measured
from playground.numerics.search.index import TABLE_BYTES, Index, RowAt, blank_table
from playground.numerics.search.neighbours import FEW_COLUMNS, in_batches

_MOST_CELLS = 256
_ROUNDS = 6  # of k-means
_SAMPLE_PER_CELL = 40


class Cells:
    """About √N cells. With many columns they divide the points' sketches."""

    def __init__(self, index: Index, shuffled: Ints) -> None:
        self.sketch = index.sketch if index.points.shape[1] > FEW_COLUMNS else None
        places = self.sketch.of_points if self.sketch else index.points
        count = min(math.isqrt(len(places)), _MOST_CELLS)
        sample = places[shuffled[: _SAMPLE_PER_CELL * count]].astype(float)
        means = sample[:count]
        for _ in range(_ROUNDS):
            means = centres.means(sample, centres.nearest(sample, means), means)
        used, self.of_row = np.unique(centres.nearest(places, means), return_inverse=True)
        self.centres = means[used]
        self.sizes = np.bincount(self.of_row)
        self.rows = self.of_row.argsort(kind="stable")  # cell by cell
        self.firsts = self.sizes.cumsum() - self.sizes

    def __len__(self) -> int:
        return len(self.sizes)

    def members(self, cell: int) -> Ints:
        return self.rows[self.firsts[cell] :][: self.sizes[cell]]

    def places(self, queries: Floats) -> Floats:
        return self.sketch.sketches(queries) if self.sketch else queries

    def by_distance(self, places: Floats) -> Ints:
        return squared_distances(places, self.centres).argsort()


def cells_of(index: Index, ids: Ints, seed: int) -> Cells:
    key = seed, ids.tobytes()
    if (cells := index.cells.get(key)) is None:
        cells = Cells(index, stable_order(ids, seed))
        index.cells = {key: cells}
    return cells


@dataclass(frozen=True, eq=False)
class CellSearch:
    index: Index
    cells: Cells
    effort: int  # the cells to look in. It takes more where they hold fewer than k points

    @property
    def points(self) -> Floats:
        return self.index.points

    @property
    def p(self) -> float:
        return self.index.p

    def nearest_first(self, candidates: Ints, distances: Floats) -> Ints:
        return self.index.nearest_first(candidates, distances)

    def visits(self, places: Floats, k: int) -> tuple[Ints, Ints, Ints]:
        """Each query with each cell that it looks in, and how many points it has seen by then."""
        order = self.cells.by_distance(places)[:, : max(self.effort, k)]
        sizes = self.cells.sizes[order]
        before = sizes.cumsum(axis=1) - sizes
        query, turn = np.nonzero((before < k) | (np.arange(order.shape[1]) < self.effort))
        return query, order[query, turn], before[query, turn]

    def fewest_seen(self, queries: Floats) -> int:
        """Up to this k, no query needs further cells."""
        fewest = len(self.points)
        for batch in batches(len(queries), len(self.cells)):
            order = self.cells.by_distance(self.cells.places(queries[batch]))
            fewest = min(fewest, self.cells.sizes[order[:, : self.effort]].sum(axis=1).min())
        return int(fewest)

    def always_seen(self, middles: Floats, radii: Floats, rows: Ints) -> Mask:
        """Whether every query within each circle looks at all its rows. It needs few columns."""
        seen = np.ones(len(middles), bool)
        if self.effort >= len(self.cells):
            return seen
        for batch in batches(len(middles), 8 * len(self.cells)):
            squares = squared_distances(middles[batch], self.cells.centres)
            needed = np.take_along_axis(squares, self.cells.of_row[rows[batch]], axis=1).max(axis=1)
            left_out = np.partition(squares, self.effort)[:, self.effort]
            seen[batch] = np.sqrt(needed) + 2 * radii[batch] < np.sqrt(left_out) * (1 - 1e-7)
        return seen

    def shortlists(self, queries: Floats, k: int) -> Iterator[tuple[Ints, Ints]]:
        """Groups of queries, and for each query the rows of the k nearest in its cells."""
        cells = self.cells
        sketch = cells.sketch if self.p != np.inf else None
        bound = sketch or Measured(self.p)
        widest = max(np.sort(cells.sizes)[-self.effort :].sum(), k + cells.sizes.max())
        size = max(1, min(TABLE_BYTES // (4 * int(widest)), 4000))
        for start in range(0, len(queries), size):
            checkpoint(start / len(queries))
            some = queries[start : start + size]
            places = cells.places(some)
            prepared = sketch.factors(places) if sketch else some
            found = self.index.sift(some, k, bound, *self._table(bound, prepared, places, k))
            assert found is not None
            yield from in_batches(start + np.arange(len(some)), found, queries.shape[1])

    def _table(self, bound: Bound, prepared: Array, places: Floats, k: int) -> tuple[Array, RowAt]:
        """For each query, the bounds of its cells' points one after another."""
        cells = self.cells
        query, cell, before = self.visits(places, k)
        # The spare row leaves room for the last window.
        table = blank_table(len(places) + 1, (before + cells.sizes[cell]).max(), bound.dtype)
        windows = sliding_window_view(table.ravel(), table.shape[1], writeable=True)
        starts = query * table.shape[1] + before
        order = cell.argsort()
        for visits in np.split(order, np.flatnonzero(np.diff(cell[order])) + 1):
            members = cells.members(cell[visits[0]])
            bounds: Array = np.empty((len(visits), len(members)), bound.dtype)
            bound.fill(bounds, prepared[query[visits]], self.points, members)
            windows[starts[visits], : len(members)] = bounds

        def row_at(query: Ints, column: Ints) -> Ints:
            place = query * table.shape[1] + column
            visit = starts.searchsorted(place, side="right") - 1
            return cells.rows[cells.firsts[cell[visit]] + place - starts[visit]]

        return table[:-1], row_at
