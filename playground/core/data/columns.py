"""Columns of numbers: measurements, dates, or the indicators of a category's levels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.data.storage import byte_spreads
from playground.core.messages import tr_later

IDENTIFIES = tr_later("an identifier")  # the `aside` that still matters while its column is in use


@dataclass(frozen=True)
class Column:
    """A column of numbers. Its domain, from low to high, does not move when points do."""

    name: str
    low: float = 0.0
    high: float = 1.0
    # A table's columns are measured on its training rows, and then have their standard deviation.
    spread: float | None = None
    dates: bool = False  # whether it counts days since 1970-01-01, with times as fractions
    category: str = ""  # if it is an indicator: the name of the category
    levels: tuple[str, str] | None = None  # what 0 and 1 stand for. "" is any other level
    aside: str = ""  # why a table's column is no default input, if it is not. Show it with `tr`

    @property
    def title(self) -> str:
        """What stands over its values, where levels are shown by name."""
        return self.category or self.name

    def retitled(self, title: str) -> "Column":
        if self.levels is None:
            return replace(self, name=title)
        return replace(self, name=f"{title} = {self.levels[1]}", category=title)


def indicators(category: str, levels: Sequence[str], codes: Ints) -> tuple[list[Column], Floats]:
    """A category as inputs: one 0/1 column for two levels, or else one for each level.

    The codes are indices into the levels, and −1 where missing.
    """
    first = int(len(levels) == 2)
    zero = levels[0] if first else ""
    columns = [Column("", levels=(zero, level)).retitled(category) for level in levels[first:]]
    values = (codes[:, None] == np.arange(first, len(levels))).astype(float)
    values[codes < 0] = np.nan
    return columns, values


def with_one_level(columns: Sequence[Column], used: Sequence[int], rows: Array) -> Array:
    """Makes the indicators that are not in use agree with those that are, after these changed."""
    for category in {columns[at].category for at in used} - {""}:
        own = [at for at, column in enumerate(columns) if column.category == category]
        if hidden := [at for at in own if at not in used]:
            shown = rows[:, [at for at in own if at in used]].sum(axis=1)
            rows[np.ix_(shown == 1, hidden)] = 0
            # A point that left its level has one of the others, but nothing says which.
            left = rows[:, own].sum(axis=1) == 0
            rows[np.ix_(left, hidden)] = np.nan if len(hidden) > 1 else 1
    return rows


def domains(values: Array) -> Floats:
    """Each column's range, D × 2. It is widened if the values are all the same, or missing."""
    values = values if len(values) else np.full((1, values.shape[1]), np.nan)
    low, high = np.fmin.reduce(values).astype(float), np.fmax.reduce(values).astype(float)
    low, high = np.nan_to_num(low), np.nan_to_num(high, nan=1.0)
    pad = np.where(high > low, 0.0, np.maximum(0.5, np.abs(low) * 1e-3))
    return np.column_stack([low - pad, high + pad])


def measured_columns(columns: Sequence[str | Column], values: Array) -> tuple[Column, ...]:
    """The columns, or plain ones of these names, with the domains and spreads of the values."""
    ranges = domains(values).tolist()
    if values.dtype == np.uint8:
        spreads = byte_spreads(values).tolist()
    else:
        spreads = [_spread(column, *ends) for column, ends in zip(values.T, ranges, strict=True)]
    found = zip(columns, ranges, spreads, strict=True)
    return tuple(_measured(column, low, high, spread) for column, (low, high), spread in found)


def _measured(column: str | Column, low: float, high: float, spread: float) -> Column:
    if isinstance(column, str):
        return Column(column, low, high, spread)
    if column.levels:
        low, high = 0.0, 1.0  # also when the training rows lack one of them
    return replace(column, low=low, high=high, spread=spread)


@np.errstate(all="ignore")
def _spread(column: Array, low: float, high: float) -> float:
    column = column.astype(float)
    known, half = column[~np.isnan(column)], high / 2 - low / 2
    varies = len(known) > 0 and known.min() < known.max()
    # Dividing by the range first keeps the squares of tiny and huge numbers in range.
    return float(np.std(known / half) * half) if varies else 0.0
