"""What multiple kernel learning shows, beyond its SVM."""

from typing import Any

from playground.core.data.kinds import Kind
from playground.core.marks import Bars, Detail, Note
from playground.core.messages import tr
from playground.core.text import listed_numbers, number
from playground.kernels import Kernel, Sum, kernel_formulas
from playground.models.mkl.fit import MKLFit
from playground.models.mkl.model import MKL
from playground.models.svm.display import SVMDisplay


class MKLDisplay(SVMDisplay[MKL, MKLFit]):
    @classmethod
    def formulas(cls, model: MKL) -> list[str]:
        k, terms = model.letter, model.terms
        whole, *parts = kernel_formulas(Sum(terms) if len(terms) > 1 else terms[0])
        if k == "t":
            parts.insert(0, whole.replace("k(x, z)", r"\sum_m t_m(x, z)", 1))
        less = r" - \bar{x}" if model.kernel.takes is Kind.VECTORS else ""
        return [
            r"f(x) = \sum_i \alpha_i y_i \, k_\mu(x, x_i) + b",
            rf"k_\mu(x, z) = \sum_m \mu_m \, {k}_m(x{less}, z{less}) / s_m",
            r"s_m = \frac{1}{N} \sum_i K_{ii} - \frac{1}{N^2} \sum_{i, j} K_{ij}",
            rf"K_{{ij}} = {k}_m(x_i{less}, x_j{less})",
            *(parts or [whole.replace("k(x, z)", "k_1(x, z)", 1)]),
        ]

    def kernel(self) -> Kernel:
        return self.fit.kernel

    def caption(self) -> str:
        fit = self.fit
        moved = tr("The weights move, and the SVM is refitted.")
        objective = tr("The SVM's objective is {value}.", value=number(fit.stage.objective, 6))
        text = f"{tr('Start: the even mix.') if fit.even_start else moved} {objective}"
        return f"{text} {tr('No weights do better.')}" if fit.final and fit.converged else text

    def details(self) -> list[Detail]:
        model, fit = self.model, self.fit
        text = tr(
            "So that none wins by size alone, each kernel is divided by the points' variance in "
            "its feature space: s = {scales}.",
            scales=listed_numbers(map(number, fit.scales)),
        )
        if fit.centring.origin is not None:
            text += " " + tr("x̄ is the mean of the training inputs.")
        if model.terms not in (model.kernel.parts, (model.kernel,)):
            text += " " + tr("The typed multiples have no effect: μ takes their place.")
        bars = Bars(tuple(zip(model.labels(), fit.stage.mu.tolist(), strict=True)))
        return [bars, Note(text), *super().details()]

    def summary(self) -> dict[str, Any]:
        return {
            "kernel_weights": self.fit.stage.mu,
            "kernels": [str(term) for term in self.model.terms],
            "kernel_scales": self.fit.scales,
            **super().summary(),
        }
