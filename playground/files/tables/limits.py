"""How large a table may be. The limits bound the time and memory that any file can take."""

from playground.core.errors import check_limit
from playground.core.messages import tr_later

MEGABYTE = 1_000_000

MAX_BYTES = 100 * MEGABYTE  # of a file, and of what a .gz file unpacks to
MAX_WORKBOOK_BYTES = 300 * MEGABYTE  # unpacked: a workbook spends some 40 bytes on a cell
MAX_WORKBOOK_PARTS = 5_000
MAX_LINES = 1_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 20_000_000
MAX_CELL_LENGTH = 100_000  # characters
MAX_LINE_LENGTH = 1_000_000
LONG_CELL = tr_later("{name} has a cell of more than {limit:,} characters, which is the limit.")
LONG_LINE = tr_later("{name} has a line of more than {limit:,} characters, which is the limit.")


def check_size(name: str, lines: int = 0, columns: int = 0, cells: int = 0) -> None:
    many_rows = tr_later("{name} has more than {limit:,} rows, which is the limit.")
    many_columns = tr_later("{name} has more than {limit:,} columns, which is the limit.")
    many_cells = tr_later("{name} has more than {limit:,} cells, which is the limit.")
    check_limit(lines, MAX_LINES, many_rows, name=name)
    check_limit(columns, MAX_COLUMNS, many_columns, name=name)
    check_limit(cells, MAX_CELLS, many_cells, name=name)


def check_bytes(name: str, count: int, limit: int, unpacked: bool = False) -> None:
    larger = tr_later("{name} is larger than {size:,} MB, which is the limit.")
    unpacks = tr_later("{name} unpacks to more than {size:,} MB, which is the limit.")
    check_limit(count, limit, unpacks if unpacked else larger, name=name, size=limit // MEGABYTE)
