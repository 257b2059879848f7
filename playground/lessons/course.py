"""The lessons that ship."""

from pathlib import Path

import msgspec

from playground.core.errors import PlaygroundError
from playground.core.messages import language, tr
from playground.core.text import listed, quoted
from playground.files.resources import ASSETS
from playground.lessons.lesson import SUFFIX, Lesson
from playground.lessons.lesson_files import open_lesson
from playground.lessons.translating import into, translate_lesson


class ShippedLesson(Lesson, kw_only=True):
    """It also has what its card shows."""

    description: str
    cover: int  # the index of the step whose outcome is its picture


_courses: dict[str, dict[str, ShippedLesson]] = {}  # by language, those that have been read


def shipped_lessons(code: str = "") -> dict[str, ShippedLesson]:
    """By name, in teaching order, in this language or the user's. A file is NUMBER-NAME.toml."""
    code = code or language()
    if code not in _courses:
        lessons = {}
        for path in sorted((ASSETS / "lessons").glob("*.toml")):
            name, table = path.stem.partition("-")[2], msgspec.toml.decode(path.read_bytes())
            table = translate_lesson(name, table, into(code))
            lessons[name] = msgspec.convert(table, ShippedLesson, str_keys=True)
        _courses.setdefault(code, lessons)  # another thread may have been first
    return _courses[code]


def shipped_name(lesson: Lesson) -> str:
    """Its name, if it is a shipped lesson in any language, or else ""."""
    known = (pair for course in list(_courses.values()) for pair in course.items())
    return next((name for name, shipped in known if shipped is lesson), "")


def translated(lesson: Lesson, code: str = "") -> Lesson:
    """A shipped lesson in this language or the user's. Anybody's own stays as it is."""
    name = shipped_name(lesson)
    return shipped_lessons(code)[name] if name else lesson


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
