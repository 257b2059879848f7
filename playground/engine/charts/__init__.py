"""The charts beside the canvas."""

from typing import Any

from playground.engine.charts import expansions, kernels, pictures
from playground.engine.charts.base import Action, Chart, Option, Plot
from playground.engine.charts.classes import ConfusionChart, RocChart
from playground.engine.charts.diagram import DiagramChart
from playground.engine.charts.dimensions import DimensionChart
from playground.engine.charts.errors.bias_variance import BiasVarianceChart
from playground.engine.charts.errors.complexity import ComplexityChart
from playground.engine.charts.errors.heat_map import HeatMapChart
from playground.engine.charts.errors.learning_curve import LearningChart
from playground.engine.charts.none import NoChart
from playground.engine.charts.rivals import RivalsChart
from playground.engine.charts.search import effort, examples, tree
from playground.engine.charts.steps import EarlyStoppingChart, ObjectiveChart
from playground.engine.charts.surface import SurfaceChart
from playground.engine.charts.variance import VarianceChart
from playground.engine.charts.weights import WeightTable
from playground.engine.experiment import Experiment

__all__ = ["CHARTS", "Action", "Chart", "Option", "Plot", "chart_of", "charts_for"]

# The first that applies is the default.
CHARTS: tuple[Chart[Any], ...] = (
    *pictures.CHARTS,
    DimensionChart(),
    RivalsChart(),
    VarianceChart(),
    DiagramChart(),
    ComplexityChart(),
    ObjectiveChart(),
    HeatMapChart(),
    LearningChart(),
    BiasVarianceChart(),
    EarlyStoppingChart(),
    WeightTable(),
    SurfaceChart(),
    ConfusionChart(),
    RocChart(),
    *examples.CHARTS,
    *tree.CHARTS,
    *effort.CHARTS,
    *expansions.CHARTS,
    *kernels.CHARTS,
)
_NO_CHART = NoChart()


def charts_for(experiment: Experiment) -> list[Chart[Any]]:
    return [chart for chart in CHARTS if chart.applies(experiment)] or [_NO_CHART]


def chart_of(experiment: Experiment) -> Chart[Any]:
    wanted = sorted(CHARTS, key=lambda chart: chart.name != experiment.display.chart)
    return next((chart for chart in wanted if chart.applies(experiment)), _NO_CHART)
