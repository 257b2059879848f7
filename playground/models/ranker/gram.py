"""K as the ranker uses it: only through its products with vectors."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.kernels import Kernel
from playground.numerics.linalg.cholesky import pivoted_cholesky
from playground.numerics.linalg.eigenpairs import centre_gram

_FEW = 1000  # up to so many points, all of K is as quick as a few of its rows
_MOST_DENSE, _MOST_INVALID, _MOST_RANK = 6000, 3000, 1200


@dataclass(frozen=True, eq=False)
class Gram:
    """Σ α = 0, so centring K in feature space moves all scores alike, and it saves digits."""

    means: Floats  # of K's rows
    matrix: Floats | None = None  # the centred K
    # L, with LLᵀ for that. Beside a matrix, it is only the part with positive eigenvalues.
    factor: Floats | None = None
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, kernel: Kernel, x: Array) -> "Gram":
        if kernel.valid and len(x) > _FEW:
            rank = _MOST_RANK if len(x) > _MOST_DENSE else len(x) // 6
            rows = pivoted_cholesky(kernel.diag(x), lambda i: kernel.gram(x[i : i + 1], x)[0], rank)
            if rows is not None:
                middle = rows[0].mean(axis=0)
                return cls(rows[0] @ middle, factor=rows[0] - middle)
        if len(x) > (most := _MOST_DENSE if kernel.valid else _MOST_INVALID):
            raise PlaygroundError(
                tr(
                    "With this kernel, the ranker takes up to {most:,} training points, and there "
                    "are {count:,}. Use fewer, or a smoother kernel.",
                    most=most,
                    count=len(x),
                )
            )
        matrix = kernel.matrix(x)
        means = centre_gram(matrix)
        return cls(means, matrix) if kernel.valid else cls._positive(means, matrix)

    @classmethod
    def _positive(cls, means: Floats, matrix: Floats) -> "Gram":
        """Along an eigenvector with a negative eigenvalue, E would fall without end."""
        rounding = 1e-13 * len(matrix) * max(np.abs(matrix).max(), np.abs(means).max())
        s, U = np.linalg.eigh(matrix)
        if s[0] >= -rounding:
            return cls(means, matrix)
        warning = tr(
            "This kernel is not positive semidefinite on these points, so α is kept to the "
            "eigenvectors of the centred K that have positive eigenvalues."
        )
        return cls(means, matrix, U[:, s > rounding] * np.sqrt(s[s > rounding]), (warning,))

    def times(self, v: Floats) -> Floats:
        if self.factor is not None:
            return self.factor @ (v @ self.factor)
        assert self.matrix is not None
        return self.matrix @ v

    def finished(self, alpha: Floats) -> tuple[Floats, float, Floats]:
        """α without any part that `times` left out, the b that centres the scores, and those."""
        if self.matrix is not None and self.factor is not None:
            alpha = self.factor @ (alpha @ self.factor / np.square(self.factor).sum(axis=0))
        alpha = alpha - alpha.mean()
        centred = self.times(alpha) if self.matrix is None else self.matrix @ alpha
        return alpha, -float(self.means @ alpha), centred
