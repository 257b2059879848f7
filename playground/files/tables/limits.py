"""How large a table may be. The limits bound the time and memory that any file can take."""

from playground.core.errors import PlaygroundError

MEGABYTE = 1_000_000

MAX_BYTES = 100 * MEGABYTE  # of a file, and of what a .gz file unpacks to
MAX_WORKBOOK_BYTES = 300 * MEGABYTE  # unpacked: a workbook spends some 40 bytes on a cell
MAX_WORKBOOK_PARTS = 5_000
MAX_LINES = 1_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 20_000_000
MAX_CELL_LENGTH = 100_000  # characters
MAX_LINE_LENGTH = 1_000_000


def check_size(name: str, lines: int = 0, columns: int = 0, cells: int = 0) -> None:
    for count, limit, noun in (
        (lines, MAX_LINES, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (cells, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise PlaygroundError(f"{name} has more than {limit:,} {noun}, which is the limit.")
