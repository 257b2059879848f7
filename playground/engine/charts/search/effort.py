"""What approximate search saves, and what it costs."""

from typing import Any

from playground.engine.charts.base import Chart

CHARTS: tuple[Chart[Any], ...] = ()
