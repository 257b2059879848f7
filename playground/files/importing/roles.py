"""What each column of a table is, by its name and its values. What a format declares wins."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from weakref import WeakKeyDictionary

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.columns import IDENTIFIES
from playground.core.messages import tr, tr_later
from playground.files.importing import names
from playground.files.importing.dates import day_of, may_swap, order_of, part_of_year
from playground.files.tables.classes import LIKELY_CLASSES, mixes_labels
from playground.files.tables.table import Table, TableColumn

_SAMPLE = 200  # cells that are enough to tell dates, codes and sentences
MANY_ROWS = 30  # so many rows do not count 1, 2, 3 … by chance
_FEWEST_PIXELS = 16
_SERIAL = re.compile(r"\S*\d\S*")


class ColumnRole(StrEnum):
    IDENTIFIER = "identifier"
    MEASUREMENT = "measurement"
    CATEGORY = "category"
    DATE = "date"
    CONSTANT = "constant"
    TEXT = "text"

    @property
    def label(self) -> str:
        labels = tr("identifier"), tr("measurement"), tr("category"), tr("date"), tr("constant")
        return dict(zip(ColumnRole, (*labels, tr("free text")), strict=True))[self]


# Why a column is no default input.
UNVARYING, FEW_YEARS = tr_later("the same in every row"), tr_later("just a few years")
FREE_TEXT, A_DATE, A_CATEGORY = tr_later("free text"), tr_later("a date"), tr_later("a category")
EMPTY, SPARSE = tr_later("empty"), tr_later("mostly empty")
FAULTY, SET_ASIDE = tr_later("not all numbers"), tr_later("set aside by the file")


@dataclass(frozen=True)
class Profile:
    role: ColumnRole
    aside: str = ""  # why it is no default input, if it is not. `reason` translates it
    levels: int = 0  # how many different values it has
    two_ways: bool = False  # whether its days and months could be either way round
    fractions: bool = False  # whether it holds numbers that are not whole

    @property
    def reason(self) -> str:
        return tr(self.aside)


_KNOWN: WeakKeyDictionary[Table, dict[str, Profile]] = WeakKeyDictionary()


def profiles(table: Table) -> dict[str, Profile]:
    """Each column's, by its name."""
    if table not in _KNOWN:
        pixels = has_pixels(table)
        _KNOWN[table] = {c.name: _profile(table, c, pixels) for c in table.columns}
    return _KNOWN[table]


def has_pixels(table: Table) -> bool:
    """Whether it is many columns of numbers from a blank 0, as pictures and word counts are."""
    numeric = [c.numbers[:_SAMPLE] for c in table.columns if c.numbers is not None]
    if len(numeric) < _FEWEST_PIXELS:
        return False
    return bool(np.mean(np.equal(numeric, 0)) > 0.25 and np.mean(np.less(numeric, 0)) < 0.01)


def counts_rows(column: TableColumn) -> bool:
    """Whether it goes up by one all down a long table."""
    numbers = column.numbers
    return numbers is not None and len(numbers) >= MANY_ROWS and bool(np.all(np.diff(numbers) == 1))


def is_unnamed(column: TableColumn) -> bool:
    return re.fullmatch(r"column \d+", column.name) is not None


def _profile(table: Table, column: TableColumn, pixels: bool) -> Profile:
    if column.is_empty:
        return Profile(ColumnRole.CONSTANT, EMPTY)
    if column.numbers is None:
        found = _of_texts(table, column)
    else:
        found = _of_numbers(table, column, column.numbers, pixels)
    if column.declared.role == "identifier":
        return replace(found, role=ColumnRole.IDENTIFIER, aside=IDENTIFIES)
    if column.declared.role in ("ignored", "weight"):
        return replace(found, aside=SET_ASIDE)
    if column.declared.role and found.role is not ColumnRole.TEXT and found.aside != FAULTY:
        if found.role in (ColumnRole.IDENTIFIER, ColumnRole.CONSTANT):
            role = ColumnRole.CATEGORY if column.numbers is None else ColumnRole.MEASUREMENT
            return Profile(role, "", found.levels)
        return replace(found, aside="")
    return found


