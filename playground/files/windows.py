"""What Windows asks of files: it refuses some names, and guards a file that is open."""

import os
import re
import sys
import time
from pathlib import Path

from playground.core.messages import tr

ON_WINDOWS = sys.platform == "win32"
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)", re.IGNORECASE)
_PAUSES = 0.01, 0.05, 0.2  # seconds


def file_name(text: str, suffix: str) -> str:
    """One that every system takes."""
    name = _FORBIDDEN.sub("_", text)[:60].strip(" .") or "_"
    return ("_" if _DEVICE.match(name) else "") + name + suffix


def check_name(path: Path) -> None:
    if ON_WINDOWS and _DEVICE.match(path.name):
        raise OSError(0, tr("Windows keeps that name for a device"))
    if ON_WINDOWS and (found := _FORBIDDEN.search(path.name)):
        raise OSError(0, tr("Windows allows no {sign} in a name", sign=found[0]))


def replace_file(source: Path, target: Path) -> None:
    """A virus scanner holds a new file for a moment, so on Windows a refusal is not yet final."""
    for pause in _PAUSES if ON_WINDOWS else ():
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(pause)
    try:
        return os.replace(source, target)
    except PermissionError:
        if ON_WINDOWS:  # which says only "Access is denied"
            raise OSError(0, tr("it is open in another program")) from None
        raise


def why_unreadable(error: OSError, path: Path) -> str:
    """Windows gives one error for both causes."""
    if ON_WINDOWS and isinstance(error, PermissionError) and os.path.isfile(path):
        return tr("it is open in another program, or you may not read it")
    return str(error.strerror)
