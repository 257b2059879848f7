"""Writes a file whole, or not at all."""

import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.files.windows import check_name, replace_file
from playground.plugins import is_loaded


def refuse_plugin_file(path: Path) -> None:
    if is_loaded(path):
        text = tr("{name} is a loaded plug-in's code. Choose another name.", name=path.name)
        raise PlaygroundError(text)


def write_whole(path: Path, data: bytes) -> None:
    """The data go to a file beside it, which takes its name only once they are on the disk."""
    try:
        check_name(path)
        refuse_plugin_file(path)
        _write(Path(os.path.realpath(path)), data)
    except OSError as error:
        text = tr("Cannot write {path}: {cause}.", path=path, cause=error.strerror)
        raise PlaygroundError(text) from None


def _write(target: Path, data: bytes) -> None:
    scratch = target.parent / f".{uuid.uuid4().hex[:12]}.part"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(0, tr("it is read-only, or not an ordinary file"))
        with scratch.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        replace_file(scratch, target)
    finally:
        with suppress(OSError):
            scratch.unlink()
