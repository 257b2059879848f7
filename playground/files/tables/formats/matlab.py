"""MATLAB's formats 5 to 7, read by scipy one variable at a time.

scipy believes the sizes and types in a file, and can crash on wrong ones, so each variable is
unpacked and checked here first.
"""

import io
import math
import struct
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse

from playground.core.arrays import Array
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.progress import checkpoint
from playground.files.tables import limits
from playground.files.tables.formats.variables import Variable, table_of_variables
from playground.files.tables.table import Reading, Table

_HEADER = 128  # bytes
_MATRIX, _COMPRESSED = 14, 15  # types of elements
_VALUE_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CELL, _STRUCT, _CHAR, _SPARSE, _LAST_NUMERIC = 1, 2, 4, 5, 15  # classes of matrices
_COMPLEX = 0x800
_FAULTS = (ValueError, TypeError, LookupError, ArithmeticError, OSError, RuntimeError)


def read_mat(data: bytes, name: str, reading: Reading) -> Table:
    try:
        order = {b"IM": "<", b"MI": ">"}[data[_HEADER - 2 : _HEADER]]
        load = partial(_load, header=data[:_HEADER], order=order, name=name)
        variables = (
            variable
            for matrix in _matrices(memoryview(data)[_HEADER:], order, name)
            for variable in _variables(matrix, order, load)
        )
        first = list(islice(variables, limits.MAX_COLUMNS + 1))
        limits.check_size(name, columns=len(first))
        return table_of_variables(name, first, reading)
    except PlaygroundError:
        raise
    except (*_FAULTS, struct.error, zlib.error, scipy.io.matlab.MatReadError):
        raise PlaygroundError(
            tr("{name} is a damaged MATLAB file, or was cut short.", name=name)
        ) from None


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """The type and contents of each element."""
    place = 0
    while place < len(data):
        type_, size = struct.unpack_from(f"{order}II", data, place)
        if type_ >> 16:  # up to four bytes are packed into the tag
            type_, size, start, end = type_ & 0xFFFF, type_ >> 16, place + 4, place + 8
        else:
            start = place + 8
            end = start + size + (0 if type_ == _COMPRESSED else -size % 8)
        if start + size > min(end, len(data)):
            raise ValueError(size)
        yield type_, data[start : start + size]
        place = end


def _matrices(data: memoryview, order: str, name: str) -> Iterator[memoryview]:
    most, total = limits.MAX_WORKBOOK_BYTES, 0
    for type_, contents in _elements(data, order):
        if type_ == _COMPRESSED:
            (size,) = struct.unpack(f"{order}4xI", zlib.decompressobj().decompress(contents, 8))
            total += size
            limits.check_bytes(name, total, most, unpacked=True)
            # Asking for a little more takes zlib on to the checksum.
            unpacked = zlib.decompressobj().decompress(contents, size + 16)
            [(type_, contents)] = _elements(memoryview(unpacked), order)
        if type_ != _MATRIX:
            raise ValueError(type_)
        yield contents


def _variables(
    matrix: memoryview, order: str, load: Callable[[memoryview], Array], title: str = ""
) -> Iterator[Variable]:
    """The matrix, or the fields of a single struct. Objects and functions are passed over."""
    checkpoint()
    if not matrix:
        return
    parts = _elements(matrix, order)
    class_, _ = _flags(next(parts)[1], order)
    if class_ > _LAST_NUMERIC:
        return
    shape = _shape(next(parts)[1], order)
    title += bytes(next(parts)[1]).decode("utf-8", "replace")
    if class_ == _STRUCT and math.prod(shape) == 1:
        (length,) = struct.unpack(f"{order}I", next(parts)[1])
        names = bytes(next(parts)[1])
        for start, (_, field) in zip(range(0, len(names), length), parts, strict=True):
            own = names[start : start + length].partition(b"\0")[0].decode("utf-8", "replace")
            yield from _variables(field, order, load, f"{title}.{own}")
    elif title and (class_ == _CELL or class_ >= _CHAR):
        # The last axis of characters runs along each string.
        shape = shape[:-1] if class_ == _CHAR else shape
        yield Variable(title, shape, partial(load, matrix))


def _flags(contents: memoryview, order: str) -> tuple[int, bool]:
    flags, _ = struct.unpack(f"{order}II", contents)
    return flags & 0xFF, bool(flags & _COMPLEX)


def _shape(contents: memoryview, order: str) -> tuple[int, ...]:
    if not 8 <= len(contents) <= 128:
        raise ValueError(len(contents))
    return struct.unpack(f"{order}{len(contents) // 4}I", contents)


def _is_plain(matrix: memoryview, order: str, in_cell: bool = False) -> bool:
    """Whether it is numbers, text or cells of them. Raises ValueError if it is not all there."""
    if not matrix:
        return True
    parts = _elements(matrix, order)
    (_, flags), (_, dimensions), _ = islice(parts, 3)
    class_, is_complex = _flags(flags, order)
    count = math.prod(_shape(dimensions, order))
    if class_ == _CELL and not in_cell:
        found = [t == _MATRIX and _is_plain(cell, order, True) for t, cell in islice(parts, count)]
        if len(found) != count:
            raise ValueError(count)
        return all(found)
    if not _CHAR <= class_ <= _LAST_NUMERIC or (in_cell and class_ == _SPARSE):
        return False
    types = [type_ for type_, _ in islice(parts, 5)]
    is_whole = len(types) == (3 if class_ == _SPARSE else 1) + is_complex
    if not is_whole or set(types) - _VALUE_TYPES or (class_ != _SPARSE and count > len(matrix)):
        raise ValueError(count)
    return True


def _load(matrix: memoryview, header: bytes, order: str, name: str) -> Array:
    if not _is_plain(matrix, order):
        raise PlaygroundError(tr("{name} has cells that are neither numbers nor text.", name=name))
    file = io.BytesIO()
    file.writelines([header, struct.pack(f"{order}II", _MATRIX, len(matrix)), matrix])
    _, (_, dimensions), (_, title) = islice(_elements(matrix, order), 3)
    if not title:  # a struct's field: scipy decodes only what has a name
        file.seek(_HEADER + 32 + len(dimensions) + -len(dimensions) % 8)
        file.write(struct.pack(f"{order}I4s", 1 << 16 | 1, b"v"))
    values = scipy.io.loadmat(file).popitem()[1]
    if scipy.sparse.issparse(values):
        values.check_format(full_check=True)
        if (values.indptr[1:] < values.indptr[:-1]).any():  # which that check can miss
            raise ValueError(values.indptr)
        return values.toarray()
    if values.dtype == object:
        return np.array([_cell(cell) for cell in values.flat], object).reshape(values.shape)
    return values


def _cell(cell: Any) -> str | float:
    if cell.size == 1 and cell.dtype.kind in "biuf":
        return float(cell.item())
    return " ".join(map(str, cell.ravel().tolist()))
