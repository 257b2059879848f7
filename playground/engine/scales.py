"""The size of a data set's inputs, which defaults and sliders follow. Test rows have no say."""

import math
from collections.abc import Sequence

from playground.core.data.dataset import Column, Dataset
from playground.core.params import UNIT, Scale
from playground.core.task import Task

# One input all but decides every distance if its range is this many times that of the others.
_UNEVEN = 8
# A standardised column's domain reaches about this many spreads from its mean.
_STANDARD_REACH = 2.0
# Solvers slow down if a penalty follows an input that is narrower than this share of the widest.
_LEAST_SPREAD = 1 / 300


def _varying(data: Dataset, task: Task) -> list[Column]:
    columns = data.input_columns(task) if data.objects is None else ()
    return [column for column in columns if column.spread != 0]


def _reach(column: Column) -> float:
    return column.high / 2 - column.low / 2


def _narrow(sizes: Sequence[float]) -> float:
    """The lower quartile: the least of a few inputs, but not an all but blank pixel of many."""
    return sorted(sizes)[(len(sizes) - 1) // 4]


def scale_of(data: Dataset, task: Task, standardised: bool) -> Scale:
    """It is in proportion to the inputs, and is 1 for the square [−1, 1]²."""
    if not (columns := _varying(data, task)):
        return UNIT
    reaches = [_STANDARD_REACH if standardised else _reach(column) for column in columns]
    spreads = [1.0 if standardised else column.spread or _reach(column) for column in columns]
    # In many dimensions even neighbours are far apart, so a kernel must reach further.
    sparsity = min(max(math.sqrt(len(reaches) / 2), 1), 3)
    reach = sparsity * math.hypot(*reaches) / math.sqrt(min(len(reaches), 2))
    # A penalty that suited the widest input would silence the narrow ones.
    spread = max(_narrow(spreads), _LEAST_SPREAD * max(spreads))
    nearness = 1.0 if standardised else min(_reach(c) / max(-c.low, c.high) for c in columns)
    sizes = reach, spread, spread * nearness
    return Scale(*(float(f"{min(max(size, 1e-100), 1e100):.14g}") for size in sizes))


def uneven_inputs(data: Dataset, task: Task) -> tuple[Column, Column] | None:
    """The widest input and the narrowest, if the first would drown the others in a distance."""
    columns = sorted(_varying(data, task), key=_reach)
    reaches = [_reach(column) for column in columns]
    if not columns or data.shows_images or reaches[-1] < _UNEVEN * _narrow(reaches):
        return None
    return columns[-1], columns[0]
