"""Charts of a picture that is compressed by clustering."""

from typing import Any

from playground.engine.charts.base import Chart

CHARTS: tuple[Chart[Any], ...] = ()
