"""Examples beside their nearest neighbours."""

from typing import Any

from playground.engine.charts.base import Chart

CHARTS: tuple[Chart[Any], ...] = ()
