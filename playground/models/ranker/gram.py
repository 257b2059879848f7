"""K as the ranker uses it: only through its products with vectors."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.kernels import Kernel
from playground.models.kernel_ridge.factors import ROUNDING, low_rank
from playground.numerics.linalg.eigenpairs import centre_gram

ROUGH = 1e-7  # the share of K's largest entry that a draft may miss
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
    pivots: tuple[Floats, list[int]] | None = None  # L before centring, and the rows that span it

    @classmethod
    def of(cls, kernel: Kernel, x: Array, rough: bool = False) -> "Gram":
        if len(x) > _FEW:
            dense = len(x) <= _MOST_DENSE
            rank = len(x) // 6 if dense else _MOST_RANK
            if rows := low_rank(kernel, x, rank, dense, ROUGH if rough else ROUNDING):
                middle = rows[0].mean(axis=0)
                return cls(rows[0] @ middle, factor=rows[0] - middle, pivots=rows)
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
            return self.factor @ (self.factor.T @ v)
        assert self.matrix is not None
        return self.matrix @ v

    def finished(self, alpha: Floats) -> tuple[Floats, float, Floats]:
        """α without any part that `times` left out, the b that centres the scores, and those."""
        if self.matrix is not None and self.factor is not None:
            alpha = self.factor @ (alpha @ self.factor / np.square(self.factor).sum(axis=0))
        alpha = alpha - alpha.mean()
        centred = self.times(alpha) if self.matrix is None else self.matrix @ alpha
        return alpha, -float(self.means @ alpha), centred
