"""Weka's ARFF. Parsed here because scipy's reader has no strings, sparse rows or accents."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.text import quoted
from playground.files.tables.formats.rows import (
    Attribute,
    bad_line,
    clean,
    numbered_lines,
    table_of_rows,
)
from playground.files.tables.table import Declared, Table, TableColumn

_START = re.compile(r"(?:\s++|%.*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_UNTIL_COMMENT = re.compile(rf"(?:{_QUOTED}|[^\s,{{%][^\s,]*+|[\s,{{])*+")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_PHRASE = re.compile(rf"{_QUOTED}|[^\s,][^,]*+")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]++)\s*+(.+)", re.IGNORECASE)
_ENTRY = re.compile(rf"[\s,]*+([0-9]{{1,9}})\s++({_QUOTED}|[^,]++)|[\s,]*+(.+)")
_WEIGHT = re.compile(r"(?<=[\s,}])\{([-+.0-9eE]++)\}$")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r"}
_JAVA_FIELD = re.compile(r"'([^']*)'|([A-Za-z])\2*")
_FIELDS = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEEE": "%A"} | {
    letter: f"%{code}" for letter, code in zip("yMdDHhmsSaEZXz", "YmdjHIMSfpazzZ", strict=True)
}
_TARGET_NAMES = ("class", "target")
_MOST_LEVELS = 50  # of a default input: each becomes a column


def is_start(text: str) -> bool:
    return bool(_START.match(text))


def read(text: str, name: str) -> Table:
    lines = ((n, code) for n, line in numbered_lines(text, name) if (code := _uncommented(line)))
    attributes = _header(lines, name)
    # A row may end in a weight, such as {2}.
    braced = (_uncommented(line) for line in text.split("\n") if "}" in line)
    weighted = any(_WEIGHT.search(line) and line[0] != "@" for line in braced)
    rows = _rows(lines, attributes, weighted, name)
    weight = Attribute("weight", Declared("weight", "number"), _number)
    table = table_of_rows(name, [*attributes, weight] if weighted else attributes, rows)
    # A last attribute that is numeric may be no target, and then a category could be the class.
    targets = [attribute for attribute in attributes if attribute.declared.role == "target"]
    if any(a.declared.levels or a.name.casefold() in _TARGET_NAMES for a in targets):
        return replace(table, columns=tuple(map(_as_input, table.columns)))
    return table


def _as_input(column: TableColumn) -> TableColumn:
    """Weka learns from categories too. Those with gaps would cost rows, and names tell nothing."""
    if column.declared.role or column.declared.kind != "category":
        return column
    seen = set(column.texts)
    if "" in seen or not 2 <= len(seen) <= min(_MOST_LEVELS, len(column) / 2):
        return column
    return replace(column, declared=replace(column.declared, role="input"))


def _uncommented(line: str) -> str:
    code = _UNTIL_COMMENT.match(line) if "%" in line else None
    return (code[0] if code else line).strip()


def _header(lines: Iterator[tuple[int, str]], name: str) -> list[Attribute]:
    attributes: list[Attribute] = []
    outputs: list[str] = []
    for number, line in lines:
        keyword = line.split()[0].lower()
        if keyword == "@data":
            return _with_target(attributes, outputs)
        if declaration := _ATTRIBUTE.fullmatch(line):
            # A long list of levels may go on over several lines.
            pieces = [declaration[2]]
            while pieces[0][0] == "{" and pieces[-1][-1] != "}":
                pieces.append(next(lines, (0, "@"))[1])
                if pieces[-1][0] == "@":
                    raise bad_line(name, number, line, "ARFF")
            attributes.append(_attribute(_unquoted(declaration[1]), " ".join(pieces), name))
        elif keyword in ("@output", "@outputs"):  # KEEL's addition
            outputs = [_unquoted(value) for value in _values(line[len(keyword) :])]
        elif keyword not in ("@relation", "@input", "@inputs"):
            raise bad_line(name, number, line, "ARFF")
    raise PlaygroundError(tr("{name} has no @data line: it may have been cut short.", name=name))


def _attribute(column: str, type_: str, name: str) -> Attribute:
    if type_.startswith("{"):
        levels = {level: level for level in map(_unquoted, _values(type_[1:-1]))}
        declared = Declared(kind="category", levels=tuple(levels))
        return Attribute(column, declared, partial(_level, levels))
    kind, *rest = type_.split(maxsplit=1)
    match kind.partition("[")[0].lower():
        case "numeric" | "real" | "integer":
            return Attribute(column, Declared(kind="number"), _number)
        case "string":
            return Attribute(column, Declared(kind="text"), _string)
        case "date":
            pattern = _JAVA_FIELD.sub(_field, _unquoted(rest[0])) if rest else None
            return Attribute(column, Declared(kind="date"), partial(_date, pattern))
    message = tr_later(
        "Column {column} of {name} has the type {type}, not numeric, nominal, string or date."
    )
    raise PlaygroundError(tr(message, column=quoted(column), name=name, type=quoted(kind)))


def _with_target(attributes: list[Attribute], outputs: list[str]) -> list[Attribute]:
    """Weka predicts the last attribute, unless it is told otherwise."""
    targets = (
        [a for a in attributes if a.name in outputs]
        or [a for a in attributes if a.name.casefold() in _TARGET_NAMES]
        or [a for a in attributes[-1:] if a.declared.kind in ("number", "category")]
    )
    return [
        replace(a, declared=replace(a.declared, role="target")) if a in targets[:1] else a
        for a in attributes
    ]


def _rows(
    lines: Iterator[tuple[int, str]], attributes: list[Attribute], weighted: bool, name: str
) -> Iterator[tuple[int, list[str]]]:
    omitted = [_zero(attribute.declared) for attribute in attributes]
    for number, line in lines:
        weight = _WEIGHT.search(line) if weighted else None
        body = line[: weight.start()].rstrip(", \t") if weight else line
        row = _sparse(body, omitted) if body.startswith("{") else _values(body)
        if row is None:
            raise bad_line(name, number, line, "ARFF")
        yield number, [*row, weight[1] if weight else "1"] if weighted else row


def _zero(declared: Declared) -> str:
    """What a sparse row leaves out. Weka counts levels from 0, so that is a category's first."""
    if declared.levels:
        return "'{}'".format(re.sub(r"['\\]", r"\\\g<0>", declared.levels[0]))
    return "0" if declared.kind == "number" else "?"


