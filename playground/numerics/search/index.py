"""Exact search in a large table, which is never copied.

A quick lower bound is worked out for every point. The few most promising are measured in full, and
the k-th of them sets a limit. Then only the points whose bound is within it need measuring.
"""

import hashlib
from collections.abc import Callable, Iterator
from itertools import compress
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from playground.core.arrays import Array, Floats, Ints, batches
from playground.core.caching import cached_property
from playground.core.progress import checkpoint
from playground.numerics.search.bounds import Bound, Measured, Product, Sketch, are_bytes
from playground.numerics.search.neighbours import (
    FEW_COLUMNS,
    TIE,
    fixed_order,
    in_batches,
    nearest_first,
)

_TRIAL = 32  # queries that show whether a bound is of use
TABLE_BYTES = 32_000_000  # of bounds at a time
_GROUP = 32  # bounds are scanned by the least of so many
_REMEMBERED = 4_000_000  # words of memory for earlier answers
_ENTRY = 30  # the words that one takes besides its rows

RowAt = Callable[[Ints, Ints], Ints]  # from a query and a column of its table

_in_use: WeakValueDictionary[Any, "Index"] = WeakValueDictionary()


def pays(points: Floats) -> bool:
    """Whether an index saves more time than it takes to make."""
    large = len(points) >= 10_000 or (len(points) >= 2000 and points.size >= 3_000_000)
    return large and points.shape[1] > FEW_COLUMNS


