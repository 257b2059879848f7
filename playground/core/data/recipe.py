"""A truth, built in or drawn, and the seeded samples that come from it.

Point i depends on the seed and i alone, so a larger set extends a smaller.
"""

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, Self

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.caching import cached_property
from playground.core.data import shapes
from playground.core.data.density import Density, chosen_dabs
from playground.core.data.formula import Function, parse_formula
from playground.core.data.generators import CURVE, PAINTED, TRUTHS, Generator
from playground.core.data.knots import MAX_KNOTS, through
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.params import Choice, Number, Param, Places, Settings, Switch, declare
from playground.core.task import Task

MAX_GENERATED = 20_000
MAX_EXTRA = 200
MAX_DABS = 3000
MAX_DRAWN_CLASSES = 8

Rows = tuple[tuple[float, ...], ...]

_GOLDEN_RATIO = (1 + 5**0.5) / 2
_OUTLIER_JUMP = 1.5
_SPREADS_TO_A_RADIUS = 2  # so 86 % of a dab lies under the brush
# With less noise than this no built-in classes overlap, so this much has the same Bayes rule.
_LEAST_NOISE = 0.02
_DABS_OF_A_SHAPE = 4 * shapes.PERIOD
_LEAST_RADIUS_OF_A_SHAPE = 0.1


