"""The language of the commands. The window asks Qt, which they must not load."""

import os
import sys

from playground.core.messages import language_of, use_language


def _system_locales() -> list[str]:
    """The preferred one first."""
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(name):
            return value.split(":")
    if sys.platform == "win32":
        import ctypes
        import locale

        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    if sys.platform == "darwin":
        import subprocess

        command = "/usr/bin/defaults", "read", "-g", "AppleLanguages"
        listing = subprocess.run(command, capture_output=True, text=True).stdout
        return [name.strip('(",)') for name in listing.split()]
    return []


def follow_system() -> None:
    if not os.environ.get("PLAYGROUND_LANG"):  # which core.messages has followed already
        use_language(language_of(*_system_locales()))
