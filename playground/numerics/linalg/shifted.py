"""Solves (K + λI) X = B by Cholesky's method, a block at a time, so that the work can stop."""

import numpy as np

from playground.core.arrays import Floats, batches
from playground.core.progress import checkpoint

_BLOCK = 192


def solve_shifted(K: Floats, lam: float, right: Floats) -> Floats:
    """K + λI must be positive definite, by more than rounding."""
    blocks = [slice(start, start + _BLOCK) for start in range(0, len(K), _BLOCK)]
    if len(blocks) <= 2:
        return np.linalg.solve(K + lam * np.eye(len(K)), right).astype(float)
    L, x = np.zeros(K.shape), right.astype(float)
    for own in blocks:
        checkpoint(own.start / len(K))
        done, below = slice(own.start), slice(own.stop, None)
        column = K[own.start :, own].copy()
        for rows in batches(len(column), 400):
            column[rows] -= L[own.start :, done][rows] @ L[own, done].T
        size = column.shape[1]
        L[own, own] = np.linalg.cholesky(column[:size] + lam * np.eye(size))
        inverse = np.linalg.inv(L[own, own])
        L[below, own] = column[size:] @ inverse.T
        x[own] = inverse @ (x[own] - L[own, done] @ x[done])
    for own in reversed(blocks):
        below = slice(own.stop, None)
        x[own] = np.linalg.solve(L[own, own].T, x[own] - L[below, own].T @ x[below])
    return x
