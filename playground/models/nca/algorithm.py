"""Neighbourhood components analysis: learn the distance that k-NN then votes with.

    d(x, z) = ‖A (x − z)‖
    pᵢⱼ = exp(−d(xᵢ, xⱼ)²) / Σₖ≠ᵢ exp(−d(xᵢ, xₖ)²)
    E(A) = 1 − (1/N) Σᵢ pᵢ,  where pᵢ = Σⱼ [yⱼ = yᵢ] pᵢⱼ

Each point picks another as its neighbour, with chances pᵢⱼ. E is the expected share that pick the
wrong class: a leave-one-out error that is smooth in A, so that descent can lower it.
"""

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.models.nca.pairs import pairs_to_measure
from playground.numerics.optimisers import Descent, descend

MARGIN = 30  # a pair with pᵢⱼ < exp(−30) is left out


def soft_error(a: Floats, x: Floats, y: Ints) -> tuple[float, Floats]:
    """E and ∂E/∂A. A is D × D, x is N × D, and y is N. With wᵢⱼ = pᵢⱼ ([yⱼ = yᵢ] − pᵢ):

    ∂E/∂A = (2/N) A Σᵢⱼ wᵢⱼ (xᵢ − xⱼ)(xᵢ − xⱼ)ᵀ
    """
    z = x @ a.T
    # Their product is −d², but for ‖zᵢ‖², which cancels in pᵢⱼ.
    left = np.column_stack([2 * z, -np.ones(len(z))])
    right = np.column_stack([z, (z * z).sum(axis=1)])
    right_picks = 0.0
    crossed, column_sums = np.zeros_like(a), np.zeros(len(x))
    for i, j in pairs_to_measure(z, MARGIN):
        exponents = left[i] @ right.take(j, axis=0).T
        np.fill_diagonal(exponents, -np.inf)  # no point picks itself
        exponents -= exponents.max(axis=1, keepdims=True)
        p = np.exp(exponents, where=exponents > -MARGIN, out=np.zeros(exponents.shape))
        p *= 1 / p.sum(axis=1, keepdims=True)
        w = (y[i, None] == y[j]).astype(float)
        p_i = np.vecdot(p, w)
        w -= p_i[:, None]
        w *= p
        right_picks += p_i.sum()
        crossed += x[i].T @ (w @ x.take(j, axis=0))
        column_sums[j] += w.sum(axis=0)
    scatter = (x.T * column_sums) @ x - crossed - crossed.T  # the rows of w add up to 0
    return max(0.0, 1 - right_picks / len(x)), 2 / len(x) * a @ scatter


def learn_metric(x: Floats, y: Ints, start: Floats, steps: int) -> Descent:
    """Steps of A ← A − H⁻¹ ∂E/∂A, where L-BFGS estimates the curvature H. Its path holds A flat."""

    def objective(a: Floats) -> tuple[float, Floats]:
        error, gradient = soft_error(a.reshape(start.shape), x, y)
        return error, gradient.ravel()

    return descend(objective, start.ravel(), steps, 1e-5, 1e-6, stride=0.5)
