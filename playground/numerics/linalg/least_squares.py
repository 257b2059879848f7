"""Regularised least squares, E(w) = ½‖Φw − t‖² + ½λ‖w‖², without the normal equations."""

from collections.abc import Sequence

import numpy as np

from playground.core.arrays import Floats
from playground.core.progress import checkpoint

_LEAST_SHARED_LAMBDA = 1e-18
_CELLS_AT_ONCE = 100_000


def triangle_of(matrix: Floats) -> Floats:
    """The R of QR, from a block of rows at a time, since numpy holds the GIL for each."""
    rows = max(_CELLS_AT_ONCE // matrix.shape[1], 2 * matrix.shape[1])
    triangle = matrix[:0]
    for start in range(0, len(matrix), rows):
        checkpoint()
        triangle = np.asarray(
            np.linalg.qr(np.vstack([triangle, matrix[start : start + rows]]), "r")
        )
    return triangle


class LeastSquares:
    """One factorisation Φ = QR, after which each λ costs only a small square problem."""

    def __init__(self, design: Floats, targets: Floats, penalize_intercept: bool = False) -> None:
        self.design = design
        self.targets = targets
        # Factorising [Φ t] gives R and Qᵀt at once.
        self._reduced = triangle_of(np.column_stack([design, targets]))
        self._penalised = np.eye(design.shape[1], design.shape[1] + 1)[not penalize_intercept :]

    def triangle(self, lam: float | Floats) -> tuple[Floats, Floats]:
        """The penalty is more rows, √λ·wⱼ ≈ 0. Returns R and Qᵀt with them, for each λ given."""
        count = self.design.shape[1]
        root = np.sqrt(lam)[..., None, None]
        penalty = root * self._penalised
        data = np.broadcast_to(self._reduced, (*np.shape(lam), *self._reduced.shape))
        # Householder's method keeps its digits only if the heavier rows come first.
        orders = np.concatenate([penalty, data], -2), np.concatenate([data, penalty], -2)
        stacked = np.asarray(np.linalg.qr(np.where(root > 1, *orders), mode="r"))
        return stacked[..., :count, :count], stacked[..., :count, count]

    def weights(self, lam: float | Floats) -> Floats:
        """The best weights, for each λ given. With λ = 0, Φ must have full column rank."""
        triangle, right = self.triangle(lam)
        return np.linalg.solve(triangle, right[..., None])[..., 0].astype(float)

    def predict_for(self, lams: Sequence[float], basis: Floats) -> Floats:
        """Predictions at the rows of `basis` for each λ; NaN where λ is too small to trust."""
        predictions = np.full((len(lams), len(basis)), np.nan)
        safe = np.array(lams) >= _LEAST_SHARED_LAMBDA
        predictions[safe] = self.weights(np.array(lams)[safe]) @ basis.T
        return predictions

    def leave_one_out(self, lam: float) -> Floats:
        """Each row's prediction without it: t − residual / (1 − h), with h from the hat matrix.

        NaN where that would lose its digits, because the row all but decides its own fit.
        """
        triangle, right = self.triangle(lam)
        if lam < _LEAST_SHARED_LAMBDA and not np.linalg.cond(triangle) < 1e9:
            return np.full(len(self.targets), np.nan)
        q = np.linalg.solve(triangle.T, self.design.T).T
        freedom = 1 - np.square(q).sum(axis=1)
        freedom[freedom < 1e-3] = np.nan
        return self.targets - (self.targets - q @ right) / freedom
