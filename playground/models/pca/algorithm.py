"""Principal component analysis: the M perpendicular axes along which N points spread most.

    zⱼ(x) = uⱼ · (x − μ),  x̃ = μ + Σⱼ zⱼ uⱼ,  j = 1 … M

The axes uⱼ are the leading eigenvectors of the covariance matrix, and no others make the mean of
‖x − x̃‖² lower. In a kernel's feature space each is a weighted sum of the training points:

    K̃ αⱼ = eⱼ αⱼ,  ‖αⱼ‖² = 1 / eⱼ,  zⱼ(x) = Σᵢ αᵢⱼ k̃(x, xᵢ)

where K̃ is K less its row and column means, plus its overall mean, and eⱼ is its eigenvalue.
"""

import numpy as np

from playground.core.arrays import Floats
from playground.numerics.linalg.eigenpairs import (
    EPSILON,
    centre_gram,
    leading_eigenpairs,
    scatter_eigenpairs,
)


def principal_axes(x: Floats) -> tuple[Floats, Floats, Floats]:
    """μ, every axis with any spread (a row each, widest first), and their variances. x is N × D."""
    offsets = x - x[0]  # these keep their digits far from the origin
    mean = offsets.mean(axis=0)
    offsets -= mean
    scatters, u = scatter_eigenpairs(offsets)
    return x[0] + mean, u, scatters / len(x)


def kernel_axes(K: Floats, M: int) -> tuple[Floats, Floats, Floats, Floats]:
    """α and the points' own z (both N × M), and each point's φ·μ and ‖φ − μ‖². K is overwritten."""
    rounding = 8 * EPSILON * len(K) * max(K.max(), -K.min())
    means = centre_gram(K)
    lam, v = leading_eigenpairs(K, M)
    lengths, v = np.sqrt(lam[lam > rounding]), v[:, lam > rounding]
    # Weights that add up to 0 do the centring of k̃, but for one constant on each axis.
    alpha = (v - v.mean(axis=0)) / lengths
    return alpha, v * lengths, means, K.diagonal().copy()
