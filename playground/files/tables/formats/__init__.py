"""Files that say more than a grid of text does. See docs/table-formats.md.

The contents tell the format. The readers are imported when they are needed, to keep them off the
way to the first paint.
"""

import re
from dataclasses import replace

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.files.tables.table import Reading, Table

_ZIP, _OLD_OFFICE, _NPY = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x93NUMPY"
_MAT = re.compile(rb"MATLAB 5\.0 MAT-file")
_OTHER_MAT = re.compile(
    rb"MATLAB 7\.3 MAT-file|Octave-1-[LB]|# Created by Octave.*\s+# name:|# name: .*\s+# type: "
)
_START = 100_000  # characters that tell a text's format


def read_format(data: bytes, name: str, reading: Reading) -> Table | None:
    """The table in a binary file, or None if the bytes are in no such format."""
    if data.startswith(_NPY) or (data.startswith(_ZIP) and _first_part(data).endswith(b".npy")):
        from playground.files.tables.formats.numpy_files import read_npy, read_npz

        return read_npy(data, name) if data.startswith(_NPY) else read_npz(data, name, reading)
    if data.startswith((_ZIP, _OLD_OFFICE)):
        from playground.files.tables.formats.workbook import read_workbook

        return read_workbook(data, name, reading)
    if _MAT.match(data):
        from playground.files.tables.formats.matlab import read_mat

        return read_mat(data, name, reading)
    if _OTHER_MAT.match(data[:_START]):
        raise PlaygroundError(
            tr("{name} is in MATLAB's format 7.3 or Octave's own: save it with -v7.", name=name)
        )
    return None


def read_text_format(text: str, name: str, reading: Reading) -> Table | None:
    """The table in ARFF, Orange, LIBSVM or JSON text, or None if it is none of them."""
    from playground.files.tables.formats import arff, libsvm, orange, records

    for module in (arff, records, libsvm, orange):
        if module.is_start(text[:_START]):
            table = module.read(text, name)
            return replace(table, reading=Reading(encoding=reading.encoding))
    return None


def _first_part(archive: bytes) -> bytes:
    return archive[30 : 30 + int.from_bytes(archive[26:28], "little")]
