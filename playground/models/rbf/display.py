"""What RBF regression shows of itself. Its centres and width are in the data's units."""

from typing import Any

import numpy as np

from playground.core.marks import Detail, Note, Table
from playground.core.messages import tr
from playground.core.text import number
from playground.models.basis_fit import BASIS_STYLE, BasisDisplay, error_formula
from playground.models.rbf.model import RBFFit, RBFRegression


class RBFDisplay(BasisDisplay[RBFRegression, RBFFit]):
    styles = {"basis": BASIS_STYLE}  # noqa: RUF012

    @classmethod
    def formulas(cls, model: RBFRegression) -> list[str]:
        bump = r"\exp\left(-\frac{(x - \mu_j)^2}{2s^2}\right)"
        return [r"y(x) = w_0 + \sum_{j=1}^{M} w_j " + bump, error_formula(first=1)]

    def summary(self) -> dict[str, Any]:
        fit = self.fit
        scaler = self.problem.scaler
        width = fit.width * (1 if scaler.spread is None else scaler.spread[0])
        centres = scaler.undo(fit.centres[:, None])
        return {"weights": fit.weights, "centers": centres, "width": width}

    def basis_text(self) -> str:
        width = number(self.summary()["width"])
        return f"φ₀(x) = 1, φⱼ(x) = exp(−(x − μⱼ)² / 2s²), s = {width}"

    def details(self) -> list[Detail]:
        weights, centres, width = self.summary().values()
        # A centre must be right to a small share of the width, however far it is from 0.
        remoteness = max(1.0, np.abs(centres).max() / width)
        needed = self.digits_needed(remoteness * self.fit.basis(self.probes) * weights)
        s, *mu = (number(value, min(max(needed, 6), 17)) for value in (width, *centres.flat))
        values, notes = self.printed_weights()
        rows = tuple(zip(self.fit.named_weights(), ["", *mu], values, strict=True))
        units = Note(tr("Here x and μ are in the data's own units, in which s = {s}.", s=s))
        return [Table((tr("Weight"), tr("Centre μ"), tr("Value")), rows), units, *notes]
