"""Marks text for translation. A message is a whole sentence or label, with named arguments."""

import gettext
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from playground.core import ROOT
from playground.core.notation import ENGLISH, NOTATIONS, Notation

# Each by its own name. See docs/languages.md.
LANGUAGES = {"en": "English", "es": "Español", "it": "Italiano"}
LOCALE = ROOT / "assets" / "locale"


class Catalogue(gettext.GNUTranslations):
    """A language's translations of the "program" or of the "course"."""

    def __init__(self, code: str, domain: str) -> None:
        self.code, self.domain = code, domain
        with (LOCALE / code / f"{domain}.mo").open("rb") as file:
            super().__init__(file)

    def __reduce__(self) -> tuple[Any, ...]:
        return catalogue_of, (self.code, self.domain)  # the pool's processes read it themselves


@cache
def catalogue_of(code: str, domain: str) -> gettext.NullTranslations:
    return gettext.NullTranslations() if code == "en" else Catalogue(code, domain)


def language_of(*locales: str) -> str:
    """The first of our languages among names such as es_MX.UTF-8 and it-IT, or else English."""
    codes = (re.split(r"[-_.@]", name.strip().lower())[0] for name in locales)
    return next((code for code in codes if code in LANGUAGES), "en")


_catalogue = catalogue_of(language_of(os.environ.get("PLAYGROUND_LANG", "")), "program")
_override: ContextVar[gettext.NullTranslations | None] = ContextVar("catalogue", default=None)


def catalogue() -> gettext.NullTranslations:
    return _override.get() or _catalogue


def use_catalogue(catalogue: gettext.NullTranslations) -> None:
    global _catalogue
    _catalogue = catalogue


def language() -> str:
    """The key in LANGUAGES of the language in use."""
    return getattr(catalogue(), "code", "en")


def use_language(code: str) -> None:
    use_catalogue(catalogue_of(code, "program"))


@contextmanager
def in_english() -> Iterator[None]:
    """For what is the same in every language. It holds on this thread only. Also a decorator."""
    token = _override.set(catalogue_of("en", "program"))
    try:
        yield
    finally:
        _override.reset(token)


def notation() -> Notation:
    """How the user's language writes numbers."""
    return NOTATIONS.get(language(), ENGLISH)


def _filled(text: str, values: dict[str, object]) -> str:
    local = notation()
    # str's own is quicker.
    return text.format(**values) if local is ENGLISH else local.vformat(text, (), values)


class _InContext(str):
    context: str


def tr(message: str, /, **values: object) -> str:
    """The message in the user's language, with `values` in its braces."""
    if isinstance(message, _InContext):
        text = catalogue().pgettext(message.context, str(message))
    else:
        text = catalogue().gettext(message) if message else ""  # "" would find the header
    return _filled(text, values) if values else text


def tr_if_marked(name: str) -> str:
    """For a name that is either the user's own, or one that `tr_later` gave a context."""
    return tr(name) if isinstance(name, _InContext) else name


def trn(singular: str, plural: str, count: int, /, **values: object) -> str:
    """The form of a message that suits the count, which it may quote as {count:,}."""
    return _filled(catalogue().ngettext(singular, plural, count), {"count": count, **values})


def tr_later(message: str, context: str = "", /) -> str:
    """Marks a message in a declaration, which runs too early to translate. Show it with `tr`.

    A context gives it a translation of its own, where one English word has two meanings.
    """
    if not context:
        return message
    marked = _InContext(message)
    marked.context = context
    return marked
