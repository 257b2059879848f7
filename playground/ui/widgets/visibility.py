"""Showing a panel that may not have its place yet."""

from PySide6.QtWidgets import QWidget


def set_shown(panel: QWidget, shown: bool) -> None:
    """Without a parent, Qt would flash it as a window. It appears with the parent that it gets."""
    if panel.parentWidget() is not None or not shown:
        panel.setVisible(shown)
