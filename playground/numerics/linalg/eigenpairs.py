"""The factorisations behind principal components."""

from contextlib import suppress

import numpy as np

from playground.core.arrays import Floats

EPSILON = float(np.finfo(float).eps)


def centre_gram(gram: Floats) -> Floats:
    """Turns K into K̃, in place: the Gram matrix of φ − μ. Returns the means of K's rows."""
    means = gram.mean(axis=1)
    gram -= means
    gram -= (means - means.mean())[:, None]
    return means


def leading_eigenpairs(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    """A symmetric matrix's largest eigenvalues, largest first, and their vectors as columns."""
    if len(matrix) > 10 * (count + 10):
        from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

        # The shift keeps it from chasing the digits of eigenvalues that are only rounding.
        size = max(matrix.max(), -matrix.min()) or 1.0
        shifted = LinearOperator(matrix.shape, lambda v: matrix @ v / size + v, dtype=float)
        start = np.random.default_rng(0).normal(size=len(matrix))
        with suppress(ArpackError):
            values, vectors = eigsh(shifted, count, which="LA", v0=start, maxiter=200)
            return size * (values[::-1] - 1), vectors[:, ::-1]
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1][:count], vectors[:, ::-1][:, :count]


def scatter_eigenpairs(rows: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues of XᵀX that are above rounding, largest first, and their vectors as rows."""
    if len(rows) > rows.shape[1] > 100:
        # Several times faster than the SVD, at the cost of the faintest axes.
        values, vectors = leading_eigenpairs(rows.T @ rows, rows.shape[1])
        real = values > values[0] * EPSILON * rows.shape[1]
        return values[real], vectors.T[real]
    _, lengths, axes = np.linalg.svd(rows, full_matrices=False)
    real = (lengths > lengths[0] * EPSILON * max(rows.shape)) & (lengths**2 > 0)
    return lengths[real] ** 2, axes[real]
