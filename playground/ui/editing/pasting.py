"""Reads pasted text as a block of the table's cells."""

import re
from dataclasses import replace

import numpy as np

from playground.core.arrays import Array
from playground.core.errors import PlaygroundError
from playground.core.messages import notation, tr
from playground.core.text import quoted
from playground.files.tables import cells
from playground.files.tables.reading import parse_text
from playground.files.tables.table import Reading, Table, TableColumn
from playground.ui.editing.cells import Sheet


def read_block(sheet: Sheet, text: str, row: int, column: int) -> dict[int, Array]:
    """The values for each column. They go by their headings if those are the sheet's own."""
    if not text.strip():
        raise PlaygroundError(tr("The clipboard holds no text."))
    table = _table(sheet, text, row, column)
    if table.left_out:
        first = table.left_out[0]
        raise PlaygroundError(
            tr(
                "Line {line:,} is not a row like the others ({why}): {text}.",
                line=first.line,
                why=tr(first.why),
                text=quoted(first.text),
            )
        )
    named = {at: found for at, title in enumerate(sheet.titles) if (found := table.find(title))}
    whole = len(named) == len(table.columns) or set(named) >= set(range(max(sheet.numbers, 1)))
    if not (table.reading.header and whole):
        named = dict(enumerate(table.columns, column))
        _check_width(table, text, len(sheet.titles) - column)
    return {at: _values(sheet, at, table, each) for at, each in named.items()}


def _is_value(sheet: Sheet, column: int, text: str) -> bool:
    if sheet.is_plain(column):
        return cells.meaning(cells.tidy(text))[0] == cells.NUMBER
    try:
        sheet.read(column, text)
    except PlaygroundError:
        return False
    return True


def _table(sheet: Sheet, text: str, row: int, column: int) -> Table:
    """Where the text is going settles what a file would leave in doubt."""
    lines = [line for line in text.splitlines() if line.strip()]
    if column < sheet.numbers:
        # "0,5" is one number, but for a new point, which needs two.
        single = row < len(sheet.rows) and all(_is_value(sheet, column, line) for line in lines)
    else:
        single = not any(mark in text for mark in ";,") or lines[0] in sheet.options(column)
    separator = "\t" if single or "\t" in text.strip() else ";" if ";" in lines[0] else None
    reading = Reading(separator=separator, decimal=_decimal_mark(text, separator))
    name, text = tr("the pasted text"), text.rstrip("\r\n") + "\n"
    if len(lines) > 1:
        table = parse_text(text, name, reading)
        names = [each.name for each in table.columns]
        over_numbers = names[: max(sheet.numbers - column, 0)]
        values = (_is_value(sheet, at, name) for at, name in enumerate(over_numbers, column))
        titled = bool(over_numbers) and not any(values)
        if not table.reading.header or titled or set(names) <= set(sheet.titles):
            return table
    return parse_text(text, name, replace(reading, header=False))


def _decimal_mark(text: str, separator: str | None) -> str | None:
    """The language's own, unless the other is in use or commas may separate the cells."""
    own = notation().decimal
    marks = set(re.findall(r"[.,](?=\d)", text))
    return None if marks - {own} or (separator is None and "," in text) else own


def _check_width(table: Table, text: str, room: int) -> None:
    count, separator = len(table.columns), table.reading.separator
    if count > room:
        raise PlaygroundError(
            tr(
                "The pasted text has too many columns: {count:,}, with room for {room:,}.",
                count=count,
                room=room,
            )
        )
    # The reader drops an empty column, which would move the later ones to the left.
    line = text.splitlines()[table.lines[0] - 1]
    if separator and separator != " " and "" in line.split(separator)[:count]:
        raise _empty_cell(table.lines[0])


def _empty_cell(line: int) -> PlaygroundError:
    return PlaygroundError(tr("Line {line:,} has a cell with no value.", line=line))


def _values(sheet: Sheet, at: int, table: Table, column: TableColumn) -> Array:
    numeric = at < sheet.numbers and sheet.is_plain(at)
    values = column.require_numbers() if numeric else column.texts
    missing = np.isnan(values) if numeric else values == ""
    if missing.any():
        raise _empty_cell(table.lines[missing.argmax()])
    if at < sheet.numbers and not numeric:
        return np.array([sheet.read(at, text) for text in values], float)
    return values
