"""LIBSVM and SVMlight: a label, perhaps a qid, and index:value for each feature that is not 0."""

import re
from array import array
from dataclasses import replace

import numpy as np

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.files.tables import limits
from playground.files.tables.formats.rows import bad_line, numbered_lines
from playground.files.tables.table import Declared, Table, number_column, table_of

_NUMBER = r"[-+]?+(?:(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+|(?i:nan|inf))"
_ROW = re.compile(
    rf"({_NUMBER}(?:,{_NUMBER})*+)(?:\s++qid:([0-9]++))?+((?:\s++[0-9]{{1,30}}+:{_NUMBER})*+)"
)
_CUT = re.compile(r"[eE][-+]?|\s+[0-9]+(?::[-+.]*)?|")  # what a cut leaves of the last pair
_CLOCK = re.compile(r"(?:[01]?[0-9]|2[0-4]):[0-5][0-9]")


def is_start(text: str) -> bool:
    lines = [code for line in text.split("\n", 200)[:200] if (code := _uncommented(line))]
    # The first line with a feature decides. If later ones are damaged, `read` says so.
    first = next((place for place, line in enumerate(lines) if ":" in line), None)
    if first is None or not all(_ROW.fullmatch(line) for line in lines[:first]):
        return False
    row = _ROW.match(lines[first])
    if not row or not (row[2] or row[3]) or not _CUT.fullmatch(lines[first], row.end()):
        return False
    # A table of readings and times of day looks much the same.
    pairs = [word for line in lines for word in line.split() if ":" in word]
    if all(map(_CLOCK.fullmatch, pairs)):
        return any(p.startswith("1:") for p in pairs) and not any(":0" in p for p in pairs)
    return True


def read(text: str, name: str) -> Table:
    labels, queries, values, indices = array("d"), array("d"), array("d"), array("H")
    lines, counts = [], []
    width = 0
    for number, line in numbered_lines(text, name):
        if not (code := _uncommented(line)):
            continue
        if not (row := _ROW.fullmatch(code)):
            raise bad_line(name, number, code, "LIBSVM")
        if "," in row[1]:
            raise PlaygroundError(
                tr("Line {line:,} of {name} has several labels: keep one.", line=number, name=name)
            )
        pieces = row[3].replace(":", " ").split()
        features = list(map(int, pieces[::2]))
        if len(set(features)) < len(features):
            raise bad_line(name, number, code, "LIBSVM")
        lines.append(number)
        width = max([width, *features])
        limits.check_size(name, columns=width + 1, cells=len(lines) * (width + 1))
        counts.append(len(features))
        indices.extend(features)
        values.extend(map(float, pieces[1::2]))
        labels.append(float(row[1]))
        queries.append(float(row[2] or "nan"))

    matrix = np.zeros((width + 1, len(lines)))
    matrix[np.asarray(indices), np.repeat(np.arange(len(lines), dtype=np.int32), counts)] = values
    # Columns keep the file's numbers, so that a test file matches whether they start at 0 or 1.
    first = 0 if 0 in indices else 1
    columns = [
        number_column(f"feature {index}", matrix[index], Declared("input", "number"))
        for index in range(first, width + 1)
    ]
    if not np.isnan(queries).all():
        columns.append(number_column("qid", np.asarray(queries), Declared("identifier")))
    columns.append(number_column("label", np.asarray(labels), Declared("target")))
    limits.check_size(name, columns=len(columns), cells=len(lines) * len(columns))
    return replace(table_of(name, columns, np.array(lines)), sparse=True)


def _uncommented(line: str) -> str:
    return line.partition("#")[0].strip()
