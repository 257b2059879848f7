"""Which rows of a grid are data, and why each of the others is not."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array, Ints, Mask
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later, trn
from playground.files.tables import cells
from playground.files.tables.grid import Grid
from playground.files.tables.headers import find_header, header_words, is_units
from playground.files.tables.limits import check_size
from playground.files.tables.survey import Survey
from playground.files.tables.table import CHOOSE_SEPARATOR

# Reasons stay untranslated until they are shown. These are the ones that code asks about.
TOO_MANY, TOO_FEW = tr_later("too many cells"), tr_later("too few cells")
CUT_SHORT = tr_later("cut short")
_HEADER = "header"

_TOTAL = re.compile(
    r"(?:grand |sub-?)?(?:totals?|totales?|totali|totaux|sum|suma|somma|somme|summe|gesamt)"
    r"(?: general| générale?| generale)?(?: ?\(.*\))?:?",
    re.IGNORECASE,
)
_STATISTIC = re.compile(
    r"(?:mean|average|avg|median|min|minimum|max|maximum|count|sd|std|st\.? ?dev|variance"
    r"|media|promedio|moyenne|mittelwert)\.?:?",
    re.IGNORECASE,
)
_REMARK = re.compile(r"[*©†(]|(?:sources?|notes?|fuente|fonte|quelle)\b|[^:]+:( |$)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Layout:
    names: list[str] | None  # one a column, "" where the header gives none
    rows: Ints  # the grid's rows that are data
    width: int
    reasons: dict[int, str]  # for each row that is left out
    fault: str  # why no column can be trusted, if that is so


def lay_out(grid: Grid, headed: bool | None, aligned: bool, ends_abruptly: bool) -> Layout:
    """`aligned` is for space-aligned text, and `ends_abruptly` for a last line with no end."""
    survey = Survey(grid)
    header, start = find_header(survey, headed)
    names = None if header is None else _names(survey, header, aligned)
    width = survey.width if names is None else len(names)

    why = np.full(len(grid), "", object)
    why[:start] = tr_later("title")
    why[survey.comments] = tr_later("comment")
    why[survey.rules] = tr_later("rule")
    if header is not None:
        why[header] = _HEADER
        _mark_below_header(survey, header, why)
    _mark_summaries(survey, why)
    _mark_footer(survey, why)
    _mark_notes(survey, why)
    _mark_misfits(survey, names, aligned, ends_abruptly, why)
    _mark_bare_total(survey, why)

    rows = np.flatnonzero(why == "")
    fault = _fault(survey, why, width)
    if not len(rows) and fault:
        rows, width = np.flatnonzero(np.isin(why, (TOO_MANY, TOO_FEW))), max(width, survey.width)
        why[rows] = ""
        names = names and names + [""] * (width - len(names))
    if not len(rows):
        raise PlaygroundError(tr("{name} has no rows of data.", name=grid.name))
    check_size(grid.name, cells=len(rows) * width)
    reasons = {int(row): why[row] for row in np.flatnonzero((why != "") & (why != _HEADER))}
    return Layout(names, rows, width, reasons, fault)


def _names(survey: Survey, header: int, aligned: bool) -> list[str]:
    grid, names = survey.grid, header_words(survey, header)
    body = np.flatnonzero(survey.like_data & (np.arange(len(grid)) > header))
    if len(names) == survey.width - 1 and len(body) > 1 and survey.used[-1]:
        # R gives the column of row names no cell in the header.
        labels = survey.texts(body, 0).tolist()
        numbered = labels == [str(number + 1) for number in range(len(labels))]
        named = not survey.numeric[0] and len(set(labels)) == len(labels)
        whole = all(text.isdigit() for text in survey.texts(body, survey.width - 1))
        if (numbered or named) and (aligned or not whole):
            return ["", *names]
    return names


def _mark_below_header(survey: Survey, header: int, why: Array) -> None:
    grid = survey.grid
    for row in np.flatnonzero(why == "")[:3].tolist():
        # Units that we do not know still differ from data: they fill the columns of numbers.
        wordy = not survey.numbers[row] and survey.strays[row] > 1
        if not (is_units(survey, row) or wordy):
            break
        why[row] = tr_later("units")
    words = grid.words(header)
    place = next(place for place, word in enumerate(words) if word)
    alike = np.flatnonzero((survey.kinds == survey.kinds[header]).all(axis=1))
    for row in alike[survey.texts(alike, place) == words[place]].tolist():
        if row > header and grid.words(row) == words:
            why[row] = tr_later("repeated header")


def _mark_summaries(survey: Survey, why: Array) -> None:
    """Totals and means, unless the word is one of the column's classes."""
    rows = np.flatnonzero(why == "")
    if not survey.numeric.any() or not len(rows):
        return
    is_text = survey.kinds == cells.TEXT
    worded = is_text.any(axis=1)[rows]
    places = np.zeros(len(rows), int)
    places[worded] = np.argmax(is_text[rows[worded]], axis=1)
    labels = np.full(len(rows), "", object)
    labels[worded] = survey.texts(rows[worded], places[worded])
    counts = Counter(labels[worded])
    totals = {label for label in counts if _TOTAL.fullmatch(label)}
    statistics = {label for label in counts if _STATISTIC.fullmatch(label)}
    if not totals and not statistics:
        return
    at_end = True
    for index in range(len(rows) - 1, -1, -1):
        if not at_end and labels[index] not in totals and labels[index] not in statistics:
            continue
        label, row = labels[index], rows[index]
        leading = survey.numeric[places[index]] and places[index] == survey.first
        misplaced = leading or label.lower().startswith("sub")
        # Among the classes of a tiny table, one that occurs once is no surprise.
        single = counts[label] == 1 and (places[index] == survey.first or len(rows) > 10)
        gappy = places[index] == survey.first and not survey.full[row]
        if label in totals and (misplaced or single or gappy):
            why[row] = tr_later("total")
        elif label in statistics and (misplaced or (at_end and single)):
            why[row] = tr_later("summary")
        elif survey.like_data[row]:
            at_end = False


