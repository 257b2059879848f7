"""Charts of a fit as a weighted sum of functions."""

from typing import Any

from playground.engine.charts.base import Chart
from playground.engine.charts.expansions.design import DesignChart
from playground.engine.charts.expansions.representer import RepresenterChart

CHARTS: tuple[Chart[Any], ...] = DesignChart(), RepresenterChart()