@dataclass(frozen=True)
class Recipe(Settings):
    """All that it takes to draw a generated data set again."""

    name: str = declare(
        "sine", Choice(tr_later("Generator"), "", {name: g.title for name, g in TRUTHS.items()})
    )
    size: int = declare(
        10,
        Number(
            tr_later("Points"),
            tr_later("How many points to draw."),
            2,
            MAX_GENERATED,
            whole=True,
            scale="log",
        ),
    )
    noise: float = declare(
        0.25,
        Number(
            tr_later("Noise"),
            tr_later("The standard deviation of the noise."),
            0,
            0.5,
            limits=(0, 10),
        ),
    )
    extra: int = declare(
        0,
        Number(
            tr_later("Extra inputs"),
            tr_later("How many more dimensions, of pure noise."),
            0,
            MAX_EXTRA,
            whole=True,
        ),
    )
    seed: int = declare(0, Number(tr_later("Seed"), "", 0, 2**53, whole=True))
    outliers: float = declare(
        0.0,
        Number(
            tr_later("Outlier share"),
            tr_later("The share of points that are thrown far off the curve."),
            0,
            0.5,
            limits=(0, 1),
        ),
    )
    label_noise: float = declare(
        0.0,
        Number(
            tr_later("Label noise"),
            tr_later("The share of points that are given a wrong class."),
            0,
            0.5,
        ),
    )
    formula: str = ""  # of a typed or built-in curve
    knots: Rows = ()  # of a sketched curve: x and t, from left to right
    dabs: Rows = ()  # of painted classes: x, y, radius and class
    span: tuple[float, float] = (0.0, 1.0)  # the x that a curve's points cover
    unit: float = 1.0  # the size of the axes that it was drawn on, which noise and outliers follow
    first: Rows = ()  # how the sample of seed 0 begins: x, and the noise in standard deviations
    fresh: bool = True  # whether it comes with a fresh test set

    def __post_init__(self) -> None:
        low, high = self.span
        if not (1e-100 <= self.unit <= 1e100 and -1e100 <= low < high <= 1e100):
            raise PlaygroundError(tr("A truth cannot be drawn on axes of this size."))
        checked = {n: self.declaration(n).parse(getattr(self, n), n) for n in self.params()}
        checked["formula"] = TRUTHS[checked["name"]].formula or self.formula
        checked["knots"] = _checked_knots(self.knots)
        checked["dabs"] = _checked_dabs(self.dabs)
        checked["fresh"] = Switch("", "").parse(self.fresh, "fresh")
        checked["first"] = _rows(self.first, "first", 2)
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if self.formula:
            parse_formula(self.formula, low, high)
        drawn = [CURVE] * bool(self.knots) + [PAINTED] * bool(self.dabs)
        drawn += [CURVE] * (self.formula != self.generator.formula)
        if drawn not in ([], [self.name]):
            raise PlaygroundError(
                tr("A curve has either a formula or knots, and only painted classes have dabs.")
            )

    def declaration(self, name: str) -> Param:
        param = super().declaration(name)
        if name == "noise" and isinstance(param, Number):
            limits = 0, param.bounds[1] * self.unit
            return replace(param, high=param.high * self.unit, limits=limits)
        return param

    def applies(self, name: str) -> bool:
        of_some = {
            "extra": self.generator.padded,
            "formula": self.is_curve,
            "outliers": self.is_curve,
            "label_noise": not self.is_curve,
        }
        return of_some.get(name, True)

    def set(self, path: str, value: Any) -> Self:
        """A formula, knots or dabs make the truth the user's own."""
        if path == "formula" and self.is_curve:
            parse_formula(str(value), *self.span)
            return replace(self, name=CURVE, formula=str(value), knots=())
        if path == "knots" and self.is_curve:
            return replace(self, name=CURVE, formula="", knots=value)
        if path == "dabs" and self.name != PAINTED and not self.is_curve:
            return replace(self, name=PAINTED, dabs=value, noise=0.0, extra=0)
        return super().set(path, value)

    @classmethod
    def usual(cls, name: str) -> "Recipe":
        generator = TRUTHS[name]
        return cls(name, generator.size, generator.noise, outliers=generator.outliers)

    @property
    def generator(self) -> Generator:
        return TRUTHS[self.name]

    @property
    def is_curve(self) -> bool:
        return self.generator.task is Task.REGRESSION

    @property
    def is_empty(self) -> bool:
        """Whether its truth has yet to be drawn."""
        return not (self.generator.shape or self.formula or self.knots or self.dabs)

    @property
    def task(self) -> Task:
        """The one that has a true answer, and so a fresh test set and a floor."""
        return Task.REGRESSION if self.is_curve else Task.CLASSIFICATION

    @property
    def classes(self) -> int:
        return max(self.generator.classes, int(self._dabs[:, 3].max(initial=0)) + 1)

    @property
    def noise_variance(self) -> float:
        """About the true curve, outliers included."""
        return self.noise**2 + self.outliers * (_OUTLIER_JUMP * self.unit) ** 2

    @cached_property
    def curve(self) -> Function:
        if self.knots:
            return partial(through, np.array(self.knots))
        return parse_formula(self.formula, *self.span)

    @cached_property
    def density(self) -> Density:
        return _density(self.generator.shape, self.dabs, self.noise)

    @cached_property
    def _dabs(self) -> Floats:
        return np.array(self.dabs).reshape(-1, 4)

    def as_dabs(self) -> Floats:
        """Its own, or for built-in classes some that are much the same, to be painted over."""
        if (shape := self.generator.shape) is None:
            return self._dabs
        draws = self._draws(_DABS_OF_A_SHAPE, 0)
        dabs = shapes.latent(shape, draws.index, draws.along, draws.uniform)
        radii = _SPREADS_TO_A_RADIUS * self.noise * dabs[:, 2]
        dabs[:, 2] = np.maximum(radii, _LEAST_RADIUS_OF_A_SHAPE)
        return dabs

    def padding(self, count: int, stream: int = 0) -> Floats:
        """The columns of noise. They tell nothing about the class."""
        width = MAX_EXTRA if self.generator.padded else 0
        return np.random.default_rng([self.seed, stream, 1]).uniform(-1, 1, (count, width))

    def draw(self, count: int, stream: int = 0) -> tuple[Floats, Ints]:
        """Points and their classes. Each stream is an independent sample."""
        if self.is_empty:
            return np.empty((0, 2)), np.empty(0, int)
        draws = self._draws(count, stream)
        if self.is_curve:
            return self._around_curve(draws, stream), np.zeros(count, int)
        points, labels = (self.generator.shape or self._from_dabs)(draws)
        return points, self._flipped(labels, stream) if self.label_noise else labels

    def _draws(self, count: int, stream: int) -> shapes.Draws:
        uniform, normal = np.random.default_rng([self.seed, stream]).spawn(2)
        index = np.arange(count)
        along = (uniform.random() + index * _GOLDEN_RATIO) % 1
        # Each dab has a spread of its own.
        noise = (1.0 if self.dabs else self.noise) * normal.standard_normal((count, 2))
        return shapes.Draws(index, along, uniform.random((count, 2)), noise)

    def _around_curve(self, draws: shapes.Draws, stream: int) -> Floats:
        low, high = self.span
        x = low + (high - low) * draws.along
        noise = draws.noise[:, 0]
        if self.first and self.seed == stream == 0:
            first = np.array(self.first[: len(x)])
            x[: len(first)] = first[:, 0]
            noise[: len(first)] = self.noise * first[:, 1]
        # Outliers go up as often as down, so the true curve stays the mean of the targets.
        jump = np.where(draws.uniform[:, 1] < 0.5, -1, 1) * _OUTLIER_JUMP * self.unit
        t = self.curve(x) + noise + jump * (draws.uniform[:, 0] < self.outliers)
        return np.column_stack([x, t])

    def _from_dabs(self, draws: shapes.Draws) -> tuple[Floats, Ints]:
        density = self.density
        chosen = chosen_dabs(self._dabs, draws.uniform[:, 0])
        points = density.centres[chosen] + density.spreads[chosen, None] * draws.noise
        return points, density.labels[chosen]

    def _flipped(self, labels: Ints, stream: int) -> Ints:
        classes = self.density.classes if self.dabs else np.arange(self.classes)
        whether, which = np.random.default_rng([self.seed, stream, 2]).random((len(labels), 2)).T
        onward = 1 + (which * (len(classes) - 1)).astype(int)
        others = classes[(classes.searchsorted(labels) + onward) % len(classes)]
        return np.where(whether < self.label_noise, others, labels)


