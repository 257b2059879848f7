"""The charts beside the canvas."""

from playground.engine.charts.base import Chart, Plot
from playground.engine.charts.steps import ObjectiveChart
from playground.engine.experiment import Experiment

__all__ = ["CHARTS", "Chart", "Plot", "chart_of", "charts_for"]

CHARTS: tuple[Chart, ...] = (ObjectiveChart(),)


def charts_for(experiment: Experiment) -> list[Chart]:
    return [chart for chart in CHARTS if chart.applies(experiment)]


def chart_of(experiment: Experiment) -> Chart | None:
    charts = charts_for(experiment)
    return next((c for c in charts if c.name == experiment.display.chart), next(iter(charts), None))
