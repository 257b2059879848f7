"""A table as it was understood: named columns of text, some of which are numbers."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.caching import cached_property
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.text import listed, quoted

SEPARATORS = (",", ";", "\t", "|", " ")  # a space stands for any run of spaces and tabs
DECIMALS = (".", ",")


@dataclass(frozen=True)
class Reading:
    """How to read a file. Whatever is None is worked out from the file."""

    sheet: str | None = None
    separator: str | None = None  # one of SEPARATORS
    decimal: str | None = None  # one of DECIMALS
    header: bool | None = None

    def __post_init__(self) -> None:
        if self.separator not in (None, *SEPARATORS):
            raise PlaygroundError(
                tr(
                    "The separator is a comma, a semicolon, a tab, a bar or a space, not {given}.",
                    given=quoted(self.separator),
                )
            )
        if self.decimal not in (None, *DECIMALS):
            raise PlaygroundError(
                tr(
                    "The decimal mark is a point or a comma, not {given}.",
                    given=quoted(self.decimal),
                )
            )


@dataclass(frozen=True)
class LeftOut:
    """A line that is not blank, not the header and not data."""

    line: int  # counted from 1, as an editor or a spreadsheet shows it
    text: str
    why: str  # a few words marked with `tr_later`, such as "title" or "too many cells"


@dataclass(frozen=True, eq=False)
class TableColumn:
    name: str
    texts: Array  # of str; "" where the value is missing
    numbers: Floats | None  # NaN where missing; None unless every other cell is a number
    # Why it is not a column of numbers, as a sentence that names the line and the cell.
    complaint: str = ""

    def require_numbers(self) -> Floats:
        if self.numbers is None:
            raise PlaygroundError(self.complaint)
        return self.numbers

    @property
    def is_empty(self) -> bool:
        if self.numbers is not None:
            return bool(np.isnan(self.numbers).all())
        return not any(self.texts)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[TableColumn, ...]
    lines: Ints  # the file's line number of each row
    reading: Reading = Reading()  # as understood; None where a choice does not apply
    sheets: tuple[str, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    notes: tuple[str, ...] = ()  # sentences that count what was left out; none for a clean file
    # Columns that are meant as numbers but cannot be read so. Their complaints say why.
    doubtful: frozenset[str] = frozenset()
    asides: frozenset[str] = frozenset()  # row numbers and notes, never chosen by default

    def __len__(self) -> int:
        return len(self.columns[0].texts)

    @cached_property
    def _by_name(self) -> dict[str, TableColumn]:
        return {column.name: column for column in self.columns}

    def find(self, name: str) -> TableColumn | None:
        """The column of that name, or else the only one that differs just in case or spacing."""
        if exact := self._by_name.get(name.strip()):
            return exact
        alike = self._by_loose_name.get(_loose(name), [])
        return alike[0] if len(alike) == 1 else None

    @cached_property
    def _by_loose_name(self) -> dict[str, list[TableColumn]]:
        alike: dict[str, list[TableColumn]] = {}
        for column in self.columns:
            alike.setdefault(_loose(column.name), []).append(column)
        return alike

    def column(self, name: str) -> TableColumn:
        if column := self.find(name):
            return column
        names = listed(column.name for column in self.columns)
        raise PlaygroundError(
            tr(
                "{name} has no column {column}. Its columns are {names}.",
                name=self.name,
                column=quoted(name),
                names=names,
            )
        )


def mistake_at(name: str, row: int, cause: str) -> PlaygroundError:
    return PlaygroundError(tr("{name}, row {row}: {cause}", name=name, row=row, cause=cause))


def _loose(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("_", " ").split())
