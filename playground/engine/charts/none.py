"""What stands in the chart's place when no chart applies."""

from collections.abc import Iterator

from playground.core.messages import tr, tr_later
from playground.engine.charts.base import Chart, Plot
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment


class NoChart(Chart[bool]):
    name = "none"
    title = tr_later("No chart")

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[bool]:
        yield True

    def plot(self, answer: bool, experiment: Experiment) -> Plot:
        return Plot(note=tr("This model has no slider, so there is no curve to draw."))
