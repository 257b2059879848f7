"""What PCA shows of itself, with or without a kernel."""

from typing import Any

import numpy as np

from playground.core.arrays import Array
from playground.core.marks import (
    Bars,
    Curve,
    Detail,
    Dots,
    Field,
    Mark,
    Note,
    Table,
    View,
    segments,
)
from playground.core.messages import tr, tr_later, trn
from playground.core.styles import DotStyle, FieldStyle, LineStyle, MarkStyle
from playground.core.text import listed_numbers, number, percent, subscript
from playground.kernels import Linear, kernel_formulas
from playground.models.display import Explanation, ModelDisplay
from playground.models.pca.fit import KernelPCAFit, LinearPCAFit
from playground.models.pca.model import PCA
from playground.numerics.contours import level_lines

_MOST_PROJECTIONS = 2000
_MOST_LOADINGS = 12
_LINEAR_STYLES = {
    "axis": MarkStyle(switch=tr_later("Kept axis"), line=LineStyle("accent", 2.8)),
    "minor-axis": MarkStyle(tr_later("Dropped axis"), line=LineStyle("muted", 1.4, dashes=(4, 3))),
    "projection": MarkStyle(switch=tr_later("Projections"), line=LineStyle("muted", 1.0, 0.55)),
    "projected": MarkStyle(tr_later("Projected point"), dots=DotStyle("accent", 5, width=0.5)),
}
_SHADES = FieldStyle((("warning", 0.4), ("paper", 0.0), ("accent", 0.4)), smooth=True)
_KERNEL_STYLES = {
    "level": MarkStyle(
        tr_later("Level of the component"), tr_later("Level lines"), LineStyle("accent", 1.2, 0.8)
    ),
    "component": MarkStyle(switch=tr_later("Shading"), field=_SHADES),
}


class PCADisplay(ModelDisplay[PCA, LinearPCAFit | KernelPCAFit]):
    styles = _LINEAR_STYLES | _KERNEL_STYLES

    @classmethod
    def styles_for(cls, model: PCA) -> dict[str, MarkStyle]:
        return _LINEAR_STYLES if model.kernel == Linear() else _KERNEL_STYLES

    @classmethod
    def formulas(cls, model: PCA) -> list[str]:
        if model.kernel == Linear():
            return [r"z_j = u_j \cdot (x - \mu)", r"\tilde{x} = \mu + \sum_{j=1}^{M} z_j u_j"]
        coordinate = r"z_j = \sum_i \alpha_{ij} \, \tilde{k}(x, x_i)"
        axis = r"\tilde{K} \alpha_j = e_j \alpha_j"
        return [coordinate, axis, *kernel_formulas(model.kernel)]

    def marks(self, view: View) -> list[Mark]:
        fit = self.fit
        x = self.problem.inputs
        if isinstance(fit, KernelPCAFit):
            view = view.at_most(40_000)
            (z,) = fit.kernel.expand_on_grid(view.xs, view.ys, x, fit.alpha[:, -1:])
            z = (z - fit.offsets[-1]) / np.abs(fit.coordinates[:, -1]).max()
            lines = Curve("level", level_lines(view.xs, view.ys, z, np.linspace(-0.9, 0.9, 7)))
            return [Field("component", 0.5 + 0.5 * np.clip(z, -1, 1), view.box), lines]
        marks: list[Mark] = []
        for index, axis in enumerate(fit.axes):
            z = (x - fit.mean) @ axis
            ends = fit.mean + np.outer([z.min(), z.max()], axis)
            marks.append(Curve("axis" if index < fit.kept else "minor-axis", ends))
        if fit.kept < len(fit.mean):
            rebuilt = fit.rebuild(shown := x[:_MOST_PROJECTIONS])
            marks += [Curve("projection", segments(shown, rebuilt)), Dots("projected", rebuilt)]
        return marks

    def summary(self) -> dict[str, Any]:
        fit = self.fit
        shares = {"explained_variance_ratio": fit.spectrum[: fit.kept]}
        if isinstance(fit, KernelPCAFit):
            return shares | {"alpha": fit.alpha.T, "offsets": fit.offsets}
        return shares | {"axes": fit.axes[: fit.kept]}

    def details(self) -> list[Detail]:
        fit = self.fit
        kept = trn(
            "With {count:,} component it keeps {share} of the variance.",
            "With {count:,} components it keeps {share} of the variance.",
            fit.kept,
            share=percent(fit.spectrum[: fit.kept].sum()),
        )
        bars = tuple(
            (_z(j) if j < fit.kept else tr("{z} (dropped)", z=_z(j)), share)
            for j, share in enumerate(fit.spectrum[:10].tolist())
        )
        if isinstance(fit, LinearPCAFit):
            return [Note(kept), Bars(bars), *self._loadings(fit)]
        lines = tr("Along each line on a plane, {z} stays the same.", z=_z(fit.kept - 1))
        return [Note(kept), Bars(bars), Note(lines)]

    def _loadings(self, fit: LinearPCAFit) -> list[Detail]:
        """μ and every kept axis, in tables of three columns."""
        if not 0 < len(names := self.problem.input_names) <= _MOST_LOADINGS:
            return []
        # μ must be right to a small share of the points' spread, however far they are from 0.
        spread = np.ptp(self.problem.inputs, axis=0).max()
        digits = min(17, 5 + int(np.log10(max(1, np.abs(fit.mean).max() / spread))))
        standardised = self.problem.scaler.mean is not None
        columns = [("μ", *("0" if standardised else number(mu, digits) for mu in fit.mean))]
        for j, axis in enumerate(fit.axes[: fit.kept].round(12), start=1):
            columns.append((f"u{subscript(j)}", *(number(u, 5) for u in axis)))
        first = tr("Standardised input") if standardised else tr("Input"), *names
        tables = (zip(first, *columns[j : j + 3], strict=True) for j in range(0, len(columns), 3))
        return [Table(header, tuple(rows)) for header, *rows in tables]

    def explain(self, point: Array) -> Explanation:
        inputs = np.array([point])
        (z,), (loss,) = self.fit.predict(inputs), self.fit.losses(inputs)
        where = listed_numbers(
            (f"{_z(j)} = {number(value, 3)}" for j, value in enumerate(z)), most=4
        )
        text = tr("{z}. Squared reconstruction error: {loss}", z=where, loss=number(loss, 3))
        if isinstance(self.fit, KernelPCAFit) or len(point) != 2:
            return Explanation(text)
        rebuilt = self.fit.rebuild(inputs)
        link = Curve("link", np.vstack([point, rebuilt]))
        return Explanation(text, marks=[link, Dots("probe", rebuilt)])


def _z(index: int) -> str:
    return f"z{subscript(index + 1)}"
