"""Reads a table from a file or from pasted text, however it was saved. See docs/tables.md."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from playground.core.errors import PlaygroundError, check_limit
from playground.core.messages import tr, tr_later
from playground.core.text import quoted, valid_text
from playground.files.tables import limits
from playground.files.tables.formats import read_format, read_text_format
from playground.files.tables.grid import Row, grid_of
from playground.files.tables.separators import find_separator
from playground.files.tables.splitting import split
from playground.files.tables.table import ENCODINGS, Reading, Table, UnknownEncoding
from playground.files.windows import why_unreadable

GZIP = b"\x1f\x8b"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_DOCUMENT = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"|\s*+<(?:!doctype|html|\?xml)|%PDF-', re.IGNORECASE)
_EXCEL_HINT = re.compile(r'"?sep=([,;\t|])"?[,;\t|]*', re.IGNORECASE)
_AUTOMATIC = Reading()
_BLOCK = 2**20  # bytes


def read_table(path: Path, reading: Reading = _AUTOMATIC) -> Table:
    """The contents decide what kind of file it is, whatever its name says."""
    data = read_bytes(path)
    name = valid_text(path.name)
    if (table := read_format(data, name, reading)) is not None:
        return table
    text, encoding = decode(data, name, reading.encoding)
    del data
    table = parse_text(text, name, replace(reading, encoding=encoding))
    assumed = reading.encoding is None and encoding == "cp1252" and not text.isascii()
    return replace(table, assumed_western=True) if assumed else table


def start_of(path: Path) -> bytes:
    """Enough to tell a file's kind by. Nothing if it cannot be read, or only once, as a pipe."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                return stream.read(120)
    return b""


def _read_up_to(stream: io.BufferedIOBase, most: int) -> bytes:
    """`stream.read(most)` first takes that much memory, and Windows must find all of it."""
    data = io.BytesIO()
    while block := stream.read(min(_BLOCK, most - data.tell())):
        data.write(block)
    return data.getvalue()


def read_bytes(path: Path, most: int | None = None) -> bytes:
    """The file's contents, unpacked if it is gzipped, and no larger than the limit."""
    most = most or limits.MAX_BYTES
    try:
        with path.open("rb") as stream:
            data = _read_up_to(stream, most + 1)
    except OSError as error:
        raise PlaygroundError(
            tr("Cannot read {path}: {cause}.", path=path, cause=why_unreadable(error, path))
        ) from None
    limits.check_bytes(path.name, len(data), most)
    if not data.startswith(GZIP):
        return data
    try:
        data = _read_up_to(gzip.GzipFile(fileobj=io.BytesIO(data)), most + 1)
    except (EOFError, OSError, zlib.error):
        raise PlaygroundError(
            tr("{name} is a damaged gzip file, or was cut short.", name=path.name)
        ) from None
    limits.check_bytes(path.name, len(data), most, unpacked=True)
    if data.startswith(GZIP):
        raise PlaygroundError(
            tr("{name} is compressed more than once: unpack it first.", name=path.name)
        )
    return data


def decode(data: bytes, name: str, chosen: str | None = None) -> tuple[str, str]:
    """The text, and its encoding: the one chosen, or else the one that was found."""
    if chosen:
        try:
            text = data.decode(chosen)
            line = 1 if _controls(text) > 0.2 else 0
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
        if not line:
            return text, chosen
        wrong = tr_later("Line {line:,} of {name} is not in the encoding {label}: choose another.")
        raise UnknownEncoding(tr(wrong, line=line, name=name, label=quoted(tr(ENCODINGS[chosen]))))
    import charset_normalizer

    match = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0
    ).best()
    if match is not None and _controls(str(match)) <= 0.2:
        return str(match), match.encoding.replace("_", "-")
    if _controls(data[:10_000].decode("latin-1")) > 0.05:
        raise PlaygroundError(tr("{name} is not a text file: save it as CSV in UTF-8.", name=name))
    unknown = tr_later(
        "{name} is neither Unicode nor Western European text: choose its encoding with --encoding."
    )
    raise UnknownEncoding(tr(unknown, name=name))


def _controls(text: str) -> float:
    """The share of control characters at the start."""
    return len(_CONTROL.findall(text[:10_000])) / (len(text[:10_000]) or 1)


def parse_text(text: str, name: str, reading: Reading = _AUTOMATIC) -> Table:
    limits.check_bytes(name, len(text), limits.MAX_BYTES)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise PlaygroundError(tr("{name} is empty.", name=name))
    if (table := read_text_format(text, name, reading)) is not None:
        return table
    if _DOCUMENT.match(text):
        raise PlaygroundError(
            tr("{name} holds JSON, XML, a web page or a PDF, not a table.", name=name)
        )
    line_count = text.count("\n") + (not text.endswith("\n"))
    limits.check_size(name, lines=line_count)

    lines = text.split("\n")[:line_count]
    lengths = np.fromiter(map(len, lines), np.int32)
    check_limit(int(lengths.max()), limits.MAX_LINE_LENGTH, limits.LONG_LINE, name=name)
    separator = reading.separator
    if hint := _EXCEL_HINT.fullmatch(lines[0]):
        separator, lines[0] = separator or hint[1], ""
    if separator is None:
        separator, width = find_separator(lines)
        # Refuse now what is plainly too large. The exact count comes as the rows are read.
        cells = min(line_count * width, text.count(separator or "\n"))
        limits.check_size(name, columns=width, cells=cells)
    abrupt = bool(lines[-1].strip()) and not text.endswith("\n")
    rows = split(lines, separator, name if abrupt else "")
    grid = grid_of(_releasing(rows, lines), line_count, name, only_text=True)
    ends = np.cumsum(lengths + 1) - 1

    def text_of(row: int) -> str:
        line = grid.lines[row] - 1
        return text[ends[line] - lengths[line] : ends[line]]

    from playground.files.tables.assembly import assemble  # its patterns are slow to compile

    return assemble(grid, replace(reading, sheet=None, separator=separator), text_of, abrupt)


def _releasing(rows: Iterable[Row], lines: list[str]) -> Iterator[Row]:
    """Empties each line once it is split: together they take more memory than the text."""
    for row in rows:
        lines[row[0] - 1] = ""
        yield row
