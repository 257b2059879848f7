"""The k-d tree: the exact k nearest neighbours, without measuring every point.

To build it, halve the points along their widest axis, and do the same to each half. To search it,
visit the query's own side first. With r the distance to the k-th nearest point so far, a cell that
is farther than r holds no neighbour, and is pruned. There are N points with D coordinates.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.models.knn.algorithm import distance
from playground.numerics.search.neighbours import TIE, nearest_first


@dataclass(frozen=True, eq=False)
class Cell:
    """A box from corner `low` to corner `high`, and the rows of the points in it."""

    low: Floats
    high: Floats
    rows: Ints
    halves: tuple["Cell", ...] = ()  # below and above the cut. A leaf has none
    axis: int = 0
    cut: float = 0.0


@dataclass(frozen=True, eq=False)
class Step:
    """What the search did with one cell, and what it knew afterwards."""

    cell: Cell
    pruned: bool
    gap: float  # from the query to the cell
    radius: float  # r, which is ∞ until k points have been measured
    nearest: Ints  # the best k rows so far, nearest first
    computed: int  # distances to points so far


def build(points: Floats, rows: Ints, low: Floats, high: Floats, leaf_size: int) -> Cell:
    """The tree over these rows of `points` (N × D), which lie between `low` and `high`."""
    if len(rows) <= leaf_size:
        return Cell(low, high, rows)
    axis = int(np.ptp(points[rows].T.copy(), axis=1).argmax())
    rows = rows[points[rows, axis].argsort()]
    middle = len(rows) // 2
    cut = (points[rows[middle - 1], axis] + points[rows[middle], axis]) / 2
    on_axis = np.arange(len(low)) == axis
    below = build(points, rows[:middle], low, np.where(on_axis, cut, high), leaf_size)
    above = build(points, rows[middle:], np.where(on_axis, cut, low), high, leaf_size)
    return Cell(low, high, rows, (below, above), axis, cut)


def search(points: Floats, root: Cell, x: Floats, k: int, p: float) -> Iterator[Step]:
    """Yield a step for each cell reached. The last has x's k nearest rows, by ‖·‖ₚ."""
    rows, d = np.empty(0, int), np.empty(0)  # the points within r, and their distances
    nearest = rows
    radius = reach = np.inf
    computed = 0
    waiting = [root]
    while waiting:
        cell = waiting.pop()
        gap = float(distance(x, x.clip(cell.low, cell.high), p))
        pruned = gap > reach
        if not pruned and cell.halves:
            near, far = cell.halves if x[cell.axis] <= cell.cut else cell.halves[::-1]
            waiting += [far, near]  # the last in is the first out
        elif not pruned:
            measured = distance(x, points[cell.rows], p)
            computed += len(measured)
            if measured.min() <= reach:
                rows, d = np.append(rows, cell.rows), np.append(d, measured)
                order = d.argsort(kind="stable")
                radius = d[order[k - 1]] if len(d) >= k else np.inf
                reach = radius * (1 + 8 * TIE)  # a point that ties with the k-th may take its place
                kept = order[d[order] <= reach]
                rows, d = rows[kept], d[kept]
                nearest = nearest_first(rows[None], d[None], noise=TIE * d[None])[0, :k]
        yield Step(cell, pruned, gap, radius, nearest, computed)
