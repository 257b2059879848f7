"""The terms that lessons and panels explain in place."""

from functools import cache

import msgspec
from msgspec import Struct

from playground.core.messages import tr
from playground.files.resources import ASSETS


class Term(Struct, forbid_unknown_fields=True, frozen=True):
    title: str
    forms: tuple[str, ...]  # the words that stand for it in a text, in lower case
    text: str
    lesson: str  # the name of the lesson that brings it in
    labels: tuple[str, ...] = ()  # the settings, scores and charts that open it in the panels


@cache
def glossary() -> dict[str, Term]:
    """By id."""
    terms: dict[str, Term] = {}
    for path in sorted((ASSETS / "glossary").glob("*.toml")):
        terms |= msgspec.toml.decode(path.read_bytes(), type=dict[str, Term])
    return terms


@cache
def _ids() -> dict[str, str]:
    forms = {form: id for id, term in glossary().items() for form in term.forms}
    return {id: id for id in glossary()} | {form.lower(): id for form, id in forms.items()}


def term_id(name: str) -> str:
    """The term that an id or some words stand for, or "" if there is none."""
    return name if name in glossary() else _ids().get(name.strip().lower(), "")


@cache
def _labelled() -> dict[str, str]:
    return {label: id for id, term in glossary().items() for label in term.labels}


def term_labelled(*labels: str) -> str:
    """The id of the term for the first of these labels that has one, or ""."""
    return next(filter(None, map(_labelled().get, labels)), "")


def taught_in(lesson: str) -> str:
    """Names a built-in lesson. It reads that one file, since all of them take a while."""
    for path in (ASSETS / "lessons").glob("*.toml"):
        number, _, name = path.stem.partition("-")
        if name == lesson:
            title = msgspec.toml.decode(path.read_bytes())["title"]
            return tr("Taught in lesson {number}: {title}", number=int(number), title=title)
    return ""
