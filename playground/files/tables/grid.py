"""Every cell of a file in arrays, so that a question about all the rows is one numpy call."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.errors import PlaygroundError, check_limit
from playground.core.messages import tr, tr_later
from playground.core.progress import checkpoint
from playground.core.text import exact
from playground.files.tables import cells
from playground.files.tables.limits import MAX_CELL_LENGTH, check_size

# A line number and its cells. A float is a number that a workbook holds as such.
Row = tuple[int, Sequence[str | float]]

SHARE_OF_WORK = 0.9  # of reading a table, for the progress bar
_BATCH = 50_000  # cells
_LONG_CELL = tr_later("{name} has a cell of more than {limit:,} characters, which is the limit.")


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells are indices into a vocabulary, in which entry 0 is the blank cell.

    A value that recurs is stored and parsed once a batch: images have few different values.
    """

    name: str
    texts: Array  # the vocabulary: str
    kinds: Ints  # its kinds, as in `cells`
    with_point: Floats  # its values if the decimal mark is a point
    with_comma: Floats
    entries: Ints  # all the cells, row after row
    starts: Ints  # where each row begins among them. Blank rows are not kept
    lengths: Ints  # how many cells each row has
    filled: Ints  # how many of them are not blank
    extents: Ints  # the place of the last of those, counted from 1
    lines: Ints
    blanks_above: Ints  # blank rows between each row and the one before

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, index: int) -> Ints:
        return self.entries[self.starts[index] : self.starts[index] + self.lengths[index]]

    def words(self, index: int) -> list[str]:
        return list(self.texts[self.row(index)])

    def block(self, width: int) -> Ints:
        """Rows × `width` entries, with short rows padded and long ones cut."""
        check_size(self.name, cells=len(self) * width)
        block = np.zeros((len(self), width), np.int32, order="F")
        for place in range(width):
            reached = self.lengths > place
            block[reached, place] = self.entries[self.starts[reached] + place]
        return block


def grid_of(rows: Iterable[Row], line_count: int, name: str) -> Grid:
    texts, meanings = [""], [np.array([cells.meaning("")])]
    entries: list[Ints] = []
    line_list: list[int] = []
    length_list: list[int] = []
    total = 0
    for batch in _batches(rows):
        sizes = [len(row) for _, row in batch]
        total += sum(sizes)
        check_size(name, columns=max(sizes), cells=total)
        index: dict[str | float, int] = defaultdict(count(len(texts)).__next__)
        flat = chain.from_iterable(row for _, row in batch)
        entries.append(np.fromiter(map(index.__getitem__, flat), np.int32, sum(sizes)))
        words, meant = _understood(list(index))
        check_limit(max(map(len, words)), MAX_CELL_LENGTH, _LONG_CELL, name=name)
        texts += words
        meanings.append(meant)
        line_list += [line for line, _ in batch]
        length_list += sizes
        checkpoint(SHARE_OF_WORK * line_list[-1] / line_count)

    kinds, with_point, with_comma = np.concatenate(meanings).T
    if not kinds.any():
        raise PlaygroundError(tr("{name} is empty.", name=name))
    kinds, every, lengths = kinds.astype(np.int8), np.concatenate(entries), np.array(length_list)
    starts = np.cumsum(lengths) - lengths
    used = kinds[every] != cells.BLANK
    filled = np.add.reduceat(used, starts, dtype=np.int32)
    ends = np.maximum.reduceat(np.arange(1, total + 1, dtype=np.int32) * used, starts)
    kept = np.flatnonzero(filled)
    return Grid(
        name,
        np.array(texts, object),
        kinds,
        with_point,
        with_comma,
        every,
        starts[kept],
        lengths[kept],
        filled[kept],
        (ends - starts)[kept],
        np.array(line_list)[kept],
        np.diff(kept, prepend=-1) - 1,
    )


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    size = 0
    for line, row in rows:
        batch.append((line, row or ("",)))
        size += len(row) + 1
        if size >= _BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _understood(distinct: list[str | float]) -> tuple[list[str], Floats]:
    words = [cells.tidy(c) if isinstance(c, str) else exact(c) for c in distinct]
    meanings = (
        cells.meaning(word) if isinstance(cell, str) else (cells.NUMBER, cell, cell)
        for cell, word in zip(distinct, words, strict=True)
    )
    return words, np.fromiter(chain.from_iterable(meanings), float).reshape(-1, 3)
