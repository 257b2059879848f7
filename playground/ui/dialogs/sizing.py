"""Sizes a dialog by its text, which is larger while presenting."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog

_MOST = 0.95  # of its window


def resize_for_text(dialog: QDialog, width: int, height: int) -> None:
    """The size is in heights of the type. It is never larger than the window."""
    dialog.ensurePolished()
    wanted = QSize(width, height) * dialog.fontInfo().pixelSize()
    parent = dialog.parentWidget()
    dialog.resize(wanted.boundedTo(parent.window().size() * _MOST) if parent else wanted)
