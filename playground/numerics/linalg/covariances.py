"""C = K + vI, factored so that it can be solved by. Each b has a row for each point."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Triangular:
    """C = LLᵀ, which is the quickest way for one v."""

    L: Floats  # only its lower triangle counts

    @classmethod
    def of(cls, K: Floats, v: float) -> "Triangular | None":
        """None if C is not positive definite. K is overwritten."""
        from scipy.linalg.lapack import dpotrf  # slow to import

        K[np.diag_indices(len(K))] += v
        L, failed = dpotrf(K.T, lower=True, clean=False, overwrite_a=True)
        return None if failed else cls(L)

    def whiten(self, b: Floats) -> Floats:
        """Wb, where WᵀW = C⁻¹."""
        from scipy.linalg import solve_triangular

        return np.asarray(solve_triangular(self.L, b, lower=True, check_finite=False))

    def solve(self, b: Floats) -> Floats:
        from scipy.linalg import cho_solve

        return np.asarray(cho_solve((self.L, True), b, check_finite=False))

    def log_det(self) -> float:
        return float(2 * np.log(self.L.diagonal()).sum())

    def inverse_diagonal(self) -> Floats:
        return np.square(self.whiten(np.eye(len(self.L)))).sum(axis=0)


@dataclass(frozen=True, eq=False)
class Spectral:
    """K = U diag(s) Uᵀ, which serves every v, and is small if K has a low rank."""

    s: Floats  # r eigenvalues. Any others are 0
    U: Floats  # N × r
    v: float

    def _power(self, b: Floats, power: float) -> Floats:
        """Cᵖb."""
        along = self.U.T @ b
        inside = self.U @ (along.T * (self.s + self.v) ** power).T
        if len(self.s) == len(self.U):
            return inside
        outside = b - self.U @ along
        outside -= self.U @ (self.U.T @ outside)  # rounding errors, which 1 / v would blow up
        return inside + outside * self.v**power

    def whiten(self, b: Floats) -> Floats:
        return self._power(b, -0.5)

    def solve(self, b: Floats) -> Floats:
        return self._power(b, -1)

    def log_det(self) -> float:
        return float(np.log(np.pad(self.s, (0, len(self.U) - len(self.s))) + self.v).sum())

    def inverse_diagonal(self) -> Floats:
        squares = np.square(self.U)
        outside = (1 - squares.sum(axis=1)) / self.v if len(self.s) < len(self.U) else 0
        return squares @ (1 / (self.s + self.v)) + outside


Covariance = Triangular | Spectral
