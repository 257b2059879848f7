"""K = U diag(s) Uᵀ, from which kernel ridge regression gets α for every λ.

A smooth kernel on few inputs has a Gram matrix of low rank, to the last digit. A few of its rows
then give all of it, and the N × N matrix is never made.
"""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.caching import cached_property
from playground.core.errors import PlaygroundError
from playground.core.progress import checkpoint
from playground.kernels import Kernel

MOST_DENSE = 3000
_SMALL = 64  # up to here, the whole matrix is as quick
_MOST_RANK = 500
# An eigenvalue of K + λI below this share of K's largest cannot be told from 0.
RESOLUTION = 1e-13


@dataclass(frozen=True, eq=False)
class Spectrum:
    values: Floats  # s: r of them. The other N − r are 0.
    vectors: Floats  # U: N × r
    # With low rank: r rows that span all the others in feature space, and the r × r matrix that
    # turns Uᵀα into weights on those alone.
    landmarks: Ints | None = None
    to_landmarks: Floats | None = None

    @cached_property
    def floor(self) -> float:
        return max(RESOLUTION * np.abs(self.values).max(initial=0), 1e-200)

    @property
    def nullity(self) -> int:
        return len(self.vectors) - len(self.values)

    def inverses(self, lam: float) -> tuple[Floats, float]:
        """1 / (s + λ), then the same for s = 0. Each is 0 if it would be one over rounding."""
        shifted = np.append(self.values, 0.0) + lam
        clear = np.abs(shifted) > self.floor
        inverses = np.divide(1, shifted, out=np.zeros_like(shifted), where=clear)
        return inverses[:-1], inverses[-1] if self.nullity else 0.0

    def rank(self, lam: float) -> int:
        """Of K + λI."""
        own, rest = self.inverses(lam)
        return int(np.count_nonzero(own)) + (self.nullity if rest else 0)

    def alpha(self, targets: Floats, lam: float) -> Floats:
        """(K + λI)⁻¹ t; where that has no inverse, the shortest α that comes closest."""
        (own, rest), inside = self.inverses(lam), targets @ self.vectors
        alpha = self.vectors @ (own * inside)
        if rest:
            outside = targets - self.vectors @ inside
            outside -= self.vectors @ (outside @ self.vectors)  # or 1 / λ would blow up its trace
            alpha += rest * outside
        return alpha

    def fitted(self, targets: Floats, lam: float) -> Floats:
        """Kα."""
        return self.vectors @ (self.values * self.inverses(lam)[0] * (targets @ self.vectors))

    def inverse_diagonal(self, lam: float) -> Floats:
        (own, rest), squares = self.inverses(lam), self._squares
        return squares @ own + rest * (1 - squares.sum(axis=1))

    @cached_property
    def _squares(self) -> Floats:
        return np.square(self.vectors)


def whole_gram(kernel: Kernel, inputs: Array) -> Floats:
    if len(inputs) > MOST_DENSE:
        raise PlaygroundError(
            f"With this kernel, kernel ridge takes up to {MOST_DENSE:,} training points, and there "
            f"are {len(inputs):,}. Use fewer, or a smoother kernel."
        )
    return kernel.matrix(inputs)


def dense_spectrum(gram: Floats) -> Spectrum:
    return Spectrum(*np.linalg.eigh(gram))


def low_rank_spectrum(kernel: Kernel, inputs: Array) -> Spectrum | None:
    """From K = LLᵀ by Cholesky's method, taking next the row that is least explained so far.

    None if K may be indefinite, or its rank is too high for this to save anything.
    """
    count = len(inputs)
    if count <= _SMALL or not kernel.valid:
        return None
    most = _MOST_RANK if count > MOST_DENSE else min(_MOST_RANK, count // 3)
    unexplained, by_column = kernel.diag(inputs).copy(), np.asfortranarray(inputs)
    enough, factor = 4e-15 * unexplained.max(), np.empty((most, count))  # Lᵀ
    pivots: list[int] = []
    while unexplained[i := int(unexplained.argmax())] > enough:
        if (rank := len(pivots)) == most:
            return None
        checkpoint()
        row = kernel.gram(inputs[i : i + 1], by_column)[0] - factor[:rank, i] @ factor[:rank]
        factor[rank] = row / np.sqrt(unexplained[i])
        unexplained -= np.square(factor[rank])
        unexplained[i] = 0
        pivots.append(i)
    factor = factor[: len(pivots)]
    vectors, roots, turn = np.linalg.svd(factor.T, full_matrices=False)
    to_landmarks = np.linalg.solve(np.triu(factor[:, pivots]), turn.T * roots)
    return Spectrum(np.square(roots), vectors, np.array(pivots, int), to_landmarks)


def spectrum_of(kernel: Kernel, inputs: Array) -> Spectrum:
    return low_rank_spectrum(kernel, inputs) or dense_spectrum(whole_gram(kernel, inputs))
