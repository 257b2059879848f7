"""Polynomial regression.

    y(x) = Σⱼ wⱼ uʲ,  u = (x − a) / (b − a),  j = 0 … M
    E(w) = ½ Σₙ (y(xₙ) − tₙ)² + ½ λ‖w‖²

[a, b] is the data set's fixed domain, so u = x for the textbook's data.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.caching import cached_property
from playground.core.errors import PlaygroundError
from playground.core.marks import Detail, Formula, Note, Table
from playground.core.params import Number, declare
from playground.core.task import Task
from playground.core.text import number, superscript
from playground.models.basis_fit import MOST_DIGITS, BasisFit
from playground.models.capabilities import SharedSweep
from playground.models.contract import Fit, Problem
from playground.models.declarations import declare_lambda
from playground.models.least_squares import (
    LeastSquares,
    declare_penalize_intercept,
    error_formula,
    single_input,
    underdetermined,
)
from playground.models.polynomial.lagrange import (
    Interpolant,
    lagrange_basis,
    penalised_weights,
    powers_of_x,
    spread_nodes,
)


@dataclass(frozen=True)
class Polynomial(SharedSweep):
    name = "polynomial"
    title = "Polynomial"
    task = Task.REGRESSION
    fit_type = BasisFit
    max_points = 500_000
    isotropic = False
    one_input = True
    scale_free = True
    shared = "lam"
    layers = (("power", "Weighted basis"),)

    degree: int = declare(
        3,
        Number(
            "Degree",
            "Each degree allows one more bend.",
            0,
            20,
            "M",
            whole=True,
            flexibility=1,
            landmarks=(0, 1, 3, 9),
        ),
    )
    lam: float = declare_lambda()
    penalize_intercept: bool = declare_penalize_intercept()

    def formulas(self) -> list[str]:
        return [r"y(x) = \sum_{j=0}^{M} w_j u^j", error_formula(self.penalize_intercept)]

    def learn(self, problem: Problem) -> Fit:
        x, t = single_input(problem, "A polynomial"), problem.targets
        low, high = map(float, problem.domain[0])
        fit = PolynomialFit(self.degree, low, high, x)
        distinct, which = np.unique(x, return_inverse=True)
        nodes = spread_nodes(distinct, min(len(distinct), self.degree + 1))
        solver = LeastSquares(lagrange_basis(nodes, x), t, penalize_intercept=True)
        means = np.bincount(which, t) / np.bincount(which)
        if self.lam > 0:
            if not np.all(np.abs(fit.basis(distinct[[0, -1]])) < 1e150):
                raise PlaygroundError("A point lies too far outside the domain for this degree.")
            penalties = np.full(self.degree + 1, self.lam)
            penalties[0] *= self.penalize_intercept
            fit.weights = penalised_weights(nodes, *solver.triangle(0), penalties, low, high)
        elif len(distinct) > self.degree + 1:
            fit.curve = Interpolant(nodes, solver.weights(0))
        elif len(distinct) == self.degree + 1:
            fit.curve = Interpolant(distinct, means)
        else:
            fit.curve, fit.weights = Interpolant.shortest(distinct, means, self.degree, low, high)
            fit.warnings = (underdetermined(len(distinct), self.degree + 1),)
        return fit

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Floats) -> Floats:
        if not any(values):
            return np.full((len(values), len(queries)), np.nan)
        return self._solver(problem).predict_for(values, self._powers(problem, queries))

    def leave_one_out(self, values: Sequence[float], problem: Problem) -> Floats:
        x, solver = problem.inputs[:, 0], self._solver(problem)
        distinct = np.unique(x)
        nodes = spread_nodes(distinct, min(len(distinct), self.degree + 1))
        unpenalised = LeastSquares(lagrange_basis(nodes, x), problem.targets, True)
        return np.array([(solver if lam else unpenalised).leave_one_out(lam) for lam in values])

    def _powers(self, problem: Problem, inputs: Floats) -> Floats:
        low, high = problem.domain[0]
        x = single_input(problem, "A polynomial")
        return PolynomialFit(self.degree, low, high, x).basis(inputs[:, 0])

    def _solver(self, problem: Problem) -> LeastSquares:
        design = self._powers(problem, problem.inputs)
        return LeastSquares(design, problem.targets, self.penalize_intercept)


class PolynomialFit(BasisFit):
    """Held as an exact `curve` when λ = 0, and by its `weights` otherwise."""

    curve: Interpolant | None = None
    basis_role = "power"

    def __init__(self, degree: int, low: float, high: float, x: Floats) -> None:
        super().__init__(x)
        self.degree, self.low, self.high = degree, low, high

    @cached_property
    def weights(self) -> Floats:
        assert self.curve is not None
        return self.curve.weights(self.low, self.high)

    @cached_property
    def coefficients(self) -> Floats:
        """The weights of the powers of x itself."""
        if (self.low, self.high) == (0, 1):
            return self.weights
        if self.curve is not None:
            return self.curve.weights(0, 1)
        return powers_of_x(self.weights, self.low, self.high)

    def basis(self, x: Floats) -> Floats:
        return np.vander((x - self.low) / (self.high - self.low), self.degree + 1, increasing=True)

    def predict(self, inputs: Floats) -> Floats:
        return super().predict(inputs) if self.curve is None else self.curve(inputs[:, 0])

    def summary(self) -> dict[str, Any]:
        return {"coefficients": self.coefficients, "weights": self.weights}

    def details(self) -> list[Detail]:
        if (self.low, self.high) == (0, 1):
            mapping = "u = x"
        else:
            # Subtracting the ends as they are written keeps 2009.1 − 2000.2 at 8.9.
            width = float(Decimal(repr(self.high)) - Decimal(repr(self.low)))
            low, span = number(abs(self.low), MOST_DIGITS), number(width, MOST_DIGITS)
            mapping = rf"u = \frac{{x {'+' if self.low < 0 else '-'} {low}}}{{{span}}}"
        weights, notes = self.printed_weights()
        rows = tuple(zip(self.named_weights(), weights, strict=True))
        return [Formula(mapping), Note(self.equation()), Table(("Weight", "Value"), rows), *notes]

    @np.errstate(all="ignore")
    def equation(self) -> str:
        """The curve in x, with as many digits as it takes to get the curve back from it."""
        terms = np.vander(self.probes, self.degree + 1, increasing=True) * self.coefficients
        y, digits = self.predict(self.probes[:, None]), self.digits_needed(terms)
        height = np.abs(y).max()
        # A coefficient too small for floating point has become 0, and the sum then misses.
        if digits > MOST_DIGITS or np.abs(terms.sum(axis=1) - y).max() > 1e-4 * height:
            return "In powers of x itself this curve needs over 15 digits. Use the weights of u."
        text = ""
        for power, value in enumerate(self.coefficients):
            if np.abs(terms[:, power]).max() > 1e-11 * height:
                amount = number(abs(value), digits)
                variable = "" if power == 0 else "x" if power == 1 else f"x{superscript(power)}"
                term = variable if amount == "1" and power else f"{amount}\u00a0{variable}".strip()
                text += f" {'−' if value < 0 else '+'} {term}"
        return "y = " + (text.removeprefix(" + ").replace(" − ", "−", text[1:2] == "−") or "0")
