"""A kernel model's f, term by term, and how the terms are drawn on the canvas."""

import math
from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.caching import cached_property
from playground.core.marks import Curve, Dots, Field, Mark, Regions, View, joined
from playground.core.messages import tr_later
from playground.core.styles import DotStyle, FieldStyle, LineStyle, MarkStyle
from playground.engine.charts.expansions.canvas import curve_samples, plane_samples
from playground.engine.experiment import Experiment
from playground.engine.training import FitAtStep
from playground.kernels import Kernel
from playground.models.expansions import KernelSum
from playground.numerics.contours import level_lines

MOST_TERMS = 50  # that are drawn one by one. The rest are added in a last step
_PROBES = 200
STYLES = {
    "bump": MarkStyle(switch=tr_later("Terms"), line=LineStyle("warning", 1.2, 0.75)),
    # On the plane the switch is the shading: in the first two classes' colours, or else in grey.
    "sum": MarkStyle(switch=tr_later("Shade: f")),
    "any-sum": MarkStyle(
        switch=tr_later("Shade: f"), field=FieldStyle((("muted", 0.0), ("muted", 0.5)))
    ),
    "partial-boundary": MarkStyle(
        tr_later("Sum so far = 0"), line=LineStyle("ink", 2.2, dashes=(3, 1.5))
    ),
    "term-ring": MarkStyle(tr_later("Latest term, half height"), line=LineStyle("muted", 2.4)),
    "other-terms": MarkStyle(
        tr_later("All other terms"), line=LineStyle("warning", 1.6, 1, (1, 2))
    ),
    "bias-line": MarkStyle(tr_later("b"), line=LineStyle("muted", 1.2)),
    "partial-sum": MarkStyle(tr_later("Sum so far"), line=LineStyle("ink", 2.2, dashes=(3, 1.5))),
    "one-bump": MarkStyle(line=LineStyle("warning", 3.0)),
    "bump-centre": MarkStyle(
        dots=DotStyle("ink", 22, filled=False, shape="circle", width=2.0), in_front=True
    ),
    "sum-fade": MarkStyle(field=FieldStyle((("paper", 1.0), ("paper", 0.0)), smooth=True)),
    "above-zero": MarkStyle(
        tr_later("Above 0"), field=FieldStyle((("accent", 0.0), ("accent", 0.5)), smooth=True)
    ),
    "below-zero": MarkStyle(
        tr_later("Below 0"), field=FieldStyle((("muted", 0.0), ("muted", 0.5)), smooth=True)
    ),
}


@dataclass(frozen=True, eq=False)
class Terms:
    """Those with a weight, by their length in feature space, longest first."""

    ids: Ints
    weights: Floats
    rows: Ints  # among the training rows

    @classmethod
    def of(cls, whole: KernelSum, trained: FitAtStep) -> "Terms":
        problem, used = trained.learned.problem, np.flatnonzero(whole.f.weights)
        rows, weights = whole.f.rows[used], whole.f.weights[used]
        if len(rows):
            points = problem.inputs[rows]
            lengths = np.abs(weights) * np.sqrt(np.abs(whole.kernel.diag(points)))
            # Among equals the signs take turns, or one class would come first and swamp the sum.
            turns = np.where(weights > 0, np.cumsum(weights > 0), np.cumsum(weights < 0))
            order = np.lexsort((turns, -np.round(lengths / (lengths.max() or 1), 9)))
            rows, weights = rows[order], weights[order]
        return cls(problem.ids[rows], weights, rows)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def last_step(self) -> int:
        return min(len(self), MOST_TERMS + 1)


