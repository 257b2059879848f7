"""The lessons that ship."""

from functools import cache
from pathlib import Path

import msgspec

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.text import listed, quoted
from playground.files.resources import ASSETS
from playground.lessons.lesson import SUFFIX, Lesson
from playground.lessons.lesson_files import open_lesson


class ShippedLesson(Lesson, kw_only=True):
    """It also has what its card shows."""

    description: str
    cover: int  # the index of the step whose outcome is its picture


@cache
def shipped_lessons() -> dict[str, ShippedLesson]:
    """By name, in teaching order. A file is called NUMBER-NAME.toml."""
    return {
        path.stem.partition("-")[2]: msgspec.toml.decode(path.read_bytes(), type=ShippedLesson)
        for path in sorted((ASSETS / "lessons").glob("*.toml"))
    }


def lesson_named(name: str) -> Lesson:
    """A shipped lesson, by name or number, or a lesson file."""
    lessons = shipped_lessons()
    numbered = {str(number): lesson for number, lesson in enumerate(lessons.values(), start=1)}
    if found := lessons.get(name) or numbered.get(name):
        return found
    if name.lower().endswith(SUFFIX):
        return open_lesson(Path(name))
    raise PlaygroundError(
        tr(
            "There is no lesson {name}. The lessons are {names}.",
            name=quoted(name),
            names=listed(lessons, 30),
        )
    )