@lru_cache(maxsize=16)
def _density(shape: shapes.Shape | None, dabs: Rows, noise: float) -> Density:
    """Samples of one truth share it, and so what has been worked out from it."""
    if shape is not None:
        return shapes.density_of(shape, max(noise, _LEAST_NOISE))
    rows = np.array(dabs)
    spreads = np.hypot(rows[:, 2] / _SPREADS_TO_A_RADIUS, noise)
    return Density(rows[:, :2], spreads, rows[:, 3].astype(int), np.full(len(rows), 1 / len(rows)))


def _rows(value: Any, name: str, width: int) -> Rows:
    rows = Places("", "").parse(value, name)
    if rows and len(rows[0]) != width:
        raise PlaygroundError(
            tr("Each row of {name} needs {width} numbers.", name=name, width=width)
        )
    return rows


def _checked_knots(value: Any) -> Rows:
    knots = _rows(value, "knots", 2)
    if len(knots) > MAX_KNOTS or np.any(np.diff([x for x, _ in knots]) < 1e-100):
        raise PlaygroundError(
            tr("A curve has up to {most} knots, from left to right.", most=MAX_KNOTS)
        )
    return knots


def _checked_dabs(value: Any) -> Rows:
    dabs = _rows(value, "dabs", 4)
    if len(dabs) > MAX_DABS:
        raise PlaygroundError(
            tr("A painting holds up to {most:,} dabs. Erase some first.", most=MAX_DABS)
        )
    classes = set(range(MAX_DRAWN_CLASSES))
    if not all(radius > 1e-100 and label in classes for _, _, radius, label in dabs):
        raise PlaygroundError(
            tr("A dab needs a radius above 0, and a class from 0 to {last}.", last=max(classes))
        )
    return dabs
