"""The app's settings file."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

from playground.ui.faults import app_folder


@cache
def _settings_at(path: Path) -> QSettings:
    """Kept, so that changes that cannot be written still last as long as the app runs."""
    return QSettings(str(path), QSettings.Format.IniFormat)


def app_settings() -> QSettings:
    return _settings_at(app_folder() / "settings.ini")


def _plugin_key(model_name: str) -> str:
    """In hex, since a saved file may give any name, and some systems ignore a key's case."""
    return f"plugins/{model_name.encode(errors='replace').hex()}"


def remember_plugin(path: Path, model_names: Iterable[str]) -> None:
    for name in model_names:
        app_settings().setValue(_plugin_key(name), QByteArray(os.fsencode(path)))
    app_settings().sync()


def remembered_plugin(model_name: str) -> Path | None:
    """The file that last gave this user a model of this name, if it is still there."""
    stored = app_settings().value(_plugin_key(model_name))
    name = os.fsdecode(bytes(stored.data())) if isinstance(stored, QByteArray) else ""
    return Path(name) if os.path.isfile(name) else None
