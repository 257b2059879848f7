"""What one cell holds: nothing, a mark for a missing value, a number or text."""

import math
import re
import unicodedata
from typing import Final

BLANK: Final = 0
MARK: Final = 1  # stands for a missing value, at least among numbers
TEXT: Final = 2
NUMBER: Final = 3
MEASURE: Final = 4  # a number with a unit, a currency or a per cent sign

# The kind, the value if the decimal mark is a point, and the value if it is a comma.
Meaning = tuple[int, float, float]

_ERRORS = r"#(?:N/[AVD]|NV|[A-ZÁ¡¿/0]+[!?])"
_MARK = re.compile(
    rf"[-–—−]+|\*+|\?+|\.+|…|:|n[./]?[ad]\.?|[-+]?nan|null|none|nil|missing|<na>|\\N|{_ERRORS}",
    re.IGNORECASE,
)
# Among words, "-", "None" and "Na" are labels like any other.
MARK_AMONG_WORDS = re.compile(rf"NA|N/A|n/a|NaN|nan|NULL|<NA>|\\N|\?|{_ERRORS}")

_SYMBOL = r"(?:[kMGcmµμunpdh]?(?:m|g|s|l|L|Hz|Pa|W|Wh|V|A|J|N|K|mol|eV|Ω|B|bar|cal))"
_WORD = (
    r"(?:%|‰|°[CF]?|[$€£¥₹]|USD|EUR|GBP|h|hrs?|hours?|min|mins|minutes?|sec|seconds?|days?|yrs?"
    r"|years?|in|ft|mi|lbs?|oz|mph|mpg|rpm|ppm|dB|deg[CF]?|degrees?|rad|met(?:re|er)s?|grams?)"
)
_FACTOR = rf"(?:{_SYMBOL}|{_WORD})(?:\^?-?[23]|[²³])?"
UNIT = re.compile(rf"{_FACTOR}(?:[/·*]{_FACTOR}){{0,3}}")

_PLAIN = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_INFINITE = re.compile(r"[-+]?(?:inf|infinity|∞)", re.IGNORECASE)
_FORTRAN = re.compile(r"(?<=[0-9])[dD](?=[-+][0-9]{2,3}$)")
_CURRENCY = re.compile(r"([-+(]?)([$€£¥₹]) ?(.+)")
_SUFFIXED = re.compile(r"([-+(]?[0-9.,][0-9.,' ]*?\)?)( ?)([^0-9.,' ].*)")
_LONGEST_NUMBER = 400
# Full-width digits, typographic minus signs, and the spaces and apostrophes that group digits.
_TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–‑\u00a0\u202f\u2009’", "---   '"
)


def _grammar(decimal: str, group: str) -> re.Pattern[str]:
    thousands = rf"[1-9][0-9]{{0,2}}(?P<group>[{group} '])[0-9]{{3}}(?:(?P=group)[0-9]{{3}})*"
    lakhs = rf"[1-9][0-9]?(?:[{group}][0-9]{{2}})+[{group}][0-9]{{3}}"
    grouped = thousands if decimal == "," else f"{thousands}|{lakhs}"
    ungrouped = rf"(?:[0-9]+(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    return re.compile(rf"[-+]?(?:{ungrouped}|(?:{grouped})(?:[{decimal}][0-9]*)?)")


_WITH_POINT, _WITH_COMMA = _grammar(".", ","), _grammar(",", ".")
_FROM_POINT, _FROM_COMMA = str.maketrans("", "", ", '"), str.maketrans(",", ".", ". '")


def tidy(cell: str) -> str:
    """Without padding, and with accents stored one way, so that equal labels are equal."""
    if cell.isascii():
        return cell.strip(" \t\n\r\0\x1a")
    return unicodedata.normalize("NFC", cell.strip().strip("\0\ufeff\u200b").strip())


def meaning(text: str) -> Meaning:
    """A value is NaN where the text is no number with that mark. "1,234" has two values."""
    if plain := _PLAIN.fullmatch(text):
        value = float(text)
        if plain[1] is None:
            return NUMBER, value, value
        if len(plain[1]) != 4:
            return NUMBER, value, math.nan
    if not text:
        return BLANK, math.nan, math.nan
    if len(text) > _LONGEST_NUMBER:
        return TEXT, math.nan, math.nan
    if values := _values(text):
        return NUMBER, *values
    if _MARK.fullmatch(text):
        return MARK, math.nan, math.nan
    digits, unit = without_unit(text)
    if unit and (values := _values(digits)):
        return MEASURE, *values
    return TEXT, math.nan, math.nan


def without_unit(text: str) -> tuple[str, str]:
    """The text apart from its unit, and the unit, which is "" if there is none."""
    text = text.translate(_TO_ASCII)
    if money := _CURRENCY.fullmatch(text):
        return money[1] + money[3], money[2]
    if suffixed := _SUFFIXED.fullmatch(text):
        digits, space, unit = suffixed.groups()
        # "3A" and "1990s" are labels.
        if UNIT.fullmatch(unit) and (space or len(unit) > 1 or not unit.isalpha()):
            return digits, unit
    return text, ""


def _values(text: str) -> tuple[float, float] | None:
    if not text.isascii():
        text = text.translate(_TO_ASCII)
    # Accountants write −5 as (5) or 5-.
    if text[0] == "(" and text[-1] == ")":
        text = "-" + text[1:-1]
    elif text[-1] == "-":
        text = "-" + text[:-1]
    if "." in text:
        text = _FORTRAN.sub("e", text)
    point, comma = _WITH_POINT.fullmatch(text), _WITH_COMMA.fullmatch(text)
    if not point and not comma:
        return (math.inf, math.inf) if _INFINITE.fullmatch(text) else None
    return (
        float(text.translate(_FROM_POINT)) if point else math.nan,
        float(text.translate(_FROM_COMMA)) if comma else math.nan,
    )
