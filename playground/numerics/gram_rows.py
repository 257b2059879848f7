"""Gram matrices for solvers that need only some of their rows."""

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from operator import iadd
from typing import Protocol

import numpy as np

from playground.core.arrays import Array, Floats, Ints, batches

SMALL = 320  # up to here, the whole matrix costs less than a few rows one by one
_WIDE = 8  # with more numbers than this to an input, rows are far cheaper in bulk
_MOST_WHOLE, _MOST_CACHED = 50_000_000, 6_000_000  # numbers, among all that share the memory


class KernelLike(Protocol):
    def gram(self, a: Array, b: Array) -> Floats: ...
    def diag(self, a: Array) -> Floats: ...
    def matrix(self, inputs: Array) -> Floats: ...


class _Kept(dict[int, Floats]):
    """A cache without a limit. It is made far more quickly than an `lru_cache`."""

    def __init__(self, compute: Callable[[int], Floats]) -> None:
        self.compute = compute

    def __missing__(self, i: int) -> Floats:
        self[i] = found = self.compute(i)
        return found


class Rows:
    """Rows are worked out when they are asked for, and the latest are kept in bounded memory."""

    whole: Floats | None = None  # all the rows, if they are at hand

    def __init__(self, compute: Callable[[int], Floats], diag: Floats, sharers: int = 1) -> None:
        self.diag, self._room = diag, _MOST_CACHED // sharers // len(diag)
        self.row = row = self.cached(compute)

        def distances(i: int) -> Floats:
            """From xᵢ in feature space. The floor is for twins, and for invalid kernels."""
            own = diag.item(i)
            return np.sqrt(np.maximum(diag - 2 * row(i) + own, 2e-16 * abs(own) + 1e-280))

        self.distances = self.cached(distances)

    def cached(self, compute: Callable[[int], Floats]) -> Callable[[int], Floats]:
        """For any function that gives a row's worth of numbers for each point."""
        if self._room >= len(self.diag):
            return _Kept(compute).__getitem__
        return lru_cache(self._room)(compute)

    @staticmethod
    def of(whole: Floats) -> "Rows":
        k = Rows(whole.__getitem__, whole.diagonal().copy())
        k.whole = whole
        return k

    def rows(self, chosen: Ints) -> Floats:
        if self.whole is not None:
            return self.whole.take(chosen, axis=0)
        return np.array([self.row(i) for i in chosen.tolist()])

    def times(self, weights: Floats) -> Floats:
        """K · weights, from the rows whose weight is not 0."""
        if self.whole is not None and len(weights) <= SMALL:
            return weights @ self.whole
        total, used = np.zeros(len(weights)), np.flatnonzero(weights)
        for some in batches(len(used), 8 * len(weights)):
            total += weights[used[some]] @ self.rows(used[some])
        return total


class GramRows(Rows):
    def __init__(self, kernel: KernelLike, inputs: Array, sharers: int = 1) -> None:
        count, whole = len(inputs), None
        fits = count * count <= _MOST_WHOLE // max(2, sharers)
        if count <= SMALL or (fits and inputs.size > _WIDE * count):
            whole = kernel.matrix(inputs)
        self._kernel, self._inputs, self._sharers, self.whole = kernel, inputs, sharers, whole
        self._parts: dict[bytes, Rows] = {}
        if whole is None:
            columns = np.asfortranarray(inputs)
            diag = kernel.diag(inputs)
            super().__init__(lambda i: kernel.gram(inputs[i : i + 1], columns)[0], diag, sharers)
        else:
            super().__init__(whole.__getitem__, whole.diagonal().copy(), sharers)

    def among(self, rows: Ints) -> Rows:
        """The matrix of these points alone. `rows` ascend."""
        if len(rows) == len(self._inputs):
            return self
        if (whole := self.whole) is None:
            return GramRows(self._kernel, self._inputs[rows], self._sharers)
        if len(whole) <= SMALL:
            if (key := rows.tobytes()) not in self._parts:
                self._parts[key] = Rows.of(whole.take(rows, axis=0).take(rows, axis=1))
            return self._parts[key]
        return Rows(lambda i: whole[rows.item(i)].take(rows), self.diag[rows], self._sharers)

    def mean(self) -> float:
        if self.whole is not None:
            return float(self.whole.mean())
        x, total = np.asfortranarray(self._inputs), 0.0
        for rows in batches(len(x), 16 * len(x)):  # by symmetry, only the lower triangle
            block = self._kernel.gram(x[rows], x[: rows.stop])
            total += 2 * block.sum() - block[:, rows].sum()
        return total / len(x) ** 2


def weighted_sum(grams: Sequence[Rows], weights: Floats) -> Rows:
    diag = weights @ [k.diag for k in grams]
    wholes = [k.whole for k in grams if k.whole is not None]
    if len(wholes) == len(grams) and len(diag) <= SMALL:
        terms = [w * whole for w, whole in zip(weights.tolist(), wholes, strict=True) if w]
        return Rows.of(reduce(iadd, terms or [0 * wholes[0]]))
    return Rows(lambda i: weights @ np.array([k.row(i) for k in grams]), diag, sharers=2)
