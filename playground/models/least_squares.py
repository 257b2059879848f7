"""Regularised least squares, E(w) = ½‖Φw − t‖² + ½λ‖w‖², without the normal equations."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.errors import PlaygroundError
from playground.core.params import Switch, declare
from playground.models.contract import Problem

_LEAST_SHARED_LAMBDA = 1e-18


def declare_penalize_intercept() -> Any:
    return declare(False, Switch("Penalise w₀ too", "Otherwise the intercept is free."))


def error_formula(penalize_intercept: bool) -> str:
    first = 0 if penalize_intercept else 1
    return (
        r"E = \frac{1}{2}\sum_n (y(x_n) - t_n)^2 + "
        rf"\frac{{\lambda}}{{2}}\sum_{{j \geq {first}}} w_j^2"
    )


def single_input(problem: Problem, title: str) -> Floats:
    if problem.inputs.shape[1] != 1:
        raise PlaygroundError(
            f"{title} takes one input column, and there are {problem.inputs.shape[1]}. Choose one."
        )
    return problem.inputs[:, 0]


def _r_of(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.qr(matrix, mode="r"))


class LeastSquares:
    """One factorisation Φ = QR, after which each λ costs only a small square problem."""

    def __init__(self, design: Floats, targets: Floats, penalize_intercept: bool) -> None:
        self.design, self.targets = design, targets
        # Factorising [Φ t] gives R and Qᵀt at once.
        self._reduced = _r_of(np.column_stack([design, targets]))
        self._penalised = np.eye(design.shape[1], design.shape[1] + 1)[not penalize_intercept :]

    def triangle(self, lam: float | Floats) -> tuple[Floats, Floats]:
        """The penalty is more rows, √λ·wⱼ ≈ 0. Returns R and Qᵀt with them, for each λ given."""
        count, root = self.design.shape[1], np.sqrt(lam)[..., None, None]
        penalty = root * self._penalised
        data = np.broadcast_to(self._reduced, (*np.shape(lam), *self._reduced.shape))
        # Householder's method keeps its digits only if the heavier rows come first.
        orders = np.concatenate([penalty, data], -2), np.concatenate([data, penalty], -2)
        stacked = _r_of(np.where(root > 1, *orders))
        return stacked[..., :count, :count], stacked[..., :count, count]

    def weights(self, lam: float | Floats) -> Floats:
        """The best weights, for each λ given. With λ = 0, Φ must have full column rank."""
        triangle, right = self.triangle(lam)
        return np.asarray(np.linalg.solve(triangle, right[..., None])[..., 0], float)

    def predict_for(self, lams: Sequence[float], basis: Floats) -> Floats:
        """Predictions at the rows of `basis` for each λ; NaN where λ is too small to trust."""
        predictions, lam = np.full((len(lams), len(basis)), np.nan), np.array(lams)
        safe = lam >= _LEAST_SHARED_LAMBDA
        predictions[safe] = self.weights(lam[safe]) @ basis.T
        return predictions

    def leave_one_out(self, lam: float) -> Floats:
        """Each row's prediction without it: t − residual / (1 − h), with h from the hat matrix.

        NaN where that would lose its digits, because the row all but decides its own fit.
        """
        triangle, right = self.triangle(lam)
        if lam < _LEAST_SHARED_LAMBDA and not (
            triangle.shape[0] == triangle.shape[1] and np.linalg.cond(triangle) < 1e9
        ):
            return np.full(len(self.targets), np.nan)
        q = np.linalg.solve(triangle.T, self.design.T).T
        freedom = 1 - np.square(q).sum(axis=1)
        freedom[freedom < 1e-3] = np.nan
        return self.targets - (self.targets - q @ right) / freedom

    def shortest_weights(self) -> tuple[Floats, int]:
        """The shortest of the best weights at λ = 0, and the numerical rank of Φ."""
        weights, _, rank, _ = np.linalg.lstsq(self._reduced[:, :-1], self._reduced[:, -1], 1e-13)
        return np.asarray(weights, float), int(rank)


def underdetermined(distinct: int, weights: int) -> str:
    return (
        f"There are {weights} weights but only {distinct} distinct x, so many curves fit equally "
        "well. This is the one with the minimum-norm weights."
    )
