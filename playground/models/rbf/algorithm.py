"""Regression on M radial basis functions, for N points (xₙ, tₙ).

    y(x) = w₀ + Σⱼ wⱼ φⱼ(x),  φⱼ(x) = exp(−(x − μⱼ)² / 2s²),  j = 1 … M
    E(w) = ½ Σₙ (y(xₙ) − tₙ)² + ½ λ Σⱼ wⱼ²

Only w is learned, and y is linear in w: this is least squares on the design matrix Φ.
"""

import numpy as np

from playground.core.arrays import Floats
from playground.numerics.linalg.least_squares import LeastSquares


def centres(x: Floats, M: int) -> Floats:
    """μ, shape (M,): evenly from the smallest x to the largest. A single one is in the middle."""
    return np.linspace(x.min(), x.max(), M) + (np.ptp(x) / 2 if M == 1 else 0)


def design(x: Floats, mu: Floats, s: float) -> Floats:
    """Φ, shape (N, M + 1). Its first column is for w₀."""
    return np.column_stack([np.ones(len(x)), np.exp(-0.5 * np.square((x[:, None] - mu) / s))])


def best_weights(phi: Floats, t: Floats, lam: float) -> tuple[Floats, int]:
    """The shortest w that minimises E, and how many of its M + 1 directions E decides."""
    if lam > 0:
        return LeastSquares(phi, t).weights(lam), phi.shape[1]  # (ΦᵀΦ + λI)⁻¹ Φᵀt
    w, _, rank, _ = np.linalg.lstsq(phi, t, rcond=1e-13)  # Φ⁺t
    return w.astype(float), int(rank)
