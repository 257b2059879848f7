"""Charts of a kernel itself."""

from playground.engine.charts.kernels.distance import DistanceChart
from playground.engine.charts.kernels.gram import GramChart
from playground.engine.charts.kernels.product import ProductChart
from playground.engine.charts.kernels.quadratic_form import QuadraticFormChart

CHARTS = GramChart(), ProductChart(), DistanceChart(), QuadraticFormChart()
