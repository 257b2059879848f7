"""Fills a grid with a function's values exactly, but asks it only near its jumps."""

from collections.abc import Callable

import numpy as np

from playground.core.arrays import Floats, Ints

UNSURE = -1
_SIDES = 24, 6, 2


def fill_grid(
    xs: Floats,
    ys: Floats,
    at_nodes: Callable[[Floats], Ints],
    on_tiles: Callable[[Floats, Floats], Ints],
) -> Ints:
    """`at_nodes` at every node, shape (len(ys), len(xs)). Its values are small whole numbers.

    `on_tiles` takes the xs and ys of square tiles, each side × tiles. For each it gives the value
    of all its nodes, or UNSURE: then the tile is divided.
    """
    grid = np.empty([len(axis) + -len(axis) % _SIDES[0] for axis in (ys, xs)], np.int16)
    tops, lefts = np.mgrid[: len(ys) : _SIDES[0], : len(xs) : _SIDES[0]].reshape(2, -1)
    for side, smaller in zip(_SIDES, (*_SIDES[1:], 1), strict=True):
        steps = np.arange(side)[:, None]
        values = on_tiles(xs.take(lefts + steps, mode="clip"), ys.take(tops + steps, mode="clip"))
        sure = values != UNSURE
        tiles = grid.reshape(len(grid) // side, side, grid.shape[1] // side, side)
        tiles[tops[sure] // side, :, lefts[sure] // side] = values[sure, None, None]
        down, along = smaller * np.indices((side // smaller,) * 2).reshape(2, -1)
        tops, lefts = tops[~sure, None] + down, lefts[~sure, None] + along
        inside = (tops < len(ys)) & (lefts < len(xs))
        tops, lefts = tops[inside], lefts[inside]
    grid[tops, lefts] = at_nodes(np.column_stack([xs[lefts], ys[tops]]))
    return grid[: len(ys), : len(xs)]