def _sparse(line: str, omitted: list[str]) -> list[str] | None:
    if not line.endswith("}"):
        return None
    row = omitted.copy()
    for index, value, stray in _ENTRY.findall(line[1:-1].strip(", \t")):
        if stray or int(index) >= len(row):
            return None
        row[int(index)] = value.strip()
    return row


def _values(text: str) -> list[str]:
    """Still in their quotes, because ? is missing and '?' is not."""
    return [value.strip() for value in (_PHRASE if "," in text else _WORD).findall(text)]


def _unquoted(value: str) -> str:
    if value[0] in "'\"":
        if len(value) > 1 and value[-1] == value[0]:
            value = value[1:-1]
        value = _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), value)
    return clean(value)


def _number(value: str) -> float:
    return math.nan if value == "?" else float(value.strip("'\""))


def _string(value: str) -> str:
    if value[0] in "'\"" and not re.fullmatch(_QUOTED, value):
        raise ValueError(value)
    return "" if value == "?" else _unquoted(value)


def _level(levels: dict[str, str], value: str) -> str:
    if value == "?":
        return ""
    if (level := levels.get(value) or levels.get(_unquoted(value))) is None:
        raise ValueError(value)
    return level


def _field(java: re.Match[str]) -> str:
    """A piece of a Java date pattern, as strptime spells it."""
    return java[1] if java[2] is None else _FIELDS.get(java[0], _FIELDS.get(java[2], java[0]))


def _date(pattern: str | None, value: str) -> str:
    if not (text := _string(value)):
        return ""
    try:
        moment = datetime.strptime(text, pattern) if pattern else datetime.fromisoformat(text)
    except re.error:  # the pattern has a field twice
        raise ValueError(value) from None
    return moment.isoformat(" ").removesuffix(" 00:00:00")