@dataclass(frozen=True, eq=False)
class Bumps:
    """The terms' values along the x axis or on a grid over the plane."""

    terms: Terms
    kernel: Kernel
    bias: float
    sides: tuple[int, ...]
    points: Floats  # each term's xᵢ, as the model sees it
    centres: Floats  # and as the canvas draws it
    targets: Array
    grid: View | None  # None: along the x axis
    axes: tuple[Floats, ...]  # where the samples are, in the data's units
    model_axes: tuple[Floats, ...]

    @classmethod
    def of(
        cls, terms: Terms, whole: KernelSum, trained: FitAtStep, sides: tuple[int, ...]
    ) -> "Bumps":
        experiment: Experiment = trained.learned.experiment
        points = trained.learned.problem.inputs[terms.rows]
        centres = experiment.data.points[trained.learned.rows[terms.rows]]
        grid = plane_samples(experiment) if points.shape[1] == 2 else None
        axes = (grid.xs, grid.ys) if grid else (curve_samples(experiment, centres[:, 0]),)
        seen = tuple(trained.scaler.apply_to_axis(at, axis) for axis, at in enumerate(axes))
        targets = trained.learned.problem.targets[terms.rows]
        kernel, bias = whole.kernel, whole.f.bias
        return cls(terms, kernel, bias, sides, points, centres, targets, grid, axes, seen)

    @np.errstate(all="ignore")
    def values(self, which: slice) -> Floats:
        """The sum of these terms."""
        points, weights = self.points[which], self.terms.weights[which, None]
        if self.grid is None:
            return self.kernel.expand(self.model_axes[0][:, None], points, weights)[:, 0]
        return self.kernel.expand_on_grid(self.model_axes[0], self.model_axes[1], points, weights)[
            0
        ]

    @cached_property
    def steps(self) -> Floats:
        """What each step adds."""
        parts = [slice(i, i + 1 if i < MOST_TERMS else None) for i in range(self.terms.last_step)]
        shape = [len(at) for at in reversed(self.axes)]
        return np.reshape([self.values(part) for part in parts], (-1, *shape))

    @cached_property
    def scale(self) -> float:
        """A size of f that counts as large."""
        if not len(self.terms):
            return abs(self.bias) or 1.0
        sums = self.kernel.expand(self.points[:_PROBES], self.points, self.terms.weights[:, None])
        return 1.5 * float(np.abs(sums + self.bias).max()) or 1.0

    @property
    def switch(self) -> str:
        """The role whose entry in the legend switches all its marks."""
        return "bump" if self.grid is None else "sum" if self.sides == (1, 0) else "any-sum"

    @property
    def _thinning(self) -> float:
        """Many lines must not bury the fit."""
        return min(1.0, 3.3 / math.sqrt(self.terms.last_step + 1))

    def _height(self, i: int) -> float:
        point = self.points[i, None]
        return float(self.terms.weights[i] * self.kernel.gram(point, point)[0, 0])

    def _level(self, values: Floats, level: float) -> Floats:
        xs, ys = self.axes
        return level_lines(xs, ys, values, [level])

    def prepared(self) -> "Bumps":
        """With the slow parts worked out, so that drawing only picks from them."""
        _ = self.steps, self.grid and self.scale
        return self

    def total(self, step: int) -> Floats:
        return self.bias + self.steps[:step].sum(axis=0)

    def marks(self, step: int, pointed: int | None) -> list[Mark]:
        """The first terms and their sum. The term that is pointed at stands out, or the latest."""
        midway = step < self.terms.last_step
        latest = step - 1 if midway and step else None
        one = latest if pointed is None else pointed
        draw = self._curves if self.grid is None else self._shades
        marks = draw(step, midway, pointed)
        if one is None:
            return marks
        if self.grid is None:
            marks.append(self._line("one-bump", self._term(one)))
        elif pointed is None:
            marks.append(Curve("term-ring", self._level(self._term(one), self._height(one) / 2)))
        return [*marks, Dots("bump-centre", self.centres[one, None])]

    def _term(self, i: int) -> Floats:
        return self.steps[i] if i < MOST_TERMS else self.values(slice(i, i + 1))

    def _line(self, role: str, values: Floats) -> Curve:
        """Terms stand on the line at b, which keeps them beside the points."""
        lines = np.broadcast_arrays(self.axes[0], self.bias + np.atleast_2d(values))
        return Curve(role, joined(np.stack(lines, axis=2)))

    def _curves(self, step: int, midway: bool, pointed: int | None) -> list[Mark]:
        added = self.steps[:step]
        marks: list[Mark] = [
            self._line("bias-line", np.zeros(1)),
            replace(self._line("bump", added[:MOST_TERMS]), weight=self._thinning),
            self._line("other-terms", added[MOST_TERMS:]),
        ]
        return [*marks, self._line("partial-sum", added.sum(axis=0))] if midway else marks

    def _shades(self, step: int, midway: bool, pointed: int | None) -> list[Mark]:
        if pointed is not None:
            return self._shaded(self._term(pointed), abs(self._height(pointed)) or 1.0)
        total = self.total(step)
        marks = self._shaded(total, self.scale)
        if midway and len(self.sides) == 2:
            marks.append(Curve("partial-boundary", self._level(total, 0.0)))
        return marks

    def _shaded(self, values: Floats, scale: float) -> list[Mark]:
        """In the colour of the class that the sign speaks for. Against all classes is grey."""
        assert self.grid is not None
        strength, box = np.tanh(values / scale), self.grid.box
        if len(self.sides) == 2:
            classes = np.where(values > 0, *self.sides)
            return [Regions("sum", classes, box), Field("sum-fade", np.abs(strength), box)]
        above, below = strength.clip(min=0), Field("below-zero", (-strength).clip(min=0), box)
        if self.sides:
            own = Regions("sum", np.full((2, 2), self.sides[0]), box)
            return [own, Field("sum-fade", above, box), below]
        return [Field("sum-fade", np.zeros((2, 2)), box), Field("above-zero", above, box), below]
