"""Polynomial regression.

    y(x) = Σⱼ wⱼ uʲ,  u = (x − a) / (b − a),  j = 0 … M
    E(w) = ½ Σₙ (y(xₙ) − tₙ)² + ½ λ‖w‖²

[a, b] is the data set's fixed domain, so u = x for the textbook's data.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.errors import PlaygroundError
from playground.core.marks import Detail, Formula, Note, Table
from playground.core.params import Number, declare
from playground.core.task import Task
from playground.core.text import number, subscript, superscript
from playground.models.base import Model, Problem, Run
from playground.models.basis_fit import BasisFit
from playground.models.lagrange import Interpolant, lagrange_basis, powers_of_x, spread_nodes
from playground.models.least_squares import (
    LeastSquares,
    declare_lambda,
    declare_penalize_intercept,
    error_formula,
    single_input,
    underdetermined,
)


@dataclass(frozen=True)
class Polynomial(Model):
    name = "polynomial"
    title = "Polynomial"
    task = Task.REGRESSION
    max_points = 500_000
    isotropic = False
    scale_free = True
    layers = (("power", "Weighted basis"),)

    degree: int = declare(
        3,
        Number(
            "Degree", "Each degree allows one more bend.", 0, 20, "M", whole=True, flexibility=1
        ),
    )
    lam: float = declare_lambda()
    penalize_intercept: bool = declare_penalize_intercept()

    def formulas(self) -> list[str]:
        return [r"y(x) = \sum_{j=0}^{M} w_j u^j", error_formula(self.penalize_intercept)]

    def learn(self, problem: Problem) -> Run:
        x, t = single_input(problem, "A polynomial"), problem.targets
        low, high = map(float, problem.domain[0])
        fit = PolynomialFit(self.degree, low, high, x)
        if self.lam > 0:
            design = fit.basis(x)
            if not np.all(np.abs(design) < 1e150):
                raise PlaygroundError("A point lies too far outside the domain for this degree.")
            fit.weights = LeastSquares(design, t, self.penalize_intercept).weights(self.lam)
            return Run.of(fit)

        distinct, which = np.unique(x, return_inverse=True)
        if len(distinct) > self.degree:
            nodes = spread_nodes(distinct, self.degree + 1)
            fit.curve = Interpolant(
                nodes, LeastSquares(lagrange_basis(nodes, x), t, True).weights(0)
            )
        else:
            means = np.bincount(which, t) / np.bincount(which)
            fit.curve, fit.weights = Interpolant.shortest(distinct, means, self.degree, low, high)
            fit.warnings = (underdetermined(len(distinct), self.degree + 1),)
        return Run.of(fit)


class PolynomialFit(BasisFit):
    """Held as an exact `curve` when λ = 0, and by its `weights` otherwise."""

    curve: Interpolant | None = None
    basis_role = "power"

    def __init__(self, degree: int, low: float, high: float, x: Floats) -> None:
        self.degree, self.low, self.high, self._x = degree, low, high, x

    @cached_property
    def weights(self) -> Floats:  # type: ignore[override]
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
            low, span = number(abs(self.low), 10), number(self.high - self.low, 10)
            mapping = rf"u = \frac{{x {'+' if self.low < 0 else '-'} {low}}}{{{span}}}"
        rows = tuple((f"w{subscript(j)}", number(w, 9)) for j, w in enumerate(self.weights))
        return [Formula(mapping), Note(self.equation()), Table(("Weight", "Value"), rows)]

    def equation(self) -> str:
        """The curve in x, with as many digits as it takes to get the curve back from it."""
        x = np.linspace(self._x.min(), self._x.max(), 9)
        size = np.abs(self.predict(np.append(x, self._x[:50])[:, None])).max() or 1.0
        terms = np.abs(self.coefficients) * (np.abs(x).max() or 1.0) ** np.arange(self.degree + 1)
        cancelled = np.log10(max(1.0, terms.max() / size))
        if not cancelled < 11:
            return "In powers of x itself this curve needs over 15 digits. Use the weights of u."
        text = ""
        for power, value in enumerate(self.coefficients):
            if terms[power] > 1e-11 * size:
                amount = number(abs(value), 4 + int(cancelled))
                variable = "" if power == 0 else "x" if power == 1 else f"x{superscript(power)}"
                term = variable if amount == "1" and power else f"{amount}\u202f{variable}".strip()
                text += f" {'−' if value < 0 else '+'} {term}"
        return "y = " + (text.removeprefix(" + ").replace(" − ", "−", text[1:2] == "−") or "0")
