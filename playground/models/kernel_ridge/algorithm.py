"""Kernel ridge regression: least squares with a penalty, in the kernel's feature space.

    E(w, b) = ½ Σₙ (w·φ(xₙ) + b − tₙ)² + ½ λ‖w‖²

The best w is Σᵢ αᵢ φ(xᵢ), so y(x) = Σᵢ αᵢ k(x, xᵢ) + b. The intercept b has no penalty, and

    (K + λI) α + b = t,  Σᵢ αᵢ = 0.

With K̃ for K centred in feature space, that is α = (K̃ + λI)⁻¹ (t − t̄).
"""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats
from playground.numerics.linalg.shifted import solve_shifted


def solve(K: Floats, t: Floats, lam: float) -> tuple[Floats, float]:
    """α and b. K is N × N, and t has N entries."""
    for_t, for_ones = solve_shifted(K, lam, np.column_stack([t, np.ones(len(t))])).T
    b = for_t.sum() / for_ones.sum()  # the one that makes Σ α = 0
    return for_t - b * for_ones, b


@dataclass(frozen=True, eq=False)
class Spectrum:
    """K̃ = U diag(s) Uᵀ, which solves the same for every λ, even 0. Here t has a mean of 0."""

    s: Floats  # r eigenvalues. Any others are 0
    U: Floats  # N × r
    floor: float  # rounding in K hides an eigenvalue below this
    exact: bool = False  # whether s was found without K, so that none is hidden

    @property
    def complete(self) -> bool:
        return len(self.s) >= len(self.U) - 1

    def hides(self, lam: float) -> bool:
        """Whether rounding leaves K̃ + λI without an inverse."""
        s = self.s if self.complete else np.append(self.s, 0)
        return not self.exact and bool(np.any(np.abs(s + lam) <= self.floor))

    def gains(self, lam: float | Floats) -> Floats:
        """1 / (s + λ), or 0 where that would be one over rounding. Several λ get a row each."""
        shifted = np.add.outer(lam, self.s)
        return 1 / np.where(self.exact | (np.abs(shifted) > self.floor), shifted, np.inf)

    def outside(self, t: Floats) -> Floats:
        """The part of t that no curve of this kernel can follow."""
        for _ in range(2):  # once leaves rounding errors, which 1 / λ would blow up
            t = t - t.mean() - self.U @ (t @ self.U)
        return t

    def alpha(self, t: Floats, lam: float | Floats) -> Floats:
        """(K̃ + λI)⁻¹ t. Without an inverse, the shortest α that comes closest."""
        alpha = self.U @ (self.gains(lam) * (t @ self.U)).T
        if self.complete:
            return alpha
        return alpha + np.divide.outer(self.outside(t), np.where(lam > self.floor, lam, np.inf))

    def fitted(self, t: Floats, lam: float) -> Floats:
        """K̃α."""
        return self.U @ (self.s * self.gains(lam) * (t @ self.U))

    def squared_norm(self, t: Floats, lam: float) -> float:
        """‖w‖² = αᵀK̃α."""
        return float(self.s @ np.square(self.gains(lam) * (t @ self.U)))

    def leave_one_out(self, t: Floats, lam: float) -> Floats:
        """tᵢ less its prediction without row i: its residual over 1 − hᵢᵢ, from the hat matrix."""
        left = max(lam, 1e-200) * self.gains(lam)  # the share of each eigenvector left unfitted
        residual = self.U @ (left * (t @ self.U))
        freedom = np.square(self.U) @ left
        if not self.complete:
            residual += self.outside(t)
            freedom += 1 - 1 / len(t) - np.square(self.U).sum(axis=1)
            freedom[np.abs(freedom) < 1e-6] = np.nan  # that subtraction has lost its digits
        return residual / freedom
