"""NumPy's npy and npz. Arrays of Python objects are pickles, which can run code: never loaded."""

import io
import math
import tokenize
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

import numpy as np
from numpy.lib import format as npy

from playground.core.arrays import Array
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.files.tables import limits
from playground.files.tables.formats.archives import ZIP_FAULTS, checked_parts
from playground.files.tables.formats.variables import Variable, table_of_array, table_of_variables
from playground.files.tables.table import Reading, Table

_PICKLED = tr_later(
    "{name} holds Python objects, and loading those could run code: "
    "save its arrays as numbers or text, with astype(float) or astype(str)."
)
_HEADER = 20_000  # bytes. NumPy refuses longer ones


def read_npy(data: bytes, name: str) -> Table:
    with _faults(name):
        return table_of_array(name, _variable("", partial(io.BytesIO, data), len(data), name))


def read_npz(data: bytes, name: str, reading: Reading) -> Table:
    with _faults(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = checked_parts(archive, name)
        if {"format.npy", "shape.npy", "data.npy"} <= parts.keys():
            raise PlaygroundError(
                tr("{name} is a sparse matrix of SciPy's: save its toarray() instead.", name=name)
            )
        variables = [
            _variable(file.removesuffix(".npy"), partial(archive.open, part), part.file_size, name)
            for file, part in parts.items()
            if file.endswith(".npy")
        ]
        return table_of_variables(name, variables, reading)


@contextmanager
def _faults(name: str) -> Iterator[None]:
    try:
        yield
    except PlaygroundError:
        raise
    except (*ZIP_FAULTS, SyntaxError, TypeError, OverflowError, tokenize.TokenError):
        raise PlaygroundError(
            tr("{name} is a damaged NumPy file, or was cut short.", name=name)
        ) from None


def _variable(title: str, open_: Callable[[], IO[bytes]], size: int, name: str) -> Variable:
    with open_() as stream:
        header = io.BytesIO(stream.read(_HEADER))
    # Version 3 differs from 2 only in how it encodes the names of fields.
    is_first = npy.read_magic(header) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0)(header)

    def load() -> Array:
        if dtype.hasobject:
            raise PlaygroundError(tr(_PICKLED, name=name))
        count, fields = math.prod(shape), _field_count(dtype)
        limits.check_size(name, columns=fields, cells=count * fields)
        if min(shape, default=0) < 0 or count * dtype.itemsize > size:
            raise EOFError
        with open_() as stream:
            return npy.read_array(stream, allow_pickle=False)

    return Variable(title, shape, load)


def _field_count(dtype: np.dtype) -> int:
    if dtype.names:
        return sum(_field_count(dtype[field]) for field in dtype.names)
    return math.prod(dtype.shape) * _field_count(dtype.base) if dtype.shape else 1
