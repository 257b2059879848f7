"""Sums over boxes on a grid, at a cost that grows with the boxes and not with their areas."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.marks import segments


@dataclass(frozen=True, eq=False)
class Blocks:
    """A grid whose rows and columns are merged wherever no box has an edge between them."""

    sums: Floats  # K × rows × columns
    across: Ints  # the grid's column at which each block starts, and then their number
    up: Ints

    @classmethod
    def of(cls, boxes: Floats, values: Floats, xs: Floats, ys: Floats) -> Self:
        """The sum of the values (K × boxes) of the boxes around each node. xs and ys ascend.

        Each box adds its value at two corners and takes it off at the others, and running sums
        fill it in. That is exact for whole numbers.
        """
        across, (left, right) = _merged(xs, boxes[:, :2].T)
        up, (bottom, top) = _merged(ys, boxes[:, 2:].T)
        width, size = len(across), len(across) * len(up)
        corners = (
            np.array([bottom, top, bottom, top]) * width + [left, right, right, left]
        ).ravel()
        signs = np.array([[1], [1], [-1], [-1]])
        sums = np.array([np.bincount(corners, (signs * each).ravel(), size) for each in values])
        table: Array = sums.reshape(-1, len(up), width)
        np.cumsum(table, axis=2, out=table)
        np.cumsum(table, axis=1, out=table)
        return cls(table[:, :-1, :-1], across, up)

    def spread(self, blocks: Array) -> Array:
        """From something for each block to the same for each node of the grid."""
        return blocks.repeat(np.diff(self.across), axis=-1).repeat(np.diff(self.up), axis=-2)

    def edges(self) -> Floats:
        """A curve along the lines where the first sum changes, in columns and rows of the grid."""
        upright = _changes(self.sums[0].T, self.across, self.up)
        return np.vstack([upright, _changes(self.sums[0], self.up, self.across)[:, ::-1]])


def _merged(nodes: Floats, edges: Floats) -> tuple[Ints, Ints]:
    """Where blocks start along one axis, and the block that starts at each edge."""
    places = nodes.searchsorted(edges, side="right")
    starts = np.bincount(places.ravel(), minlength=len(nodes) + 1) > 0
    return np.flatnonzero(starts), (starts.cumsum() - 1)[places]


def _changes(table: Floats, rows: Ints, columns: Ints) -> Floats:
    """A segment for each run of cells that differ from those in the next row."""
    differs = np.zeros((len(table) - 1, table.shape[1] + 2), bool)
    differs[:, 1:-1] = table[1:] != table[:-1]
    row, column = np.nonzero(differs[:, 1:] != differs[:, :-1])
    ends = np.column_stack([rows[row + 1], columns[column]]).astype(float)
    return segments(ends[::2], ends[1::2])
