"""A made-up language that shows which text is translated: "Open {name}" is "⟦Öþéñ {name}⟧"."""

import ast
import gettext
import re
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from string import ascii_letters

import playground
from playground.core.messages import use_catalogue, use_language
from translating.catalogues import forms
from translating.sources import ARGPARSE, KEYS

PACKAGE = Path(playground.__file__).parent
# The functions that mark messages, and how many of their first arguments are messages.
MARKERS = {"tr": 1, "tr_later": 1, "trn": 2}

_ACCENTED = str.maketrans(ascii_letters, "áƀçðéƒĝĥíĵķĺɱñöþɋŕšţúṽŵẋýžÁƁÇÐÉƑĜĤÍĴĶĹṀÑÖÞɊŔŠŢÚṼŴẊÝŽ")
# Our placeholders, those of argparse, and markup.
_VERBATIM = re.compile(r"(\{[^{}]*\}|%(?:\(\w+\))?[srd]|</?\w[^<>]*>|&\w+;|\\[A-Za-z]+)")


@cache
def sources():
    """The syntax tree of each file of the package."""
    return {path: ast.parse(path.read_bytes()) for path in sorted(PACKAGE.rglob("*.py"))}


def called(node):
    """The last name of what a node calls, or None if it is no call."""
    if isinstance(node, ast.Call):
        return getattr(node.func, "id", None) or getattr(node.func, "attr", None)
    return None


@cache
def marked_messages():
    """What a translator is given: our marked literals, and those listed for argparse and Qt."""
    ours = {
        argument.value
        for tree in sources().values()
        for node in ast.walk(tree)
        if called(node) in MARKERS
        for argument in node.args[: MARKERS[called(node)]]
        if isinstance(argument, ast.Constant)
    }
    return ours | {text for each in (*ARGPARSE, *KEYS) for text in forms(each)}


class PseudoCatalogue(gettext.NullTranslations):
    """Like a real catalogue, it leaves text that was never marked as it is."""

    def gettext(self, message):
        if message not in marked_messages():
            return message
        pieces = _VERBATIM.split(message)
        pieces[::2] = [piece.translate(_ACCENTED) for piece in pieces[::2]]
        return f"⟦{''.join(pieces)}⟧"

    def pgettext(self, context, message):
        return self.gettext(message)

    def ngettext(self, singular, plural, count):
        return self.gettext(singular if count == 1 else plural)


@contextmanager
def pseudo_locale():
    use_catalogue(PseudoCatalogue())
    try:
        yield
    finally:
        use_language("en")


@contextmanager
def speaking(code):
    """A real language."""
    use_language(code)
    try:
        yield
    finally:
        use_language("en")


def plain_words(text):
    """The words that were not translated: names, users' own text, and unmarked messages."""
    return set(re.findall(r"[A-Za-z]{2,}", text))
