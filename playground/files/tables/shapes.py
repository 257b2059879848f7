"""Applies the rules of `cells` to many cells at once.

A cell's shape is its text with 2 for each digit: -2.22 for -3.14. A file has few shapes, so each is
judged once, and one library call converts all the cells whose shape is that of a plain number.
"""

import math
import re
from collections import defaultdict
from functools import cache
from itertools import count

import numpy as np

from playground.core.arrays import Floats, Ints, Mask
from playground.core.errors import check_limit
from playground.files.tables import cells
from playground.files.tables.limits import LONG_CELL, MAX_CELL_LENGTH

END = b"\r"  # follows each cell
# The decimal mark that a number shows. In "1.234" and "1,234" it may group thousands instead.
NEITHER, POINT, COMMA, MAYBE_POINT, MAYBE_COMMA = range(5)

# A 2 is valid wherever any digit is, as in "m2", but for the 0 of "#DIV/0!".
_TO_SHAPE = bytes.maketrans(b"0123456789", b"2" * 10)
_PLAIN = re.compile(rb" *[-+]?2*+[.,]?(?P<fraction>2*+)(?P<exponent>[eE][-+]?2+)? *")


def text_of(cell: bytes) -> str:
    return cells.tidy(cell.decode(errors="surrogatepass"))


def understood(data: bytes, name: str) -> tuple[Ints, Ints, Ints, Floats]:
    """Each cell's size in `data`, kind, mark, and value if that mark is the decimal one."""
    index: dict[bytes, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(index.__getitem__, data.translate(_TO_SHAPE).split(END)[:-1]), int)
    longest = max(len(text_of(shape)) for shape in index)
    check_limit(longest, MAX_CELL_LENGTH, LONG_CELL, name=name)
    kinds, marks, examples = np.array([_judged(shape) for shape in index]).T
    is_number = kinds >= cells.NUMBER
    plain = is_number & [bool(_PLAIN.fullmatch(shape)) for shape in index]
    unusual = (is_number | [b"#" in shape for shape in index]) & ~plain
    sizes = np.array([len(shape) + 1 for shape in index])[codes]
    kinds, marks = kinds.astype(np.int8)[codes], marks.astype(np.int8)[codes]

    numbers = np.full(len(codes), np.nan)
    scales = np.array([_scale(shape) for shape in index]) * plain
    if (short := (scales != 0)[codes]).any():
        digits = _only(data, sizes, short).translate(None, b"-+.,")
        numbers[short] = np.fromstring(digits, np.int64, sep=" ") / scales[codes[short]]
    if (long := (plain & (scales == 0))[codes]).any():
        numbers[long] = np.fromstring(_only(data, sizes, long).replace(b",", b"."), sep=" ")
    # A first digit of 0, as in "0.125", shows that the mark does not group thousands.
    unsure = np.flatnonzero(marks >= MAYBE_POINT)
    least = 10 ** np.floor(np.log10(abs(examples[codes[unsure]])))
    marks[unsure[abs(numbers[unsure]) < least]] -= MAYBE_POINT - POINT

    if unusual.any():
        parts, judged, places = data.split(END), cache(_judged), np.flatnonzero(unusual[codes])
        meanings = np.array([judged(parts[place]) for place in places.tolist()])
        kinds[places], marks[places], numbers[places] = meanings.T
    return sizes, kinds, marks, numbers


def _scale(shape: bytes) -> int:
    """What divides a plain number's digits to give its value, or 0 if that would not be exact.

    Whole numbers are converted several times faster than fractions.
    """
    found = _PLAIN.fullmatch(shape)
    if not found or found["exponent"] or shape.count(b"2") > 15:
        return 0
    return (-1 if b"-" in shape else 1) * 10 ** len(found["fraction"])


def _only(data: bytes, sizes: Ints, wanted: Mask) -> bytes:
    return data if wanted.all() else np.frombuffer(data, np.uint8)[wanted.repeat(sizes)].tobytes()


def _judged(cell: bytes) -> tuple[int, int, float]:
    kind, point, comma = cells.meaning(text_of(cell))
    if kind < cells.NUMBER or point == comma:
        return kind, NEITHER, point
    if math.isnan(comma) or abs(point) < abs(comma):
        return kind, POINT if math.isnan(comma) else MAYBE_POINT, point
    return kind, COMMA if math.isnan(point) else MAYBE_COMMA, comma


def with_mark(numbers: Floats, marks: Ints, mark: str) -> Floats:
    """The values if `mark` is the decimal mark, and NaN where it cannot be."""
    impossible, thousands = (COMMA, MAYBE_COMMA) if mark == "." else (POINT, MAYBE_POINT)
    values = np.where(marks == impossible, np.nan, numbers)
    values[marks == thousands] = np.round(1000 * values[marks == thousands])
    return values
