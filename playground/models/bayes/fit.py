"""Priors and class densities, as the canvas and the panels show them."""

import math
from typing import Any

import numpy as np

from playground.core.arrays import Floats, Ints, batches
from playground.core.caching import cached_property
from playground.core.marks import Curve, Detail, Mark, Note, Table, View, joined
from playground.core.text import number, percent
from playground.models.bayes.gaussians import LEAST_VARIANCE, Gaussian, Units
from playground.models.contract import Problem
from playground.models.display import Explanation
from playground.models.posteriors import Posterior

_MOST_EXPLAINED, _MOST_ROWS = 4, 20


class BayesFit(Posterior):
    """aᶜ(x) = ln p(c) + ln p(x | c), give or take what all classes share."""

    def __init__(
        self,
        problem: Problem,
        classes: Ints,
        log_priors: Floats,
        units: Units,
        densities: list[Gaussian],
        warnings: tuple[str, ...],
    ) -> None:
        self._problem, self.classes, self.warnings = problem, classes, warnings
        self._log_priors, self._units, self._densities = log_priors, units, densities
        self.priors, self.means = np.exp(log_priors), np.array([d.mean for d in densities])

    @cached_property
    def _lines(self) -> tuple[Floats, Floats] | None:
        """With one Σ for all, x's square cancels: w = Σ⁻¹μ and b = ln p(c) − ½ μ · w."""
        shared = self._densities[0]
        if shared.axes is None or shared.axes is not self._densities[1].axes:
            return None
        z = shared.whiten(self.means)
        # Where neither the points nor the means spread, only rounding would be magnified.
        z[np.abs(z * shared.deviations) < np.sqrt(LEAST_VARIANCE) * (shared.deviations < 2e-6)] = 0
        slopes = (z / shared.deviations) @ shared.axes.T / shared.scales
        return slopes, self._log_priors - np.square(z).sum(axis=1) / 2

    def activations(self, inputs: Floats) -> Floats:
        if inputs.shape[1] == 2:
            return self._on_plane(*self._units.apply(inputs).T)
        a = np.empty((len(self.classes), len(inputs)))
        for rows in batches(len(inputs), inputs.shape[1]):
            x = self._units.apply(inputs[rows])
            if self._lines is not None:
                a[:, rows] = self._lines[0] @ x.T + self._lines[1][:, None]
            else:
                a[:, rows] = [d.log_density(x) for d in self._densities] + self._log_priors[:, None]
        return a

    def activation_grid(self, xs: Floats, ys: Floats) -> Floats:
        return self._on_plane(self._units.apply(xs, 0), self._units.apply(ys, 1)[:, None])

    def _on_plane(self, across: Floats, up: Floats) -> Floats:
        """Points and grids take the same sums, so they agree even on a boundary."""
        a = np.empty((len(self.classes), *np.broadcast_shapes(across.shape, up.shape)))
        for c, density in enumerate(self._densities):
            if self._lines is not None:
                w, b = self._lines[0][c], self._lines[1][c]
                np.add(w[0] * across, w[1] * up + b, out=a[c])
            else:
                np.add(density.log_density_on_plane(across, up), self._log_priors[c], out=a[c])
        return a

    def marks(self, view: View) -> list[Mark]:
        rings = (np.array([d.ellipse(1), d.ellipse(2)]) for d in self._densities)
        return [
            Curve("density", joined(self._units.undo(pair)), int(c))
            for c, pair in zip(self.classes, rings, strict=True)
        ]

    def summary(self) -> dict[str, Any]:
        means = self._problem.scaler.undo(self._units.undo(self.means))
        return {"priors": self.priors, "means": means}

    @cached_property
    def _unit_lengths(self) -> Floats:
        """How long one of its own units is along each input, in the data's units."""
        spread = self._problem.scaler.spread
        return self._units.size * (np.ones(self.means.shape[1]) if spread is None else spread)

    def details(self) -> list[Detail]:
        names = [self._problem.classes[c] for c in self.classes[:_MOST_ROWS]]
        priors = [number(prior, 3) for prior in self.priors[:_MOST_ROWS]]
        if self.means.shape[1] != 2:
            return [Table(("Class", "Prior"), tuple(zip(names, priors, strict=True)))]
        rows = []
        for name, prior, mean, density in zip(
            names, priors, self.summary()["means"], self._densities, strict=False
        ):
            deviations = np.hypot(*density.root)
            correlation = round(float(np.dot(*(density.root / deviations).T)), 12)
            pairs = (
                ", ".join(number(value, 3) for value in pair)
                for pair in (mean, deviations * self._unit_lengths)
            )
            rows.append((name, prior, *pairs, number(correlation, 2)))
        return [
            Table(("Class", "Prior", "μ", "σ", "ρ"), tuple(rows)),
            Note("The ellipses lie 1 and 2 standard deviations from each mean."),
        ]

    def explain(self, point: Floats) -> Explanation:
        x, names = self._units.apply(point[None]), self._problem.classes
        logs = [d.log_density(x)[0] - np.log(self._unit_lengths).sum() for d in self._densities]
        a, shares = self.activations(point[None])[:, 0], self.scores(point[None])[:, 0]
        products = "; ".join(
            f"“{names[self.classes[c]]}” {number(self.priors[c], 3)} × {_from_log(logs[c])} "
            f"({percent(round(shares[c], 3))})"
            for c in np.argsort(-a, kind="stable")[:_MOST_EXPLAINED]
        )
        more = "; …" if len(a) > _MOST_EXPLAINED else ""
        why = " (by the threshold)" if self.threshold else ""
        winner = names[self.predict(point[None])[0]]
        text = f"Prior × likelihood: {products}{more} → {winner}{why}"
        return Explanation(text, np.empty(0, int))


def _from_log(log: float) -> str:
    """exp(log) as text, also where floating point cannot hold it."""
    return number(math.exp(log), 3) if abs(log) < 700 else f"exp({number(log, 5)})"