def _mark_footer(survey: Survey, why: Array) -> None:
    grid = survey.grid
    rows = np.flatnonzero(why == "")
    clean = survey.like_data & (survey.strays == 0) & (grid.extents <= survey.width)
    if not clean[rows].any():
        return
    # Other names after a blank line begin another table, whose numbers mean something else.
    renamed = survey.after_gap & (survey.numbers == 0) & (survey.strays > 1) & ~survey.lone
    for row in rows[renamed[rows]][:1]:
        above, below = clean[rows[rows < row]].sum(), clean[rows[rows > row]].sum()
        if above >= below > 0:
            why[rows[rows >= row]] = tr_later("second table")
            return
    tail = rows[rows > rows[clean[rows]][-1]]
    parted = np.logical_or.accumulate(survey.after_gap[tail])
    for row, apart in zip(tail[::-1].tolist(), parted[::-1], strict=True):
        remark = (
            _REMARK.match(survey.opening(row)) and survey.kinds[row, survey.first] == cells.TEXT
        )
        wordy = survey.strays[row] > 1 or (survey.strays[row] and not survey.full[row])
        prose = remark or (wordy and not survey.numbers[row])
        if not prose and not (apart and not survey.like_data[row] and not _is_gappy(survey, row)):
            break
        why[row] = tr_later("footer")


def _is_gappy(survey: Survey, row: int) -> bool:
    """Whether a row without numbers is data all the same, with marks in their place."""
    return not survey.strays[row] and bool(np.any(survey.kinds[row] == cells.MARK))


def _mark_notes(survey: Survey, why: Array) -> None:
    """Lines with one cell of text, unless that is a label whose values are missing."""
    worded = survey.kinds[:, : survey.first + 1].max(axis=1) == cells.TEXT
    rows = np.flatnonzero((why == "") & survey.lone & worded)
    if not len(rows):
        return
    data = np.flatnonzero((why == "") & ~survey.lone)
    known = set(survey.texts(data[survey.kinds[data, survey.first] == cells.TEXT], survey.first))
    for row in rows.tolist():
        unpadded = survey.grid.lengths[row] == 1
        odd = unpadded or survey.numeric[survey.first] or _REMARK.match(survey.opening(row))
        if odd and survey.opening(row) not in known:
            why[row] = tr_later("footer") if len(data) and row > data[-1] else tr_later("note")


def _mark_misfits(
    survey: Survey, names: list[str] | None, aligned: bool, ends_abruptly: bool, why: Array
) -> None:
    grid, data = survey.grid, why == ""
    width = survey.width if names is None else len(names)
    named = width if names is None else max(place for place, name in enumerate(names, 1) if name)
    # A stray separator pushes a value under the blank name that a trailing separator leaves.
    pushed = (grid.extents > named) & (grid.lengths > max(width, survey.width))
    why[data & ((grid.extents > width) | pushed)] = TOO_MANY
    short: Mask = data & (grid.lengths < width)
    if aligned:
        # Nothing shows which of the cells is the missing one.
        why[short] = TOO_FEW
    elif ends_abruptly and short[-1] and short.sum() == 1 and data.sum() > 1:
        why[-1] = CUT_SHORT


def _mark_bare_total(survey: Survey, why: Array) -> None:
    """A last row that has no label, but holds the sum of each column."""
    rows = np.flatnonzero(why == "")
    if len(rows) < 6:
        return
    places = np.flatnonzero(survey.numeric & (survey.kinds[rows[-1]] >= cells.NUMBER))
    if len(places) < (2 if survey.full[rows[-1]] else 1):
        return

    def adds_up(place: int, mark: str) -> bool:
        values = survey.grid.values(survey.grid.at(rows, place), mark)
        known = values[:-1][np.isfinite(values[:-1]) & (values[:-1] != 0)]
        return len(known) >= 5 and bool(abs(known.sum() - values[-1]) < 1e-9 * abs(values[-1]))

    with np.errstate(over="ignore", invalid="ignore"):
        if any(all(adds_up(place, mark) for place in places.tolist()) for mark in ".,"):
            why[rows[-1]] = tr_later("total")


def _fault(survey: Survey, why: Array, width: int) -> str:
    """A few rows of the wrong length are typos. Many mean that the file is split wrongly."""
    misfits = np.flatnonzero((why == TOO_MANY) | (why == TOO_FEW))
    kept = int(np.sum(why == ""))
    if not len(misfits) or (kept and len(misfits) <= max(2, kept // 4)):
        return ""
    grid, row = survey.grid, misfits[0]
    first = trn(
        "Line {line:,} of {name} has {count:,} cell where {width:,} are expected.",
        "Line {line:,} of {name} has {count:,} cells where {width:,} are expected.",
        int(grid.lengths[row]),
        line=grid.lines[row],
        name=grid.name,
        width=width,
    )
    total = trn("{count:,} line does not fit.", "{count:,} lines do not fit.", len(misfits))
    return f"{first} {total} {tr(CHOOSE_SEPARATOR)}"
