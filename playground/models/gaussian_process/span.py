"""A smooth kernel on many points: a few of them span all the rest, and most queries too."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from playground.core.arrays import Array, Floats
from playground.kernels import Kernel
from playground.models.kernel_ridge.factors import low_rank
from playground.numerics.linalg.covariances import Spectral, Triangular


@dataclass(frozen=True, eq=False)
class Span:
    """K = F Fᵀ to rounding, where F = U diag(sigma) has r features for each of the N points."""

    kernel: Kernel
    points: Array  # the r that span the others
    own: Triangular  # their Gram matrix
    U: Floats
    sigma: Floats
    rotation: Floats  # from the coordinates that `own` gives to those of F

    @classmethod
    def of(cls, kernel: Kernel, x: Array, most: int) -> Self | None:
        """None if it takes more than `most` points."""
        if not (factor := low_rank(kernel, x, most)):
            return None
        L, rows = factor
        return cls(kernel, x[rows], Triangular(L[rows]), *np.linalg.svd(L, full_matrices=False))

    def covariance(self, noise: float) -> Spectral:
        return Spectral(self.sigma**2, self.U, noise)

    def k_star(self, queries: Array) -> Floats:
        """Uᵀk* (r × Q). It is NaN for a query that is not spanned, since k* then has more to it."""
        features = self.own.whiten(self.kernel.gram(self.points, queries))
        prior = self.kernel.diag(queries)
        spanned = np.abs(prior - np.square(features).sum(axis=0)) < 1e-13 * prior
        return np.where(spanned, self.sigma[:, None] * (self.rotation @ features), np.nan)
