"""What the kernel ranker shows: the level lines of f, and which way is up."""

from typing import Any, ClassVar

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.marks import Curve, Detail, Field, Mark, Note, View, joined
from playground.core.messages import tr, tr_later
from playground.core.styles import FieldStyle, LineStyle, MarkStyle
from playground.core.text import listed_numbers, number
from playground.kernels import kernel_formulas
from playground.models.display import Explanation, ModelDisplay
from playground.models.expansions import as_inputs, largest_terms
from playground.models.ranker.model import Ranker, RankerFit
from playground.numerics.contours import level_lines
from playground.numerics.pairs import pair_count

_LINES = 8
_SAMPLES = 30_000
_ARROWS_ACROSS = 7  # at most one in each square of a grid this wide
_ARROW = 0.03  # of the view's width


class RankerDisplay(ModelDisplay[Ranker, RankerFit]):
    styles: ClassVar = {
        "score": MarkStyle(
            switch=tr_later("Higher f"),
            field=FieldStyle((("warning", 0.0), ("warning", 0.42)), smooth=True),
        ),
        "level": MarkStyle(switch=tr_later("Level lines"), line=LineStyle("ink", 1.2, 0.55)),
        "uphill": MarkStyle(switch=tr_later("Uphill"), line=LineStyle("ink", 1.6, 0.9)),
    }

    @classmethod
    def formulas(cls, model: Ranker) -> list[str]:
        return [
            r"f(x) = \sum_i \alpha_i \, k(x, x_i) + b",
            rf"\min {model.loss_formula} + \frac{{\lambda}}{{2}} \|f\|^2",
            *kernel_formulas(model.kernel),
        ]

    def marks(self, view: View) -> list[Mark]:
        """Lines at even steps of f, between the lowest training score and the highest."""
        scores = self.fit.predict(self.fit.inputs)
        low, high = scores.min(), scores.max()
        if not low < high:
            return []
        grid = view.at_most(_SAMPLES)
        heights = (self.fit.regions(grid.xs, grid.ys) - low) / (high - low)
        lines = level_lines(grid.xs, grid.ys, heights, (np.arange(_LINES) + 0.5) / _LINES)
        return [
            Field("score", heights.clip(0, 1), view.box),
            Curve("level", lines),
            Curve("uphill", _arrows(lines, heights, grid)),
        ]

    def explain(self, point: Array) -> Explanation:
        fit = self.fit
        query = as_inputs(point, fit.inputs)
        (f,) = fit.predict(query)
        verdict = listed_numbers([f"f = {number(f)}", f"b = {number(fit.intercept)}"])
        return largest_terms(fit.kernel, query, fit.inputs, fit.alpha, verdict)

    def details(self) -> list[Detail]:
        fit = self.fit
        pairs = tr(
            "P = {count:,} pairs of training points have unequal grades g.",
            count=pair_count(self.problem.targets),
        )
        cost = tr(
            "The loss is {loss}, and ‖f‖² = {norm}.",
            loss=number(fit.loss),
            norm=number(fit.squared_norm),
        )
        offset = tr("b = {b}, so that the training scores average 0.", b=number(fit.intercept, 6))
        return [Note(pairs), Note(cost), Note(offset)]

    def summary(self) -> dict[str, Any]:
        (cost,) = self.model.kernel_sums(self.fit, self.problem)
        return {
            "alpha": self.fit.alpha,
            "intercept": self.fit.intercept,
            "pairs": pair_count(self.problem.targets),
            "objective": cost.objective,
        }


def _arrows(lines: Floats, heights: Floats, grid: View) -> Floats:
    """Short arrows that cross the level lines upwards, spread evenly over the view."""
    corner, ends = np.reshape(grid.box, (2, 2)).T
    cell = (ends - corner) / (grid.width, grid.height)
    places = (lines[np.isfinite(lines[:, 0])] - corner) / cell  # in cells, which look square
    squares, within = np.divmod(places * _ARROWS_ACROSS / grid.width, 1)
    off_centre = np.abs(within - 0.5).max(axis=1)
    near = np.argsort(off_centre)[: np.count_nonzero(off_centre < 0.25)]
    places = places[near[np.unique(squares[near] @ (1, _ARROWS_ACROSS), return_index=True)[1]]]
    columns, rows = places.astype(int).clip(0, (grid.width - 1, grid.height - 1)).T
    up = np.column_stack([slope[rows, columns] for slope in np.gradient(heights)[::-1]])
    up *= _ARROW * grid.width / np.hypot(*up.T)[:, None].clip(1e-300)
    side = up[:, ::-1] * (0.22, -0.22)
    tip, neck = places + up / 2, places + up / 7
    strokes = np.stack([places - up / 2, tip, neck + side, tip, neck - side], axis=1)
    return joined(corner + strokes * cell)
