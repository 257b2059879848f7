"""Numbers and lists as people read them."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.core.text import listed, number, percent, quoted


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.123456, "0.1235"),
        (-0.0, "0"),
        (-2.5, "−2.5"),
        (123456.7, "123457"),
        (8.9176e12, "8.918e12"),
        (1.5e-9, "1.5e−9"),
        (-math.inf, "−∞"),
        (math.nan, "undefined"),
        (None, "undefined"),
    ],
)
def test_number(value, text):
    assert number(value) == text


@given(st.floats(-1e300, 1e300), st.integers(1, 15))
def test_a_number_is_right_to_its_last_digit(value, digits):
    read = float(number(value, digits).replace("−", "-"))
    assert read == pytest.approx(value, rel=5.3 * 10.0**-digits, abs=1e-320)


@pytest.mark.parametrize(
    ("share", "text"),
    [(0, "0.0 %"), (0.134, "13.4 %"), (1, "100.0 %"), (1 / 20_000, "0.005 %"), (None, "undefined")],
)
def test_percent(share, text):
    assert percent(share) == text


def test_words():
    assert listed("abc", most=2) == "a, b, …"
    assert quoted("two\n lines and more", most=9) == "“two lines…”"
