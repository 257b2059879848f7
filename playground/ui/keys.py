"""Keys that every keyboard has, and their names on this system."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

DELETES = Qt.Key.Key_Delete, Qt.Key.Key_Backspace
ENTERS = Qt.Key.Key_Return, Qt.Key.Key_Enter
# A Mac laptop needs Fn for each key on the left. The one beside it does the same on every system.
# None has punctuation, which many layouts put behind a modifier. Qt's Ctrl is ⌘ on macOS.
WITHOUT_FN = {
    "F1": "Ctrl+K",
    "Shift+F1": "Ctrl+Shift+K",
    "F2": "Ctrl+R",
    "Shift+F2": "Ctrl+Shift+X",
    "Ctrl+Shift+F2": "Ctrl+Shift+Y",
    "F5": "Ctrl+Shift+P",
    "F6": "Ctrl+6",
    "F7": "Ctrl+7",
    "F8": "Ctrl+8",
    "F9": "Ctrl+9",
    "PgDown": "Ctrl+G",
    "PgUp": "Ctrl+Shift+G",
    "Home": "Alt+Left",
    "End": "Alt+Right",
    "Enter": "Return",
    "Del": "Backspace",
    "Ctrl+Shift+Del": "Ctrl+Shift+Backspace",
}
_MAC = sys.platform == "darwin"


def bindings(key: str) -> list[QKeySequence]:
    """The key and its stand-in, if it has one. Menus show the first."""
    both = [QKeySequence(each) for each in (key, WITHOUT_FN.get(key)) if each]
    return both[::-1] if _MAC else both


def key_text(key: str | QKeySequence) -> str:
    """As this system prints it, in the user's language."""
    sequence = bindings(key)[0] if isinstance(key, str) else key
    return sequence.toString(QKeySequence.SequenceFormat.NativeText)


def with_key(title: str, key: str | QKeySequence) -> str:
    return f"{title} ({key_text(key)})"
