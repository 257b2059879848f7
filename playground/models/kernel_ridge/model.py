"""Kernel ridge regression: least squares with a penalty, in the kernel's feature space.

    minimise ½ Σₙ (y(xₙ) − tₙ)² + ½ λ ‖w‖²

The best w is a sum of the training points' features, so y(x) = Σᵢ αᵢ k(x, xᵢ) with
α = (K + λI)⁻¹ t. There is no intercept but what the kernel itself provides.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.marks import Detail, Note
from playground.core.params import Param
from playground.core.task import Task
from playground.core.text import counted, number
from playground.kernels import Kernel, kernel_formulas
from playground.models.capabilities import SharedSweep, WarmStart
from playground.models.contract import Fit, Problem
from playground.models.declarations import as_penalty, declare_kernel, declare_lambda
from playground.models.display import Explanation
from playground.models.expansions import (
    as_inputs,
    expand,
    largest_terms,
    same_inputs,
)
from playground.models.kernel_ridge.spectrum import (
    Spectrum,
    dense_spectrum,
    low_rank_spectrum,
    spectrum_of,
    whole_gram,
)


@dataclass(frozen=True)
class KernelRidge(SharedSweep, WarmStart):
    name = "kernel-ridge"
    title = "Kernel ridge regression"
    task = Task.REGRESSION
    max_points = 25_000
    isotropic = False
    shared = "lam"

    kernel: Kernel = declare_kernel()
    lam: float = declare_lambda(math.exp(-3))

    def declaration(self, name: str) -> Param:
        param = super().declaration(name)
        return as_penalty(param, self.kernel.units) if name == "lam" else param

    def formulas(self) -> list[str]:
        return [
            r"y(x) = \sum_i \alpha_i \, k(x, x_i)",
            r"\alpha = (K + \lambda I)^{-1} t",
            *kernel_formulas(self.kernel),
        ]

    def learn(self, problem: Problem) -> Fit:
        if spectrum := low_rank_spectrum(self.kernel, problem.inputs):
            return self._fit(problem, spectrum)
        gram = whole_gram(self.kernel, problem.inputs)
        # No eigenvalue of a valid K is below 0 or above its trace, so such a λ is safe to solve by.
        if self.kernel.valid and self.lam > max(1e-11 * gram.trace(), 1e-100):
            shifted = gram + self.lam * np.eye(len(gram))
            alpha = np.asarray(np.linalg.solve(shifted, problem.targets), float)
            return KernelRidgeFit(self.kernel, problem, alpha, gram @ alpha)
        return self._fit(problem, dense_spectrum(gram))

    def _fit(self, problem: Problem, spectrum: Spectrum) -> "KernelRidgeFit":
        t, lam = problem.targets, self.lam
        fit = KernelRidgeFit(self.kernel, problem, spectrum.alpha(t, lam), spectrum.fitted(t, lam))
        if (rank := spectrum.rank(lam)) < len(problem):
            fit.warnings += (
                f"To rounding, K + λI has rank {rank:,} of {len(problem):,} and no inverse, so "
                "this is the closest fit with the shortest α. A larger λ makes it unique.",
            )
        if (least := spectrum.values.min(initial=0)) < -spectrum.floor and not self.kernel.valid:
            fit.warnings += (
                f"This kernel is not positive semidefinite on these points: K has the eigenvalue "
                f"{number(least)}, so α solves the equation but may minimise nothing.",
            )
        return fit

    def draft(self, problem: Problem, earlier: Fit) -> Fit | None:
        """The same α, with predictions from a few landmarks. They differ only far from the data."""
        spectrum = low_rank_spectrum(self.kernel, problem.inputs)
        if spectrum is None or spectrum.to_landmarks is None:
            return None
        fit = self._fit(problem, spectrum)
        inside = spectrum.inverses(self.lam)[0] * (problem.targets @ spectrum.vectors)
        fit.terms = problem.inputs[spectrum.landmarks], spectrum.to_landmarks @ inside
        return fit

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Array) -> Floats:
        if len(values) < 3:  # solving for each is quicker than finding the eigenvalues
            return np.full((len(values), len(queries)), np.nan)
        spectrum = spectrum_of(self.kernel, problem.inputs)
        alphas = np.column_stack([spectrum.alpha(problem.targets, lam) for lam in values])
        return self.kernel.expand(queries, problem.inputs, alphas).T

    def leave_one_out(self, values: Sequence[float], problem: Problem) -> Floats:
        """Without row i, the prediction for it is tᵢ − αᵢ / (K + λI)⁻¹ᵢᵢ."""
        spectrum, t = spectrum_of(self.kernel, problem.inputs), problem.targets
        found = np.full((len(values), len(problem)), np.nan)
        for row, lam in zip(found, values, strict=True):
            if spectrum.rank(lam) == len(problem):
                row[:] = t - spectrum.alpha(t, lam) / spectrum.inverse_diagonal(lam)
        return np.where(np.isfinite(found), found, np.nan)


class KernelRidgeFit(Fit):
    def __init__(self, kernel: Kernel, problem: Problem, alpha: Floats, fitted: Floats) -> None:
        """`fitted` is Kα: the predictions for the training rows."""
        self._kernel, self._inputs, self.alpha, self._fitted = kernel, problem.inputs, alpha, fitted
        self.terms = problem.inputs, alpha  # the points and weights that it predicts by

    def predict(self, inputs: Array) -> Floats:
        if same_inputs(inputs, self._inputs):
            return self._fitted.copy()
        return expand(self._kernel, inputs, *self.terms)

    def explain(self, point: Array) -> Explanation:
        query = as_inputs(point, self._inputs)
        verdict = f"y = {number(self.predict(query)[0])}"
        return largest_terms(self._kernel, query, self._inputs, self.alpha, verdict)

    def details(self) -> list[Detail]:
        count, low, high = counted(len(self.alpha), "point"), self.alpha.min(), self.alpha.max()
        return [Note(f"One α a point, for {count}: from {number(low)} to {number(high)}.")]

    def summary(self) -> dict[str, Any]:
        return {"alpha": self.alpha}
