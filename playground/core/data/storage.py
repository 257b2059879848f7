"""A large table stays in the type that it came in: MNIST is 55 MB as bytes, and 439 as floats."""

from collections.abc import Iterator
from typing import Any, cast

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from playground.core.arrays import Array, Floats, Mask

MOST_AS_FLOATS = 10_000_000  # cells
_BLOCK = 256  # rows. So many squares of bytes add up exactly in float32


class AsFloats(NDArrayOperatorsMixin):
    """Reads as an array of floats, so that no arithmetic on bytes can wrap around.

    Indexing converts only what it picks. Any other use converts the whole table.
    """

    dtype = np.dtype(float)

    def __init__(self, stored: Array) -> None:
        self._stored = stored
        self.shape, self.ndim, self.size = stored.shape, stored.ndim, stored.size

    def __len__(self) -> int:
        return len(self._stored)

    def __getitem__(self, index: Any) -> Floats:
        return self._stored[index].astype(float)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return self._stored.astype(dtype or float)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        arrays = (np.asarray(each) if isinstance(each, AsFloats) else each for each in inputs)
        return getattr(ufunc, method)(*arrays, **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(np.asarray(self), name)


def as_floats(values: Array) -> Floats:
    if values.dtype == float or values.size <= MOST_AS_FLOATS:
        return values.astype(float, copy=False)
    return cast(Floats, AsFloats(values))


def stored(values: Array) -> Array:
    """Floats, unless there are too many."""
    return values if values.size > MOST_AS_FLOATS else values.astype(float, copy=False)


@np.errstate(all="ignore")
def narrowed(values: Array, dtype: np.dtype[Any]) -> Array:
    """In this type, if that changes none of them."""
    cast = values.astype(dtype, copy=False)
    return cast if cast is values or np.array_equal(cast, values, equal_nan=True) else values


def blocks(values: Array) -> Iterator[Array]:
    return (values[start : start + _BLOCK] for start in range(0, len(values), _BLOCK))


def same(a: object, b: object) -> bool:
    if a is b:
        return True
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        pairs = zip(blocks(a), blocks(b), strict=True) if a.size > MOST_AS_FLOATS else [(a, b)]
        return a.shape == b.shape and all(same_cells(*pair).all() for pair in pairs)
    return not (isinstance(a, np.ndarray) or isinstance(b, np.ndarray)) and a == b


def same_cells(a: Array, b: Array) -> Mask:
    """NaN is the same as NaN."""
    return (a == b) | ((a != a) & (b != b)) if a.dtype.kind in "fO" else a == b


def byte_spreads(values: Array) -> Floats:
    """Each column's standard deviation, from exact sums."""
    sums, squares = np.zeros((2, values.shape[1]))
    for block in blocks(values):
        floats = block.astype(np.float32)
        sums += floats.sum(axis=0)
        squares += np.einsum("ij,ij->j", floats, floats)
    return np.sqrt(np.maximum(len(values) * squares - sums * sums, 0)) / len(values)
