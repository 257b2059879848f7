"""Puts the table together, with an account of all that is not in it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later, trn
from playground.core.progress import checkpoint
from playground.core.text import listed, quoted
from playground.files.tables import cells
from playground.files.tables.columns import RawColumn, decimal_marks
from playground.files.tables.grid import SHARE_OF_WORK, Grid
from playground.files.tables.layout import CUT_SHORT, Layout, lay_out
from playground.files.tables.table import LeftOut, Reading, Table, TableColumn, distinct_names

_NO_NAME = ("", "Unnamed: 0")  # the second is what pandas calls its own index when it reads it


def assemble(
    grid: Grid, reading: Reading, text_of: Callable[[int], str], ends_abruptly: bool = False
) -> Table:
    """`reading` has the sheet and separator in use. `text_of` gives a row as the file has it."""
    layout = lay_out(grid, reading.header, reading.separator == " ", ends_abruptly)
    given = layout.names or [""] * layout.width
    places = [
        p for p, name in enumerate(given) if name or grid.kinds[grid.at(layout.rows, p)].any()
    ]
    if not places:
        raise PlaygroundError(tr("{name} has no rows of data.", name=grid.name))
    names = distinct_names([" ".join(given[place].split()) for place in places])
    raw = [RawColumn(n, grid, layout.rows, p) for n, p in zip(names, places, strict=True)]
    marks = decimal_marks(raw, reading.separator, reading.decimal)

    columns: list[TableColumn] = []
    for column, mark in zip(raw, marks, strict=True):
        columns.append(column.read(mark))
        checkpoint(SHARE_OF_WORK + (1 - SHARE_OF_WORK) * len(columns) / len(raw))
    doubtful = {c.name for c, r in zip(columns, raw, strict=True) if r.is_numeric and c.complaint}
    if layout.fault:
        columns = [TableColumn(column.name, column.texts, None, layout.fault) for column in columns]
        doubtful = set(names)

    unnamed = [column for column in raw if layout.names and given[column.place] in _NO_NAME]
    asides = [column.name for column in unnamed if _is_aside(column, column is raw[0])]
    left_out = tuple(
        LeftOut(int(grid.lines[row]), text_of(row), why) for row, why in layout.reasons.items()
    )
    in_use = set(marks) - {None}
    return Table(
        grid.name,
        tuple(columns),
        grid.lines[layout.rows].astype(int),
        replace(
            reading,
            decimal=in_use.pop() if len(in_use) == 1 else None,
            header=layout.names is not None,
        ),
        left_out=left_out,
        notes=(*_account(grid, layout, left_out), *_remarks(raw, columns, asides)),
        doubtful=frozenset(doubtful),
        asides=frozenset(asides),
    )


def _is_aside(column: RawColumn, leads: bool) -> bool:
    """Whether a column with no name holds row numbers, or notes beside the table."""
    if np.mean(column.kinds != cells.BLANK) < 0.5:
        return True
    values = column.values(".")
    if not leads or not np.isfinite(values).all():
        return False
    return bool(
        values.min() in (0, 1) and not np.any(values % 1) and len(np.unique(values)) == len(values)
    )


def _account(grid: Grid, layout: Layout, left_out: tuple[LeftOut, ...]) -> Iterator[str]:
    lines: dict[str, list[int]] = defaultdict(list)
    for entry in left_out:
        lines[entry.why].append(entry.line)
    if lines:
        yield trn(
            "{count:,} line of {name} was left out: {reasons}.",
            "{count:,} lines of {name} were left out: {reasons}.",
            len(left_out),
            name=grid.name,
            reasons="; ".join(f"{tr(why)} ({_line_list(own)})" for why, own in lines.items()),
        )
    if CUT_SHORT in lines:
        yield tr("{name} may be incomplete.", name=grid.name)
    # Cells that are absent from a column with no values at all are not worth a word.
    reach = grid.extents[layout.rows].max()
    short = grid.lines[layout.rows[grid.lengths[layout.rows] < reach]].tolist()
    if short and not layout.fault:
        yield trn(
            "The last values count as missing in {count:,} short row ({lines}).",
            "The last values count as missing in {count:,} short rows ({lines}).",
            len(short),
            lines=_line_list(short),
        )


def _line_list(numbers: list[int]) -> str:
    return trn("line {lines}", "lines {lines}", len(numbers), lines=listed(map(str, numbers), 4))


def _remarks(raw: list[RawColumn], columns: list[TableColumn], asides: list[str]) -> Iterator[str]:
    if empty := [quoted(column.name) for column in columns if column.is_empty]:
        yield tr("There are no values in {columns}.", columns=listed(empty, most=4))
    if asides:
        note = tr_later("Row numbers and notes beside the table are used only if chosen: {names}.")
        yield tr(note, names=listed(map(quoted, asides), most=4))
    measured = [
        tr("{column} in {unit}", column=quoted(column.name), unit=next(iter(source.units)))
        for column, source in zip(columns, raw, strict=True)
        if column.numbers is not None and source.units
    ]
    if measured:
        yield tr("Numbers were read without their units: {columns}.", columns=listed(measured, 4))
