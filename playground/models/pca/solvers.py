"""The factorisations behind PCA, and a memory of the last few."""

from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.progress import checkpoint
from playground.kernels import Kernel

EPSILON = float(np.finfo(float).eps)

_WIDE = 100
_SPARE_VECTORS, _MAX_ROUNDS = 10, 100
_MAX_LANDMARKS = 120

T = TypeVar("T")
_recent: deque[tuple[Any, Array, Any]] = deque(maxlen=3)


def remembered(inputs: Array, question: Any, work: Callable[[], T]) -> T:
    """What `work` gives, unless the same question was lately asked of equal inputs."""
    for asked, of, answer in tuple(_recent):
        if asked == question and np.array_equal(of, inputs):
            return answer
    answer = work()
    _recent.append((question, inputs.copy(), answer))
    return answer


def principal_axes(x: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean, every axis with any spread (a row each, widest first), and their variances."""
    # Offsets from one of the points keep their digits far from the origin.
    centred = x - x[0]
    shift = centred.mean(axis=0)
    centred -= shift
    checkpoint()
    if len(x) > x.shape[1] > _WIDE:
        # Several times faster than the SVD, at the cost of the faintest axes.
        squares, columns = np.linalg.eigh(centred.T @ centred)
        squares, axes = squares[::-1], columns.T[::-1]
        real = squares > squares[0] * EPSILON * x.shape[1]
    else:
        _, lengths, axes = np.linalg.svd(centred, full_matrices=False)
        squares = np.square(lengths)
        real = (lengths > lengths[0] * EPSILON * max(x.shape)) & (squares > 0)
    return x[0] + shift, axes[real], squares[real] / len(x)


def leading_eigenpairs(matrix: Floats, count: int) -> tuple[Floats, Floats, bool]:
    """A symmetric matrix's largest eigenvalues, their vectors as columns, and whether they settled.

    A large one is solved within a small subspace, which grows by what the answers still miss
    (block Lanczos with restarts). Whole blocks find repeated eigenvalues, as of a perfect ring.
    """
    size, width = len(matrix), count + _SPARE_VECTORS
    if size <= 10 * width:
        values, vectors = np.linalg.eigh(matrix)
        return values[::-1][:count], vectors[:, ::-1][:, :count], True
    basis = images = np.empty((size, 0))
    misses = np.random.default_rng(0).normal(size=(size, width))
    for _ in range(_MAX_ROUNDS):
        checkpoint()
        for _ in range(2):  # once leaves rounding errors along the basis
            misses = np.linalg.qr(misses - basis @ (basis.T @ misses))[0]
        basis, images = np.hstack([basis, misses]), np.hstack([images, matrix @ misses])
        values, mixes = np.linalg.eigh(basis.T @ images)
        values, mixes = values[::-1], mixes[:, ::-1]
        vectors = basis @ mixes[:, :width]
        misses = images @ mixes[:, :width] - vectors * values[:width]
        worst = np.linalg.norm(misses[:, :count], axis=0).max()
        if settled := bool(worst <= 1e-12 * np.abs(values).max()):
            break
        if basis.shape[1] >= 6 * width:
            basis, images = basis @ mixes[:, : 3 * width], images @ mixes[:, : 3 * width]
    return values[:count], vectors[:, :count], settled


def landmarks(kernel: Kernel, x: Array) -> tuple[Ints, Floats]:
    """A few rows that nearly span the feature space, and every row's coordinates in their span.

    Each is the row that those before it serve worst: a pivoted Cholesky factorisation.
    """
    missing = np.array(kernel.diag(x), float)
    enough, rows = 1e-4 * missing.sum(), list[int]()
    features = np.empty((_MAX_LANDMARKS, len(x)))
    while len(rows) < _MAX_LANDMARKS and missing.sum() > enough:
        checkpoint()
        row, done = int(missing.argmax()), features[: len(rows)]
        column = kernel.gram(x[row : row + 1], x)[0] - done[:, row] @ done
        features[len(rows)] = column / np.sqrt(missing[row])
        missing -= np.square(features[len(rows)])
        rows.append(row)
    return np.array(rows, int), features[: len(rows)].T
