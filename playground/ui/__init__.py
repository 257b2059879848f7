"""The window. This is the only package that imports Qt."""

import builtins
import sys

import PySide6  # noqa: F401  (it replaces `__import__`)

if sys.platform == "win32":
    import contextlib
    import ctypes

    # Qt needs Windows's own. Anaconda has another of that name, which would be found first.
    with contextlib.suppress(OSError):
        ctypes.WinDLL("icuuc.dll", winmode=0x800)  # LOAD_LIBRARY_SEARCH_SYSTEM32

# PySide6 reads the source of every module that is imported after it, to serve `from __feature__`.
# Nothing here uses that, and it takes a tenth of a second at launch.
builtins.__import__ = builtins.__orig_import__  # type: ignore[attr-defined]
