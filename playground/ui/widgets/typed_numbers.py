"""Numbers as a person types them, with either decimal mark, rewritten as Python reads them.

Only the window does this. Commands, calls and files take points in every language.
"""

import re
from collections.abc import Iterator

from playground.core.errors import PlaygroundError
from playground.core.messages import notation, tr
from playground.core.text import quoted

_SPELLING = str.maketrans({"−": "-", "∞": "inf"})
# The group mark, any more groups, and any decimals.
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}((?:\1\d{3})*(?:(?!\1)[.,]\d*)?)")
_TOKEN = re.compile(
    r""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|“[^“”]*+”|[^\W\d]\w*(?:\s*\()?|\d+\.\d*|\d+|\S"""
)
_THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2}[.,]\d{3}(?![\deE])")
_FACTOR = re.compile(r"\d+(?:[eE][-+−]?\d+)?\s*[*×·]")
_OF_TWO = "min", "max", "compose"


def doubt(typed: str, large: float, small: float) -> PlaygroundError:
    facts = {"text": quoted(typed), "large": large, "small": small}
    return PlaygroundError(
        tr("{text} may mean {large:g} or {small:g}. Write one of those.", **facts)
    )


def _thousands_in_doubt(text: str) -> PlaygroundError:
    return doubt(text, float(re.sub("[.,]", "", text)), float(text.replace(",", ".")))


def with_point(typed: str, whole: bool = False) -> str:
    """One number. A single mark before three digits could be a decimal mark or a group mark.

    The language's own decimal mark is taken as that, and the other is refused. In a whole number
    either groups thousands, but for the decimal mark in 1.000, which may also be 1.
    """
    text = "".join(typed.translate(_SPELLING).split())
    if (grouped := _GROUPED.fullmatch(text)) is None:
        return text.replace(",", ".")
    mark, more = grouped.groups()
    is_own = mark == notation().decimal
    if more or (whole and not (is_own and text.endswith("000"))):
        return text.replace(mark, "").replace(",", ".")
    if is_own and not whole:
        return text.replace(",", ".")
    raise _thousands_in_doubt(text)


def with_points(expression: str) -> str:
    """A formula or a kernel. Every character keeps its place, so a mistake can be pointed at.

    A semicolon separates arguments too. A comma that can separate them does: max(0,5) is 5.
    """
    written = list(expression)
    for function, marks in _marks_by_call(expression):
        decimal = [at for at, may_be_decimal in marks.items() if may_be_decimal]
        if function == "view":  # only a kernel's weight is followed by a product
            decimal = [at for at in decimal if _FACTOR.match(expression, at + 1)]
        elif function in _OF_TWO and len(decimal) == len(marks):
            decimal = []
        for at in marks:
            written[at] = "." if at in decimal else ","
    text = "".join(written)
    for token in _TOKEN.finditer(text):
        if "." in token[0] and (found := _THOUSANDS.match(text, token.start())):
            typed = expression[found.start() : found.end()]
            # Expressions are shown with points in every language, but never with a 0 at the end.
            if "," in typed if notation().decimal == "." else typed.endswith("0"):
                raise _thousands_in_doubt(typed)
    return text


def _marks_by_call(expression: str) -> Iterator[tuple[str, dict[int, bool]]]:
    """For each bracket: its function, and whether each comma or semicolon in it may be decimal."""
    opened: list[tuple[str, dict[int, bool]]] = [("", {})]
    before = ""
    for token in _TOKEN.finditer(expression):
        text, at = token[0], token.start()
        if text.endswith("("):
            opened.append((text[:-1].strip().lower(), {}))
        elif text == ")" and len(opened) > 1:
            yield opened.pop()
        elif text in (",", ";"):
            between_digits = re.fullmatch(r"\d,\d", expression[max(at - 1, 0) : at + 2])
            opened[-1][1][at] = bool(between_digits) and before.isdigit()
        before = text
    yield from opened
