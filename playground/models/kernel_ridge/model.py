"""Kernel ridge regression: its settings and its fit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.messages import tr, tr_later
from playground.core.params import Param
from playground.core.task import Task
from playground.core.text import number
from playground.kernels import Kernel
from playground.models.capabilities import SharedSweep, WarmStart
from playground.models.contract import Fit, Problem
from playground.models.declarations import as_penalty, declare_kernel, declare_lambda
from playground.models.expansions import Expansion, KernelSum, Representer, expand, same_inputs
from playground.models.kernel_ridge.algorithm import solve
from playground.models.kernel_ridge.factors import (
    MOST_SOLVED,
    Factors,
    dense_factors,
    keeps_digits,
    thin_factors,
    through_pivots,
    whole_gram,
)
from playground.numerics.monomials import Polynomials


@dataclass(frozen=True, eq=False)
class RidgeCurve:
    """A constant, a kernel's weighted sum and a polynomial. Weights may have a column per λ."""

    constant: Floats | float
    kernel: Kernel | None
    points: Array
    weights: Floats
    polynomial: Polynomials | None = None

    def __call__(self, x: Array) -> Floats:
        sums = expand(self.kernel, x, self.points, self.weights) if self.kernel else 0
        return np.add(sums, self.constant + (self.polynomial(x) if self.polynomial else 0))


@dataclass(frozen=True, eq=False)
class KernelRidgeFit(Fit):
    inputs: Array
    alpha: Floats
    fitted: Floats  # the predictions for those inputs, which would take N² terms to work out
    curve: RidgeCurve  # Σ αᵢ k(x, xᵢ) + b, or the same in a quicker or more accurate form
    squared_norm: float  # αᵀKα

    @property
    def intercept(self) -> float:
        """b. A polynomial kernel's terms add up to 0 at the origin, since Σ α = 0."""
        return replace(self.curve, kernel=None)(np.zeros_like(self.inputs[:1])).item()

    def predict(self, inputs: Array) -> Floats:
        return self.fitted.copy() if same_inputs(inputs, self.inputs) else self.curve(inputs)


