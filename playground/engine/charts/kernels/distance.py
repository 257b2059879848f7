"""The distance between two points in feature space, from three values of the kernel."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.errors import NeedsPoints
from playground.core.marks import (
    Axis,
    Curve,
    Detail,
    Dots,
    Figure,
    Formula,
    Label,
    Mark,
    Note,
    Table,
    segments,
)
from playground.core.messages import tr, tr_later
from playground.core.styles import DotStyle, LineStyle, MarkStyle
from playground.core.text import listed_numbers, number, quoted, shortened
from playground.engine.charts.base import Place, Plot
from playground.engine.charts.kernels.base import KernelChart, kernel_in_use, places_of, tags
from playground.engine.charts.kernels.features import feature_table, table_marks
from playground.engine.evaluate import Report
from playground.engine.experiment import Display, Experiment
from playground.engine.gallery.pair import PAIR_CHART, pair_ids, pick_for_pair
from playground.engine.scene.maps import Map, map_of
from playground.engine.training import Split, problem_of
from playground.kernels import Normalized

_DEFINITION = r"d(x, z) = \|\varphi(x) - \varphi(z)\| = \sqrt{k(x, x) + k(z, z) - 2 k(x, z)}"
_WIDTH, _LINE = 2.7, 0.27  # of the figure and of a line of its text. The longer vector is 1 long
_TABLE_WIDTH = 5.0


@dataclass(frozen=True, eq=False)
class DistanceAnswer:
    ids: Ints  # of x and z
    xx: float
    zz: float
    xz: float
    apart: float | None  # in the inputs, as the kernel gets them
    map: Map | None
    names: tuple[str, ...] = ()  # of x and z
    valid: bool = True  # whether the kernel is
    unnormalised: tuple[float, float, float] | None = None  # xz, xx and zz, if it is normalised
    features: Table | None = None  # before normalising

    @property
    def squared(self) -> float:
        squared = self.xx + self.zz - 2 * self.xz
        return squared if abs(squared) > 1e-14 * (abs(self.xx) + abs(self.zz)) else 0.0

    def corners(self) -> Floats | None:
        """φ(x) and φ(z) in the plane that they span, the longer of length 1. None: none can be."""
        if min(self.xx, self.zz) < 0 or abs(self.xz) > (1 + 1e-12) * self._lengths.prod():
            return None
        cosine = np.clip(self.xz / (self._lengths.prod() or 1), -1, 1)
        angles = np.pi / 2 + np.array([0.5, -0.5]) * np.arccos(cosine)
        lengths = self._lengths / (self._lengths.max() or 1)
        return lengths[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])

    def worked(self, xz: str) -> str:
        """k(x, z), with the division that normalises it."""
        if self.unnormalised is None or min(self.unnormalised[1:]) <= 0:
            return f"k(x, z) = {xz}"
        both, first, second = map(number, self.unnormalised)
        return f"k(x, z) = {both}/√({first}·{second}) = {xz}"

    @property
    def _lengths(self) -> Floats:
        return np.sqrt([self.xx, self.zz])

    def terms(self) -> list[str]:
        """The three values, with digits enough that working from them gives the d on show."""
        values = self.xx, self.zz, self.xz
        for digits in range(3, 18):
            xx, zz, xz = (float(f"{value:.{digits}g}") for value in values)
            if _root(xx + zz - 2 * xz) == _root(self.squared) or not self.squared:
                break
        return [number(value, digits) for value in values]


class DistanceChart(KernelChart[DistanceAnswer]):
    name = PAIR_CHART
    title = tr_later("Distance in feature space")
    styles: ClassVar = {
        "pair": MarkStyle(
            line=LineStyle("accent", 2.6),
            dots=DotStyle("accent", 26, filled=False, shape="circle", width=2.6),
            in_front=True,
        )
    }

    def question(self, experiment: Experiment) -> Experiment:
        display = Display(selected=experiment.display.selected)
        return replace(super().question(experiment), display=display)

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[DistanceAnswer]:
        data, train = question.data, Split.of(question).train
        ids = pair_ids(question)
        if len(ids) < 2 or len(train) == 0:
            raise NeedsPoints(tr("A distance needs two points."))
        given = data.inputs(question.task)[data.ids.searchsorted(ids)]
        pair = problem_of(question, train).scaler.apply(given)
        kernel = kernel_in_use(question, report)
        kernel.check(pair)
        (xx, xz), (_, zz) = kernel.matrix(pair).tolist()
        apart = math.dist(*pair.tolist()) if data.objects is None else None
        unnormalised = None
        if isinstance(kernel, Normalized):
            (kernel,) = kernel.of
            inner = kernel.matrix(pair)
            unnormalised = inner[0, 1], inner[0, 0], inner[1, 1]
        features = kernel.features(*pair)
        yield DistanceAnswer(
            ids,
            xx,
            zz,
            xz,
            apart,
            map_of(question),
            tuple(map(_name, given)),
            kernel.valid,
            unnormalised,
            feature_table(features) if features else None,
        )

    def plot(self, answer: DistanceAnswer, experiment: Experiment) -> Plot:
        up = Axis("", -6.7 * _LINE, 1.35, ())
        narrow = figure = Figure(
            Axis("", -_WIDTH / 2, _WIDTH / 2, ()),
            up,
            tuple(_working(answer)),
            grid=False,
            tallest=(up.high - up.low) / _WIDTH,
            styles=self.styles,
        )
        meaning = tr("φ is never computed. The picture is the plane through 0, φ(x) and φ(z).")
        details: tuple[Detail, ...] = Formula(_DEFINITION), Note(meaning)
        hint = tr("Click two points.")
        if not answer.valid:
            details = details[:1]
        if answer.features is not None:
            left, right = _WIDTH / 2 + 0.2, _WIDTH / 2 + _TABLE_WIDTH
            table = table_marks(answer.features, left, right - 0.15, up.low + 0.05, up.high - 0.05)
            figure = replace(
                narrow,
                x=replace(narrow.x, high=right),
                marks=(*narrow.marks, *table),
                tallest=(up.high - up.low) / (_WIDTH + _TABLE_WIDTH),
                upright=lambda _: narrow,
            )
            details = ()  # the table needs their room
            if experiment.display.stage != "chart":
                hint = tr("Click two points. Enlarge the chart to write φ out.")
        values = answer.xx, answer.zz, answer.xz, answer.squared
        names = "k(x, x)", "k(z, z)", "k(x, z)", "d²"
        columns = {name: [value] for name, value in zip(names, values, strict=True)}
        named = {letter: [name] for letter, name in zip("xz", answer.names, strict=True)}
        return Plot(figure, _finding(answer, experiment), (), details, columns | named, hint)

    def on_canvas(
        self,
        answer: DistanceAnswer,
        experiment: Experiment,
        pointed: tuple[int, ...] = (),
        place: Place | None = None,
    ) -> list[Mark]:
        xy = places_of(answer.ids, experiment, answer.map)
        if np.isnan(xy).any():
            return []
        return [Curve("pair", xy), Dots("pair", xy), *tags(xy, "xz")]

    def pick_point(self, experiment: Experiment, answer: DistanceAnswer, id_: int) -> Experiment:
        return pick_for_pair(experiment, id_)


def _root(squared: float) -> str:
    return number(math.copysign(math.sqrt(abs(squared)), squared), 3)


def _name(item: Array) -> str:
    if isinstance(item, np.ndarray):
        return f"({listed_numbers((number(value, 3) for value in item[:5].tolist()), 4)})"
    return str(item)


def _working(answer: DistanceAnswer) -> list[Mark]:
    xx, zz, xz = answer.terms()
    a, b, c = (f"({term})" if term.startswith("−") else term for term in (xx, zz, xz))
    lines = [f"k(x, x) = {xx}", f"k(z, z) = {zz}", answer.worked(xz), f"d² = {a} + {b} − 2 × {c}"]
    negative, corners = answer.squared < 0, answer.corners()
    result = f"d² = {number(answer.squared, 3)}" if negative else f"d = {_root(answer.squared)}"
    room = 0.95 * _WIDTH, 0.8 * _LINE
    marks: list[Mark] = [
        Label("value", np.array([0, -(i + 1.7) * _LINE]), line, room=room)
        for i, line in enumerate(lines)
    ]
    at, room = np.array([0, -5.9 * _LINE]), (room[0], 1.15 * _LINE)
    marks.append(Label("alarm" if negative else "value", at, result, room=room, bold=True))
    if corners is None:
        return [*marks, Label("alarm", np.array([0, 0.6]), tr("No such φ exists"), room=room)]
    return marks + _triangle(corners, ("φ(x)", "φ(z)") if answer.valid else ("u", "v"))


def _finding(answer: DistanceAnswer, experiment: Experiment) -> str:
    if answer.corners() is None:
        return tr("No two vectors have these dot products, so this is no kernel.")
    if not answer.valid:
        return tr(
            "Vectors u and v fit these two points, but the sigmoid is no kernel: "
            "no φ gives its values for all points."
        )
    staged, said = experiment.display.stage == "chart", []
    if staged or answer.apart is None:
        x, z = (shortened(name, 60 if staged else 12) for name in answer.names)
        if answer.apart is None:
            x, z = quoted(x), quoted(z)
        said.append(tr("x is {x}, and z is {z}.", x=x, z=z))
    if answer.unnormalised is not None:
        said.append(tr("The kernel is normalised."))
        if staged and answer.features is not None:
            said.append(tr("The table has each φ before it is divided by its length."))
    return " ".join([*said, _beside_inputs(answer, experiment)]).strip()


def _triangle(corners: Floats, names: tuple[str, str]) -> list[Mark]:
    origin, room = np.zeros(2), (0.6, 0.8 * _LINE)
    # The share of each name that lies outside its corner. Near the frame there is room for less.
    left, right = np.minimum((_WIDTH / 2 - 0.06 - np.abs(corners[:, 0])) / room[0], 0.9).tolist()
    labels = [
        Label("value", corners[0] + (-0.04, 0.05), names[0], (left, 1), room),
        Label("value", corners[1] + (0.04, 0.05), names[1], (1 - right, 1), room),
    ]
    if np.allclose(*corners):  # side by side, the two names would read as a product
        labels = [Label("value", corners[0] + (0, 0.05), " = ".join(names), (0.5, 1), (2, room[1]))]
    return [
        Curve("link", segments(origin, corners)),
        Curve("pair", corners),
        Dots("probe", corners),
        Label("aside", np.array([0, -0.5 * _LINE]), "0", room=room),
        *labels,
    ]


def _beside_inputs(answer: DistanceAnswer, experiment: Experiment) -> str:
    if answer.apart is None:
        return ""
    apart = number(answer.apart, 3)
    if experiment.scales_inputs:
        return tr("Their standardised inputs are {distance} apart.", distance=apart)
    return tr("Their inputs are {distance} apart.", distance=apart)