def index_of(points: Floats, p: float) -> "Index":
    """The index of an equal table if one is still in use, so that a new k finds it ready."""
    key = points.shape, p, points[:: len(points) // 8 + 1].tobytes()
    index = _in_use.get(key)
    if index is None or not _equal(index.points, points):
        index = _in_use[key] = Index(points, p)
    index.points = points  # lets the older copy go
    return index


def _equal(a: Floats, b: Floats) -> bool:
    return a is b or all(np.array_equal(a[rows], b[rows]) for rows in batches(*a.shape))


def blank_table(queries: int, width: int, dtype: type) -> Array:
    return np.full((queries, width + -width % _GROUP), np.inf, dtype)


class Index:
    def __init__(self, points: Floats, p: float) -> None:
        self.points = points
        self.p = p
        self.cells: dict[Any, Any] = {}  # the latest that approximate search has made
        self._answers: dict[bytes, Ints] = {}

    @cached_property
    def sketch(self) -> Sketch:
        return Sketch(self.points, 1.0 if self.p == 1 else 2.0)

    def remembered(self, queries: Floats, k: int, find: Callable[[Floats], Ints]) -> Ints:
        """The k nearest as `find` gives them. An earlier answer also serves any smaller k."""
        keys = [hashlib.sha256(query.tobytes()).digest() for query in queries]
        found, new = np.empty((len(keys), k), int), np.ones(len(keys), bool)
        for at, known in enumerate(map(self._answers.get, keys)):
            if known is not None and len(known) >= k:
                found[at], new[at] = known[:k], False
        fresh = found[new] = find(queries if new.all() else queries[new])
        if (len(self._answers) + len(fresh)) * (k + _ENTRY) > _REMEMBERED:
            self._answers = {}
        if len(fresh) * (k + _ENTRY) <= _REMEMBERED:
            self._answers.update(zip(compress(keys, new), fresh, strict=True))
        return found

    def _bounds(self) -> Iterator[Bound]:
        """The quickest first."""
        if self.p != np.inf:
            yield self.sketch
        if self.p == 2:
            yield Product()
        yield Measured(self.p)

    def shortlists(self, queries: Floats, k: int) -> Iterator[tuple[Ints, Ints]]:
        """Groups of queries, and for each query the rows of its k nearest."""
        done, count = 0, len(self.points)
        for bound in self._bounds():
            size = max(1, TABLE_BYTES // (count * np.dtype(bound.dtype).itemsize))
            space = blank_table(min(size, len(queries) - done), count, bound.dtype)
            while done < len(queries):
                checkpoint(done / len(queries))
                some = queries[done : done + (size if done else min(size, _TRIAL))]
                table = space[: len(some)]
                bound.fill(table[:, :count], bound.prepared(some), self.points)
                found = self.sift(some, k, bound, table)
                if found is None:
                    break
                yield from in_batches(done + np.arange(len(some)), found, queries.shape[1])
                done += len(some)
            else:
                return

    def sift(
        self, queries: Floats, k: int, bound: Bound, table: Array, row_at: RowAt | None = None
    ) -> Ints | None:
        """Each query's k nearest, given its bounds. None if these rule out too little.

        `row_at` finds the point that a bound is for, unless every point has a column.
        """
        if self.points.dtype == np.uint8 and are_bytes(queries):
            queries = queries.astype(np.int16)  # their gaps then take half the time
        tried = min(2 * k + 2, table.shape[1])
        size = min(_GROUP, 1 << (table.shape[1] // (16 * tried)).bit_length())
        groups = table.reshape(len(table), size, -1)
        least, stride = groups.min(axis=1), groups.shape[2]

        def measure(query: Ints, column: Ints) -> tuple[Ints, Ints, Floats]:
            row = row_at(query, column) if row_at else column
            return query, row, self._distances(queries, query, row)

        query = np.arange(len(table)).repeat(tried)
        group = least.argpartition(tried - 1)[:, :tried].ravel()
        column = groups[query, :, group].argmin(axis=1) * stride + group
        real = table[query, column] < np.inf
        first, distances = measure(query[real], column[real]), np.full(len(query), np.inf)
        distances[real], table[query, column] = first[2], np.inf
        reach = np.partition(distances.reshape(-1, tried), k - 1)[:, k - 1] * (1 + 16 * TIE)
        limit = bound.of_distance(reach)[:, None]

        query, group = np.nonzero(least <= limit)
        left = groups[query, :, group] <= limit[query]
        if not row_at and np.count_nonzero(left) > bound.useful_below * table.size:
            return None
        pair, member = np.nonzero(left)
        second = measure(query[pair], member * stride + group[pair])
        pairs: list[Array] = [np.concatenate(both) for both in zip(first, second, strict=True)]
        near = pairs[2] <= reach[pairs[0]]
        return self._nearest(k, *(each[near] for each in pairs))

    def _distances(self, queries: Array, query: Ints, row: Ints) -> Floats:
        found = np.empty(len(row))
        for pairs in batches(len(row), 6 * queries.shape[1]):  # small enough to stay in cache
            gaps = queries.take(query[pairs], axis=0)
            gaps -= self.points[row[pairs]]
            if self.p == 2:
                gaps = gaps.astype(float, copy=False)
                found[pairs] = np.sqrt(np.vecdot(gaps, gaps))
            else:
                np.abs(gaps, out=gaps)
                found[pairs] = gaps.sum(axis=1) if self.p == 1 else gaps.max(axis=1)
        return found

    def _nearest(self, k: int, query: Ints, row: Ints, distances: Floats) -> Ints:
        """From measured pairs, of which each query has k or more."""
        order = np.lexsort((distances, query))
        query, row, distances = query[order], row[order], distances[order]
        starts = np.flatnonzero(np.diff(query, prepend=-1))
        found = row[starts[:, None] + np.arange(k)]
        close = distances <= distances[starts + k - 1][query] * (1 + 8 * TIE)
        counts = np.bincount(query[close])
        for tied in np.flatnonzero(counts > k):
            own = slice(starts[tied], starts[tied] + counts[tied])
            found[tied] = self._untied(row[own], distances[own])[:k]
        return found

    def _untied(self, rows: Ints, distances: Floats) -> Ints:
        ranked = rows.argsort()
        ranked = ranked[fixed_order(self.points, rows[ranked])]
        ranks = ranked.argsort()[distances.argsort()]
        rising = np.sort(distances)[None]
        return rows[ranked[nearest_first(ranks[None], rising, TIE * rising)[0]]]

    def nearest_first(self, candidates: Ints, distances: Floats) -> Ints:
        rising = np.sort(distances)
        found = np.take_along_axis(candidates, distances.argsort(), axis=1)
        for tied in np.flatnonzero((np.diff(rising) <= TIE * rising[:, 1:]).any(axis=1)):
            found[tied] = self._untied(candidates[tied], distances[tied])
        return found
