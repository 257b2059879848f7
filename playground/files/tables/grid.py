"""Every cell of a file in arrays, so that a question about all the rows is one numpy call."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.progress import checkpoint
from playground.core.text import exact
from playground.files.tables import cells, limits, shapes

# A line number and its cells. A float is a number that a workbook holds as such.
Row = tuple[int, Sequence[str | float]]

SHARE_OF_WORK = 0.9  # of reading a table, for the progress bar
_BATCH = 50_000  # cells


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells are numbered row after row. Cell 0 is blank, and stands for those that a row lacks."""

    name: str
    data: Array  # the cells in UTF-8, each followed by `shapes.END`
    # One entry a cell.
    bounds: Ints  # where it begins in `data`
    kinds: Ints  # as in `cells`
    marks: Ints  # as in `shapes`
    numbers: Floats
    # One entry a row. Blank rows are not kept.
    starts: Ints  # its first cell
    lengths: Ints
    filled: Ints  # how many of its cells are not blank
    extents: Ints  # the place of the last of those, counted from 1
    lines: Ints
    blanks_above: Ints

    def __len__(self) -> int:
        return len(self.lines)

    def at(self, rows: Ints | slice | int, places: Ints | int) -> Ints:
        """The cells in one row or one column, or in a block if `rows` is N × 1."""
        return (self.starts[rows] + places) * (places < self.lengths[rows])

    def texts(self, entries: Ints) -> Array:
        first = self.bounds[entries.ravel()]
        sizes = self.bounds[entries.ravel() + 1] - first
        shifts = np.repeat(first - np.cumsum(sizes, dtype=np.int32) + sizes, sizes)
        written = self.data[shifts + np.arange(len(shifts), dtype=np.int32)].tobytes()
        parts = written.split(shapes.END)[:-1]
        tidied = {part: shapes.text_of(part) for part in set(parts)}
        return np.fromiter(map(tidied.__getitem__, parts), object).reshape(entries.shape)

    def words(self, row: int) -> list[str]:
        bounds = self.bounds[self.starts[row] :]
        written = self.data[bounds[0] : bounds[self.lengths[row]] - 1].tobytes()
        return [shapes.text_of(part) for part in written.split(shapes.END)]

    def values(self, entries: Ints, mark: str) -> Floats:
        return shapes.with_mark(self.numbers[entries], self.marks[entries], mark)


def grid_of(rows: Iterable[Row], line_count: int, name: str, only_text: bool = False) -> Grid:
    """`only_text` promises that no cell is a float or holds a carriage return."""
    # These grow in place, where joining the batches would hold each of them twice.
    data, by_row = bytearray(), array("i")
    by_cell: list[array[Any]] = [array("i", [0]), array("b"), array("b"), array("d")]
    for lines, lengths, batch in _batches(rows):
        before = len(by_cell[1])
        limits.check_size(name, columns=max(lengths), cells=before + len(batch) - 1)
        written = "\r".join(batch if only_text else map(_text, batch)) + "\r"
        encoded = written.encode(errors="surrogatepass")
        limits.check_bytes(name, len(data) + len(encoded), limits.MAX_WORKBOOK_BYTES, unpacked=True)
        sizes, kinds, marks, numbers = shapes.understood(encoded, name)
        if not only_text:
            marks[[not isinstance(cell, str) for cell in batch]] = shapes.NEITHER
        ends = len(data) + np.cumsum(sizes)
        for store, part in zip(by_cell, (ends, kinds, marks, numbers), strict=True):
            store.frombytes(part.astype(store.typecode).tobytes())
        data += encoded

        starts = np.cumsum(lengths) - lengths
        used = kinds != cells.BLANK
        filled = np.add.reduceat(used, starts, dtype=np.int32)
        extents = np.maximum.reduceat(np.arange(1, len(used) + 1) * used, starts) - starts
        found = np.array([before + starts, lengths, filled, extents, lines], np.int32)
        by_row.frombytes(found.T.tobytes())
        checkpoint(SHARE_OF_WORK * lines[-1] / line_count)

    every_row = np.asarray(by_row).reshape(-1, 5).T
    kept = np.flatnonzero(every_row[2])
    if not len(kept):
        raise PlaygroundError(tr("{name} is empty.", name=name))
    arrays = [*map(np.asarray, (data, *by_cell)), *(part[kept] for part in every_row)]
    arrays.append(np.diff(kept, prepend=0) - 1)  # the blank rows above each
    return Grid(name, *arrays)


def _batches(rows: Iterable[Row]) -> Iterator[tuple[list[int], list[int], list[Any]]]:
    """The lines and lengths of some rows, and all their cells. A line 0 holds the blank cell."""
    lines, lengths = [0], [1]
    batch: list[str | float] = [""]
    for line, row in rows:
        if len(batch) >= _BATCH:
            yield lines, lengths, batch
            lines, lengths, batch = [], [], []
        lines.append(line)
        lengths.append(len(row) or 1)
        batch += row or ("",)
    yield lines, lengths, batch


def _text(cell: str | float) -> str:
    return cell.replace("\r\n", "\n").replace("\r", "\n") if isinstance(cell, str) else exact(cell)
