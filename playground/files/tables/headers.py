"""Where the data begin, and which line above them names the columns."""

import re

import numpy as np

from playground.files.tables import cells
from playground.files.tables.survey import Survey

_LONGEST_PREAMBLE = 500  # rows that are searched for a header
_BRACKETED = re.compile(r"\(.*\)|\[.*\]|<.*>|units?:?|a\.u\.", re.IGNORECASE)
# As in "Operator:" or "2024-05-01": what an export says about itself.
_DETAIL = re.compile(r".*:|.*[0-9]+[-/.:][0-9]+[-/.:][0-9]+.*")


def find_header(survey: Survey, wanted: bool | None) -> tuple[int | None, int]:
    """The header's row, if there is one, and the first row that may be data."""
    if survey.numeric.any():
        header, start = _above_numbers(survey)
    else:
        start = int(np.argmax(survey.like_data))
        start = next((row for row in _plain_rows(survey, start) if _is_wide(survey, row)), start)
        header = None if _recurs_below(survey, start) else start
    if header is None and wanted is not False:
        header = _commented_header(survey, start)
    if header is None:
        return (start, start + 1) if wanted else (None, start)
    if wanted is False:
        # A line with too few cells is then a title.
        return None, header if _is_wide(survey, header) else start
    return header, header + 1


def is_units(survey: Survey, row: int) -> bool:
    """Whether the row, which stands right under a header, gives units."""
    words = [word for word in survey.grid.words(row) if word]
    if not survey.numeric.any() or survey.like_data[row] or survey.after_gap[row]:
        return False
    units = [bool(cells.UNIT.fullmatch(w) or _BRACKETED.fullmatch(w)) for w in words if w != "-"]
    if not survey.strays[row]:
        return not units
    return 2 * sum(units) >= len(units)


def header_words(survey: Survey, row: int) -> list[str]:
    """A header may stand behind a comment sign, as numpy and gnuplot write it."""
    words = survey.grid.words(row)
    if not survey.comments[row]:
        return words
    bare = words[0].lstrip("#%/ ")
    if not bare and len(words) > survey.width:
        return words[1:]
    # In "% fat" and "# of rooms" the sign is part of the name.
    return words if not bare or words[0].startswith(("%", "# of ")) else [bare, *words[1:]]


def _plain_rows(survey: Survey, start: int = 0, stop: int | None = None) -> list[int]:
    rows = np.flatnonzero(~survey.comments & ~survey.rules)
    rows = rows[(rows >= start) & (rows < (len(survey.grid) if stop is None else stop))]
    return rows[:_LONGEST_PREAMBLE].tolist()


def _above_numbers(survey: Survey) -> tuple[int | None, int]:
    start = _first_data_row(survey)
    above = _plain_rows(survey, max(0, start - _LONGEST_PREAMBLE), start)
    # A row with some numbers, or with only missing values, is data if a header stands above it.
    wide = [row for row in above if _is_wide(survey, row) and survey.strays[row]]
    named = [row for row in wide if not survey.numbers[row]]
    if len(named) < len(wide) and _is_below_details(survey, named, wide[-1]):
        named = wide[-1:]
    if _numbers_are_names(survey, start) and _is_below_details(survey, named, start):
        return start, start
    if named:
        return _best_header(survey, named), start
    if wide:
        return wide[0], start
    # Rows whose numbers are all missing may come first.
    for row in reversed(above):
        if survey.strays[row] or survey.lone[row] or survey.grid.lengths[row] != survey.width:
            break
        start = row
    above = [row for row in above if row < start]
    if not above or survey.grid.filled[above[-1]] < 2 or survey.after_gap[start]:
        return None, start
    # A short line with numbers, such as "178,13,red,white", gives the table's size.
    return None if survey.numbers[above[-1]] else above[-1], start


def _first_data_row(survey: Survey) -> int:
    """Export details such as "Samples,150" look like data, but a header follows them."""
    start = int(np.argmax(survey.like_data))
    headed = False
    for row in _plain_rows(survey):
        if survey.like_data[row]:
            labelled = survey.kinds[row, survey.first] == cells.TEXT
            if not survey.lone[row] and not (labelled and survey.grid.filled[row] <= 2):
                break
        elif survey.full[row] and not survey.numbers[row] and survey.strays[row]:
            below = np.flatnonzero(survey.like_data[row:])
            above = survey.like_data[:row].sum()
            if row > start and len(below) > above and (not headed or survey.after_gap[row]):
                return row + int(below[0])
            headed = True
    return start


