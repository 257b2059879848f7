"""JSON records: a list of objects, or one object after another, as in JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.progress import checkpoint
from playground.files.tables import limits
from playground.files.tables.formats.rows import bad_line, clean, column_of
from playground.files.tables.table import Declared, Table, table_of

_ITEM = r'(?:[-0-9.eE+]++|"[^"\n]*+")\s*+,'
# An object, a list of lists, or a list that is the whole text.
_START = re.compile(
    r'[\s\[]*+\{\s*+(?:"[^"\n]*+"\s*+:|\}[\s\]]*+$)'
    rf"|\s*+\[\s*+(?:\[[\s\[]*+{_ITEM}|(?:{_ITEM}[^\]]*+\]?|\])\s*+$)"
)
_SPACE = re.compile(r"\s*+")
# Python's own, because it writes NaN for a missing number, and others refuse that.
_DECODER = json.JSONDecoder(parse_int=lambda digits: float(digits) if len(digits) < 16 else digits)
_NOT_RECORDS = tr_later(
    "{name} holds JSON, but not a table: that is a list of objects, or one object on each line."
)


def is_start(text: str) -> bool:
    return bool(_START.match(text))


def read(text: str, name: str) -> Table:
    columns: dict[str, list[str | float]] = {}
    lines: list[int] = []
    try:
        for line, record in _records(text, name):
            for key, value in dict(_flattened(record)).items():
                column = columns.setdefault(key, [])
                if len(column) < len(lines):
                    limits.check_size(name, cells=len(lines) * len(columns))
                    column += [""] * (len(lines) - len(column))
                column.append(value)
            lines.append(line)
            limits.check_size(name, len(lines), len(columns), len(lines) * len(columns))
    except RecursionError:
        raise PlaygroundError(tr(_NOT_RECORDS, name=name)) from None
    filled = (
        column_of(clean(key), column + [""] * (len(lines) - len(column)), name, Declared())
        for key, column in columns.items()
    )
    return table_of(name, filled, np.array(lines))


def _records(text: str, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each record with the line that it starts on. Only one at a time is held in memory."""
    longest = limits.MAX_LINE_LENGTH
    first = _after_space(text, 0)
    in_list = text[first] == "["
    place = _after_space(text, first + in_list)
    line, counted = 1, 0
    # The decoder sees a window on the text, so that no record can be of any size.
    offset, window = 0, text[: 2 * longest]
    while not text.startswith("]", place) if in_list else place < len(text):
        if place - offset > longest:
            checkpoint(place / len(text))
            offset, window = place, text[place : place + 2 * longest]
        if place < len(text) and text[place] != "{":
            raise PlaygroundError(tr(_NOT_RECORDS, name=name))
        try:
            record, end = _DECODER.raw_decode(window, place - offset)
        except json.JSONDecodeError as error:
            if offset + error.pos - place < longest:
                raise _fault(text, offset + error.pos, name) from None
            record, end = {}, len(window)
        if offset + end - place >= longest:
            long = tr_later(
                "{name} has a record of more than {limit:,} characters, which is the limit."
            )
            message = _NOT_RECORDS if place == first else long
            raise PlaygroundError(tr(message, name=name, limit=longest))
        line, counted = line + text.count("\n", counted, place), place
        place = _after_space(text, offset + end)
        # An object on its own is a row only if it holds no others.
        is_alone = counted == first and place == len(text)
        if is_alone and any(isinstance(value, dict | list) for value in record.values()):
            raise PlaygroundError(tr(_NOT_RECORDS, name=name))
        yield line, record
        if text.startswith(",", place):
            place = _after_space(text, place + 1)
    if in_list and (rest := _after_space(text, place + 1)) < len(text):
        raise _fault(text, rest, name)


def _after_space(text: str, place: int) -> int:
    space = _SPACE.match(text, place)
    return space.end() if space else place


def _fault(text: str, place: int, name: str) -> PlaygroundError:
    place = min(place, len(text.rstrip()))
    start = max(text.rfind("\n", 0, place) + 1, place - 20)
    excerpt = text[start : place + 20].partition("\n")[0]
    return bad_line(name, text.count("\n", 0, place) + 1, excerpt, "JSON")


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str | float]]:
    """{"a": {"b": 1}} has the column a.b, and {"a": [1, 2]} has a.1 and a.2."""
    for key, value in record.items():
        if isinstance(value, float | str):
            yield prefix + key, value
        elif isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif isinstance(value, list) and any(isinstance(item, float) for item in value):
            yield from _flattened({str(n): v for n, v in enumerate(value, 1)}, f"{prefix}{key}.")
        else:
            yield prefix + key, "" if value is None else json.dumps(value, ensure_ascii=False)
