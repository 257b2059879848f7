"""Polynomial regression: its settings and its fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Floats
from playground.core.caching import cached_property
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.params import Number, Switch, declare
from playground.models.basis_fit import BasisFit, BasisModel, underdetermined
from playground.models.capacity import Growing
from playground.models.contract import Problem
from playground.models.declarations import declare_lambda
from playground.models.polynomial.algorithm import design, least_squares, minimum_norm, ridge
from playground.models.polynomial.degrees import nested_weights, newton_basis
from playground.numerics.interpolation import Interpolant, lagrange_basis, powers_of_x, spread_nodes
from playground.numerics.linalg.least_squares import LeastSquares

_LEAST_NESTED_LAMBDA = 1e-18  # below it, only long decimals keep the digits


@dataclass(frozen=True, eq=False)
class PolynomialFit(BasisFit):
    degree: int
    domain: Floats
    curve: Interpolant | None = None  # with λ = 0, where weights would lose the curve's digits
    solved: Floats | None = None  # the weights, if they were solved for

    @cached_property
    def weights(self) -> Floats:
        if self.solved is not None:
            return self.solved
        assert self.curve is not None
        return self.curve.weights(*self.domain)

    @cached_property
    def coefficients(self) -> Floats:
        """The weights of the powers of x itself."""
        if self.domain.tolist() == [0, 1]:
            return self.weights
        return self.curve.weights() if self.curve else powers_of_x(self.weights, self.domain)

    def basis(self, x: Floats) -> Floats:
        return design(x, self.degree, self.domain)

    def predict(self, inputs: Floats) -> Floats:
        return self.curve(inputs[:, 0]) if self.curve else super().predict(inputs)


@dataclass(frozen=True)
class Polynomial(Growing, BasisModel):
    name = "polynomial"
    title = tr_later("Polynomial")
    description = tr_later("A weighted sum of powers of x.")
    fit_type = PolynomialFit
    max_points = 500_000
    scale_free = True
    size = "degree"

    degree: int = declare(
        3,
        Number(
            tr_later("Degree"),
            tr_later("Each degree allows one more bend."),
            0,
            20,
            "M",
            whole=True,
            flexibility=1,
            landmarks=(0, 1, 3, 9),
        ),
    )
    lam: float = declare_lambda()
    penalize_intercept: bool = declare(
        False, Switch(tr_later("Penalise w₀ too"), tr_later("Otherwise the intercept is free."))
    )

    @property
    def penalties(self) -> Floats:
        return np.full(self.degree + 1, self.lam) if self.penalize_intercept else super().penalties

    def learn(self, problem: Problem) -> PolynomialFit:
        x, t = problem.inputs[:, 0], problem.targets
        M = self.degree
        domain = problem.domain[0].astype(float)
        if self.lam > 0:
            if not np.all(np.abs(design(np.array([x.min(), x.max()]), M, domain)) < 1e150):
                raise PlaygroundError(
                    tr("A point lies too far outside the domain for this degree.")
                )
            weights = ridge(x, t, M, domain, self.lam, self.penalize_intercept)
            return PolynomialFit(M, domain, solved=weights)
        curve = least_squares(x, t, M)
        if len(curve.nodes) > M:
            return PolynomialFit(M, domain, curve)
        warning = underdetermined(len(curve.nodes), M + 1)
        curve, weights = minimum_norm(curve.nodes, curve.values, M, domain)
        return PolynomialFit(M, domain, curve, weights, warnings=(warning,))

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Floats) -> Floats:
        if not any(values):
            return np.full((len(values), len(queries)), np.nan)
        basis = design(queries[:, 0], self.degree, problem.domain[0])
        return self._solver(problem).predict_for(values, basis)

    def predict_for_sizes(self, sizes: Sequence[int], problem: Problem, queries: Floats) -> Floats:
        most = max(sizes)
        found = np.full((most + 1, len(queries)), np.nan)
        if self.lam == 0:
            phi, basis = newton_basis(problem.inputs[:, 0], queries[:, 0], most)
            solver = LeastSquares(phi, problem.targets)
        else:
            basis = design(queries[:, 0], most, problem.domain[0])
            solver = replace(self, degree=most)._solver(problem)
        if not 0 < self.lam < _LEAST_NESTED_LAMBDA:
            found[: basis.shape[1]] = nested_weights(*solver.triangle(self.lam)) @ basis.T
        return found[list(sizes)]

    def leave_one_out(self, values: Sequence[float], problem: Problem) -> Floats:
        x = problem.inputs[:, 0]
        lagrange = lagrange_basis(spread_nodes(x, self.degree + 1), x)
        plain, penalised = LeastSquares(lagrange, problem.targets), self._solver(problem)
        found = np.array([(penalised if lam else plain).leave_one_out(lam) for lam in values])
        # Without either outermost row a table has another domain, and so another penalty.
        found[np.ix_(np.flatnonzero(values), [x.argmin(), x.argmax()])] = np.nan
        return found

    def _solver(self, problem: Problem) -> LeastSquares:
        phi = design(problem.inputs[:, 0], self.degree, problem.domain[0])
        return LeastSquares(phi, problem.targets, self.penalize_intercept)