def _of_numbers(table: Table, column: TableColumn, numbers: Floats, pixels: bool) -> Profile:
    known = numbers[~np.isnan(numbers)]
    values, words = np.unique(known), names.words(column.name)
    levels = len(values)
    aside = SPARSE if 2 * len(known) < len(numbers) else ""
    if column.name in table.asides:
        return Profile(ColumnRole.TEXT if aside else ColumnRole.IDENTIFIER, aside or IDENTIFIES)
    pixel = pixels and any(map(str.isdigit, column.name))
    if levels == 1 and len(known) > 2 and not pixel:
        return Profile(ColumnRole.CONSTANT, UNVARYING, levels)
    if column.declared.kind == "category":
        return Profile(ColumnRole.CATEGORY, aside or A_CATEGORY, levels)
    at_edge = column is table.columns[0] or column is table.columns[-1]
    fractions = bool(np.any(values != np.floor(values)))
    if len(words) == 1 and words[0] in names.IDENTIFIERS:  # also such as 1.1, 1.2
        return Profile(ColumnRole.IDENTIFIER, IDENTIFIES, levels, fractions=fractions)
    if fractions or (pixel and (levels == 1 or not at_edge)):
        return Profile(ColumnRole.MEASUREMENT, aside, levels, fractions=fractions)
    if _is_named_id(table, column, levels, len(known)) or _numbers_rows(table, column, values):
        return Profile(ColumnRole.IDENTIFIER, IDENTIFIES, levels)
    packed = values[0] > 1e7 and values[-1] < 1e8  # such as 20240131
    if packed and names.DATES & set(words) and (date := _as_date(column, _sample(column), levels)):
        return date
    if _are_years(column, values):
        # A few years among many measurements only say when those were taken.
        seasons = levels < 5 < len(table.columns) and len(table) >= MANY_ROWS
        return Profile(ColumnRole.DATE, FEW_YEARS if seasons else aside, levels)
    codes = _are_codes(known, values) and (levels == 2 or words[-1] not in names.STEPS)
    return Profile(ColumnRole.CATEGORY if codes else ColumnRole.MEASUREMENT, aside, levels)


def _are_years(column: TableColumn, values: Floats) -> bool:
    words = names.words(column.name)
    if (words[-1] in names.YEARS and len(words) < 3) or words[0] in names.YEARS:
        return bool(values[0] > 1000 and values[-1] < 2200)
    return bool(len(column) >= MANY_ROWS and values[0] >= 1900 and values[-1] < 2050)


def _are_codes(known: Floats, values: Floats) -> bool:
    """Whether whole numbers are few and recur, or else number classes of like sizes."""
    if len(values) > max(2, len(known) / 2):
        return False
    if len(values) <= LIKELY_CLASSES:
        return bool(_is_run(values) or len(values) <= max(2, len(known) / 3))
    if not _is_run(values) or values[0] not in (0, 1):
        return False
    counts = np.bincount((known - values[0]).astype(int))
    return bool(counts.max() <= 2 * counts.min())


def _is_run(values: Floats) -> bool:
    return bool(values[-1] == values[0] + len(values) - 1)


def _is_named_id(table: Table, column: TableColumn, levels: int, count: int) -> bool:
    words = names.words(column.name)
    if names.IDENTIFIERS.intersection((words[0], words[-1])):
        return not names.KINDS.intersection(words) or levels == count  # "class_id" holds classes
    if column.numbers is None:
        return words[-1] in names.NUMBERINGS and levels >= 0.9 * count
    if len(table.columns) < 3 or {"mass", "atomic", "price"}.intersection(words):
        return False
    if words[0] in names.SUBJECTS and names.NUMBER.issuperset(words[1:]):
        return levels > 2
    named = words[-1] in names.NUMBERINGS or re.fullmatch(r"id\w{4,}|\w{3,}id", words[-1])
    return bool(named) and levels >= 0.9 * count and _is_handed_out(column.numbers)


