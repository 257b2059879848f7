"""Array types, and the few array helpers that every layer needs."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playground.core.progress import checkpoint

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Array = NDArray[Any]

_CELLS_PER_BATCH = 400_000


def batches(count: int, width: int) -> Iterator[slice]:
    """Slices of range(count) whose (rows × width) tables stay small. Work can stop between them."""
    rows = max(1, _CELLS_PER_BATCH // max(1, width))
    for start in range(0, count, rows):
        checkpoint()
        yield slice(start, min(start + rows, count))


def grid_nodes(xs: Floats, ys: Floats) -> Floats:
    """Every (x, y) of a grid, row by row: shape (len(ys) · len(xs), 2)."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])


def stable_uniform(ids: Ints, seed: int) -> Floats:
    """A number in [0, 1) for each id that depends on that id and the seed alone (SplitMix64)."""
    offset = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    bits = ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + offset
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return ((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


def stable_argsort(counts: Ints) -> Ints:
    """Of whole numbers from 0 up. In 16 bits or fewer, numpy sorts them in linear time."""
    return counts.astype(np.min_scalar_type(counts.max(initial=0))).argsort(kind="stable")


def stable_order(ids: Ints, seed: int) -> Ints:
    """The rows, shuffled so that two of them keep their order whatever others come and go."""
    return np.argsort(stable_uniform(ids, seed))


def squared_distances(a: Floats, b: Floats) -> Floats:
    """‖aᵢ − bⱼ‖², shape (len(a), len(b))."""
    if a.shape[1] <= 8:
        # Differences first: exact zeros, and no digits lost far from the origin.
        total = np.square(a[:, 0, None] - b[:, 0])
        for axis in range(1, a.shape[1]):
            total += np.square(a[:, axis, None] - b[:, axis])
        return total
    origin = b[0] if len(b) else 0.0
    a, b = a - origin, b - origin
    return np.maximum((a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1) - 2 * a @ b.T, 0.0)
