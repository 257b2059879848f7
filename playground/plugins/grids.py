"""Regions from a `predict` that may be far too slow for every pixel."""

import time
from collections.abc import Callable

import numpy as np

from playground.core.arrays import Array, Floats, Ints, grid_nodes

_COARSEST = 8  # pixels between the first nodes
_WORTH_WAITING = 0.15  # seconds, for every pixel


def regions(predict: Callable[[Floats], Array], xs: Floats, ys: Floats) -> Ints:
    """Exact if that is quick. Otherwise it looks closer only where neighbouring nodes differ."""
    grid = np.full((len(ys), len(xs)), -1, np.int16)

    def fill(wanted: Array) -> None:
        rows, columns = np.nonzero(wanted)
        grid[rows, columns] = predict(np.column_stack([xs[columns], ys[rows]]))

    step, started = _COARSEST, time.monotonic()
    fill(_nodes(grid.shape, step))
    if (time.monotonic() - started) * step**2 < _WORTH_WAITING:
        return predict(grid_nodes(xs, ys)).astype(np.int16).reshape(grid.shape)
    while step > 1:
        up, across = (_ends(size, step) for size in grid.shape)
        corners = np.array([grid[np.ix_(rows, columns)] for rows in up for columns in across])
        alike = (corners == corners[0]).all(axis=0)
        step //= 2
        new = _nodes(grid.shape, step) & (grid < 0)
        grid[new & alike] = corners[0][new & alike]
        fill(new & ~alike)
    return grid


def _ends(size: int, step: int) -> tuple[Ints, Ints]:
    """For each place along an axis, the nodes on either side of it."""
    before = np.arange(size) // step * step
    return before, np.minimum(before + step, size - 1)


def _nodes(shape: tuple[int, ...], step: int) -> Array:
    up, across = ((np.arange(size) % step == 0) | (np.arange(size) == size - 1) for size in shape)
    return up[:, None] & across