def _is_handed_out(numbers: Floats) -> bool:
    """Whether they rise, are long or leave no gap, unlike an index of heat or of prices."""
    rising = np.all(np.diff(numbers) > 0)
    return bool(rising or np.nanmin(numbers) >= 1000) or _is_run(np.unique(numbers))


def _numbers_rows(table: Table, column: TableColumn, values: Floats) -> bool:
    """Whether it is a numbering by its values alone. Beside one other, it is x."""
    count, others = len(table), len(table.columns) - 1
    inner = column is not table.columns[-1] and counts_rows(column)
    if others < 2 or not (column is table.columns[0] or inner):
        return False
    counts = len(values) == count and values[0] in (0, 1) and _is_run(values)
    if not is_unnamed(column):
        is_axis = re.fullmatch(r"[a-zA-Z]\d*", column.name) and column.name != "X"  # R's row names
        is_step = names.STEPS.intersection(names.words(column.name))
        return counts and count >= MANY_ROWS and not is_axis and not is_step
    # Long numbers that are not round are codes, as a hospital gives its samples.
    coded = values[0] >= 10_000 and len(values) >= 0.9 * count and np.mean(values % 10 == 0) < 0.3
    return (counts and count >= 6) or bool(coded and count >= MANY_ROWS and others > 3)


def _of_texts(table: Table, column: TableColumn) -> Profile:
    filled = column.texts[column.texts != ""]
    levels, sample, kind = len(set(filled.tolist())), _sample(column), column.declared.kind
    sparse = 2 * len(filled) < len(column)
    if kind == "text" or column.name in table.asides:
        return Profile(ColumnRole.TEXT, FREE_TEXT, levels)
    if kind != "category" and names.words(column.name)[-1] in names.REMARKS:
        return Profile(ColumnRole.TEXT, FREE_TEXT, levels)
    if levels == 1 and len(filled) > 2:
        return Profile(ColumnRole.CONSTANT, SPARSE if sparse else UNVARYING, levels)
    if kind != "category" and (date := _as_date(column, sample, levels)):
        return date
    if kind != "category" and _is_named_id(table, column, levels, len(filled)):
        return Profile(ColumnRole.IDENTIFIER, IDENTIFIES, levels)
    if column.name in table.doubtful and not mixes_labels(column):
        # One odd cell is a slip in a measurement. Many, with letters and digits, are codes.
        codes = [text for text in sample if re.match(r"[A-Z].*\d|\d+[A-Z]\d", text)]
        if len(codes) > max(1, len(sample) / 10):
            return Profile(ColumnRole.IDENTIFIER, IDENTIFIES, levels)
        return Profile(ColumnRole.MEASUREMENT, FAULTY, levels)
    recurs = levels <= len(filled) / 2 or levels < min(len(filled), LIKELY_CLASSES / 2)
    if kind == "category" or (recurs and np.mean([len(text) for text in sample]) < 40):
        return Profile(ColumnRole.CATEGORY, SPARSE if sparse else A_CATEGORY, levels)
    if levels == len(filled) > 3 and all(map(_SERIAL.fullmatch, sample)):
        return Profile(ColumnRole.IDENTIFIER, IDENTIFIES, levels)
    return Profile(ColumnRole.TEXT, FREE_TEXT, levels)


def _sample(column: TableColumn) -> list[str]:
    """Different cells from all along the column."""
    filled = column.texts != "" if column.numbers is None else ~np.isnan(column.numbers)
    rows = np.flatnonzero(filled)
    return list(dict.fromkeys(column.texts_at(rows[:: max(1, len(rows) // _SAMPLE)]).tolist()))


def _as_date(column: TableColumn, sample: list[str], levels: int) -> Profile | None:
    """A few cells may be wrong: they are named when the column is used."""
    readings = [(day_of(text, True), day_of(text, False), part_of_year(text)) for text in sample]
    if np.isfinite(readings).any(axis=1).mean() < 0.75:
        return None
    swaps = any(map(may_swap, sample))
    return Profile(ColumnRole.DATE, A_DATE, levels, swaps and order_of(column.texts) is None)
