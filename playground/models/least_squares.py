"""Regularised least squares, E(w) = ½‖Φw − t‖² + ½λ‖w‖², without the normal equations."""

import math
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.errors import PlaygroundError
from playground.core.params import Number, Switch, declare
from playground.models.base import Problem


def declare_lambda(default: float = 0.0) -> Any:
    return declare(
        default,
        Number(
            "Regularisation",
            "Penalises large weights. Far left is λ = 0.",
            math.exp(-40),
            math.exp(5),
            symbol="ln λ",
            scale="ln",
            limits=(0, 1e100),
            flexibility=-1,
        ),
    )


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

    def triangle(self, lam: float) -> tuple[Floats, Floats]:
        """The penalty is more rows, √λ·wⱼ ≈ 0. Returns R and Qᵀt with those rows added."""
        count = self.design.shape[1]
        penalty = math.sqrt(lam) * self._penalised
        # Householder's method keeps its digits only if the heavier rows come first.
        rows = np.vstack([penalty, self._reduced] if lam > 1 else [self._reduced, penalty])
        stacked = _r_of(rows)
        return stacked[:count, :count], stacked[:count, count]

    def weights(self, lam: float) -> Floats:
        """The best weights. With λ = 0, Φ must have full column rank."""
        return np.asarray(np.linalg.solve(*self.triangle(lam)), float)

    def shortest_weights(self) -> tuple[Floats, int]:
        """The shortest of the best weights at λ = 0, and the numerical rank of Φ."""
        weights, _, rank, _ = np.linalg.lstsq(self._reduced[:, :-1], self._reduced[:, -1], 1e-13)
        return np.asarray(weights, float), int(rank)


def underdetermined(distinct: int, weights: int) -> str:
    return (
        f"There are {weights} weights but only {distinct} distinct x, so many curves fit equally "
        "well. This is the one with the minimum-norm weights."
    )
