"""Numbers and lists as people read them."""

import math
from collections.abc import Iterable

from playground.core.messages import notation, tr

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def local(figure: str) -> str:
    """A figure such as 1,234.5 or 13.4 %, as the user's language writes it. Never for a file."""
    return notation().written(figure)


def number(value: float | None, digits: int = 4) -> str:
    """`value` to so many significant digits, in plain notation wherever that is short."""
    if value is None or math.isnan(value):
        return tr("undefined")
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = f"{value + 0.0:.{digits}g}"
    if "e" in text:
        mantissa, exponent = text.split("e")
        text = f"{value:.0f}" if 0 < int(exponent) < 7 else f"{mantissa}e{int(exponent)}"
    return local(text.replace("-", "−"))


def percent(share: float | None) -> str:
    if share is None or math.isnan(share):
        return tr("undefined")
    # One mistake among thousands must not read as none.
    return local(f"{100 * share:.1g} %" if 0 < share < 0.0005 else f"{100 * share:.1f} %")


def listed(names: Iterable[str], most: int = 12, separator: str = ", ") -> str:
    every = list(names)
    return separator.join(every[:most] + ["…"] * (len(every) > most))


def listed_numbers(texts: Iterable[str], most: int | None = None) -> str:
    """Numbers, or phrases that hold them. Where a comma is decimal, it cannot separate them."""
    every = list(texts)
    return listed(every, most or len(every), notation().separator)


def quoted(text: object, most: int = 40) -> str:
    """Users' text, fit to stand inside a one-line message."""
    flat = " ".join(str(text).split())
    return tr("“{text}”", text=f"{flat[:most]}…" if len(flat) > most else flat)


def valid_text(text: str) -> str:
    """A file's name need not be UTF-8, and Python then holds it in a form that cannot be saved."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def exact(value: float) -> str:
    """The shortest text that reads back as the same number. It is alike in every language."""
    return repr(value).removesuffix(".0")
