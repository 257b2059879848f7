"""Lists of recent files."""

import os
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray

from playground.ui.file_dialogs import remember_folder_of
from playground.ui.state.settings import app_settings

_MOST_RECENT = 8
# Other lists of recent files: the lecturer's copies, and the homework that a student has open.
HOMEWORK_SET, HOMEWORK_OPEN = "homework/set", "homework/open"
LESSON_OPEN = "lesson_open"  # the name of the built-in lesson that is on show


def recent_files(key: str = "recent") -> list[Path]:
    stored: Any = app_settings().value(key, [], list)
    return [Path(name if isinstance(name, str) else os.fsdecode(name.data())) for name in stored]


def remember(path: Path, key: str = "recent") -> None:
    """As bytes, since Qt's strings cannot hold a name that is not UTF-8."""
    paths = list(dict.fromkeys([path.absolute(), *recent_files(key)]))[:_MOST_RECENT]
    app_settings().setValue(key, [QByteArray(os.fsencode(each)) for each in paths])
    remember_folder_of(path)
