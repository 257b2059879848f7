"""The window. This is the only package that imports Qt."""

import builtins

import PySide6  # noqa: F401  (it replaces `__import__`)

# PySide6 reads the source of every module that is imported after it, to serve `from __feature__`.
# Nothing here uses that, and it takes a tenth of a second at launch.
builtins.__import__ = builtins.__orig_import__  # type: ignore[attr-defined]
