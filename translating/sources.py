"""The English texts to translate, in the order in which they are written."""

import ast
import tomllib
from collections.abc import Iterator
from typing import Any, BinaryIO

from babel.messages import Catalog
from babel.messages.extract import extract_from_file

from playground.core import ROOT
from playground.files.resources import ASSETS
from playground.lessons.markup import known_terms_in
from playground.lessons.translating import translate_lesson, translate_term

_MARKERS = {"tr": None, "trn": (1, 2), "tr_later": {1: (1,), 2: (1, (2, "c"))}}
# Those that a user can meet. They are listed, since each version of Python has others besides.
ARGPARSE = (
    "usage: ",
    "positional arguments",
    "options",
    "show this help message and exit",
    "show program's version number and exit",
    "argument %(argument_name)s: %(message)s",
    "unrecognized arguments: %s",
    "not allowed with argument %s",
    "ignored explicit argument %r",
    "the following arguments are required: %s",
    "one of the arguments %s is required",
    "expected one argument",
    "expected at most one argument",
    "expected at least one argument",
    ("expected %s argument", "expected %s arguments"),
    "ambiguous option: %(option)s could match %(matches)s",
    "invalid %(type)s value: %(value)r",
    "invalid choice: %(value)r (choose from %(choices)s)",
)

# Qt's own catalogues leave some of these in English, or name them as no keyboard does.
KEY = "a key's name"
KEYS = "Shift", "Backspace", "Return", "Home", "PgUp", "PgDown"


def _calls(file: BinaryIO, *_: Any, **__: Any) -> Iterator[tuple[int, str, tuple, list]]:
    """An extractor for Babel. Its own reads tokens, and misses a call inside an f-string."""
    calls = (node for node in ast.walk(ast.parse(file.read())) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = getattr(call.func, "id", "")
        if name in _MARKERS and isinstance(call.args[0], ast.Constant):
            yield call.lineno, name, tuple(map(ast.literal_eval, call.args[:2])), []


def program() -> Catalog:
    template = Catalog()
    for path in sorted((ROOT / "playground").rglob("*.py"), key=lambda path: path.parts):
        place = [(path.relative_to(ROOT).as_posix(), None)]
        for _, text, _, context in extract_from_file(_calls, path, _MARKERS):
            template.add(text, locations=place, context=context)
    for text in ARGPARSE:
        template.add(text, locations=[("argparse", None)])
    for text in KEYS:
        template.add(text, locations=[("Qt", None)], context=KEY)
    return template


def course() -> Catalog:
    template = Catalog()

    def note(text: str, context: str, place: str) -> str:
        if template.get(text, context or None) is None:
            links = ", ".join(known_terms_in(text))
            notes = [place, f"Links: {links}"] if links else [place]
            template.add(text, auto_comments=notes, context=context or None)
        return text

    for path in sorted((ASSETS / "glossary").glob("*.toml")):
        for id, term in tomllib.loads(path.read_text("utf-8")).items():
            translate_term(id, term, note)
    for path in sorted((ASSETS / "lessons").glob("*.toml")):
        translate_lesson(path.stem.partition("-")[2], tomllib.loads(path.read_text("utf-8")), note)
    return template


DOMAINS = {"program": program, "course": course}
