"""Priors and class densities, as the canvas and the panels show them."""

from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.caching import cached_property
from playground.core.marks import Curve, Detail, Mark, Note, Table, View
from playground.core.messages import tr, tr_later
from playground.core.styles import LineStyle, MarkStyle
from playground.core.text import number
from playground.models.bayes.model import LDA, Bayes, BayesFit, NaiveBayes
from playground.models.ellipses import density_text, ellipses, in_data_units, shape_texts
from playground.models.posteriors import PosteriorDisplay
from playground.numerics.gaussians import Gaussian

_MOST_EXPLAINED, _MOST_ROWS = 4, 20
_DENSITY = MarkStyle(
    tr_later("Class density"), tr_later("Class densities"), LineStyle("ink", 1.5, 0.9)
)


class BayesDisplay(PosteriorDisplay[Bayes, BayesFit]):
    styles = {"density": _DENSITY} | PosteriorDisplay.styles

    @classmethod
    def formulas(cls, model: Bayes) -> list[str]:
        if isinstance(model, NaiveBayes):
            return [
                r"p(c \mid x) \propto p(c) \prod_j \mathcal{N}(x_j \mid \mu_{cj}, \sigma_{cj}^2)",
                r"\sigma_{cj}^2 = \mathrm{var}_c(x_j) + \epsilon \, \mathrm{var}(x_j)",
            ]
        scatter = "S" if isinstance(model, LDA) else "S_c"
        return [
            r"p(c \mid x) \propto p(c) \, \mathcal{N}(x \mid \mu_c, \Sigma_c)",
            rf"\Sigma_c = (1 - s) {scatter} + s \, \frac{{\mathrm{{tr}} \, {scatter}}}{{D}} I",
        ]

    @cached_property
    def _densities(self) -> list[Gaussian]:
        return [in_data_units(d, self.problem.scaler) for d in self.fit.densities]

    def marks(self, view: View) -> list[Mark]:
        return [
            Curve("density", ellipses(d), int(c))
            for c, d in zip(self.fit.classes, self.fit.densities, strict=True)
        ]

    def summary(self) -> dict[str, Any]:
        densities = self._densities
        constant = densities[0].scales == 0  # any variance will do there, if all classes share it
        means = [d.mean for d in densities]
        found = {"trained_classes": self.names, "priors": self.fit.priors, "means": means}
        if isinstance(self.model, NaiveBayes):
            found["variances"] = [(d.scales * d.deviations) ** 2 + constant for d in densities]
        elif isinstance(self.model, LDA):
            found["covariance"] = densities[0].covariance + np.diag(constant)
        else:
            found["covariances"] = [d.covariance + np.diag(constant) for d in densities]
        return found

    def details(self) -> list[Detail]:
        header = tr("Class"), tr("Prior")
        rows = list(zip(self.names[:_MOST_ROWS], map(number, self.fit.priors), strict=False))
        if self.problem.inputs.shape[1] != 2:
            return [Table(header, tuple(rows))]
        shapes = tuple(
            (*row, *shape_texts(d)) for row, d in zip(rows, self._densities, strict=False)
        )
        return [
            Table((*header, "μ", "σ", "ρ"), shapes),
            Note(tr("The ellipses lie 1 and 2 standard deviations from each mean.")),
        ]

    def reasons(self, point: Floats, a: Floats, percents: list[str]) -> str:
        x = self.problem.scaler.undo(point[None])
        products = [
            f"“{self.names[c]}” {number(self.fit.priors[c], 3)} × "
            f"{density_text(self._densities[c].log_density(x)[0])} ({percents[c]})"
            for c in np.argsort(-a, kind="stable")[:_MOST_EXPLAINED]
        ]
        more = "; …" if len(a) > _MOST_EXPLAINED else ""
        return tr("Prior × likelihood: {products}", products="; ".join(products) + more)
