"""The terms that lessons and panels explain in place."""

import unicodedata
from functools import cache

import msgspec
from msgspec import Struct

from playground.core.messages import LANGUAGES, language, tr
from playground.core.params import Knob
from playground.engine.experiment import Experiment
from playground.files.resources import ASSETS
from playground.lessons.translating import into, translate_term


class Term(Struct, forbid_unknown_fields=True, frozen=True):
    title: str
    forms: tuple[str, ...]  # the words that stand for it in a text, in lower case
    text: str
    lesson: str  # the name of the lesson that brings it in
    labels: tuple[str, ...] = ()  # the settings, scores and charts that open it in the panels


def glossary() -> dict[str, Term]:
    """By id, in the user's language."""
    return glossary_in(language())


@cache
def glossary_in(code: str) -> dict[str, Term]:
    return {
        id: msgspec.convert(translate_term(id, table, into(code)), Term)
        for path in sorted((ASSETS / "glossary").glob("*.toml"))
        for id, table in msgspec.toml.decode(path.read_bytes()).items()
    }


def is_read() -> bool:
    return glossary_in.cache_info().currsize > 0


def search(words: str) -> list[str]:
    """The ids of the terms that have all these words, those that are so named first."""
    wanted = _folded(words).split()

    def rank(term: Term) -> int:
        names = [_folded(name) for name in (term.title, *term.forms)]
        if " ".join(wanted) in names:
            return 0
        places = names[0], " ".join(names), " ".join([*names, _folded(term.text)])
        return next((n for n, at in enumerate(places, 1) if all(w in at for w in wanted)), -1)

    ranked = sorted((rank(term), _folded(term.title), id) for id, term in glossary().items())
    return [id for place, _, id in ranked if place >= 0]


def _folded(text: str) -> str:
    """Without capitals, accents or hyphens, and with -ize spelt as the glossary does."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return "".join(letters).casefold().replace("-", " ").replace("iz", "is")


@cache
def _ids(code: str) -> dict[str, str]:
    terms = glossary_in(code)
    return {id: id for id in terms} | {f.lower(): id for id in terms for f in terms[id].forms}


def term_id(name: str) -> str:
    """The term that an id or some words stand for, or "" if there is none.

    The words may be in any of our languages, so a lesson has the same links for every reader.
    """
    found = (_ids(code).get(name.strip().lower()) for code in LANGUAGES)
    return name if name in glossary() else next(filter(None, found), "")


@cache
def _labelled() -> dict[str, str]:
    return {label: id for id, term in glossary().items() for label in term.labels}


def term_labelled(*labels: str) -> str:
    """The id of the term for the first of these labels that has one, or ""."""
    return next(filter(None, map(_labelled().get, labels)), "")


def labels_of(knob: Knob, experiment: Experiment) -> tuple[str, ...]:
    """What a term may call a setting, the most particular first."""
    for scope, owner in (("data", experiment.data.recipe), ("validation", experiment.validation)):
        own = owner.params().get(knob.path) if owner else None
        if own and own.help == knob.param.help:  # a model may have a setting of the same name
            return (f"{scope}.{knob.path}",)
    if knob.path.startswith("kernel."):
        return (f"kernel.{knob.path.rpartition('.')[2]}",)
    return f"{experiment.model.name}.{knob.path}", knob.path


def taught_in(lesson: str) -> str:
    """Names a built-in lesson. It reads that one file, since all of them take a while."""
    for path in (ASSETS / "lessons").glob("*.toml"):
        number, _, name = path.stem.partition("-")
        if name == lesson:
            title = into(language())(msgspec.toml.decode(path.read_bytes())["title"], "", "")
            return tr("Taught in lesson {number}: {title}", number=int(number), title=title)
    return ""
