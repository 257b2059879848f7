"""Reads one sheet of an xlsx, xls or ods workbook."""

import datetime
import struct
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from xml.parsers.expat import ExpatError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.progress import checkpoint
from playground.core.text import listed, quoted
from playground.files.tables import cells
from playground.files.tables.assembly import assemble
from playground.files.tables.formats.archives import ZIP_FAULTS
from playground.files.tables.formats.workbook_sizes import checked
from playground.files.tables.grid import Row, grid_of
from playground.files.tables.table import Reading, Table


def read_workbook(data: bytes, name: str, reading: Reading) -> Table:
    try:
        book = CalamineWorkbook.from_filelike(checked(data, name))
        listing = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in listing)
        shown = [sheet.name for sheet in listing if sheet.visible == SheetVisibleEnum.Visible]
        if not names:
            raise PlaygroundError(tr("{name} has no sheet of cells.", name=name))
        if reading.sheet is None:
            sheets = [_load(book, title) for title in shown or names]
        else:
            sheets = [_load(book, _named(reading.sheet, names, name))]
    except PlaygroundError:
        raise
    except (CalamineError, ExpatError, struct.error, LookupError, ArithmeticError, *ZIP_FAULTS):
        raise PlaygroundError(
            tr("{name} is a damaged workbook, or was cut short.", name=name)
        ) from None
    sheet = _likeliest(sheets)
    if sheet.end is None:
        raise PlaygroundError(
            tr("The sheet {sheet} of {name} is empty.", sheet=quoted(sheet.name), name=name)
        )

    grid = grid_of(_rows(sheet), sheet.end[0] + 1, name)
    understood = replace(reading, sheet=sheet.name, separator=None)
    table = assemble(grid, understood, lambda row: "\t".join(grid.words(row)).strip())
    notes = table.notes
    if sum(other.end is not None for other in sheets) > 1:
        chosen = tr_later("Of the {count} sheets in {name}, {sheet} was read.")
        notes = (tr(chosen, count=len(names), name=name, sheet=quoted(sheet.name)), *notes)
    return replace(table, sheets=names, notes=notes)


def _load(book: CalamineWorkbook, title: str) -> CalamineSheet:
    checkpoint()
    return book.get_sheet_by_name(title, load_merged_cells=False)


def _named(wanted: str, names: tuple[str, ...], name: str) -> str:
    for title in names:
        if title.strip().casefold() == wanted.strip().casefold():
            return title
    raise PlaygroundError(
        tr(
            "{name} has no sheet {sheet}. Its sheets are {names}.",
            name=name,
            sheet=quoted(wanted),
            names=listed(names),
        )
    )


def _likeliest(sheets: list[CalamineSheet]) -> CalamineSheet:
    """The first sheet that is not a page of notes: those have few numbers, if any."""
    counts = [sum(map(_count_numbers, islice(_rows(sheet), 50))) for sheet in sheets]
    if not any(counts):
        return max(sheets, key=lambda sheet: sheet.height * sheet.width)
    enough = min(20, max(counts) / 2)
    return next(sheet for sheet, count in zip(sheets, counts, strict=True) if count >= enough)


def _count_numbers(row: Row) -> int:
    return sum(not isinstance(c, str) or cells.meaning(c)[0] == cells.NUMBER for c in row[1])


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.end is not None:
        for line, row in enumerate(sheet.iter_rows(), 1):
            yield line, [cell if type(cell) is float else _plain(cell) for cell in row]


def _plain(cell: object) -> str | float:
    """Dates and truth values become the text that a CSV file would hold."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int):
        return float(cell)
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell)
