"""Factorisations that keep the digits of small rows and columns beside huge ones."""

import numpy as np

from playground.core.arrays import Floats, Ints


def graded_triangle(matrix: Floats) -> tuple[Floats, Ints]:
    """R, and the order of the columns in which the matrix is QR. Its rows may differ in size."""
    from scipy.linalg import qr  # slow to import

    # Householder's method keeps its digits only if the heavier rows come first.
    sizes = np.abs(matrix).max(axis=1)
    heaviest = np.argsort(-sizes)[: np.count_nonzero(sizes)]
    triangle, order = qr(matrix[heaviest], mode="r", pivoting=True)
    return triangle, order


def graded_svd(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """U, σ and V by Jacobi's method, which finds even the least σ if columns differ in size."""
    from scipy.linalg.lapack import dgejsv

    tall = np.pad(matrix, ((0, max(0, matrix.shape[1] - len(matrix))), (0, 0)))
    sigma, left, right, scale, _, _ = dgejsv(tall, joba=0, jobr=0, jobp=0)
    return left[: len(matrix)], sigma * (scale[0] / scale[1]), right


def graded_solve(matrix: Floats, right: Floats) -> Floats:
    """For a positive semidefinite matrix, whose diagonal may span any range. It is overwritten."""
    scales = (matrix.diagonal() + 1e-300) ** -0.5
    matrix *= scales
    matrix *= scales[:, None]
    matrix.flat[:: len(matrix) + 1] = 1 + 1e-15  # never singular
    return scales * np.linalg.solve(matrix, scales * right)
