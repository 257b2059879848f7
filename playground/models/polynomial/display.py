"""What a polynomial shows of itself."""

from decimal import Decimal
from typing import Any

import numpy as np

from playground.core.marks import Detail, Formula, Note, Table
from playground.core.messages import tr
from playground.core.text import number, superscript
from playground.models.basis_fit import BASIS_STYLE, MOST_DIGITS, BasisDisplay, error_formula
from playground.models.polynomial.model import Polynomial, PolynomialFit


class PolynomialDisplay(BasisDisplay[Polynomial, PolynomialFit]):
    styles = {"power": BASIS_STYLE}  # noqa: RUF012

    @classmethod
    def formulas(cls, model: Polynomial) -> list[str]:
        return [r"y(x) = \sum_{j=0}^{M} w_j u^j", error_formula(int(not model.penalize_intercept))]

    def summary(self) -> dict[str, Any]:
        fit = self.fit
        return {"coefficients": fit.coefficients, "weights": fit.weights, "domain": fit.domain}

    def _mapping(self) -> tuple[str, str] | None:
        """u's numerator and denominator, unless u is x."""
        low, high = self.fit.domain.tolist()
        # Subtracting the ends as they are written keeps 2009.1 − 2000.2 at 8.9.
        span = number(float(Decimal(repr(high)) - Decimal(repr(low))), MOST_DIGITS)
        shifted = f"x {'+' if low < 0 else '-'} {number(abs(low), MOST_DIGITS)}"
        return None if (low, high) == (0, 1) else (shifted, span)

    def basis_text(self) -> str:
        if (parts := self._mapping()) is None:
            return "φⱼ(x) = xʲ"
        return f"φⱼ(x) = uʲ, u = ({parts[0].replace(' - ', ' − ')}) / {parts[1]}"

    def details(self) -> list[Detail]:
        parts = self._mapping()
        mapping = "u = x" if parts is None else rf"u = \frac{{{parts[0]}}}{{{parts[1]}}}"
        weights, notes = self.printed_weights()
        rows = tuple(zip(self.fit.named_weights(), weights, strict=True))
        table = Table((tr("Weight"), tr("Value")), rows)
        return [Formula(mapping), Note(self.equation()), table, *notes]

    @np.errstate(all="ignore")
    def equation(self) -> str:
        """The curve in x, with as many digits as it takes to get the curve back from it."""
        terms = np.vander(self.probes, self.fit.degree + 1, increasing=True) * self.fit.coefficients
        y = self.fit.predict(self.probes[:, None])
        digits = self.digits_needed(terms)
        height = np.abs(y).max()
        # A coefficient too small for floating point has become 0, and the sum then misses.
        if digits > MOST_DIGITS or np.abs(terms.sum(axis=1) - y).max() > 1e-4 * height:
            return tr(
                "In powers of x itself this curve needs over 15 digits. Use the weights of u."
            )
        text = ""
        for power, value in enumerate(self.fit.coefficients):
            if np.abs(terms[:, power]).max() > 1e-11 * height:
                amount = number(abs(value), digits)
                variable = "" if power == 0 else "x" if power == 1 else f"x{superscript(power)}"
                term = variable if amount == "1" and power else f"{amount}\u00a0{variable}".strip()
                text += f" {'−' if value < 0 else '+'} {term}"
        return "y = " + (text.removeprefix(" + ").replace(" − ", "−", text[1:2] == "−") or "0")
