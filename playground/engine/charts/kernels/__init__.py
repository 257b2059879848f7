"""Charts of a kernel itself."""

from playground.engine.charts.kernels.distance import DistanceChart
from playground.engine.charts.kernels.gram import GramChart
from playground.engine.charts.kernels.quadratic_form import QuadraticFormChart

CHARTS = GramChart(), DistanceChart(), QuadraticFormChart()
