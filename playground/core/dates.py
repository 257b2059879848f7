"""Dates as numbers: days since 1970-01-01, with the time as a fraction, and no time zone."""

from collections.abc import Callable

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.text import exact, local

FIRST_DAY, LAST_DAY = -719_162, 2_932_896  # of the years 1 to 9999
_DAY = 86_400_000  # milliseconds
MONTH = 31.0  # a step of this many days stands for a month
_SHOWN = {"D": _DAY, "m": 60_000, "s": 1000, "ms": 1}
# Each unit's milliseconds, and its label's characters. A time may stand beside midnight's date.
_UNITS = {
    "ms": (1, 12),
    "s": (1000, 9),
    "m": (60_000, 8),
    "h": (3_600_000, 8),
    "D": (_DAY, 10),
    "M": (30 * _DAY, 7),
    "Y": (365 * _DAY, 4),
}
_ROUND = 1, 2, 5, 10, 20, 50, 100, 200, 500
_SIXTIETHS = 1, 2, 5, 10, 15, 30
_COUNTS = _ROUND, _SIXTIETHS, _SIXTIETHS, (1, 2, 3, 6, 12), (1, 2, 7, 14), (1, 2, 3, 6)
_STEPS = [
    (unit, count)
    for unit, counts in zip(_UNITS, (*_COUNTS, (*_ROUND, 1000, 2000, 5000)), strict=True)
    for count in counts
]


def days_of(dates: Array) -> Floats:
    """Of a datetime64 array in any unit. A month counts as its first day, and NaT as NaN."""
    return (dates.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")


def _moments(days: Floats) -> Array:
    return np.round(days * _DAY).astype(np.int64).astype("datetime64[ms]")


def date_texts(days: Floats) -> list[str]:
    """As in 2024-03-15, with as much of the time as any of them needs. NaN is blank."""
    known = (days >= FIRST_DAY) & (days < LAST_DAY + 1)
    moments = _moments(np.where(known, days, 0))
    cut = (moments.astype(f"datetime64[{unit}]") for unit in _SHOWN)
    moments = next(each for each in cut if np.all(each == moments))
    texts = [text.replace("T", " ") for text in np.datetime_as_string(moments).tolist()]
    for at in np.flatnonzero(~known):
        texts[at] = "" if np.isnan(days[at]) else exact(float(days[at]))
    return texts


def date_text(day: float, span: float = 0.0) -> str:
    """Rounded to suit a range of so many days, if one is given."""
    return date_texts(rounded(np.array([day]), grain(min(span / 20, 1))))[0]


def grain(most: float, days: Floats | None = None) -> float:
    """The longest step up to `most`, from a month to a millisecond, that all the days lie on."""
    days = np.zeros(1) if days is None else np.nan_to_num(days).clip(FIRST_DAY, LAST_DAY)
    if most >= MONTH and all(np.all(rounded(some, MONTH) == some) for some in (days[:9], days)):
        return MONTH
    ticks = np.round(days * _DAY)
    fitting = (ms for ms in _SHOWN.values() if ms <= most * _DAY and not np.any(ticks % ms))
    return next(fitting, 1) / _DAY


def rounded(days: Floats, step: float) -> Floats:
    """To the nearest step, which is a MONTH or divides a day."""
    if step == MONTH:
        return days_of(_moments(days + 15).astype("datetime64[M]"))
    steps = round(1 / step)
    return np.round(days * steps) / steps


def date_ticks(low: float, high: float, least: Callable[[int], float]) -> list[tuple[float, str]]:
    """Round dates or times. `least` gives the days that a label of so many characters needs."""
    finer = _STEPS[0]
    for step in _STEPS:
        length, characters = _UNITS[step[0]]
        if step[1] * length / _DAY >= least(characters):
            break
        finer = step
    low, high = max(low, FIRST_DAY), min(high, LAST_DAY)
    if low >= high:
        return []
    # A short axis may lie between two ticks.
    return _ticks(low, high, *step) or _ticks(low, high, *finer)[:1]


def _ticks(low: float, high: float, unit: str, count: int) -> list[tuple[float, str]]:
    kind = f"datetime64[{unit}]"
    first, last = _moments(np.array([low, high])).astype(kind).astype(np.int64).tolist()
    # Years count from 0, not from 1970, and weeks from a Monday.
    start = first - (first + {"Y": 1970, "D": 3}.get(unit, 0)) % count
    moments = np.arange(start, last + 1, count).astype(kind)
    texts = np.datetime_as_string(moments, "m" if unit == "h" else None).tolist()
    ticks = []
    for day, text in zip(days_of(moments).tolist(), texts, strict=True):
        date, _, time = text.partition("T")
        if low <= day <= high:
            ticks.append((day, local(time) if day % 1 else date))
    return ticks
