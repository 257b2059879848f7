"""Measures a workbook before it is parsed: the parser fills each sheet's whole rectangle."""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from xml.parsers import expat

import olefile

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.progress import checkpoint
from playground.files.tables import limits
from playground.files.tables.formats.archives import checked_parts

_PASSWORD = tr_later("{name} is protected by a password: save it without one.")

# The address of a cell that holds something. Cells that are only formatted take up no room.
_ADDRESS = re.compile(
    rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)??r\s*=\s*["']([A-Za-z]+)([0-9]+)["'][^<>]*+(?<!/)>\s*+<(?!/)"""
)
_UNADDRESSED = re.compile(rb"<(?:\w+:)?c(?=[\s>/])(?![^<>]*\br\s*=)")
_ROW = re.compile(rb"""<(?:\w+:)?row\b(?:[^<>]*?\sr\s*=\s*["']([0-9]{1,12}))?""")
_STRING_COUNT = re.compile(rb"""uniqueCount\s*=\s*["'][^"']*["']""")
_STEP = 4_000_000  # bytes scanned between two checkpoints

# Types of the records in an xls file.
_END, _ENCRYPTED, _SHEET, _ROW_OF_NUMBERS = 0x0A, 0x2F, 0x85, 0xBD
_CELLS = {0x06, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E, _ROW_OF_NUMBERS}

_ODS_CELLS = ("table:table-cell", "table:covered-table-cell")


def checked(data: bytes, name: str) -> io.BytesIO:
    """The workbook, if it is within the limits."""
    if data.startswith(b"PK"):
        return _unpacked(data, name)
    area = 0
    for rows, columns in _xls_reaches(data, name):
        area += rows * columns
        limits.check_size(name, rows, columns, area)
    return io.BytesIO(data)


def _unpacked(data: bytes, name: str) -> io.BytesIO:
    """A copy of an xlsx or ods archive, so that the parser sees only what was measured."""
    unpacked = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(unpacked, "w") as copy:
        parts = checked_parts(packed, name)

        def content_of(file: str) -> bytes:
            if file not in parts:
                return b""
            with packed.open(parts[file]) as stream:
                return stream.read(parts[file].file_size)

        is_ods = b"opendocument.spreadsheet" in content_of("mimetype")
        if not is_ods and not any(file.lower().endswith("workbook.xml") for file in parts):
            other = tr_later(
                "{name} is an archive but not an xlsx workbook: unpack it, or save it as xlsx."
            )
            raise PlaygroundError(tr(other, name=name))
        if is_ods and b"encryption-data" in content_of("META-INF/manifest.xml"):
            raise PlaygroundError(tr(_PASSWORD, name=name))
        area = 0
        for file in parts:
            if file.lower().endswith((".xml", ".rels")) or (is_ods and file == "mimetype"):
                content = content_of(file)
                if is_ods and file.lower() == "content.xml":
                    _OdsSize(name).check(content)
                rows, columns = _xlsx_reach(content)
                area += rows * columns
                limits.check_size(name, rows, columns, area)
                # The parser sets aside room for as many strings as are declared.
                copy.writestr(file, _STRING_COUNT.sub(b"", content, count=1))
    unpacked.seek(0)
    return unpacked


def _xlsx_reach(xml: bytes) -> tuple[int, int]:
    """The last row and column in use."""
    if b"sheetData" not in xml:
        return 0, 0
    rows = columns = start = 0
    while start < len(xml):
        checkpoint()
        row_start = _ROW.search(xml, start + _STEP)
        stop = row_start.start() if row_start else len(xml)
        if found := _ADDRESS.findall(xml, start, stop):
            letters, digits = (set(part) for part in zip(*found, strict=True))
            rows = max(rows, *(int(number.lstrip(b"0")[:12] or b"0") for number in digits))
            columns = max(columns, *map(_column_number, letters))
        start = stop
    if _UNADDRESSED.search(xml):
        # A cell may leave out its address, and then follows the one before it.
        pieces = _ROW.split(xml)
        numbers = pieces[1::2]
        rows = max([rows, *(int(number) for number in numbers if number)]) + numbers.count(None)
        columns += max(len(_UNADDRESSED.findall(row)) for row in pieces[::2])
    return rows, columns


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters[:8].upper():
        number = 26 * number + letter - ord("A") + 1
    return number


