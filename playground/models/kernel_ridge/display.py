"""What kernel ridge regression shows of itself."""

from typing import Any

import numpy as np

from playground.core.arrays import Array
from playground.core.marks import Detail, Note
from playground.core.messages import tr
from playground.core.text import listed_numbers, number
from playground.kernels import kernel_formulas
from playground.models.display import Explanation, ModelDisplay
from playground.models.expansions import as_inputs, largest_terms
from playground.models.kernel_ridge.model import KernelRidge, KernelRidgeFit


class KernelRidgeDisplay(ModelDisplay[KernelRidge, KernelRidgeFit]):
    @classmethod
    def formulas(cls, model: KernelRidge) -> list[str]:
        return [
            r"y(x) = \sum_i \alpha_i \, k(x, x_i) + b",
            r"(K + \lambda I) \alpha + b = t, \quad \sum_i \alpha_i = 0",
            *kernel_formulas(model.kernel),
        ]

    def explain(self, point: Array) -> Explanation:
        fit = self.fit
        kernel = self.model.kernel
        query = as_inputs(point, fit.inputs)
        (y,) = fit.predict(query)
        if fit.curve.polynomial:
            total = kernel.gram(query, fit.inputs)[0] @ fit.alpha + fit.intercept
            if not abs(total - y) <= 1e-4 * max(abs(y), np.ptp(fit.fitted)):
                return Explanation(tr("y = {y}. Its terms are too large to add up.", y=number(y)))
        verdict = listed_numbers([f"y = {number(y)}", f"b = {number(fit.intercept)}"])
        return largest_terms(kernel, query, fit.inputs, fit.alpha, verdict)

    def details(self) -> list[Detail]:
        low, high = number(self.fit.alpha.min()), number(self.fit.alpha.max())
        text = tr("Each point has one α: from {low} to {high}.", low=low, high=high)
        return [Note(text), Note(f"b = {number(self.fit.intercept, 6)}")]

    def summary(self) -> dict[str, Any]:
        curve = self.fit.curve
        entries: dict[str, Any] = {"alpha": self.fit.alpha, "intercept": self.fit.intercept}
        if curve.polynomial:
            entries["polynomial"] = vars(curve.polynomial) | {
                "constant": curve.constant,
                "other_kernel": curve.kernel and str(curve.kernel),
            }
        return entries
