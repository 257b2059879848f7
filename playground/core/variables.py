"""Columns as a person reads and types them: a category's indicators together make one variable."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.columns import Column
from playground.core.dates import date_text, date_texts
from playground.core.messages import tr
from playground.core.text import exact, number


@dataclass(frozen=True)
class Variable:
    """It has one number for each point: a measurement, a date, or the index of a level."""

    places: tuple[int, ...]  # of its columns, among those that it was found in
    columns: tuple[Column, ...]
    whole: bool = True  # whether none of a category's indicators is left out

    @property
    def name(self) -> str:
        return self.columns[0].title

    @property
    def dates(self) -> bool:
        return self.columns[0].dates

    @property
    def is_plain(self) -> bool:
        return not (self.dates or self.columns[0].levels)

    @property
    def levels(self) -> list[str]:
        """Each column's own, and last the one that has a 0 in them all, if there can be one."""
        pairs = [column.levels for column in self.columns if column.levels]
        ones = [one for _, one in pairs]
        if not pairs or (self.whole and not pairs[0][0]):
            return ones
        return [*ones, pairs[0][0] or tr("other")]

    def of(self, points: Floats) -> Floats:
        """Its number for each point. A point between levels has the nearest."""
        values = points[:, self.places]
        if not (levels := self.levels):
            return values[:, 0]
        corners = np.column_stack([values, np.full(len(values), 0.5)])[:, : len(levels)]
        return np.where(np.isnan(values).any(axis=1), np.nan, corners.argmax(axis=1))

    def as_columns(self, numbers: Floats) -> Floats:
        """The inverse of `of`."""
        if not self.levels:
            return numbers[:, None]
        hot = numbers[:, None] == np.arange(len(self.places))
        return np.where(np.isnan(numbers)[:, None], np.nan, hot)

    def texts(self, numbers: Floats) -> list[str]:
        """In full, so that they read back as they are."""
        if self.dates:
            return date_texts(numbers)
        levels = self.levels
        write = (lambda index: levels[int(index)]) if levels else exact
        return ["" if math.isnan(x) else write(x) for x in numbers.tolist()]

    def brief(self, point: Floats) -> str:
        """Its value at one point, for a caption."""
        numbers = self.of(point[None])
        return number(numbers[0], 3) if self.is_plain else self.texts(numbers)[0]


def variables(columns: Sequence[Column], among: Sequence[Column] = ()) -> list[Variable]:
    """`among` has all of the data set's columns."""
    groups: dict[int | str, list[int]] = {}
    for place, column in enumerate(columns):
        groups.setdefault(column.category or place, []).append(place)
    names = {column.name for column in columns}
    left_out = {column.category for column in among if column.name not in names}
    return [
        Variable(tuple(places), tuple(columns[at] for at in places), key not in left_out)
        for key, places in groups.items()
    ]


def estimate_text(column: Column | None, value: float) -> str:
    """A computed value in the column's unit, such as a prediction."""
    if column and column.dates and np.isfinite(value):
        return date_text(value, column.high - column.low)
    if column and column.levels and round(value, 9) in (0, 1):
        return column.levels[round(value)] or tr("other")
    return number(value, 3)


def meanings(columns: Sequence[Column]) -> list[str]:
    """What the numbers in the formulas stand for, where they are no measurements."""
    found = []
    for variable in variables(columns):
        first = variable.columns[0]
        if first.dates:
            day = float(np.floor(first.low))
            text = tr(
                "As a number, {name} counts days since 1970-01-01: {date} is {days}.",
                name=first.name,
                date=date_text(day),
                days=number(day, 15),
            )
            found.append(text)
        elif first.levels and first.levels[0]:
            zero, one = first.levels
            text = tr(
                "As a number, {name} is 0 for {zero} and 1 for {one}.",
                name=first.title,
                zero=zero,
                one=one,
            )
            found.append(text)
        elif first.levels:
            text = tr(
                "Each level of {name} is an input of its own: 1 for that level, or else 0.",
                name=first.title,
            )
            found.append(text)
    return found
