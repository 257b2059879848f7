"""Long arrays as a file holds them: little-endian, row by row, and deflated."""

import math
import zlib
from contextlib import suppress

import numpy as np

from playground.core.arrays import Array
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.files.tables.limits import MEGABYTE

_MOST_BYTES = 500 * MEGABYTE


def pack(array: Array, type_: str) -> bytes:
    # zlib lets other threads run, so an autosave does not hold up the window.
    plain = np.ascontiguousarray(array, np.dtype(type_).newbyteorder("<"))
    return zlib.compress(plain.ravel().data, 1 if plain.nbytes > MEGABYTE else 6)


def unpack(packed: bytes, type_: str, *shape: int) -> Array:
    """It never takes more memory than the shape calls for."""
    dtype, stream = np.dtype(type_).newbyteorder("<"), zlib.decompressobj()
    size = math.prod(shape) * dtype.itemsize
    with suppress(zlib.error):
        plain = stream.decompress(packed, size + 1) if size <= _MOST_BYTES else b""
        if len(plain) == size and stream.eof:
            return np.frombuffer(plain, dtype).reshape(shape)
    raise PlaygroundError(tr("A packed list cannot be unpacked, or has the wrong length."))
