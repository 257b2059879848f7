"""One step of logistic regression, as the panels and the player show it."""

from collections import Counter
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.caching import cached_property
from playground.core.marks import Detail, Note, Table
from playground.core.messages import tr
from playground.core.text import listed_numbers, number, subscript, superscript
from playground.models.logistic.algorithm import activations
from playground.models.logistic.model import Logistic, LogisticFit
from playground.models.posteriors import PosteriorDisplay
from playground.numerics.products import expanded, monomials

_MOST_ROWS, _MOST_COLUMNS = 66, 4


class LogisticDisplay(PosteriorDisplay[Logistic, LogisticFit]):
    @classmethod
    def formulas(cls, model: Logistic) -> list[str]:
        products = [r"\phi(x) = (x_i, \; x_i x_j / s, \; x_i x_j x_k / s^2, \ldots)"]
        return [
            r"p(c \mid x) \propto \exp(b_c + w_c \cdot \phi(x))",
            r"E = -\sum_n \ln p(y_n \mid x_n) + \frac{\lambda}{2} \|w\|^2",
            *(products if model.degree > 1 else []),
        ]

    @cached_property
    def _printed(self) -> tuple[Floats, Floats, Floats, int]:
        """Origins, units, weights on products of (x − origin) / unit, and the digits they need.

        The origins are 0 and the units 1, unless such powers cancel beyond all their digits.
        """
        fit, scaler, inputs = self.fit, self.problem.scaler, self.problem.inputs
        zeros, ones = np.zeros(inputs.shape[1]), np.ones(inputs.shape[1])
        origin = scaler.undo(fit.origin[None])[0]
        unit = fit.unit * (ones if scaler.spread is None else scaler.spread)
        truth = fit.activations(inputs)
        with np.errstate(all="ignore"):
            plain = fit.weights @ expanded(fit.terms, origin, unit)
            if digits := _digits(plain, monomials(scaler.undo(inputs), fit.terms), truth):
                return zeros, ones, plain, digits
            digits = _digits(fit.weights, fit.products(inputs), truth)
        return origin, unit, fit.weights, digits or 17

    def _features(self) -> tuple[list[str], list[str]]:
        """Their names, and the definitions of any new symbols in those."""
        (origin, unit, _, _), names = self._printed, self.problem.input_names
        definitions = []
        if origin.any() or np.any(unit != 1):
            symbols = tuple(f"u{subscript(j + 1)}" for j in range(len(names)))
            for u, x, a, b in zip(symbols, names, origin, unit, strict=True):
                definitions.append(f"{u} = ({x} − {number(a, 17)}) / {number(b, 17)}")
            names = symbols
        powers = (
            (names[j] + (superscript(n) if n > 1 else "") for j, n in Counter(term).items())
            for term in self.fit.terms
        )
        return ["·".join(factors) or "1" for factors in powers], definitions

    def caption(self) -> str:
        text = tr("The weights take a step downhill.")
        if self.fit.converged and self.fit.step == self.fit.last:
            text = tr("Done: no step lowers E any further.")
        elif self.fit.step == 0:
            text = tr("Start: every weight is 0, so all classes are equally likely.")
        return f"{text} E = {number(self.fit.objective, 8)}"

    def summary(self) -> dict[str, Any]:
        origin, unit, weights, _ = self._printed
        return {
            "objective": self.fit.objective,
            "trained_classes": self.names,
            "features": self._features()[0][1:],
            "feature_origins": origin,
            "feature_units": unit,
            "intercepts": weights[:, 0],
            "weights": weights[:, 1:],
        }

    def details(self) -> list[Detail]:
        fit, names = self.fit, self.names
        notes = [f"E = {number(fit.objective, 8)}"]
        if len(names) == 2:
            text = tr("“{a}” has no weights, so p(“{b}”) = σ(b + w·φ).", a=names[0], b=names[1])
            notes.append(text)
        if len(fit.terms) > _MOST_ROWS or len(names) > _MOST_COLUMNS:
            notes.append(
                tr("There are {count:,} weights: too many to list.", count=fit.weights.size)
            )
            return [*map(Note, notes)]
        (features, definitions), (*_, weights, digits) = self._features(), self._printed
        scaled = self.model.divisor != 1 or self.problem.scaler.mean is not None
        if scaled and not definitions:
            notes.append(tr("These weights are multiplied out, for the data's own columns."))
        rows = tuple(
            (feature, *(number(weight, digits) for weight in column))
            for feature, column in zip(features, weights.T, strict=True)
        )
        header = tr("Feature"), *names[-len(weights) :]
        return [*map(Note, notes + definitions), Table(header, rows)]

    def reasons(self, point: Floats, a: Floats, percents: list[str]) -> str:
        if len(a) == 2:
            return f"p(“{self.names[1]}”) = σ({number(a[1], 3)}) = {percents[1]}"
        order = np.argsort(-a, kind="stable")
        each = (f"“{self.names[c]}” {number(a[c], 3)} ({percents[c]})" for c in order)
        return f"b + w·φ: {listed_numbers(each, _MOST_COLUMNS)}"


def _digits(weights: Floats, phi: Floats, truth: Floats) -> int:
    """The fewest with which the weights give the training rows' activations. 0 if none do."""
    # A point near the boundary needs more, so that it stays on its side.
    lead = np.diff(np.sort(truth, axis=0)[-2:], axis=0) if len(truth) > 2 else np.abs(truth[1])
    allowed = np.clip(lead / 2, 1e-6, 1e-3 * np.maximum(lead, 1))
    for digits in range(4, 18):
        rounded = np.reshape([float(f"{w:.{digits}g}") for w in weights.flat], weights.shape)
        if np.all(np.abs(activations(rounded, phi) - truth) <= allowed):
            return digits
    return 0
