"""A query's way through a k-d tree."""

from typing import Any

from playground.engine.charts.base import Chart

CHARTS: tuple[Chart[Any], ...] = ()
