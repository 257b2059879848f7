"""From lines of text to rows of cells, given the separator."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.files.tables.limits import MAX_COLUMNS

COMMENT_SIGNS = ("#", "//", "%", "```")

_QUOTED = r'"(?:[^"]|"")*+"'
# In space-aligned text a cell is one word, or words with single spaces between them.
_WORD = re.compile(rf"{_QUOTED}(?![^ \t])|[^ \t]+")
_PHRASE = re.compile(rf"{_QUOTED}(?![^ \t])|[^ \t]+(?: [^ \t]+)*")
_NO_SEPARATOR = "\x1f"


def sample_of(lines: list[str]) -> list[str]:
    """The first lines that say something about the table's shape."""
    written = (line for line in lines if line.strip())
    sample = list(islice((s for s in written if not s.startswith(COMMENT_SIGNS)), 200))
    if len(sample) < 2:
        sample = [line for line in lines[:200] if line.strip()]
    longest = max(map(len, sample), default=1)
    return sample[: max(5, 100_000 // longest)]


def split(
    lines: list[str], separator: str | None, cut: str = ""
) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of the line on which it begins. None splits nothing.

    `cut` is the file's name if its last line has no end, so that it may have been cut short.
    """
    if separator == " ":
        return _aligned(lines)
    # Tab-separated text and sentences are often written with no quoting at all.
    return _delimited(lines, separator or _NO_SEPARATOR, "" if separator in ("\t", None) else cut)


def _delimited(lines: list[str], separator: str, cut: str) -> Iterator[tuple[int, list[str]]]:
    done = 0
    while done < len(lines):
        first = done
        rest = (lines[index] + "\n" for index in range(first, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                yield done + 1, row
                done = first + reader.line_num
        except csv.Error as error:
            # If the file ends with a whole row, the quotation mark is only a stray one.
            before = lines[done].partition('"')[0].count(separator)
            stray = done + 1 < len(lines) and lines[-1].count(separator) >= before
            if cut and "end of data" in str(error) and not stray:
                raise PlaygroundError(
                    tr(
                        "Line {line:,} of {name} opens a quotation mark that is never "
                        "closed: the file may have been cut short.",
                        line=done + 1,
                        name=cut,
                    )
                ) from None
            # A lenient reader would swallow the lines up to the next quotation mark.
            # The line with the fault may itself begin a sound row, so it gets another try.
            resume = max(done + 1, first + reader.line_num - 1)
            for index in range(done, resume):
                yield index + 1, _loosely(lines[index], separator)
            done = resume


def _loosely(line: str, separator: str) -> list[str]:
    """Split one line, in which quotation marks that do not wrap a whole cell are plain text."""
    mark = re.escape(separator)
    found = re.findall(rf"( *+{_QUOTED} *+|[^{mark}]*){mark}", line + separator)
    return [_unquoted(cell.strip()) for cell in found]


def _unquoted(cell: str) -> str:
    wrapped = cell.startswith('"') and re.fullmatch(_QUOTED, cell)
    return cell[1:-1].replace('""', '"') if wrapped else cell


def _aligned(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    sample = sample_of(lines)
    pattern, width = _commonest_shape(sample)
    spans = _spans(sample, pattern, width)
    for number, line in enumerate(lines, 1):
        simple = pattern is _WORD and line.isascii() and '"' not in line
        row = line.split() if simple else pattern.findall(line)
        if row and len(row) != width and not line.lstrip().startswith(COMMENT_SIGNS):
            other = (_PHRASE if pattern is _WORD else _WORD).findall(line)
            row = other if len(other) == width else _placed(line, spans) or row
        yield number, [_unquoted(cell) for cell in row] if '"' in line else row


def _commonest_shape(sample: list[str]) -> tuple[re.Pattern[str], int]:
    """Whether words or phrases give more lines of one width, and that width."""
    shapes = []
    padded = any("  " in line or "\t" in line for line in sample)
    for pattern in (_WORD, _PHRASE) if padded else (_WORD,):
        widths = Counter(len(pattern.findall(line)) for line in sample)
        votes, width = max(((n, w) for w, n in widths.items() if w > 1), default=(0, 1))
        shapes.append((votes, pattern, width))
    _, pattern, width = max(shapes, key=lambda shape: shape[0])
    return pattern, width


def _spans(sample: list[str], pattern: re.Pattern[str], width: int) -> list[tuple[int, int]]:
    """The characters that each column takes up. Empty if the columns do not line up."""
    if width > MAX_COLUMNS or not any("  " in line for line in sample):
        return []
    found = ([match.span() for match in pattern.finditer(line)] for line in sample)
    full = [row for row in found if len(row) == width]
    # The first full line may be a header or a title that does not line up.
    for rows in (full, full[1:]):
        spans = [
            (min(start for start, _ in column), max(end for _, end in column))
            for column in zip(*rows, strict=True)
        ]
        if all(left[1] < right[0] for left, right in pairwise(spans)):
            return spans
    return []


def _placed(line: str, spans: list[tuple[int, int]]) -> list[str]:
    """The cells by where they stand, which shows which are blank. Empty if that is unclear."""
    if "\t" in line or not spans:
        return []
    row = [""] * len(spans)
    place = 0
    for phrase in _PHRASE.finditer(line):
        while place < len(spans) and spans[place][1] <= phrase.start():
            place += 1
        under = [start < phrase.end() for start, _ in spans[place : place + 2]]
        if under not in ([True], [True, False]) or row[place]:
            return []
        row[place] = phrase[0]
    return row
