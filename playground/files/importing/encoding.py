"""A table's column as columns of numbers: itself, its dates, or its categories' indicators."""

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.columns import Column, indicators
from playground.core.errors import PlaygroundError, check_limit
from playground.core.messages import tr, tr_later
from playground.core.text import quoted
from playground.files.importing.dates import may_swap, order_of, part_of_year, read_dates
from playground.files.importing.defaults import TEXT_ALONE
from playground.files.importing.roles import FAULTY, ColumnRole, profiles
from playground.files.tables.classes import classes_of, codes_among
from playground.files.tables.limits import MAX_CELLS
from playground.files.tables.table import Table, TableColumn, mistake_at

MAX_LEVELS = 100


class TwoWayDate(PlaygroundError):
    """`cause` says what is unclear without naming an option."""

    def __init__(self, cause: str) -> None:
        choose = tr("Choose with --dates day-first or --dates month-first.")
        super().__init__(f"{cause} {choose}")
        self.cause = cause


def encoded(
    table: Table, name: str, fitted_on: Table, day_first: bool | None = None
) -> tuple[list[Column], Floats]:
    """The columns that stand for `name`, and the table's rows in them.

    `fitted_on`, the training table, alone decides what the columns are. A level that it lacks is
    none of its levels, or missing where there are just two.
    """
    own, column = fitted_on.column(name), table.column(name)
    if is_date(fitted_on, own):
        return _dates(table, column, own, day_first)
    if is_category(fitted_on, own):
        return _indicators(column, own)
    if own.numbers is None and own.name not in fitted_on.doubtful:
        cure = tr("Leave {column} out, or leave out all the other inputs.", column=quoted(own.name))
        raise PlaygroundError(f"{own.complaint} {tr(TEXT_ALONE)} {cure}".strip())
    own.require_numbers()
    return [Column(own.name)], column.require_numbers()[:, None]


def is_date(table: Table, column: TableColumn) -> bool:
    """Years are numbers already."""
    dated = profiles(table)[column.name].role is ColumnRole.DATE
    return dated and (column.numbers is None or float(np.nanmin(column.numbers)) > 1e7)


def is_category(table: Table, column: TableColumn) -> bool:
    """Whether it needs indicators. Codes that are numbers do only if their file says so."""
    profile = profiles(table)[column.name]
    worded = column.numbers is None and profile.aside != FAULTY
    recurs = profile.role is ColumnRole.CATEGORY or profile.levels <= 2 < len(table)
    return column.declared.kind == "category" or (worded and recurs and not is_date(table, column))


def _indicators(column: TableColumn, own: TableColumn) -> tuple[list[Column], Floats]:
    too_many = tr_later(
        "{column} has {count:,} different values: as an input, the limit is {limit:,}."
    )
    limit = min(MAX_LEVELS, MAX_CELLS // len(own))
    check_limit(len(set(own.texts.tolist()) - {""}), limit, too_many, column=quoted(own.name))
    declared = {level: place for place, level in enumerate(own.declared.levels)}
    levels = sorted(classes_of(own)[0].classes, key=lambda level: declared.get(level, len(own)))
    codes = codes_among(column, levels)
    if len(levels) == 2:
        codes[codes == 2] = -1
    return indicators(own.name, levels, codes)


def _dates(
    table: Table, column: TableColumn, own: TableColumn, day_first: bool | None
) -> tuple[list[Column], Floats]:
    texts = column.texts.tolist()
    yearless = np.isfinite([part_of_year(text) for text in own.texts[own.texts != ""][:9]]).any()
    if yearless:
        number_of = {text: part_of_year(text) for text in set(texts)}
        values = np.array([number_of[text] for text in texts], float)
    else:
        order = _order(table, column, own) if day_first is None else day_first
        values = read_dates(texts, order)
    for row in np.flatnonzero(np.isnan(values) & (column.texts != "")):
        cause = tr_later("{cell} in column {column} is not a date like the others.")
        cell, name = quoted(texts[row]), quoted(column.name)
        raise mistake_at(table.name, int(table.lines[row]), tr(cause, cell=cell, column=name))
    return [Column(own.name, dates=not yearless)], values[:, None]


def _order(table: Table, column: TableColumn, own: TableColumn) -> bool:
    unclear = next(filter(may_swap, column.texts), None)
    if unclear is None:
        return True
    for each in (own, column):
        if (order := order_of(each.texts)) is not None:
            return order
    cause = tr_later("In {name}, {cell} in column {column} may have the day or the month first.")
    raise TwoWayDate(tr(cause, name=table.name, cell=quoted(unclear), column=quoted(column.name)))
