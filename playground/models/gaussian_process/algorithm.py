"""Gaussian process regression: a normal distribution over curves, conditioned on the points.

Before any point is seen, f has the mean 0 and the covariance k(x, z). A target is f(x) plus noise
of variance σ², so the N targets t have the covariance C = K + σ²I. Once they are seen, f is still
normal. With k* for the N covariances k(xₙ, x):

    mean[f(x)] = k*ᵀ C⁻¹ t
    cov[f(x), f(z)] = k(x, z) − k*(x)ᵀ C⁻¹ k*(z)

The mean is a sum of kernels with the weights C⁻¹t, as in kernel ridge regression with λ = σ².
C comes factored: `C.solve(b)` is C⁻¹b, and `C.whiten(b)` is Wb, where WᵀW = C⁻¹.
"""

import numpy as np

from playground.core.arrays import Floats
from playground.numerics.linalg.covariances import Covariance


def weights(C: Covariance, t: Floats) -> Floats:
    return C.solve(t)


def variance(C: Covariance, k_star: Floats, prior: Floats) -> Floats:
    """Of f at Q inputs. k_star is N × Q, and `prior` holds their k(x, x)."""
    explained = np.square(C.whiten(k_star)).sum(axis=0)
    return np.maximum(prior - explained, 0)  # rounding can take it below 0


def covariance(C: Covariance, k_star: Floats, prior: Floats) -> Floats:
    """Of f between Q inputs. `prior` is their Q × Q matrix k(x, z)."""
    V = C.whiten(k_star)
    return prior - V.T @ V


def sample(covariance: Floats, z: Floats) -> Floats:
    """Draws with this covariance and the mean 0, from standard normal ones (Q × draws).

    Any square root would do. The symmetric one changes only a little when a point moves a little.
    """
    s, U = np.linalg.eigh(covariance)
    return (U * np.sqrt(np.maximum(s, 0))) @ (U.T @ z)


def log_marginal_likelihood(C: Covariance, t: Floats) -> float:
    """ln p(t) = ln N(t | 0, C): how well the prior foretold the targets."""
    misfit = t @ C.solve(t)
    complexity = C.log_det()  # a prior that allows many curves gives little to any one
    return float(-0.5 * (misfit + complexity + len(t) * np.log(2 * np.pi)))


def leave_one_out(C: Covariance, t: Floats) -> Floats:
    """tᵢ less its prediction from the other rows, which are centred on their own mean."""
    mean_of_others = (t.sum() - t) / (len(t) - 1)
    return (C.solve(t) - mean_of_others * C.solve(np.ones(len(t)))) / C.inverse_diagonal()
