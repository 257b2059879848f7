"""Bayes' rule with a Gaussian density for each class.

    p(c | x) ∝ p(c) · N(x | μ_c, Σ_c)

μ_c and Σ_c maximise the likelihood of the class's training points. The three models differ only
in what Σ_c may be. Each takes `groups`, which holds each class's points (N_c × D), and gives
each class's density.
"""

from dataclasses import replace

import numpy as np

from playground.core.arrays import Floats
from playground.core.progress import checkpoint
from playground.numerics.gaussians import Gaussian, mean_of


def naive_bayes(groups: list[Floats], epsilon: float) -> list[Gaussian]:
    """Σ_c is diagonal: within a class, the inputs are independent."""
    overall = variances(np.vstack(groups))
    scales = np.sqrt(overall)
    return [Gaussian.of(mean_of(x), variances(x) + epsilon * overall, scales) for x in groups]


def lda(groups: list[Floats], s: float) -> list[Gaussian]:
    """All classes share one Σ, which makes the boundaries straight."""
    offsets = np.vstack([x - mean_of(x) for x in groups])
    pooled = shrunk_gaussian(offsets, s, variances(np.vstack(groups)))
    return [replace(pooled, mean=mean_of(x)) for x in groups]


def qda(groups: list[Floats], s: float) -> list[Gaussian]:
    """Each class has a Σ_c of its own."""
    overall = variances(np.vstack(groups))
    return [shrunk_gaussian(x, s, overall) for x in groups]


def variances(x: Floats) -> Floats:
    return np.square(x - mean_of(x)).mean(axis=0)


def shrunk_gaussian(x: Floats, s: float, overall: Floats) -> Gaussian:
    """Σ = (1 − s) S + s (tr S / D) I. `overall` is each input's variance over all classes."""
    checkpoint()
    (n, d), mu = x.shape, mean_of(x)
    offsets = x - mu
    scatter = offsets.T @ offsets / n  # S
    circle = s * np.trace(scatter) / d
    return Gaussian.of(mu, (1 - s) * scatter + circle * np.eye(d), np.sqrt(overall + circle))


def log_joint(x: Floats, priors: Floats, densities: list[Gaussian]) -> Floats:
    """ln p(c) + ln p(x | c), classes × N. The largest in each column wins."""
    return np.log(priors)[:, None] + [density.log_density(x) for density in densities]


def lines(priors: Floats, densities: list[Gaussian]) -> tuple[Floats, Floats]:
    """With a shared Σ, the square of x cancels, and w_c · (x − μ₁) + b_c is left. Gives w and b."""
    mu = np.array([density.mean for density in densities]) - densities[0].mean
    w = densities[0].solve(mu)  # Σ⁻¹ μ_c
    return w, np.log(priors) - (w * mu).sum(axis=1) / 2