def _is_wide(survey: Survey, row: int) -> bool:
    """Whether the row fills most of the columns. The first often has no name."""
    unnamed = survey.kinds[row, survey.first] == cells.BLANK
    return bool(2 * (survey.filled[row] + unnamed) > survey.used.sum() and not survey.lone[row])


def _is_below_details(survey: Survey, above: list[int], row: int) -> bool:
    """Whether none of the rows above is a better header than `row`."""
    return all(_is_detail(survey, other) for other in above) and survey.full[row]


def _is_detail(survey: Survey, row: int) -> bool:
    words = survey.grid.words(row)
    return survey.grid.filled[row] <= 2 and any(_DETAIL.fullmatch(w[:100]) for w in words)


def _best_header(survey: Survey, rows: list[int]) -> int:
    """Of several lines of text, the one with the most names in the last paragraph."""
    paragraph = rows[-1:]
    for row in reversed(rows[:-1]):
        if survey.after_gap[row + 1 : paragraph[0] + 1].any():
            break
        paragraph.insert(0, row)
    paragraph = [row for row in paragraph if not _is_detail(survey, row)] or paragraph
    while len(paragraph) > 1 and is_units(survey, paragraph[-1]):
        paragraph.pop()

    def merit(row: int) -> tuple[int, bool]:
        names = set(survey.texts(row, np.flatnonzero(survey.used))) - {""}
        return len(names), survey.grid.lengths[row] == survey.width

    # Above two columns of numbers, details come in pairs too, and the header is the last pair.
    pairs = survey.used.sum() <= 2 and survey.numeric[survey.used].all()
    return max(reversed(paragraph) if pairs else paragraph, key=merit)


def _numbers_are_names(survey: Survey, row: int) -> bool:
    """Whether the row's numbers head their columns, as years, wavelengths or 0, 1, 2 do."""
    grid = survey.grid
    places = np.flatnonzero(survey.numeric & (survey.kinds[row] == cells.NUMBER))
    names = grid.values(grid.at(row, places), ".")
    below = grid.at(np.arange(row + 1, min(row + 200, len(grid)))[:, None], places)
    in_order = np.all(names[1:] > names[:-1]) or np.all(names[1:] < names[:-1])
    if not len(names) or not len(below) or not in_order:
        return False
    whole = all(text.isdigit() for text in survey.texts(row, places))
    if survey.strays[row]:
        return whole or len(names) > 2
    if not whole or len(names) < 2:
        return False
    values = grid.numbers[below][np.isfinite(grid.numbers[below])]
    if names.min() >= 1800 and names.max() <= 2100:
        return bool(np.sum((values >= 1700) & (values <= 2200)) < len(values) / 4)
    # pandas numbers the columns that have no names, and writes whole data as "1.0".
    counts_up = np.array_equal(names, np.arange(len(names))) and len(names) > 2
    return counts_up and all("." in text for text in grid.texts(below).ravel() if text)


def _recurs_below(survey: Survey, row: int) -> bool:
    """Whether a row of text is data: a header's names do not come again as labels."""
    rows = np.arange(row, min(row + 5000, len(survey.grid)))
    texts = survey.texts(rows[:, None], np.arange(survey.width))
    same = (texts[1:] == texts[0]) & (texts[0] != "")
    repeated_header = (texts[1:] == texts[0]).all(axis=1)
    return bool(same[~repeated_header].any())


def _commented_header(survey: Survey, start: int) -> int | None:
    above = np.flatnonzero(~survey.rules[:start])
    if not len(above) or not survey.comments[above[-1]] or survey.opening(above[-1])[0] == "`":
        return None
    words = header_words(survey, above[-1])
    named = sum(cells.meaning(word)[0] == cells.TEXT for word in words)
    return int(above[-1]) if len(words) == survey.width and 2 * named > len(words) else None
