"""The pairs of points that are near enough to count: a table of them, or a list if they are few."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core.arrays import Floats, Ints, batches
from playground.numerics.memory import reuse_freed_pages
from playground.numerics.search.neighbours import near_blocks

_FEW = 256  # points, up to which measuring every pair is quicker than finding the near ones
_MOST_BOXED = 8  # inputs. Among more, a box around a few points holds nearly all the others
_SPARSE = 0.25  # the share of near pairs below which a list is quicker
_NOTHING = -100.0  # a lower exponent adds no more to a sum, and its exp is slow


@dataclass(frozen=True, eq=False)
class PairTable:
    """Some points, each with all its partners. A value for each pair has the exponents' shape."""

    rows: Ints
    columns: Ints
    exponents: Floats  # −d²ᵢⱼ, less the largest for that i

    def equal(self, y: Ints) -> Floats:
        """[yⱼ = yᵢ]"""
        return (y[self.rows, None] == y[self.columns]).astype(float)

    def total(self, v: Floats) -> Floats:
        """For each pair (i, j), Σₖ vᵢₖ."""
        return v.sum(axis=1, keepdims=True)

    def scatter(self, w: Floats, x: Floats) -> Floats:
        """Σᵢⱼ wᵢⱼ (xᵢ − xⱼ)(xᵢ − xⱼ)ᵀ, where each Σⱼ wᵢⱼ is 0."""
        (matrix, column_sums), partners = self._matrix(w), x.take(self.columns, axis=0)
        crossed = x.take(self.rows, axis=0).T @ (matrix @ partners)
        return (partners.T * column_sums) @ partners - crossed - crossed.T

    def _matrix(self, w: Floats) -> tuple[Any, Floats]:
        return w, np.ones(len(w)) @ w


@dataclass(frozen=True, eq=False)
class PairList(PairTable):
    """Only some cells of the table, row by row. Each row has at least one."""

    starts: Ints  # of each row's cells, and then their number
    counts: Ints
    places: Ints  # each cell's column

    def equal(self, y: Ints) -> Floats:
        return (y[self.rows].repeat(self.counts) == y[self.columns].take(self.places)).astype(float)

    def total(self, v: Floats) -> Floats:
        return np.add.reduceat(v, self.starts[:-1]).repeat(self.counts)

    def _matrix(self, w: Floats) -> tuple[Any, Floats]:
        from scipy.sparse import csr_array  # slow to import

        shape = len(self.rows), len(self.columns)
        matrix = csr_array((w, self.places, self.starts), shape)
        return matrix, np.bincount(self.places, w, len(self.columns)).astype(float)


def near_pairs(z: Floats, margin: float) -> Iterator[PairTable]:
    """In blocks, at least the pairs i ≠ j whose d²ᵢⱼ is within the margin of i's least."""
    reuse_freed_pages()
    # Their product is −d², but for ‖zᵢ‖², which is the same for all of i's partners.
    left = np.column_stack([2 * z, -np.ones(len(z))])
    right = np.column_stack([z, np.vecdot(z, z)])
    for rows, columns in _blocks(z, margin):
        table = left.take(rows, axis=0) @ right.take(columns, axis=0).T
        np.fill_diagonal(table, -np.inf)
        largest = table.max(axis=1, keepdims=True)
        near = table >= largest - margin
        if np.count_nonzero(near) > _SPARSE * near.size or not np.isfinite(largest).all():
            table -= largest
            yield PairTable(rows, columns, np.maximum(table, _NOTHING, out=table))
            continue
        cells, firsts = np.flatnonzero(near), len(columns) * np.arange(len(rows) + 1)
        starts = cells.searchsorted(firsts)
        counts = starts[1:] - starts[:-1]
        exponents = table.take(cells) - largest.repeat(counts)
        yield PairList(rows, columns, exponents, starts, counts, cells - firsts[:-1].repeat(counts))


def _blocks(points: Floats, margin: float) -> Iterable[tuple[Ints, Ints]]:
    """Blocks of rows i, each with rows j that start with i and hold all that are near."""
    every = np.arange(len(points))
    if len(points) <= _FEW:
        return [(every, every)]
    if points.shape[1] <= _MOST_BOXED:
        return near_blocks(points, margin)
    return ((every[some], np.roll(every, -some.start)) for some in batches(len(every), len(every)))
