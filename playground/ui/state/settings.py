"""The app's settings file, and how far the user has come in each lesson."""

from functools import cache
from pathlib import Path

from PySide6.QtCore import QSettings

from playground.lessons.lesson import Lesson, shipped_lessons
from playground.ui.faults import app_folder


@cache
def _settings_at(path: Path) -> QSettings:
    """Kept, so that changes that cannot be written still last as long as the app runs."""
    return QSettings(str(path), QSettings.Format.IniFormat)


def app_settings() -> QSettings:
    return _settings_at(app_folder() / "settings.ini")


def _key(lesson: Lesson) -> str | None:
    names = (name for name, shipped in shipped_lessons().items() if shipped is lesson)
    return next((f"lessons/{name}" for name in names), None)


def progress_in(lesson: Lesson) -> int:
    """How many steps of a shipped lesson lie behind the user."""
    stored = str(app_settings().value(_key(lesson) or ""))
    return next((done for done in range(len(lesson.steps) + 1) if str(done) == stored), 0)


def keep_progress(lesson: Lesson, done: int) -> None:
    if (key := _key(lesson)) and done != progress_in(lesson):
        app_settings().setValue(key, done)
        app_settings().sync()
