"""Experiments on dates and categories, built without reading a file."""

from dataclasses import replace

import numpy as np

from playground.core.data.columns import Column, indicators, measured_columns
from playground.core.data.dataset import Dataset
from playground.core.dates import days_of
from playground.core.task import Task
from playground.engine import edits

MARCH = np.arange("2024-03-01", "2024-04-01", dtype="datetime64[D]")
DECADES = np.arange("1958-01", "2001-01", dtype="datetime64[M]")
HOURS = np.arange("1969-12-31T18", "1970-01-01T09", 20, dtype="datetime64[m]")
ISLANDS = "Biscoe", "Dream", "Torgersen"


def loaded(columns, values, used=None, task=Task.REGRESSION):
    data = Dataset.of(values, columns=measured_columns(columns, values))
    return edits.load(edits.opening(), replace(data, used=used or data.used), task)


def on_dates(dates=MARCH):
    t = 50 + 10 * np.sin(np.linspace(0, 2 * np.pi, len(dates)))
    return loaded([Column("date", dates=True), "sales"], np.column_stack([days_of(dates), t]))


def on_levels(levels=("female", "male"), used=None, name="sex"):
    codes = np.arange(12) % len(levels)
    columns, values = indicators(name, levels, codes)
    return loaded([*columns, "mass"], np.column_stack([values, 10 * codes + np.arange(12)]), used)
