"""Gram matrices for solvers that need only some of their rows."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np

from playground.core.arrays import Array, Floats, Ints, batches
from playground.core.progress import checkpoint

_SMALL = 256  # up to here, the whole matrix costs less than a few rows one by one
_WIDE = 8  # with more numbers than this to an input, rows are far cheaper in bulk
_MOST_WHOLE, _MOST_CACHED = 50_000_000, 6_000_000  # numbers, among all that share the memory


class KernelLike(Protocol):
    def gram(self, a: Array, b: Array) -> Floats: ...
    def diag(self, a: Array) -> Floats: ...
    def matrix(self, inputs: Array, batch_width: int) -> Floats: ...


class Rows:
    """Rows are worked out when they are asked for, and the latest are kept in bounded memory."""

    def __init__(self, compute: Callable[[int], Floats], diag: Floats, sharers: int = 1) -> None:
        cached = lru_cache(_MOST_CACHED // sharers // len(diag))
        self.diag = diag
        self.row = row = cached(compute)

        def distances(i: int) -> Floats:
            """From xᵢ in feature space. The floor is for twins, and for invalid kernels."""
            own = diag.item(i)
            return np.sqrt(np.maximum(diag - 2 * row(i) + own, 2e-16 * abs(own) + 1e-280))

        self.distances = cached(distances)


class GramRows(Rows):
    def __init__(
        self, kernel: KernelLike, inputs: Array, sharers: int = 1, whole: Floats | None = None
    ) -> None:
        count = len(inputs)
        fits = count * count <= _MOST_WHOLE // max(2, sharers)
        if whole is None and (count <= _SMALL or (fits and inputs.size > _WIDE * count)):
            whole = kernel.matrix(inputs, batch_width=800)
        self._kernel, self._inputs, self._sharers, self._whole = kernel, inputs, sharers, whole
        by_column = np.asfortranarray(inputs) if whole is None else inputs

        def compute(i: int) -> Floats:
            return kernel.gram(inputs[i : i + 1], by_column)[0] if whole is None else whole[i]

        diag = kernel.diag(inputs) if whole is None else whole.diagonal().copy()
        super().__init__(compute, diag, sharers)

    def among(self, rows: Ints) -> "GramRows":
        """The matrix of these points alone. `rows` ascend."""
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
            total += weights[i] * self.row(i)
        return total

    def mean(self) -> float:
        if self._whole is not None:
            return float(self._whole.mean())
        x, total = np.asfortranarray(self._inputs), 0.0
        for rows in batches(len(x), 16 * len(x)):  # by symmetry, only the lower triangle
            block = self._kernel.gram(x[rows], x[: rows.stop])
            total += 2 * block.sum() - block[:, rows].sum()
        return total / len(x) ** 2


def weighted_sum(grams: Sequence[Rows], weights: Floats) -> Rows:
    diag = weights @ [k.diag for k in grams]
    return Rows(lambda i: weights @ np.array([k.row(i) for k in grams]), diag, sharers=2)
