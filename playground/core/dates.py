"""Dates as numbers: days since 1970-01-01, with the time as a fraction, and no time zone."""

import numpy as np

from playground.core.arrays import Array, Floats


def days_of(dates: Array) -> Floats:
    """Of a datetime64 array in any unit. A month counts as its first day, and NaT as NaN."""
    return (dates.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")
