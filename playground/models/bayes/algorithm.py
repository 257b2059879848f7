"""Bayes' rule with a Gaussian density for each class.

    p(c | x) ∝ p(c) · N(x | μ_c, Σ_c)

μ_c and Σ_c maximise the likelihood of the class's training points. The three models differ only
in what Σ_c may be. Each takes `groups`, which holds each class's points (N_c × D), and gives
each class's density.
"""

from dataclasses import replace
from functools import reduce

import numpy as np

from playground.core.arrays import Floats, batches
from playground.core.progress import checkpoint
from playground.numerics.gaussians import Gaussian, mean_of


def naive_bayes(groups: list[Floats], epsilon: float) -> list[Gaussian]:
    """Σ_c is diagonal: within a class, the inputs are independent."""
    overall = overall_variances(groups)
    scales = np.sqrt(overall)
    return [Gaussian.of(mean_of(x), variances(x) + epsilon * overall, scales) for x in groups]


def lda(groups: list[Floats], s: float) -> list[Gaussian]:
    """All classes share one Σ, which makes the boundaries straight."""
    S = reduce(np.add, map(scatter, groups)) / sum(map(len, groups))
    pooled = shrunk_gaussian(mean_of(groups[0]), S, s, overall_variances(groups))
    return [replace(pooled, mean=mean_of(x)) for x in groups]


def qda(groups: list[Floats], s: float) -> list[Gaussian]:
    """Each class has a Σ_c of its own."""
    overall = overall_variances(groups)
    return [shrunk_gaussian(mean_of(x), scatter(x) / len(x), s, overall) for x in groups]


def variances(x: Floats) -> Floats:
    return np.square(x - mean_of(x)).mean(axis=0)


def overall_variances(groups: list[Floats]) -> Floats:
    """Each input's, over all classes. A few columns are joined at a time."""
    blocks = batches(groups[0].shape[1], sum(map(len, groups)))
    return np.concatenate([variances(np.vstack([x[:, j] for x in groups])) for j in blocks])


def scatter(x: Floats) -> Floats:
    """Σᵢ (xᵢ − μ)(xᵢ − μ)ᵀ."""
    checkpoint()
    offsets = x - mean_of(x)
    return offsets.T @ offsets


def shrunk_gaussian(mu: Floats, S: Floats, s: float, overall: Floats) -> Gaussian:
    """Σ = (1 − s) S + s (tr S / D) I. `overall` is each input's variance over all classes."""
    d = len(mu)
    circle = s * np.trace(S) / d
    return Gaussian.of(mu, (1 - s) * S + circle * np.eye(d), np.sqrt(overall + circle))


def log_joint(x: Floats, priors: Floats, densities: list[Gaussian]) -> Floats:
    """ln p(c) + ln p(x | c), classes × N. The largest in each column wins."""
    return np.log(priors)[:, None] + [density.log_density(x) for density in densities]


def lines(priors: Floats, densities: list[Gaussian]) -> tuple[Floats, Floats]:
    """With a shared Σ, the square of x cancels, and w_c · (x − μ₁) + b_c is left. Gives w and b."""
    mu = np.array([density.mean for density in densities]) - densities[0].mean
    w = densities[0].solve(mu)  # Σ⁻¹ μ_c
    return w, np.log(priors) - (w * mu).sum(axis=1) / 2
