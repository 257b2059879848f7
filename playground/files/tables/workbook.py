"""Reads one sheet of an xlsx workbook."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from playground.core.errors import PlaygroundError, check_limit
from playground.core.messages import tr, tr_later
from playground.core.progress import checkpoint
from playground.core.text import listed, quoted
from playground.files.tables import cells, limits
from playground.files.tables.assembly import assemble
from playground.files.tables.grid import Row, grid_of
from playground.files.tables.table import Reading, Table

# The address of a cell that holds something. Cells that are only formatted take up no room.
_ADDRESS = re.compile(
    rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)??r\s*=\s*["']([A-Za-z]+)([0-9]+)["'][^<>]*+(?<!/)>\s*+<(?!/)"""
)
_UNADDRESSED = re.compile(rb"<(?:\w+:)?c(?=[\s>/])(?![^<>]*\br\s*=)")
_ROW = re.compile(rb"""<(?:\w+:)?row\b(?:[^<>]*?\sr\s*=\s*["']([0-9]{1,12}))?""")
_STRING_COUNT = re.compile(rb"""uniqueCount\s*=\s*["'][^"']*["']""")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_STEP = 4_000_000  # bytes scanned between two checkpoints


def read_workbook(data: bytes, name: str, reading: Reading) -> Table:
    try:
        book = CalamineWorkbook.from_filelike(_checked(data, name))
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
    except (CalamineError, *_ZIP_FAULTS):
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


def _checked(data: bytes, name: str) -> io.BytesIO:
    """The workbook, unpacked within the limits, so that the parser sees only what was measured."""
    unpacked = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(unpacked, "w") as copy:
        parts = {part.filename: part for part in packed.infolist()}
        if not any(part.lower().endswith("workbook.xml") for part in parts):
            raise PlaygroundError(
                tr(
                    "{name} is an archive but not an xlsx workbook: unpack it, or save it as xlsx.",
                    name=name,
                )
            )
        too_many = tr_later("{name} has more than {limit:,} parts, which is the limit.")
        check_limit(len(parts), limits.MAX_WORKBOOK_PARTS, too_many, name=name)
        size = sum(part.file_size for part in parts.values())
        limits.check_bytes(name, size, limits.MAX_WORKBOOK_BYTES, unpacked=True)
        area = 0
        for part in parts.values():
            # Other methods, which workbooks never use, unpack with no bound on memory.
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            if part.filename.lower().endswith((".xml", ".rels")):
                with packed.open(part) as stream:
                    content = stream.read(part.file_size)
                rows, columns = _reach(content)
                area += rows * columns
                limits.check_size(name, rows, columns, area)
                # The parser sets aside room for as many strings as are declared.
                copy.writestr(part.filename, _STRING_COUNT.sub(b"", content, count=1))
    unpacked.seek(0)
    return unpacked


def _reach(xml: bytes) -> tuple[int, int]:
    """The last row and column in use. The parser fills the whole rectangle up to them."""
    if b"sheetData" not in xml:
        return 0, 0
    rows = columns = start = 0
    while start < len(xml):
        checkpoint()
        row_start = _ROW.search(xml, start + _STEP)
        stop = row_start.start() if row_start else len(xml)
        if found := _ADDRESS.findall(xml, start, stop):
            letters, digits = (set(part) for part in zip(*found, strict=True))
            rows = max(rows, *(int(number.lstrip(b"0")[:12] or b"0") for number in digits))
            columns = max(columns, *map(_column_number, letters))
        start = stop
    if _UNADDRESSED.search(xml):
        # A cell may leave out its address, and then follows the one before it.
        pieces = _ROW.split(xml)
        numbers = pieces[1::2]
        rows = max([rows, *(int(number) for number in numbers if number)]) + numbers.count(None)
        columns += max(len(_UNADDRESSED.findall(row)) for row in pieces[::2])
    return rows, columns


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters[:8].upper():
        number = 26 * number + letter - ord("A") + 1
    return number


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
