"""The Gram matrix of the training points, for solvers that need only some of its rows."""

from functools import lru_cache
from typing import Protocol

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.progress import checkpoint
from playground.kernels import Kernel

_SMALL = 256  # up to here, the whole matrix costs less than a few rows one by one
_WIDE = 8  # with more numbers than this to an input, rows are far cheaper in bulk
_MOST_WHOLE, _MOST_CACHED = 50_000_000, 6_000_000  # numbers, among all that share the memory
_ROWS_AT_ONCE = 500


class Rows(Protocol):
    diag: Floats

    def row(self, i: int) -> Floats: ...

    def among(self, rows: Ints) -> "Rows":
        """The matrix of these points alone. `rows` ascend."""


class GramRows:
    """Rows are worked out when they are asked for, and the latest are kept in bounded memory."""

    def __init__(
        self, kernel: Kernel, inputs: Array, sharers: int = 1, whole: Floats | None = None
    ) -> None:
        self._kernel, self._inputs, self._sharers = kernel, inputs, sharers
        count = len(inputs)
        fits = count * count <= _MOST_WHOLE // max(2, sharers)
        if whole is None and (count <= _SMALL or (fits and inputs.size > _WIDE * count)):
            whole = np.empty((count, count))
            for start in range(0, count, _ROWS_AT_ONCE):
                checkpoint()
                rows = slice(start, start + _ROWS_AT_ONCE)
                whole[rows] = kernel.gram(inputs[rows], inputs)
        self._whole, self.diag = whole, kernel.diag(inputs)
        by_column = np.asfortranarray(inputs)

        @lru_cache(maxsize=_MOST_CACHED // sharers // count)
        def computed(i: int) -> Floats:
            return kernel.gram(inputs[i : i + 1], by_column)[0]

        self._computed = computed

    def row(self, i: int) -> Floats:
        return self._computed(i) if self._whole is None else self._whole[i]

    def among(self, rows: Ints) -> "GramRows":
        if len(rows) == len(self._inputs):
            return self
        whole = None if self._whole is None else self._whole[np.ix_(rows, rows)]
        return GramRows(self._kernel, self._inputs[rows], self._sharers, whole)

    def times(self, weights: Floats) -> Floats:
        """K · weights, from the rows whose weight is not 0."""
        if self._whole is not None:
            return weights @ self._whole
        total = np.zeros(len(weights))
        for i in np.flatnonzero(weights).tolist():
            checkpoint()
            total += weights[i] * self._computed(i)
        return total
