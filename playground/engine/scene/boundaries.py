"""Smooth lines along the edges of a grid of predictions."""

import numpy as np

from playground.core.arrays import Floats, Ints, Mask
from playground.core.marks import View
from playground.numerics.contours import index_lines

# Averaging vertices with these weights irons out the staircase.
_WINDOW = np.array([1, 2, 3, 4, 4, 4, 3, 2, 1]) / 24
_STRIDE = 3


def boundaries(groups: Ints, view: View) -> Floats:
    """Every border between two groups, once, as the xy of a Curve."""
    first, last = int(groups.min()), int(groups.max())
    pieces = [np.empty((0, 2))]
    for group in range(first, last):
        inside = groups == group
        if inside.any():
            # The first is traced on the whole grid, whose coordinates are kept from frame to frame.
            rows, columns = (_around(inside.any(axis), group == first) for axis in (1, 0))
            done = None if group == first else groups[rows, columns] < group
            line = index_lines(inside[rows, columns].astype(float), [0.5], done)
            pieces.append(line + np.array([columns.start, rows.start]))
    lines = np.concatenate(pieces)
    left, right, bottom, top = view.box
    cell = np.array([(right - left) / view.width, (top - bottom) / view.height])
    return ((_smoothed(lines) if len(lines) else lines) + 0.5) * cell + np.array([left, bottom])


def _around(occupied: Mask, whole: bool) -> slice:
    where = np.flatnonzero(occupied | whole)
    return slice(max(0, where[0] - 1), where[-1] + 2)


def _smoothed(line: Floats) -> Floats:
    gap = np.full((len(_WINDOW) // 2, 2), np.nan)
    padded = np.concatenate([gap, line, gap])
    mean = np.column_stack([np.convolve(axis, _WINDOW, "valid") for axis in padded.T])
    near_an_end = np.isnan(mean[:, 0])
    kept = near_an_end | (np.arange(len(line)) % _STRIDE == 0)
    # At a real corner the mean strays far, and the line must keep to its cells.
    shift = np.where(near_an_end[:, None], 0, mean - line).clip(-0.45, 0.45)
    return (line + shift)[kept]
