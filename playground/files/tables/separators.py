"""Which separator a text uses: the one that gives rows of equal length and clean cells."""

import re
from collections import Counter
from itertools import takewhile, zip_longest
from statistics import fmean

from playground.files.tables import cells
from playground.files.tables.splitting import sample_of, split

# Spaces and commas also stand inside cells, so they must do better to win.
_PRIOR = {"\t": 1.0, ";": 0.99, "|": 0.98, ",": 0.97, " ": 0.8}
_BADLY_SPLIT = re.compile(r'[;\t|]|^[",]|,$|[0-9],[-0-9,"]|^[-+.,0-9eE?]+(?: +[-+.,0-9eE?]+)+$')
_WORD = re.compile(r"(?<!\S)\W*+[^\W\d]")
_SENTENCE_END = re.compile(r"[^\W\d][.!?…]+[\"'”’)]?$")
_NOT_PUNCTUATION = re.compile(r"[\t|]|[,;](?![ \"'”’]|[0-9]{3}|$)|   ")
_CELLS_JUDGED = 20  # of each row


def find_separator(lines: list[str]) -> tuple[str | None, int]:
    """The separator, or None for a single column, and the usual number of cells in a row."""
    sample = sample_of(lines)
    scores = {mark: _score(sample, mark) for mark in _PRIOR}
    best = max(scores, key=lambda mark: scores[mark][0])
    score, width = scores[best]
    if score == 0 or _is_one_column(sample, best) or _is_prose(sample, best):
        return None, 1
    return best, width


def _score(sample: list[str], separator: str) -> tuple[float, int]:
    rows = [row for _, row in split(sample, separator)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0, 1
    width = max(widths, key=lambda width: (widths[width], width))
    ragged = 0 if separator == " " else widths.total() - widths[width]
    regular = (widths[width] + ragged / 2) / len(rows)
    full = [[cells.tidy(c) for c in row[:_CELLS_JUDGED]] for row in rows if len(row) == width]
    kinds = [[cells.meaning(cell)[0] for cell in row] for row in full]
    numeric = sum(cells.NUMBER in row for row in kinds)
    # Prose has a separator here and there, but a table has them on most lines, or numbers.
    if regular < 0.5 and (numeric < 2 or numeric < len(full) / 2):
        return 0, 1
    clean = fmean(
        1 if kind != cells.TEXT else 0.1 if _BADLY_SPLIT.search(cell[:200]) else 0.7
        for row, row_kinds in zip(full, kinds, strict=True)
        for cell, kind in zip(row, row_kinds, strict=True)
    )
    above_numbers = takewhile(lambda row: cells.NUMBER not in row, kinds)
    headed = any(row.count(cells.TEXT) > 1 for row in above_numbers)
    # Titles and footers lack the separator, but would have spaces.
    if separator != " ":
        regular += (len(rows) - widths.total()) / len(rows) / 2
    return _PRIOR[separator] * regular * clean * (1 if headed else 0.75), width


def _is_prose(sample: list[str], separator: str) -> bool:
    """Whether the lines are sentences under one name, and the separator is their punctuation."""
    header, *rows = (row for _, row in split(sample, separator))
    lines = [line.strip() for line in sample[1:]]
    wordy = [len(_WORD.findall(line)) > 2 and not _NOT_PUNCTUATION.search(line) for line in lines]
    if not rows or fmean(wordy) <= 0.5 or len(header) > (3 if separator == " " else 1):
        return False
    # R gives the column of row names no cell in the header.
    if len(header) > 1 and fmean(0 <= len(row) - len(header) <= 1 for row in rows) > 0.8:
        return False
    if fmean(bool(_SENTENCE_END.search(line)) for line in lines) > 0.8:
        return True
    # Under a title, a table has a column of numbers, or ends with one of labels.
    columns = zip_longest(*(row[:_CELLS_JUDGED] for row in rows), fillvalue="")
    numeric = (fmean(cells.meaning(cell)[0] >= cells.NUMBER for cell in c) for c in columns)
    regular = fmean(len(row) == len(rows[-1]) for row in rows) > 0.8
    labelled = regular and len({row[-1] for row in rows[1:]}) <= len(rows) / 2
    return max(numeric) < 0.5 and not (labelled and len(rows) > 3)


def _is_one_column(sample: list[str], separator: str) -> bool:
    """Whether the would-be separator is only the decimal or thousands mark of single numbers."""
    first, *rest = (cells.meaning(cells.tidy(line))[0] for line in sample)
    if cells.TEXT in rest:
        return False
    if first == cells.TEXT:
        return separator not in sample[0]
    return sum(separator not in line for line in sample) > len(sample) / 4
