"""The kernel's value for two points, as the sum of their features' products."""

import numpy as np

from playground.core.marks import Axis, Figure, Label, Mark, Table
from playground.core.messages import tr, tr_later
from playground.core.text import number
from playground.engine.charts.base import Plot
from playground.engine.charts.kernels.distance import DistanceAnswer, DistanceChart
from playground.engine.charts.kernels.features import table_marks
from playground.engine.experiment import Experiment

_WIDTH = 1.7  # of the figure, whose height is 1
_FOOT = 0.16  # the height of the result, under the table


class ProductChart(DistanceChart):
    name = "product"
    title = tr_later("Dot product of features")

    def plot(self, answer: DistanceAnswer, experiment: Experiment) -> Plot:
        marks: list[Mark] = []
        note, height = tr("This kernel has no short list of features to write out."), _FOOT
        if (table := answer.features) is not None:
            # The last two columns are the squares, which only normalising needs.
            end = None if answer.unnormalised else -2
            shown = Table(table.header[:end], tuple(cells[:end] for cells in table.rows))
            marks, note, height = table_marks(shown, 0.05, _WIDTH - 0.05, _FOOT, 0.98), "", 1.0
        at, room = np.array([_WIDTH / 2, _FOOT / 2]), (0.9 * _WIDTH, 0.7 * _FOOT)
        marks.append(Label("value", at, answer.worked(number(answer.xz, 3)), room=room, bold=True))
        across, up = Axis("", 0, _WIDTH, ()), Axis("", 0, height, ())
        figure = Figure(across, up, tuple(marks), grid=False, tallest=height / _WIDTH)
        columns = {"x": [answer.names[0]], "z": [answer.names[1]], "k(x, z)": [answer.xz]}
        hint = "" if experiment.display.stage == "chart" else tr("Click two points.")
        return Plot(figure, note, (), (), columns, hint)
