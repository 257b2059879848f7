"""Charts of a fit as a weighted sum of functions."""

from typing import Any

from playground.engine.charts.base import Chart

CHARTS: tuple[Chart[Any], ...] = ()
