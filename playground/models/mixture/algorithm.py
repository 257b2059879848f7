"""A mixture of Gaussians, by expectation-maximisation (EM).

    p(x) = Σₖ πₖ N(x | μₖ, Σₖ)        ln L = Σᵢ ln p(xᵢ)

Two half-steps take turns, and neither can lower the likelihood L:

    E   rᵢₖ = πₖ N(xᵢ | μₖ, Σₖ) / p(xᵢ), component k's responsibility for point i
    M   πₖ, μₖ and Σₖ = the share, mean and covariance of the points, weighted by rᵢₖ

L has no maximum: a component that shrinks onto one point has an infinite density there.
So no variance may go below a floor. Raising the smaller ones to it gives the likeliest Σₖ that is
allowed, so M still cannot lower L.

Like k-means, it ends in a local optimum that depends on the start.
"""

from collections.abc import Iterator

import numpy as np

from playground.core.arrays import Floats
from playground.numerics.mixtures import (
    Components,
    diagonal_scatter,
    log_joint,
    normalised,
    scatter,
)


def em(
    x: Floats, mixture: Components, covariance: str, floor: float | Floats
) -> Iterator[tuple[Components, Floats]]:
    """Yield the start and then each round's mixture, with its ln L. x is N × D.

    With a first axis more on the mixture, and perhaps on x and the floor, runs go side by side.
    """
    while True:
        r, log_p = expect(x, mixture)
        yield mixture, log_p.sum(axis=-1)
        mixture = maximise(x, r, covariance, floor)


def expect(x: Floats, mixture: Components) -> tuple[Floats, Floats]:
    """The responsibilities, K × N, and each ln p(xᵢ). Logarithms keep small densities from 0."""
    return normalised(log_joint(x, mixture))


def maximise(x: Floats, r: Floats, covariance: str, floor: float | Floats) -> Components:
    """The likeliest components, if each had its share r of the points."""
    sizes = r.sum(axis=-1, keepdims=True)
    means = r @ x / sizes
    if covariance == "full":
        variances, axes = np.linalg.eigh(scatter(x, r, means) / sizes[..., None])
    else:
        variances, axes = diagonal_scatter(x, r, means) / sizes, None
    if covariance == "spherical":
        variances[:] = variances.mean(axis=-1, keepdims=True)
    weights = sizes[..., 0] / r.shape[-1]
    return Components(weights, means, axes, np.maximum(variances, floor), variances)
