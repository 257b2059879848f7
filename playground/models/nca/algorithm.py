"""Neighbourhood components analysis: learn the distance that k-NN then votes with.

    d(x, z) = ‖A (x − z)‖
    pᵢⱼ = exp(−d(xᵢ, xⱼ)²) / Σₖ≠ᵢ exp(−d(xᵢ, xₖ)²)
    E(A) = 1 − (1/N) Σᵢ pᵢ,  where pᵢ = Σⱼ [yⱼ = yᵢ] pᵢⱼ

Each point picks another as its neighbour, with chances pᵢⱼ. E is the expected share that pick the
wrong class: a leave-one-out error that is smooth in A, so that descent can lower it.
"""

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.models.nca.pairs import near_pairs
from playground.numerics.optimisers import Descent, descend

MARGIN = 30  # a pair with pᵢⱼ < exp(−30) may be left out


def soft_error(a: Floats, x: Floats, y: Ints) -> tuple[float, Floats]:
    """E and ∂E/∂A. A is D × D, x is N × D, and y is N. With wᵢⱼ = pᵢⱼ ([yⱼ = yᵢ] − pᵢ):

    ∂E/∂A = (2/N) A Σᵢⱼ wᵢⱼ (xᵢ − xⱼ)(xᵢ − xⱼ)ᵀ
    """
    right_picks, scatter = 0.0, np.zeros_like(a)
    for pairs in near_pairs(x @ a.T, MARGIN):  # a block of points i, with their partners j ≠ i
        p = np.exp(pairs.exponents)
        p /= pairs.total(p)
        right = p * pairs.equal(y)
        right_picks += right.sum()
        scatter += pairs.scatter(right - p * pairs.total(right), x)
    return max(0.0, 1 - right_picks / len(x)), 2 / len(x) * a @ scatter


def learn_metric(x: Floats, y: Ints, start: Floats, steps: int) -> Descent:
    """Steps of A ← A − H⁻¹ ∂E/∂A, where L-BFGS estimates the curvature H. Its path holds A flat."""

    def objective(a: Floats) -> tuple[float, Floats]:
        error, gradient = soft_error(a.reshape(start.shape), x, y)
        return error, gradient.ravel()

    return descend(objective, start.ravel(), steps, 1e-5, 1e-6, stride=0.5)
