"""Reads a plain CSV file: a header, commas between cells, and decimal points."""

import csv
import io
import math
from pathlib import Path

import charset_normalizer
import numpy as np

from playground.core.errors import PlaygroundError
from playground.core.text import quoted
from playground.files.table import Reading, Table, TableColumn

_MISSING = {"", "na", "nan"}


def read_table(path: Path, reading: Reading = Reading()) -> Table:  # noqa: B008
    return parse_text(decode(read_bytes(path), path.name), path.name, reading)


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise PlaygroundError(f"Cannot read {path}: {error.strerror}.") from None


def decode(data: bytes, name: str) -> str:
    text = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise PlaygroundError(f"{name} is not a text file.")
    return str(text)


def parse_text(text: str, name: str, reading: Reading = Reading()) -> Table:  # noqa: B008
    try:
        rows = [row for row in csv.reader(io.StringIO(text, newline="")) if row]
    except csv.Error as error:
        raise PlaygroundError(f"{name} is not a CSV file: {error}.") from None
    if len(rows) < 2:
        raise PlaygroundError(f"{name} has no rows of data.")
    if any(len(row) != len(rows[0]) for row in rows):
        raise PlaygroundError(f"The rows of {name} differ in length.")
    columns = tuple(_column(title, cells) for title, *cells in zip(*rows, strict=True))
    return Table(name, columns, np.arange(2, len(rows) + 1), Reading(None, ",", ".", True))


def _column(name: str, cells: list[str]) -> TableColumn:
    texts = np.array(["" if c.strip().lower() in _MISSING else c.strip() for c in cells], object)
    try:
        numbers = np.array([float(text) if text else math.nan for text in texts])
    except ValueError as error:
        return TableColumn(name.strip(), texts, None, f"Column {quoted(name)}: {error}.")
    return TableColumn(name.strip(), texts, numbers)
