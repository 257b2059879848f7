"""Reads each column of the data as numbers or as text, and settles the decimal mark."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.caching import cached_property
from playground.core.messages import tr, tr_later
from playground.core.text import quoted
from playground.files.tables import cells, shapes
from playground.files.tables.grid import Grid
from playground.files.tables.table import CHOOSE_DECIMAL, TableColumn

_CODE = re.compile(r"[A-Z]{2}")


@dataclass(frozen=True, eq=False)
class RawColumn:
    """A column whose decimal mark may still depend on the other columns."""

    name: str
    grid: Grid
    rows: Ints
    place: int

    def entries(self, rows: Ints | slice = slice(None)) -> Ints:
        return self.grid.at(self.rows[rows], self.place)

    def texts(self, rows: Ints | slice = slice(None)) -> Array:
        return self.grid.texts(self.entries(rows))

    @cached_property
    def marks(self) -> Ints:
        return self.grid.marks[self.entries()]

    @cached_property
    def kinds(self) -> Ints:
        return self.grid.kinds[self.entries()]

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it is meant as numbers: half its values are, or the rest are like "<0.1"."""
        numbers = np.count_nonzero(self.kinds >= cells.NUMBER)
        words = np.flatnonzero(self.kinds == cells.TEXT)
        if not numbers or numbers >= len(words):
            return bool(numbers)
        return all(word[0] in "<>≤≥~≈" for word in self.texts(words))

    @cached_property
    def own_mark(self) -> str | None:
        """The decimal mark that more of its cells need. "1,234" and "12" need neither."""
        points, commas = np.sum(self.marks == shapes.POINT), np.sum(self.marks == shapes.COMMA)
        if not self.is_numeric or not points + commas:
            return None
        return "." if points >= commas else ","

    @cached_property
    def units(self) -> dict[str, int]:
        """Each unit that its cells carry, with the first row that has it."""
        units: dict[str, int] = {}
        rows = np.flatnonzero(self.kinds == cells.MEASURE)
        for row, text in zip(rows.tolist(), self.texts(rows), strict=True):
            units.setdefault(cells.without_unit(text)[1], row)
        return units

    def values(self, mark: str) -> Floats:
        return self.grid.values(self.entries(), mark)

    def read(self, mark: str | None) -> TableColumn:
        if not self.is_numeric:
            return self._as_text(self.texts())
        values = self.values(mark or ".")
        if complaint := next(self._complaints(values, mark), ""):
            texts = np.where(self.kinds == cells.MARK, "", self.texts())
            return TableColumn(self.name, texts, None, complaint)
        return TableColumn(self.name, self.texts, values)

    def _as_text(self, texts: Array) -> TableColumn:
        marked = np.flatnonzero(self.kinds == cells.MARK)
        marks = set(texts[marked])
        words = np.flatnonzero(self.kinds == cells.TEXT)
        if len(words) or len(marks) > 1:
            marks = {mark for mark in marks if cells.MARK_AMONG_WORDS.fullmatch(mark)}
            # Beside EU and AS, NA is North America.
            if "NA" in marks and any(_CODE.fullmatch(text) for text in set(texts[words])):
                marks.remove("NA")
        texts[[row for row in marked if texts[row] in marks]] = ""
        written = words if len(words) else np.flatnonzero(texts != "")
        if not len(written):
            return TableColumn(self.name, texts, np.full(len(texts), np.nan))
        complaint = self._about(written[0], tr("It is not a number."))
        return TableColumn(self.name, texts, None, complaint)

    def _complaints(self, values: Floats, mark: str | None) -> Iterator[str]:
        for row in np.flatnonzero(self.kinds == cells.TEXT).tolist():
            yield self._about(row, tr("It is not a number: correct it, or empty the cell."))
        for row in np.flatnonzero(np.isinf(values)).tolist():
            yield self._about(row, tr("It is not a finite number: correct it, or empty the cell."))
        for row in np.flatnonzero(np.isnan(values) & (self.kinds >= cells.NUMBER)).tolist():
            point = tr("It seems to have a decimal point.")
            comma = tr("It seems to have a decimal comma.")
            yield self._about(row, point if mark == "," else comma, tr(CHOOSE_DECIMAL))
        if self.units:
            # Zero is the same in any unit.
            bare = np.flatnonzero((self.kinds == cells.NUMBER) & (values != 0))
            measured = np.count_nonzero(self.kinds == cells.MEASURE)
            first, *others = self.units.values()
            for row in [first] if len(bare) >= measured else [*others, *bare[:1]]:
                yield self._about(row, tr("It differs in unit from other rows: write them alike."))
        if mark is None:
            for row in np.flatnonzero(self.marks >= shapes.MAYBE_POINT).tolist():
                small, large = sorted((values[row], self.values(",")[row]), key=abs)
                doubt = tr("It may mean {large:g} or {small:g}.", large=large, small=small)
                yield self._about(row, doubt, tr(CHOOSE_DECIMAL))

    def _about(self, row: int, *sentences: str) -> str:
        where = tr_later("On line {line:,} of {name}, column {column} holds {cell}.")
        cell, column = quoted(self.texts(np.array([row]))[0]), quoted(self.name)
        line = self.grid.lines[self.rows[row]]
        place = tr(where, line=line, name=self.grid.name, column=column, cell=cell)
        return " ".join([place, *sentences])


def decimal_marks(
    columns: list[RawColumn], separator: str | None, chosen: str | None
) -> list[str | None]:
    """Each column's mark: the user's, else its own, else the one that the others agree on."""
    if chosen:
        return [chosen] * len(columns)
    # A column with words in it may be no column of numbers at all, so it has no say.
    shown = {c.own_mark for c in columns if c.own_mark and cells.TEXT not in c.kinds}
    shared = shown.pop() if len(shown) == 1 else None
    return [column.own_mark or _mark_of_others(column, separator, shared) for column in columns]


def _mark_of_others(column: RawColumn, separator: str | None, shared: str | None) -> str | None:
    if shared or not column.is_numeric or separator not in (",", " "):
        return shared
    # Programs write these two kinds of file, and do not group thousands with points.
    return (
        "."
        if shapes.MAYBE_POINT in column.marks and shapes.MAYBE_COMMA not in column.marks
        else None
    )
