"""Dates as days: their texts, and the ticks of their axis."""

from datetime import date, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.core.dates import date_texts, date_ticks, days_of

EPOCH = datetime(1970, 1, 1)


@given(st.datetimes())
@settings(max_examples=60, derandomize=True)
def test_a_moment_reads_back_and_counts_days_as_python_does(moment):
    moment = moment.replace(microsecond=moment.microsecond // 1000 * 1000)
    days = days_of(np.array([moment], "datetime64[ms]"))
    assert days[0] == pytest.approx((moment - EPOCH) / timedelta(days=1), rel=1e-15)
    (text,) = date_texts(days)
    assert datetime.fromisoformat(text) == moment


def test_texts_have_as_much_of_the_time_as_any_needs():
    assert date_texts(np.array([-1, np.nan, 1e30])) == ["1969-12-31", "", "1e+30"]
    assert date_texts(np.array([0, -0.25])) == ["1970-01-01 00:00", "1969-12-31 18:00"]


def read_date(text):
    return float(days_of(np.array(np.datetime64(text))))


def ticks(low, high, characters=80):
    return date_ticks(low, high, lambda width: (width + 4) * (high - low) / characters)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        ("1480", "2030", "1500 1600 1700 1800 1900 2000"),
        ("1957-06", "2001", "1960 1965 1970 1975 1980 1985 1990 1995 2000"),
        ("1969-04-10", "1970-06-25", "1969-07 1969-10 1970-01 1970-04"),
        ("2024-03-01", "2024-03-31", "2024-03-04 2024-03-11 2024-03-18 2024-03-25"),
        ("1969-12-31 17:00", "1970-01-01 07:00", "18:00 21:00 1970-01-01 03:00 06:00"),
        ("1900-01-01 11:59:41", "1900-01-01 12:00:22", "11:59:50 12:00:00 12:00:10 12:00:20"),
    ],
)
def test_ticks_are_round_in_the_calendar(low, high, expected):
    assert [text for _, text in ticks(read_date(low), read_date(high))] == expected.split()


@given(st.floats(-200_000, 200_000), st.floats(-5.5, 5.5), st.integers(15, 200))
@settings(max_examples=150, derandomize=True)
def test_at_any_zoom_ticks_have_room_and_name_their_places(low, power, characters):
    span = 10**power
    days, texts = zip(*ticks(low, low + span, characters), strict=True)
    widths = np.array(list(map(len, texts)))
    assert np.all(np.diff(days) / span * characters >= (widths[1:] + widths[:-1]) / 2 + 1.5)
    for day, text in zip(days, texts, strict=True):
        today = date(1970, 1, 1) + timedelta(days=day // 1)
        assert read_date(f"{today} {text}" if ":" in text else text) == pytest.approx(day, abs=1e-9)


def test_ticks_end_with_the_calendar():
    assert ticks(1e20, 2e20) == [] and len(ticks(-1e100, 1e100)) == 1
