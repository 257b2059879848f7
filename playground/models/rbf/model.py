"""Regression on radial basis functions.

    y(x) = w₀ + Σⱼ wⱼ φⱼ(x),  φⱼ(x) = exp(−(x − μⱼ)² / 2s²)
    E(w) = ½ Σₙ (y(xₙ) − tₙ)² + ½ λ‖w‖²

The centres μⱼ are spread evenly from the smallest training x to the largest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.scaler import Scaler
from playground.core.marks import Detail, Table
from playground.core.params import Number, declare
from playground.core.task import Task
from playground.core.text import number
from playground.models.basis_fit import BasisFit
from playground.models.capabilities import SharedSweep
from playground.models.contract import Fit, Problem
from playground.models.declarations import declare_lambda
from playground.models.least_squares import (
    LeastSquares,
    error_formula,
    single_input,
    underdetermined,
)


@dataclass(frozen=True)
class RBFRegression(SharedSweep):
    name = "rbf"
    title = "Radial basis functions"
    task = Task.REGRESSION
    fit_type = BasisFit
    max_points = 200_000
    isotropic = False
    one_input = True
    shared = "lam"
    layers = (("basis", "Weighted basis"),)

    count: int = declare(
        5,
        Number(
            "Bumps",
            "How many basis functions there are.",
            1,
            30,
            "M",
            whole=True,
            limits=(1, 100),
            flexibility=1,
        ),
    )
    width: float = declare(
        0.3,
        Number(
            "Width",
            "Narrow bumps can follow single points.",
            0.01,
            2,
            "s",
            scale="log",
            limits=(1e-150, 1e150),
            units=1,
            flexibility=-1,
        ),
    )
    lam: float = declare_lambda()

    def formulas(self) -> list[str]:
        return [
            r"y(x) = w_0 + \sum_{j=1}^{M} w_j \exp\left(-\frac{(x - \mu_j)^2}{2s^2}\right)",
            error_formula(penalize_intercept=False),
        ]

    def _set_up(self, problem: Problem) -> tuple["RBFFit", LeastSquares]:
        """A fit that has its centres but no weights yet, and the solver for those."""
        x = single_input(problem, "RBF regression")
        centres = np.linspace(x.min(), x.max(), self.count)
        if self.count == 1:
            centres += np.ptp(x) / 2
        fit = RBFFit(centres, self.width, problem.scaler, x)
        return fit, LeastSquares(fit.basis(x), problem.targets, penalize_intercept=False)

    def learn(self, problem: Problem) -> Fit:
        fit, solver = self._set_up(problem)
        if self.lam > 0:
            fit.weights = solver.weights(self.lam)
            return fit

        fit.weights, rank = solver.shortest_weights()
        distinct = len(np.unique(problem.inputs))
        if rank < min(distinct, self.count + 1):
            fit.warnings = (
                f"At these points only {rank} of the {self.count + 1} basis functions can be told "
                "apart, so these are the minimum-norm weights. Change the width, or raise λ.",
            )
        elif distinct <= self.count:
            fit.warnings = (underdetermined(distinct, self.count + 1),)
        return fit

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Floats) -> Floats:
        fit, solver = self._set_up(problem)
        return solver.predict_for(values, fit.basis(queries[:, 0]))

    def leave_one_out(self, values: Sequence[float], problem: Problem) -> Floats:
        solver = self._set_up(problem)[1]
        predictions = np.array([solver.leave_one_out(lam) for lam in values])
        # Without either outermost point, the centres would be elsewhere.
        predictions[:, [problem.inputs.argmin(), problem.inputs.argmax()]] = np.nan
        return predictions


class RBFFit(BasisFit):
    def __init__(self, centres: Floats, width: float, scaler: Scaler, x: Floats) -> None:
        super().__init__(x)
        self.centres, self.width, self._scaler = centres, width, scaler

    def basis(self, x: Floats) -> Floats:
        bumps = np.exp(-0.5 * np.square((x[:, None] - self.centres) / self.width))
        return np.column_stack([np.ones(len(x)), bumps])

    def summary(self) -> dict[str, Any]:
        return {"weights": self.weights, "centers": self._scaler.undo(self.centres[:, None])}

    def details(self) -> list[Detail]:
        weights, notes = self.printed_weights()
        # A centre must be right to a small share of the width, however far it is from 0.
        remoteness = max(1.0, np.abs(self.centres).max() / self.width)
        digits = self.digits_needed(remoteness * self.basis(self.probes) * self.weights)
        centres = ["", *(number(mu, min(max(digits, 6), 17)) for mu in self.centres)]
        rows = tuple(zip(self.named_weights(), centres, weights, strict=True))
        return [Table(("Weight", "Centre μ", "Value"), rows), *notes]