@dataclass(frozen=True)
class KernelRidge(SharedSweep, WarmStart, Representer):
    name = "kernel-ridge"
    title = tr_later("Kernel ridge regression")
    description = tr_later("A weighted sum of kernels, one on each point.")
    task = Task.REGRESSION
    fit_type = KernelRidgeFit
    isotropic = False
    shared = "lam"
    penalty = "lam"
    loss_formula = r"\frac{1}{2} \sum_n (f(x_n) - t_n)^2"
    objective_formula = r"L + \frac{\lambda}{2} \|f\|^2"

    kernel: Kernel = declare_kernel()
    lam: float = declare_lambda(math.exp(-2))

    def declaration(self, name: str) -> Param:
        param = super().declaration(name)
        if name != "lam":
            return param
        return as_penalty(param, self.kernel.units, "detail", self.kernel.unit_inputs)

    def learn(self, problem: Problem) -> KernelRidgeFit:
        x = problem.inputs
        factors = thin_factors(self.kernel, x, self.lam)
        if factors or not keeps_digits(self.kernel, x, self.lam):
            return self._fit(problem, factors or dense_factors(self.kernel, x))
        mean, t = centred(problem.targets)
        gram = whole_gram(self.kernel, x, MOST_SOLVED)
        alpha, b = solve(gram, t, self.lam)
        curve = RidgeCurve(mean + b, self.kernel, x, alpha)
        sums = gram @ alpha
        return KernelRidgeFit(x, alpha, sums + curve.constant, curve, float(alpha @ sums))

    def _fit(self, problem: Problem, factors: Factors) -> KernelRidgeFit:
        mean, t = centred(problem.targets)
        spectrum = factors.spectrum
        fitted = spectrum.fitted(t, self.lam)
        warnings = []
        # Rounding has done no harm if (K + λI) α + b = t holds, on average over coincident points.
        if failed := spectrum.hides(self.lam):
            x = problem.inputs
            sortable = np.array(list(map(str, x))) if x.dtype == object else x
            spots = np.unique(sortable, axis=0, return_inverse=True)[1].ravel()
            missed = np.bincount(spots, t - fitted - self.lam * spectrum.alpha(t, self.lam))
            failed = bool(np.abs(missed).max() > 1e-5 * np.abs(t).max())
        if failed:
            warnings.append(
                tr(
                    "The fit failed: to rounding, K + λI has no inverse, so this is only the "
                    "closest curve that could be computed. Raise λ, or standardise the inputs."
                )
            )
        if (least := spectrum.s.min(initial=0)) < -spectrum.floor and not self.kernel.valid:
            warnings.append(
                tr(
                    "This kernel is not positive semidefinite on these points: the centred K has "
                    "the eigenvalue {least}, so α solves the equation but may minimise nothing.",
                    least=number(least),
                )
            )
        curve = _curve(problem, factors, self.lam)
        squared_norm = spectrum.squared_norm(t, self.lam)
        fit = KernelRidgeFit(problem.inputs, curve.weights, mean + fitted, curve, squared_norm)
        return replace(fit, converged=not failed, warnings=tuple(warnings))

    def draft(self, problem: Problem, earlier: Fit) -> KernelRidgeFit | None:
        """The same fit, predicting through the few rows that span all the others."""
        factors = thin_factors(self.kernel, problem.inputs, self.lam)
        if factors is None or factors.cholesky is None:
            return None
        fit = self._fit(problem, factors)
        # Those rows miss up to 1e-7 of each point's features, which shows far away if α is large.
        error = 1e-7 * np.linalg.norm(fit.alpha) * self.kernel.diag(fit.inputs).max()
        if error > 1e-3 * np.ptp(fit.fitted):
            return fit
        rows, weights = factors.cholesky[1], through_pivots(factors.cholesky, fit.alpha)
        return replace(fit, curve=replace(fit.curve, points=fit.inputs[rows], weights=weights))

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Array) -> Floats:
        if len(values) < 3:  # solving for each is quicker than finding the eigenvalues
            return np.full((len(values), len(queries)), np.nan)
        return _curve(problem, self._factors(problem, values), np.array(values))(queries).T

    def leave_one_out(self, values: Sequence[float], problem: Problem) -> Floats:
        spectrum = self._factors(problem, values).spectrum
        t = centred(problem.targets)[1]
        found = problem.targets - np.array([spectrum.leave_one_out(t, lam) for lam in values])
        found[[spectrum.hides(lam) for lam in values]] = np.nan
        return np.where(np.isfinite(found), found, np.nan)

    def kernel_sums(self, fit: Fit, problem: Problem) -> list[KernelSum]:
        assert isinstance(fit, KernelRidgeFit)
        f = Expansion(np.arange(len(problem)), fit.alpha, fit.intercept)
        loss = float(np.square(fit.fitted - problem.targets).sum() / 2)
        objective = loss + self.lam / 2 * fit.squared_norm
        return [KernelSum(self.kernel, f, loss, fit.squared_norm, objective)]

    def _factors(self, problem: Problem, lams: Sequence[float]) -> Factors:
        x = problem.inputs
        return thin_factors(self.kernel, x, min(lams)) or dense_factors(self.kernel, x)


def centred(t: Floats) -> tuple[float, Floats]:
    """The mean, and t less it. Going by way of one target leaves exactly 0 if all are equal."""
    shift = np.mean(t - t[0])
    return t[0] + shift, t - t[0] - shift


def _curve(problem: Problem, factors: Factors, lam: float | Floats) -> RidgeCurve:
    x = problem.inputs
    spectrum = factors.spectrum
    mean, t = centred(problem.targets)
    alpha = spectrum.alpha(t, lam)
    constant = mean - factors.means @ alpha
    if polynomial := factors.polynomials:
        polynomial = polynomial.mixed((spectrum.gains(lam) * (t @ spectrum.U)).T)
        constant -= polynomial(x).mean(axis=0)
    return RidgeCurve(constant, factors.kernel, x, alpha, polynomial)
