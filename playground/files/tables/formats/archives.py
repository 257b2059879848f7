"""Zip archives, as workbooks and npz files are, opened within the limits."""

import zipfile
import zlib

from playground.core.errors import check_limit
from playground.core.messages import tr_later
from playground.files.tables import limits

ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def checked_parts(archive: zipfile.ZipFile, name: str) -> dict[str, zipfile.ZipInfo]:
    parts = {part.filename: part for part in archive.infolist()}
    too_many = tr_later("{name} has more than {limit:,} parts, which is the limit.")
    check_limit(len(parts), limits.MAX_WORKBOOK_PARTS, too_many, name=name)
    size = sum(part.file_size for part in parts.values())
    limits.check_bytes(name, size, limits.MAX_WORKBOOK_BYTES, unpacked=True)
    # Other methods, which these files never use, unpack with no bound on memory.
    methods = {part.compress_type for part in parts.values()}
    if methods - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise zipfile.BadZipFile
    return parts
