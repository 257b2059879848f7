"""Orange's tables, between tabs or commas: three header rows, or one with flags as in cD#name."""

import csv
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, zip_longest
from typing import Any

from playground.files.tables.formats.rows import (
    Attribute,
    bad_line,
    clean,
    numbered_lines,
    table_of_rows,
)
from playground.files.tables.table import Declared, Table

_KINDS: dict[str, Any] = {
    **dict.fromkeys(["c", "continuous", "numeric"], "number"),
    **dict.fromkeys(["d", "discrete", "categorical"], "category"),
    **dict.fromkeys(["s", "string", "text"], "text"),
    **dict.fromkeys(["t", "time"], "date"),
}
_ROLES: dict[str, Any] = {
    **dict.fromkeys(["i", "ignore", "m", "meta"], "ignored"),
    **dict.fromkeys(["w", "weight"], "weight"),
    **dict.fromkeys(["c", "class"], "target"),
}
_FLAGGED = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#([^\s_].*)")
_WORD = re.compile(r"(?:\\.|\S)+")  # a backslash keeps a space in a word
_MISSING = ("", "?", ".", "~", "nan", "NA")


def is_start(text: str) -> bool:
    lines = [line + "\n" for line in text.removesuffix("\n").split("\n", 3)[:3]]
    try:
        head = list(csv.reader(lines, delimiter=_separator(text)))
    except csv.Error:
        return False
    return bool(_three_rows(head) or _one_row(head[0]))


def read(text: str, name: str) -> Table:
    rows = _split(text, name)
    first = list(islice(rows, 3))
    header = _three_rows([row for _, row in first])
    body = rows if header else chain(first[1:], rows)
    header = header or _one_row(first[0][1])
    # With no class declared, any column may still be chosen as the target.
    has_target = any(declared.role == "target" for _, declared in header)
    attributes = [
        Attribute(
            clean(column),
            replace(declared, role="input") if has_target and not declared.role else declared,
            _number if declared.kind == "number" else _text,
        )
        for column, declared in header
    ]
    last = 0 if text.endswith("\n") else text.count("\n") + 1
    table = table_of_rows(name, attributes, _fitted(body, len(header), last))
    # Orange also calls a column of years or seconds a time.
    columns = tuple(
        replace(c, declared=replace(c.declared, kind="number"))
        if c.declared.kind == "date" and c.numbers is not None
        else c
        for c in table.columns
    )
    return replace(table, columns=columns)


def _separator(text: str) -> str:
    return "\t" if "\t" in text[: text.find("\n")] else ","


def _split(text: str, name: str) -> Iterator[tuple[int, list[str]]]:
    lines = (line + "\n" for _, line in numbered_lines(text, name))
    reader = csv.reader(lines, delimiter=_separator(text))
    start = 1
    try:
        for row in reader:
            yield start, row
            start = reader.line_num + 1
    except csv.Error:
        raise bad_line(name, start, text.split("\n")[start - 1], "Orange") from None


def _fitted(
    rows: Iterator[tuple[int, list[str]]], width: int, unended: int
) -> Iterator[tuple[int, list[str]]]:
    """Editors drop the tabs at the end of a line. A short line with no end was cut, though."""
    for line, row in rows:
        if any(map(str.strip, row)):
            fits = line != unended and not any(row[width:])
            yield line, (row + [""] * width)[:width] if fits else row


def _three_rows(head: list[list[str]]) -> list[tuple[str, Declared]]:
    """Each column's name and declaration, or nothing if these are not names, types and flags."""
    if len(head) < 3 or len(head[0]) < 2:
        return []
    header = []
    for column, type_, flags in zip_longest(*head, fillvalue=""):
        levels = [word.replace("\\ ", " ") for word in _WORD.findall(type_)]
        words = {word for word in _WORD.findall(flags) if "=" not in word}
        if not words <= _ROLES.keys() or (len(levels) == 1 and levels[0] not in _KINDS):
            return []
        role = next((role for word, role in _ROLES.items() if word in words), None)
        if len(levels) > 1:
            header.append((column, Declared(role, "category", tuple(map(clean, levels)))))
        else:
            header.append((column, Declared(role, _KINDS.get(type_.strip()))))
    types, flag_row = ({cell.strip() for cell in row} for row in head[1:])
    # Rows of data may be single letters too, but then they have no blank cells.
    is_plain = "" in flag_row or not flag_row or max(map(len, flag_row)) > 1
    return header if "class" in flag_row or (types & _KINDS.keys() and is_plain) else []


def _one_row(names: list[str]) -> list[tuple[str, Declared]]:
    matches = [_FLAGGED.fullmatch(name.strip()) for name in names]
    flags = [match[1] for match in matches if match]
    if len(flags) < 2 and not any(set(letters) & _ROLES.keys() for letters in flags):
        return []
    return [
        (match[2], _declared(match[1])) if match else (name, Declared())
        for name, match in zip(names, matches, strict=True)
    ]


def _declared(letters: str) -> Declared:
    role, kind = letters.strip("CDST"), letters.strip("cmiw").lower()
    return Declared(_ROLES.get(role), _KINDS.get(kind))


def _number(cell: str) -> float:
    return math.nan if cell.strip() in _MISSING else float(cell)


def _text(cell: str) -> str:
    return "" if cell.strip() in _MISSING else cell
