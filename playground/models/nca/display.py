"""What NCA shows: the learned matrix, and its ellipse."""

from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import Curve, Detail, Mark, Note, Table, View
from playground.core.messages import tr, tr_later
from playground.core.styles import LineStyle, MarkStyle
from playground.core.text import number
from playground.models.knn.display import VOTE, VoteDisplay
from playground.models.nca.model import NCA, SAMPLE, NCAFit

_MOST_COLUMNS = 6
_MOST_STRETCH = 1e4  # of a drawn ellipse. Beyond it, it is two parallel lines in any view.


class NCADisplay(VoteDisplay[NCA, NCAFit]):
    styles = VoteDisplay.styles | {
        "metric": MarkStyle(
            tr_later("Learned metric"), tr_later("Metric ellipse"), LineStyle("accent", 2.2)
        )
    }

    @classmethod
    def formulas(cls, model: NCA) -> list[str]:
        return [
            VOTE,
            r"d(x, z) = \|A (x - z)\|",
            r"p_{ij} \propto \exp(-d(x_i, x_j)^2)",
            r"E = 1 - \frac{1}{N} \sum_i \sum_{j \neq i} [y_j = y_i] \, p_{ij}",
        ]

    def unit_ball(self, p: float) -> Floats:
        _, gains, axes = np.linalg.svd(self.fit.matrix)
        return super().unit_ball(p) / np.maximum(gains, gains[0] / _MOST_STRETCH) @ axes

    def marks(self, view: View) -> list[Mark]:
        # Only its shape matters to the vote, so it is drawn at a size that can be seen.
        ellipse = self.unit_ball(2)
        size = np.ptp(self.problem.inputs, axis=0).max() / 4 / np.hypot(*ellipse.T).max()
        return [Curve("metric", self.fit.origin + size * ellipse)]

    def caption(self) -> str:
        if self.fit.converged and self.fit.step == self.fit.last:
            text = tr("Done: E has all but stopped falling.")
        elif self.fit.step == 0:
            text = tr("Start: the plain distance, whose ellipse is a circle.")
        else:
            text = tr("The metric changes so that more neighbours are of the right class.")
        return f"{text} E = {number(self.fit.error)}"

    def summary(self) -> dict[str, Any]:
        spread = self.problem.scaler.spread
        matrix = self.fit.matrix / (1 if spread is None else spread)
        return {"objective": self.fit.error, "matrix": matrix}

    def details(self) -> list[Detail]:
        matrix, names = self.summary()["matrix"], self.problem.input_names
        found: list[Detail] = [Note(f"E = {number(self.fit.error)}")]
        if len(matrix) <= _MOST_COLUMNS:
            # A thin ellipse comes from small differences between large entries.
            rows = tuple(("", *(number(entry, 6) for entry in row)) for row in matrix)
            found.append(Table(("A", *names), rows))
        else:
            lengths = tuple(zip(names, map(number, np.hypot.reduce(matrix)), strict=True))
            found.append(Table((tr("Input"), tr("‖Column of A‖")), lengths))
        if self.problem.scaler.spread is not None:
            found.append(
                Note(tr("A includes the standardising, so it takes x in the data's units."))
            )
        if len(matrix) == 2:
            found.append(Note(tr("Every place on the ellipse is equally far from its middle.")))
        if len(self.problem) > SAMPLE:
            text = tr(
                "A is learned from {most:,} of the points, and all of them vote.", most=SAMPLE
            )
            found.append(Note(text))
        return found
