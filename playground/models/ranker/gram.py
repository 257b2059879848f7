"""K as the ranker uses it: only through its products with vectors."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.kernels import Kernel
from playground.numerics.cholesky import pivoted_cholesky
from playground.numerics.eigenpairs import centre_gram

_FEW = 1000  # up to so many points, all of K is as quick as a few of its rows
_MOST_DENSE, _MOST_INVALID, _MOST_RANK = 6000, 3000, 1200


@dataclass(frozen=True, eq=False)
class Gram:
    matrix: Floats | None = None
    # L, with LLᵀ for K. Beside a matrix, it is only the part of K with positive eigenvalues.
    factor: Floats | None = None
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, kernel: Kernel, x: Array) -> "Gram":
        if kernel.valid and len(x) > _FEW:
            rank = _MOST_RANK if len(x) > _MOST_DENSE else len(x) // 6
            rows = pivoted_cholesky(kernel.diag(x), lambda i: kernel.gram(x[i : i + 1], x)[0], rank)
            if rows is not None:
                return cls(factor=rows[0])
        if len(x) > (most := _MOST_DENSE if kernel.valid else _MOST_INVALID):
            raise PlaygroundError(
                tr(
                    "With this kernel, the ranker takes up to {most:,} training points, and there "
                    "are {count:,}. Use fewer, or a smoother kernel.",
                    most=most,
                    count=len(x),
                )
            )
        return cls(kernel.matrix(x)) if kernel.valid else cls._positive(kernel.matrix(x))

    @classmethod
    def _positive(cls, matrix: Floats) -> "Gram":
        """Along an eigenvector with a negative eigenvalue, E would fall without end."""
        centred, rounding = matrix.copy(), 1e-13 * len(matrix) * np.abs(matrix).max()
        centre_gram(centred)
        s, U = np.linalg.eigh(centred)
        if s[0] >= -rounding:
            return cls(matrix)
        warning = tr(
            "This kernel is not positive semidefinite on these points, so α is kept to the "
            "eigenvectors of the centred K that have positive eigenvalues."
        )
        return cls(matrix, U[:, s > rounding] * np.sqrt(s[s > rounding]), (warning,))

    def times(self, v: Floats) -> Floats:
        if self.factor is not None:
            return self.factor @ (v @ self.factor)
        assert self.matrix is not None
        return self.matrix @ v

    def finished(self, alpha: Floats) -> tuple[Floats, Floats]:
        """α without any part that `times` left out, and Kα."""
        if self.matrix is None or self.factor is None:
            return alpha, self.times(alpha)
        alpha = self.factor @ (alpha @ self.factor / np.square(self.factor).sum(axis=0))
        return alpha, self.matrix @ alpha
