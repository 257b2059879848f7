"""The size of inputs and targets, which defaults and sliders follow. Test rows have no say."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core.data.dataset import Column, Dataset, Role
from playground.core.errors import PlaygroundError
from playground.core.inputs import Inputs, indices_of
from playground.core.params import UNIT, Scale
from playground.core.task import Task

# One input all but decides every distance if its range is this many times that of the others.
_UNEVEN = 8
# A standardised column's domain reaches about this many spreads from its mean.
_STANDARD_REACH = 2.0
# Solvers slow down if a penalty follows an input that is narrower than this share of the widest.
_LEAST_SPREAD = 1 / 300
# The share of the targets' spread that is taken for noise, where it cannot be measured.
_USUAL_NOISE = 0.35
# Noise is measured within up to so many stretches of the input, on up to so many rows.
_STRETCHES, _MOST_ROWS = 16, 2000
_LEAST_FREEDOM = 5


def _varying(data: Dataset, task: Task) -> list[Column]:
    columns = data.input_columns(task) if data.objects is None else ()
    return [column for column in columns if column.spread != 0]


def _reach(column: Column) -> float:
    return column.high / 2 - column.low / 2


def _narrow(sizes: Sequence[float]) -> float:
    """The lower quartile: the least of a few inputs, but not an all but blank pixel of many."""
    return sorted(sizes)[(len(sizes) - 1) // 4]


@dataclass(frozen=True)
class MeasuredScale(Scale):
    """It keeps its columns, so that a view of some of them can have a size of its own."""

    columns: tuple[Column, ...] = ()
    standardised: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def viewed(self, inputs: Inputs) -> Scale:
        try:
            indices = dict.fromkeys(indices_of(inputs, self.names))
        except PlaygroundError:  # the fit says which is missing, and the settings wait at size 1
            return UNIT
        return _measured(tuple(self.columns[index] for index in indices), self.standardised)


def scale_of(data: Dataset, task: Task, standardised: bool) -> Scale:
    scale = _measured(data.input_columns(task), standardised) if data.objects is None else UNIT
    if task is not Task.REGRESSION or (target := data.target_column(task)) is None:
        return scale
    spread = target.spread or _reach(target) / 2
    share = _noise_share(data, target.spread) if target.spread and data.is_plane else _USUAL_NOISE
    return replace(scale, target=_rounded(spread), scatter=_rounded(spread * share))


@np.errstate(all="ignore")
def _noise_share(data: Dataset, spread: float) -> float:
    """How far targets scatter within short stretches of the input, as a share of their spread.

    It goes in steps of √2, so that a dragged point seldom changes it.
    """
    rows = np.flatnonzero(data.roles == Role.TRAIN)
    points, across = data.points[rows[:: len(rows) // _MOST_ROWS + 1]], data.axes[0]
    places = (points - [across.low, data.axes[1].low]) / [2 * _reach(across), spread]
    x, t = places[np.isfinite(places).all(axis=1)].T
    count = min(_STRETCHES, len(t) // 3 + 1)
    stretch = (x * count).clip(0, count - 1).astype(int)
    counts = np.bincount(stretch)
    if (freedom := len(t) - np.count_nonzero(counts)) < _LEAST_FREEDOM:
        return _USUAL_NOISE
    variance = np.square(t - (np.bincount(stretch, t) / counts)[stretch]).sum() / freedom
    return float(2 ** (np.log2(variance).round().clip(-8, 0) / 2))


def _rounded(size: float) -> float:
    return float(f"{min(max(size, 1e-100), 1e100):.14g}")


def _measured(inputs: tuple[Column, ...], standardised: bool) -> Scale:
    """It is in proportion to the inputs, and is 1 for the square [−1, 1]²."""
    if not (columns := [column for column in inputs if column.spread != 0]):
        return MeasuredScale(columns=inputs, standardised=standardised)
    reaches = [_STANDARD_REACH if standardised else _reach(column) for column in columns]
    spreads = [1.0 if standardised else column.spread or _reach(column) for column in columns]
    # In many dimensions even neighbours are far apart, so a kernel must reach further.
    sparsity = min(max(math.sqrt(len(reaches) / 2), 1), 3)
    reach = sparsity * math.hypot(*reaches) / math.sqrt(min(len(reaches), 2))
    # A penalty that suited the widest input would silence the narrow ones.
    spread = max(_narrow(spreads), _LEAST_SPREAD * max(spreads))
    nearness = 1.0 if standardised else min(_reach(c) / max(-c.low, c.high) for c in columns)
    sizes = reach, spread, spread * nearness
    reach, spread, detail = map(_rounded, sizes)
    return MeasuredScale(reach, spread, detail, inputs, standardised)


def uneven_inputs(data: Dataset, task: Task, view: Inputs = ()) -> tuple[Column, Column] | None:
    """The widest input and the narrowest, if the first would drown the others in a distance."""
    columns = sorted(_varying(data, task), key=_reach)
    if view:
        seen = scale_of(data, task, False).viewed(view).names
        columns = [column for column in columns if column.name in seen]
    reaches = [_reach(column) for column in columns]
    one_unit = data.shows_images or data.photo is not None
    if not columns or one_unit or reaches[-1] < _UNEVEN * _narrow(reaches):
        return None
    return columns[-1], columns[0]
