"""Dates and months in their usual spellings, as numbers."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import numpy as np

from playground.core.arrays import Floats
from playground.files.importing.names import plain

_MONTH_NAMES = (
    "january enero gennaio",
    "february febrero febbraio",
    "march marzo",
    "april abril aprile",
    "may mayo maggio",
    "june junio giugno",
    "july julio luglio",
    "august agosto",
    "september septiembre setiembre settembre",
    "october octubre ottobre",
    "november noviembre novembre",
    "december diciembre dicembre",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
}
_PARTS_OF_YEAR = _MONTHS | {f"q{quarter}": quarter for quarter in (1, 2, 3, 4)}
_FILLER = re.compile(
    r"\b(?:del?|of|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)\b"
    r"|(?<=\d)(?:st|nd|rd|th)\b|(?<=^\d{4})m(?=\d)"
)
_TIME = re.compile(
    r"[ t,]+(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:([ap])\.? ?m\.?)? ?(?:utc|gmt|z)?$"
)
_QUARTER = re.compile(r"(?:(\d{4})\W*)?(?:[qt]([1-4])|([1-4])[qt])(?:\W*(\d{4}|\d\d))?")
# Each spelling names its parts: year, month and day. a and b are the day and month in some order.
_YEAR, _NAME = r"(?P<y>\d{4}|\d\d)", r"(?P<m>[a-z]{3,10})"
_SPELLINGS = [
    re.compile(spelling)
    for spelling in (
        r"(?P<y>\d{4})([-/.])(?P<m>\d\d?)\2(?P<d>\d\d?)",
        rf"(?P<a>\d\d?)([-/])(?P<b>\d\d?)\2{_YEAR}",
        r"(?P<a>\d\d?)\. ?(?P<b>\d\d?)\. ?(?P<y>\d{4})",
        r"(?P<a>\d\d)\.(?P<b>\d\d)\.(?P<y>\d\d)",  # 1.2.10 is a version
        r"(?P<y>[12]\d{3})[-/ ](?P<m>\d\d?)",
        r"(?P<m>\d\d?)[-/](?P<y>[12]\d{3})",
        rf"(?P<d>\d\d?)\W*{_NAME}\W*{_YEAR}",
        rf"{_NAME}\W*(?P<d>\d\d?)\W+{_YEAR}",
        rf"(?P<y>\d{{4}})\W*{_NAME}(?:\W*(?P<d>\d\d?))?",
        rf"{_NAME}\W*(?P<y>\d{{4}})",
        rf"{_NAME} ?[-/'](?P<y>\d\d)",  # Jan 24, with a space, may be a day
    )
]
_EPOCH, _DAY = datetime(1970, 1, 1), timedelta(days=1)


def part_of_year(text: str) -> float:
    """The number of a month or a quarter that has no year, or NaN."""
    return _PARTS_OF_YEAR.get(plain(text).rstrip("."), np.nan)


def day_of(text: str, day_first: bool) -> float:
    """Days since 1970-01-01, or NaN. A month or a quarter is its first day."""
    if not 4 <= len(text) <= 50:
        return np.nan
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text.replace(" W", "-W"))
        moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
        return (moment - _EPOCH) / _DAY
    text, time = _without_time(plain(text))
    with suppress(ValueError):
        return (_date(_FILLER.sub(" ", text).strip(" ,."), day_first) - _EPOCH).days + time
    return np.nan


def read_dates(texts: Iterable[str], day_first: bool) -> Floats:
    texts = list(texts)
    days = {text: day_of(text, day_first) for text in set(texts)}
    return np.array([days[text] for text in texts], float)


def order_of(texts: Iterable[str]) -> bool | None:
    """Whether the day comes first, by the first date that can be read only one way round."""
    for text in dict.fromkeys(texts):
        if may_swap(text) and np.isnan(first := day_of(text, True)) != np.isnan(
            day_of(text, False)
        ):
            return not np.isnan(first)
    return None


def may_swap(text: str) -> bool:
    """Whether it starts with a day and a month in figures, and they differ."""
    found = re.match(r"(?:[^\W\d]+\W+)?(\d\d?)[-/.] ?(\d\d?)[-/.]", text)
    return found is not None and int(found[1]) != int(found[2])


def _without_time(text: str) -> tuple[str, float]:
    """The date alone, and the time as a share of the day."""
    if not (found := _TIME.search(text)):
        return text, 0.0
    hours, minutes, seconds = int(found[1]), int(found[2]), float(found[3] or 0)
    if hours > (12 if found[4] else 24) or minutes > 59 or seconds >= 61:
        return text, np.nan
    if found[4]:
        hours = hours % 12 + 12 * (found[4] == "p")
    return text[: found.start()], (3600 * hours + 60 * minutes + seconds) / 86_400


def _date(text: str, day_first: bool) -> datetime:
    if (found := _QUARTER.fullmatch(text)) and (found[1] or found[4]):
        return datetime(_year(found[1] or found[4]), 3 * int(found[2] or found[3]) - 2, 1)
    for spelling in _SPELLINGS:
        if found := spelling.fullmatch(text):
            parts = found.groupdict()
            swapped = ("a", "b") if day_first else ("b", "a")
            day, month = swapped if "a" in parts else ("d", "m")
            number = _MONTHS.get(parts[month]) or int(parts[month])
            return datetime(_year(parts["y"]), number, int(parts.get(day) or 1))
    raise ValueError(text)


def _year(text: str) -> int:
    """Two digits are a year from 1950 to 2049."""
    return int(text) if len(text) == 4 else 1950 + (int(text) - 50) % 100
