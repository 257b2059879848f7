"""A table as it was understood: named columns of text, some of which are numbers."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.caching import cached_property
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.text import exact, listed, quoted

SEPARATORS = (",", ";", "\t", "|", " ")  # a space stands for any run of spaces and tabs
DECIMALS = (".", ",")
# Python's name for each encoding that can be chosen, and what it is for.
ENCODINGS = {
    "utf-8": tr_later("Unicode (UTF-8)"),
    "utf-16": tr_later("Unicode (UTF-16)"),
    "cp1252": tr_later("Western European"),
    "cp1250": tr_later("Central European"),
    "cp1251": tr_later("Cyrillic"),
    "cp1253": tr_later("Greek"),
    "cp1254": tr_later("Turkish"),
    "cp1257": tr_later("Baltic"),
    "cp1255": tr_later("Hebrew"),
    "cp1256": tr_later("Arabic"),
    "cp932": tr_later("Japanese"),
    "gb18030": tr_later("Chinese, simplified"),
    "cp950": tr_later("Chinese, traditional"),
    "cp949": tr_later("Korean"),
    "mac-roman": tr_later("Mac Roman"),
}


# Advice that names an option. The preview has its own words for each.
CHOOSE_ENCODING = tr_later("If letters look wrong, name its encoding with --encoding.")
CHOOSE_DECIMAL = tr_later("Correct it, or choose the decimal mark with --decimal.")
CHOOSE_SEPARATOR = tr_later(
    "Choose another separator (--separator), or put cells that contain it in quotation marks."
)


class UnknownEncoding(PlaygroundError):
    """The bytes are not text in this encoding, but may be in another."""


@dataclass(frozen=True)
class Reading:
    """How to read a file. Whatever is None is worked out from the file."""

    sheet: str | None = None
    separator: str | None = None  # one of SEPARATORS
    decimal: str | None = None  # one of DECIMALS
    header: bool | None = None
    encoding: str | None = None  # one of ENCODINGS

    def __post_init__(self) -> None:
        if self.encoding not in (None, *ENCODINGS):
            raise PlaygroundError(
                tr(
                    "The encoding is one of {known}, not {given}.",
                    known=", ".join(ENCODINGS),
                    given=quoted(self.encoding),
                )
            )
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


@dataclass(frozen=True)
class Declared:
    """What the file itself says about a column. None where it says nothing."""

    role: Literal["input", "target", "ignored", "identifier", "weight"] | None = None
    kind: Literal["number", "category", "date", "text"] | None = None
    levels: tuple[str, ...] = ()  # of a category, in the file's order


_UNDECLARED = Declared()


@dataclass(frozen=True, eq=False)
class TableColumn:
    name: str
    # The texts, or for a column of numbers a function from rows to their texts.
    written: Array | Callable[[Ints | slice], Array]
    numbers: Floats | None  # NaN where missing; None unless every other cell is a number
    # Why it is not a column of numbers, as a sentence that names the line and the cell.
    complaint: str = ""
    declared: Declared = _UNDECLARED

    def __len__(self) -> int:
        return len(self.texts if self.numbers is None else self.numbers)

    @cached_property
    def texts(self) -> Array:
        """Strings, with "" where the value is missing."""
        return self.texts_at(slice(None))

    def texts_at(self, rows: Ints | slice) -> Array:
        """Some rows' texts, without making a string of every number in the column."""
        if not callable(self.written):
            return self.written[rows]
        return np.where(np.isnan(self.require_numbers()[rows]), "", self.written(rows))

    def followed_by(self, more: "TableColumn") -> "TableColumn":
        if self.numbers is None or more.numbers is None:
            return replace(self, written=np.concatenate([self.texts, more.texts]), numbers=None)
        numbers = np.concatenate([self.numbers, more.numbers])
        return replace(self, written=partial(_joined, self, more), numbers=numbers)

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
    test: "Table | None" = None  # test rows that came in the same file
    sparse: bool = False  # a column that it lacks holds zeros, as in LIBSVM
    assumed_western: bool = False  # nobody chose Windows-1252, and other letters would look alike

    def __len__(self) -> int:
        return len(self.lines)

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
        text = tr(
            "{name} has no column {column}. Its columns are {names}.",
            name=self.name,
            column=quoted(name),
            names=names,
        )
        garbled = "" if names.isascii() else self.encoding_note
        raise PlaygroundError(f"{text} {garbled}".strip())

    @property
    def encoding_note(self) -> str:
        """It is not among the notes, since the assumption is mostly right."""
        note = tr("{name} was read as Western European (Windows-1252).", name=self.name)
        return f"{note} {tr(CHOOSE_ENCODING)}" if self.assumed_western else ""


def number_column(name: str, numbers: Floats, declared: Declared = _UNDECLARED) -> TableColumn:
    """Numbers that a file holds as such, with NaN where one is missing."""
    column = TableColumn(name, partial(_spelled, numbers), numbers, "", declared)
    if np.isinf(numbers).any():
        complaint = tr(
            "Row {row:,} of column {column} is not a finite number: correct it, or empty the cell.",
            row=int(np.argmax(np.isinf(numbers))) + 1,
            column=quoted(name),
        )
        return TableColumn(name, column.texts, None, complaint, replace(declared, kind="number"))
    return column


def _spelled(numbers: Floats, rows: Ints | slice) -> Array:
    return np.array([exact(value) for value in numbers[rows].tolist()], object)


def _joined(first: TableColumn, second: TableColumn, rows: Ints | slice) -> Array:
    return np.concatenate([first.texts, second.texts])[rows]


def text_column(name: str, texts: Iterable[str], declared: Declared = _UNDECLARED) -> TableColumn:
    """Labels, dates or free text, with "" where one is missing."""
    complaint = tr("Column {column} holds text, not numbers.", column=quoted(name))
    return TableColumn(name, np.array(list(texts), object), None, complaint, declared)


def table_of(name: str, columns: Iterable[TableColumn], lines: Ints | None = None) -> Table:
    """A table of ready-made columns of one length. Without `lines`, rows are counted from 1."""
    columns = tuple(columns)
    if not columns or not len(columns[0]):
        raise PlaygroundError(tr("{name} has no rows of data.", name=name))
    names = distinct_names([column.name for column in columns])
    columns = tuple(replace(c, name=n) for c, n in zip(columns, names, strict=True))
    doubtful = frozenset(c.name for c in columns if c.declared.kind == "number" and c.complaint)
    lines = np.arange(1, len(columns[0]) + 1) if lines is None else lines
    return Table(name, columns, lines, doubtful=doubtful)


def distinct_names(names: list[str]) -> list[str]:
    """Names for the columns that have none, or that have another's."""
    taken, seen = set(names), Counter[str]()
    distinct = []
    for place, name in enumerate(names, 1):
        stem = unique = name or f"column {place}"
        if seen[stem] or (not name and stem in taken):
            seen[stem] = seen[stem] or 1
            while unique in taken:
                seen[stem] += 1
                unique = f"{stem} ({seen[stem]})"
        seen[stem] = seen[stem] or 1
        taken.add(unique)
        distinct.append(unique)
    return distinct


def mistake_at(name: str, row: int, cause: str) -> PlaygroundError:
    return PlaygroundError(tr("{name}, row {row}: {cause}", name=name, row=row, cause=cause))


def _loose(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("_", " ").split())
