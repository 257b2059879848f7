"""What the text formats share: numbered lines, rows of declared values, and their mistakes."""

import math
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.core.errors import PlaygroundError, check_limit
from playground.core.messages import tr, tr_later
from playground.core.progress import checkpoint
from playground.core.text import exact, quoted
from playground.files.tables import cells, limits
from playground.files.tables.table import (
    Declared,
    Table,
    TableColumn,
    number_column,
    table_of,
    text_column,
)

_NOT_AS_DECLARED = tr_later(
    "On line {line:,} of {name}, column {column} holds {cell}, which its declared type rules out."
)


@dataclass(frozen=True)
class Attribute:
    """A column as a header declares it."""

    name: str
    declared: Declared
    # Gives a float if the kind is "number", and otherwise a text. May raise ValueError.
    parse: Callable[[str], float | str]


def numbered_lines(text: str, name: str) -> Iterator[tuple[int, str]]:
    limits.check_size(name, lines=text.count("\n", 0, -1) + 1)
    lines = text.split("\n")
    check_limit(max(map(len, lines)), limits.MAX_LINE_LENGTH, limits.LONG_LINE, name=name)
    for number, line in enumerate(lines, 1):
        if number % 100 == 0:
            checkpoint(number / len(lines))
        yield number, line


def table_of_rows(
    name: str, attributes: list[Attribute], rows: Iterable[tuple[int, Sequence[str]]]
) -> Table:
    """Each row is a line's number, and a value for each attribute."""
    limits.check_size(name, columns=len(attributes))
    values: list[Any] = [array("d") if a.declared.kind == "number" else [] for a in attributes]
    lines = []
    for line, row in rows:
        lines.append(line)
        if len(row) != len(attributes):
            message = tr_later(
                "Line {line:,} of {name} has {count:,} of {width:,} values: "
                "the file is damaged, or was cut short."
            )
            width = len(attributes)
            raise PlaygroundError(tr(message, line=line, name=name, count=len(row), width=width))
        if len(lines) * len(row) > limits.MAX_CELLS:
            limits.check_size(name, cells=len(lines) * len(row))
        for attribute, column, cell in zip(attributes, values, row, strict=True):
            try:
                column.append(attribute.parse(cell))
            except ValueError:
                place = {"line": line, "name": name, "column": quoted(attribute.name)}
                raise PlaygroundError(tr(_NOT_AS_DECLARED, cell=quoted(cell), **place)) from None
    columns = [
        number_column(a.name, np.asarray(column), a.declared)
        if a.declared.kind == "number"
        else column_of(a.name, column, name, a.declared)
        for a, column in zip(attributes, values, strict=True)
    ]
    return table_of(name, columns, np.array(lines))


def column_of(
    name: str, values: Sequence[str | float], file: str, declared: Declared
) -> TableColumn:
    """A column of texts, which also has numbers if every text is one. "" and NaN are missing."""
    checkpoint()
    if all(isinstance(value, float) or not value for value in values):
        numbers = np.array([math.nan if value == "" else value for value in values])
        return number_column(name, numbers, declared)
    tidy = {value: _text(value) for value in set(values)}
    check_limit(max(map(len, tidy.values())), limits.MAX_CELL_LENGTH, limits.LONG_CELL, name=file)
    texts = [tidy[value] for value in values]
    meanings = {text: cells.meaning(text) for text in ("", *tidy.values())}
    numeric = {text for text, (kind, x, _) in meanings.items() if kind == cells.NUMBER and x == x}
    words = {text for text, meant in meanings.items() if meant[0] > cells.MARK} - numeric
    if declared.kind == "text" or not numeric:
        return text_column(name, texts, declared)
    if declared.kind is None and not words:
        texts = [text if text in numeric else "" for text in texts]
    if (stray := next((t for t in texts if t and t not in numeric), None)) is None:
        column = number_column(name, np.array([meanings[text][1] for text in texts]), declared)
        return TableColumn(
            name, np.array(texts, object), column.numbers, column.complaint, column.declared
        )
    if declared.kind is None and sum(t in numeric for t in texts) > sum(t in words for t in texts):
        declared = replace(declared, kind="number")
    complaint = tr(
        "In row {row:,} of {name}, column {column} holds {cell}, which is not a number.",
        row=texts.index(stray) + 1,
        name=file,
        column=quoted(name),
        cell=quoted(stray),
    )
    return TableColumn(name, np.array(texts, object), None, complaint, declared)


def clean(text: str) -> str:
    """JSON and NumPy allow half a character, which could not be shown or saved."""
    return cells.tidy(text.encode("utf-8", "replace").decode())


def _text(value: str | float) -> str:
    if isinstance(value, str):
        return clean(value)
    return "" if math.isnan(value) else exact(value)


def bad_line(name: str, line: int, text: str, format_: str) -> PlaygroundError:
    message = tr_later("Line {line:,} of {name} is not valid {format}, or was cut short: {text}.")
    return PlaygroundError(tr(message, line=line, name=name, format=format_, text=quoted(text)))
