"""What a Gaussian process shows: its bands, curves drawn from it, and its likelihood."""

from dataclasses import replace
from statistics import NormalDist
from typing import Any, ClassVar

import numpy as np

from playground.core.arrays import Array, Floats, stable_uniform
from playground.core.marks import Band, Curve, Detail, Mark, Note, View, joined
from playground.core.messages import tr, tr_later
from playground.core.styles import FieldStyle, LineStyle, MarkStyle
from playground.core.text import listed_numbers, number
from playground.kernels import kernel_formulas
from playground.models.display import Explanation, ModelDisplay
from playground.models.expansions import as_inputs, largest_terms
from playground.models.gaussian_process.fit import Posterior
from playground.models.gaussian_process.model import GaussianProcess
from playground.models.regressors import Z_95

_SAMPLES = 3
_NODES = 160  # a sampled curve has from so many to twice as many across the view
_FEW = 60  # training points, at each of which the band is worked out too


def _shade(alpha: float) -> FieldStyle:
    return FieldStyle((("accent", alpha), ("accent", alpha)))


class GaussianProcessDisplay(ModelDisplay[GaussianProcess, Posterior]):
    styles: ClassVar = {
        "curve-band": MarkStyle(switch=tr_later("95 % of f"), field=_shade(0.22)),
        "target-band": MarkStyle(switch=tr_later("95 % of t"), field=_shade(0.09)),
        "sample": MarkStyle(switch=tr_later("Samples"), line=LineStyle("accent", 1.6, 0.85)),
    }

    @classmethod
    def styles_for(cls, model: GaussianProcess) -> dict[str, MarkStyle]:
        return cls.styles if model.kernel.valid else {}

    @classmethod
    def formulas(cls, model: GaussianProcess) -> list[str]:
        return [
            r"y(x) = \bar{t} + \sum_i \alpha_i \, k(x, x_i)",
            r"\alpha = s^2 C^{-1} (t - \bar{t}), \quad C = s^2 K + \sigma^2 I",
            r"\mathrm{var}[f(x)] = s^2 k(x, x) - s^4 k_x^T C^{-1} k_x",
            r"\mathrm{var}[t] = \mathrm{var}[f(x)] + \sigma^2, \quad (k_x)_i = k(x, x_i)",
            r"\ln p(t) = \ln \mathcal{N}(t \mid \bar{t}, C)",
            *kernel_formulas(model.kernel),
        ]

    def marks(self, view: View) -> list[Mark]:
        fit, kernel = self.fit, self.model.kernel
        # The band is narrowest at the points, where it may shrink to nothing.
        across = np.linspace(*view.box[:2], view.width // 2 + 2)
        xs = np.union1d(across, fit.inputs if len(fit.inputs) <= _FEW else [])
        if not (kernel.valid and np.all(kernel.diag(xs[:, None]) < 1e250)):
            return []
        mean, std = fit.predict(xs[:, None]), fit.std(xs[:, None])
        margins = {"target-band": Z_95 * np.hypot(std, self.model.noise), "curve-band": Z_95 * std}
        bands = [Band.between(role, xs, mean - up, mean + up) for role, up in margins.items()]
        return [*bands, Curve("sample", self._samples(view))]

    def _samples(self, view: View) -> Floats:
        """Each node has its place among the data and its own draws, so the curves hold still."""
        scaler, seed = self.problem.scaler, self.problem.seed
        left, right = scaler.undo(np.array(view.box[:2])[:, None]).ravel()
        step = 2.0 ** np.floor(np.log2((right - left) / _NODES))
        if not max(-left, right) < 2.0**62 * step:
            return np.empty((0, 2))
        nodes = np.arange(int(left // step), int(right // step) + 2)
        ids = (nodes[:, None] * _SAMPLES + np.arange(_SAMPLES)).ravel()
        z = np.array(list(map(NormalDist().inv_cdf, stable_uniform(ids, seed).clip(1e-16))))
        x = scaler.apply(step * nodes[:, None])
        curves = self.fit.draws(x, z.reshape(-1, _SAMPLES))
        return joined(np.stack(np.broadcast_arrays(x.T, curves.T), axis=2))

    def explain(self, point: Array) -> Explanation:
        fit = self.fit
        query = as_inputs(point, fit.inputs)
        verdict = listed_numbers(
            [f"y = {number(fit.predict(query)[0])}", f"t̄ = {number(fit.mean)}"]
        )
        terms = largest_terms(fit.kernel, query, fit.inputs, fit.alpha, verdict)
        (std,) = fit.std(query)
        if not np.isfinite(std):
            return terms
        margin = number(Z_95 * np.hypot(std, self.model.noise), 2)
        return replace(terms, remark=tr("95 % for f. For a new t, ± {margin}", margin=margin))

    def details(self) -> list[Detail]:
        notes = [f"t̄ = {number(self.fit.mean, 6)}"]
        if np.isfinite(evidence := self.fit.log_marginal_likelihood()):
            notes += (
                tr("Log marginal likelihood: ln p(t) = {value}.", value=number(evidence, 6)),
                tr(
                    "If the prior and the noise are right, the curve f lies in the inner band with "
                    "95 % probability at each x, and a new target t in the outer one."
                ),
            )
        return [Note(text) for text in notes]

    def summary(self) -> dict[str, Any]:
        fit = self.fit
        return {
            "alpha": fit.alpha,
            "intercept": fit.mean,
            "log_marginal_likelihood": fit.log_marginal_likelihood(),
        }
