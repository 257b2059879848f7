"""The terms that lessons and panels explain in place."""

from functools import cache

import msgspec
from msgspec import Struct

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
