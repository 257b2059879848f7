"""The texts of the shipped lessons and glossary, for translating and for listing to translators."""

from collections.abc import Callable
from typing import Any

from playground.core.messages import catalogue_of

Table = dict[str, Any]  # as read from a TOML file
Translate = Callable[[str, str, str], str]  # given a text, its context, and where it stands

_OF_STEP = (
    ("title",),
    ("text",),
    ("picture", "description"),
    ("question", "ask"),
    ("question", "choices"),
    ("question", "reveal"),
    ("challenge", "hint"),
    ("challenge", "debrief"),
)


def into(code: str) -> Translate:
    course = catalogue_of(code, "course")
    return lambda text, context, _: (
        course.pgettext(context, text) if context else course.gettext(text)
    )


def translate_lesson(name: str, lesson: Table, translate: Translate) -> Table:
    """In place, and in reading order."""
    for field in ("title", "description"):
        lesson[field] = translate(lesson[field], "", f"Lesson {name}: {field}")
    for number, step in enumerate(lesson["steps"], start=1):
        # A short choice must agree with its own question, in gender and number.
        context = f"{name}: {step.get('title', '')}"
        for *within, field in _OF_STEP:
            table = step.get(within[0], {}) if within else step
            place = f"Lesson {name}, step {number}: {' '.join([*within, field])}"
            if field == "choices" and field in table:
                table[field] = [translate(choice, context, place) for choice in table[field]]
            elif table.get(field):
                table[field] = translate(table[field], "", place)
    return lesson


def translate_term(id: str, term: Table, translate: Translate) -> Table:
    """In place. Its forms are one text, since a language may need more of them, or fewer."""
    place = f"Glossary, {id}"
    term["title"] = translate(term["title"], f"{id}: title", f"{place}: title")
    forms = translate(", ".join(term["forms"]), f"{id}: forms", f"{place}: forms")
    term["forms"] = [form.strip() for form in forms.split(",")]
    term["text"] = translate(term["text"], "", f"{place}: text")
    return term
