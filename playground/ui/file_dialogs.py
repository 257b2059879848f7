"""Asks for a file or a folder. Every dialog starts in the folder that was last used."""

import os
from pathlib import Path

from PySide6.QtCore import QByteArray, QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from playground.ui.state.settings import app_settings


def last_folder() -> Path:
    """Never the working directory: for an app that was double-clicked, that is / or its own."""
    stored = app_settings().value("folder")
    used = os.fsdecode(bytes(stored.data())) if isinstance(stored, QByteArray) else ""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(next(filter(os.path.isdir, (used, documents)), Path.home()))


def remember_folder_of(path: Path) -> None:
    app_settings().setValue("folder", QByteArray(os.fsencode(path.absolute().parent)))


def _chosen(name: str) -> Path | None:
    if not name:
        return None
    remember_folder_of(Path(name))
    return Path(name)


def ask_for_file(parent: QWidget, title: str, filters: str) -> Path | None:
    return _chosen(QFileDialog.getOpenFileName(parent, title, str(last_folder()), filters)[0])


def ask_for_folder(parent: QWidget, title: str) -> Path | None:
    return _chosen(QFileDialog.getExistingDirectory(parent, title, str(last_folder())))


def ask_where_to_save(parent: QWidget, title: str, name: Path | str, suffix: str) -> Path | None:
    """`name` is suggested in the last folder, unless it is a whole path."""
    dialog = QFileDialog(parent, title, str(last_folder() / name), f"*{suffix}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix[1:])
    chosen = _chosen(dialog.selectedFiles()[0] if dialog.exec() else "")
    dialog.deleteLater()
    if chosen is None or chosen.suffix.lower() == suffix:
        return chosen
    # The dialog took the end of a name such as "gamma 0.5" for a suffix. It must ask again before
    # a file of the full name is replaced.
    chosen = chosen.with_name(chosen.name + suffix)
    return ask_where_to_save(parent, title, chosen, suffix) if chosen.exists() else chosen