def _xls_reaches(data: bytes, name: str) -> Iterator[tuple[int, int]]:
    """The last row and column in use in each sheet."""
    if not data.startswith(olefile.MAGIC):
        raise EOFError
    # As a stream, since olefile takes a few bytes for a file's name.
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        if file.exists("EncryptedPackage"):
            raise PlaygroundError(tr(_PASSWORD, name=name))
        if not (title := next(filter(file.exists, ("Workbook", "Book")), None)):
            raise PlaygroundError(
                tr("{name} is an Office file but not a workbook, or was cut short.", name=name)
            )
        if file.get_size(title) > len(data):
            raise EOFError
        stream = file.openstream(title).read()
    starts = []
    for type_, place in _records(stream, 0):
        if type_ == _ENCRYPTED:
            raise PlaygroundError(tr(_PASSWORD, name=name))
        if type_ == _SHEET:
            starts.append(struct.unpack_from("<4xI", stream, place)[0])
    for start in sorted(starts):
        if start <= place:  # sheets do not overlap
            raise ValueError(start)
        rows = columns = 0
        for type_, place in _records(stream, start):
            if type_ in _CELLS:
                size, row, column = struct.unpack_from("<2x3H", stream, place)
                rows = max(rows, row + 1)
                columns = max(columns, column + (size // 6 - 1 if type_ == _ROW_OF_NUMBERS else 1))
        yield rows, columns


def _records(stream: bytes, place: int) -> Iterator[tuple[int, int]]:
    """The type and place of each record, up to the end of a sheet."""
    checkpoint()
    type_ = None
    while type_ != _END:
        type_, size = struct.unpack_from("<HH", stream, place)
        yield type_, place
        place += 4 + size


class _OdsSize:
    """Counts what the sheets expand to: a row, a cell or a space may say how often it repeats."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.earlier_area = self.characters = 0
        self.rows = self.columns = 0  # the last in use in this sheet
        self.row = self.column = 0
        self.row_repeats = self.copies = 1

    def check(self, xml: bytes) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.CharacterDataHandler = lambda text: self._add_characters(len(text))
        for start in range(0, len(xml), _STEP):
            checkpoint()
            parser.Parse(xml[start : start + _STEP])
        parser.Parse(b"", True)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _ODS_CELLS:
            repeats = abs(int(attributes.get("table:number-columns-repeated", 1)))
            self.column += repeats
            is_used = any(key.startswith(("office:", "table:formula")) for key in attributes)
            self.copies = repeats * self.row_repeats * is_used
            if is_used:
                self.rows, self.columns = self.row, max(self.columns, self.column)
                area = self.earlier_area + self.rows * self.columns
                limits.check_size(self.name, self.rows, self.columns, area)
                texts = ("office:string-value", "table:formula")
                self._add_characters(sum(len(attributes.get(key, "")) for key in texts))
        elif tag == "table:table-row":
            self.row_repeats = abs(int(attributes.get("table:number-rows-repeated", 1)))
            self.row += self.row_repeats
            self.column = 0
        elif tag == "table:table":
            self.earlier_area += self.rows * self.columns
            self.rows = self.columns = self.row = 0
        elif tag == "text:s":
            self._add_characters(abs(int(attributes.get("text:c", 1))))

    def _add_characters(self, count: int) -> None:
        self.characters += count * self.copies
        if self.characters > limits.MAX_WORKBOOK_BYTES:
            limits.check_bytes(self.name, self.characters, limits.MAX_WORKBOOK_BYTES, unpacked=True)
