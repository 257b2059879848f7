"""Marks text for translation. A message is a whole sentence or label, with named arguments."""

import gettext

_catalogue = gettext.NullTranslations()


def use_catalogue(catalogue: gettext.NullTranslations) -> None:
    global _catalogue
    _catalogue = catalogue


def tr(message: str, /, **values: object) -> str:
    """The message in the user's language, with `values` in its braces."""
    text = _catalogue.gettext(message) if message else ""  # "" would find the catalogue's header
    return text.format(**values) if values else text


def trn(singular: str, plural: str, count: int, /, **values: object) -> str:
    """The form of a message that suits the count, which it may quote as {count:,}."""
    return _catalogue.ngettext(singular, plural, count).format(count=count, **values)


def tr_later(message: str) -> str:
    """Marks a message in a declaration, which runs too early to translate. Show it with `tr`."""
    return message
