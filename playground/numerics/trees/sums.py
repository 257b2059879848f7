"""Running sums for the search for cuts, in the forms that numpy adds up most quickly."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from playground.core.arrays import Array, Floats, Ints


@dataclass(frozen=True, eq=False)
class Tally:
    """Counts are small, so those of several classes share a 64-bit word, and one sum adds all."""

    counts: Array  # entries × classes, padded to whole words
    classes: int

    @classmethod
    def of(cls, labels: Ints, weights: Floats, classes: int, most: float) -> Self:
        """No run of entries weighs more than `most`."""
        kind = np.min_scalar_type(int(most))
        width = classes + -classes % (8 // kind.itemsize)
        counts = np.zeros(len(labels) * width, kind)
        counts[np.arange(0, len(counts), width) + labels] = weights.astype(kind)
        return cls(counts.reshape(-1, width), classes)

    def running(self, orders: Ints, starts: Ints) -> Floats:
        """Each class's weight so far in each run, classes × orders × entries.

        The orders differ only within the runs, which begin at `starts`.
        """
        words = self.counts.view(np.uint64).take(orders, axis=0)
        words[:, starts[1:]] -= np.add.reduceat(words[0], starts)[:-1]
        sums = words.cumsum(axis=1).view(self.counts.dtype)
        return sums.transpose(2, 0, 1)[: self.classes].astype(float, order="C")


def running_table(cells: Ints, weights: Floats | None, shape: tuple[int, ...]) -> Array:
    """The weights that fall in each cell of a table, added up along its third last axis."""
    spread = None if weights is None else np.tile(weights, len(cells))
    table = np.bincount(cells.ravel(), spread, math.prod(shape)).reshape(shape)
    for before, layer in pairwise(table.swapaxes(0, -3)):  # far quicker than cumsum
        layer += before
    return table


def class_squares(sums: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """‖Σ (yᵢ − ȳ)‖² and the weight of each part, from its weight in each class. Spoils `sums`."""
    weight = sums.sum(axis=0)
    for own, share in zip(sums, shares, strict=True):
        own -= weight * share
    return np.einsum("k...,k...", sums, sums), weight
