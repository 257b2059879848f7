"""Reads a table from a file or from pasted text, however it was saved. See docs/tables.md."""

import gzip
import io
import re
import zlib
from dataclasses import replace
from pathlib import Path

import charset_normalizer

from playground.core.errors import PlaygroundError
from playground.core.text import quoted, valid_text
from playground.files.tables import limits
from playground.files.tables.assembly import assemble
from playground.files.tables.grid import grid_of
from playground.files.tables.separators import find_separator
from playground.files.tables.splitting import split
from playground.files.tables.table import DECIMALS, SEPARATORS, Reading, Table

_GZIP, _ZIP, _OLD_OFFICE = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_DOCUMENT = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"|\s*+<(?:!doctype|html|\?xml)|%PDF-', re.IGNORECASE)
_EXCEL_HINT = re.compile(r'"?sep=([,;\t|])"?[,;\t|]*', re.IGNORECASE)
_AUTOMATIC = Reading()


def read_table(path: Path, reading: Reading = _AUTOMATIC) -> Table:
    """The contents decide what kind of file it is, whatever its name says."""
    data = read_bytes(path)
    name = valid_text(path.name)
    if data.startswith(_OLD_OFFICE):
        raise PlaygroundError(
            f"{path.name} is an old or password-protected workbook: save it as plain xlsx or CSV."
        )
    if data.startswith(_ZIP):
        # Imported here to keep the parser off the way to the first paint.
        from playground.files.tables.workbook import read_workbook

        _check(reading)
        return read_workbook(data, name, reading)
    return parse_text(decode(data, name), name, reading)


def read_bytes(path: Path, most: int | None = None) -> bytes:
    """The file's contents, unpacked if it is gzipped, and no larger than the limit."""
    most = most or limits.MAX_BYTES
    try:
        with path.open("rb") as stream:
            data = stream.read(most + 1)
    except OSError as error:
        raise PlaygroundError(f"Cannot read {path}: {error.strerror}.") from None
    _check_length(len(data), f"{path.name} is larger than", most)
    if not data.startswith(_GZIP):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(most + 1)
    except (EOFError, OSError, zlib.error):
        raise PlaygroundError(f"{path.name} is a damaged gzip file, or was cut short.") from None
    _check_length(len(data), f"{path.name} unpacks to more than", most)
    if data.startswith(_GZIP):
        raise PlaygroundError(f"{path.name} is compressed more than once: unpack it first.")
    return data


def decode(data: bytes, name: str) -> str:
    match = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0
    ).best()
    text = "" if match is None else str(match)
    start = text[:10_000]
    if match is None or len(_CONTROL.findall(start)) > len(start) / 5:
        raise PlaygroundError(
            f"{name} is not a text file, or its encoding is not known: save it as CSV in UTF-8."
        )
    return text


def parse_text(text: str, name: str, reading: Reading = _AUTOMATIC) -> Table:
    _check(reading)
    _check_length(len(text), f"{name} is larger than", limits.MAX_BYTES)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise PlaygroundError(f"{name} is empty.")
    if _DOCUMENT.match(text):
        raise PlaygroundError(f"{name} holds JSON, XML, a web page or a PDF, not a table.")
    line_count = text.count("\n") + (not text.endswith("\n"))
    limits.check_size(name, lines=line_count)

    lines = text.split("\n")[:line_count]
    if max(map(len, lines)) > limits.MAX_LINE_LENGTH:
        raise PlaygroundError(
            f"{name} has a line of more than {limits.MAX_LINE_LENGTH:,} characters, "
            "which is the limit."
        )
    separator = reading.separator
    if hint := _EXCEL_HINT.fullmatch(lines[0]):
        separator, lines[0] = separator or hint[1], ""
    if separator is None:
        separator, width = find_separator(lines)
        # Refuse now what is plainly too large. The exact count comes as the rows are read.
        cells = min(line_count * width, text.count(separator or "\n"))
        limits.check_size(name, columns=width, cells=cells)
    grid = grid_of(split(lines, separator, name), line_count, name)
    return assemble(
        grid,
        replace(reading, sheet=None, separator=separator),
        lambda row: lines[grid.lines[row] - 1],
        ends_abruptly=bool(lines[-1].strip()) and not text.endswith("\n"),
    )


def _check(reading: Reading) -> None:
    if reading.separator not in (None, *SEPARATORS):
        raise PlaygroundError(
            "The separator is a comma, a semicolon, a tab, a bar or a space, "
            f"not {quoted(reading.separator)}."
        )
    if reading.decimal not in (None, *DECIMALS):
        raise PlaygroundError(
            f"The decimal mark is a point or a comma, not {quoted(reading.decimal)}."
        )


def _check_length(length: int, excess: str, most: int) -> None:
    if length > most:
        raise PlaygroundError(f"{excess} {most // limits.MEGABYTE:,} MB, which is the limit.")
