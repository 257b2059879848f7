"""What k-NN regression shows: the neighbours that are averaged."""

from typing import ClassVar

import numpy as np

from playground.core.arrays import Array
from playground.core.marks import Band, Curve, Detail, Mark, Note
from playground.core.messages import tr, trn
from playground.core.styles import FieldStyle, LineStyle, MarkStyle
from playground.core.text import number
from playground.models.display import Explanation, ModelDisplay
from playground.models.knn.display import DISTANCES
from playground.models.knn_regression.model import AverageFit, KNNRegression

_MOST_TERMS = 5  # that are written out


class KNNRegressionDisplay(ModelDisplay[KNNRegression, AverageFit]):
    styles: ClassVar = {
        "reach": MarkStyle(field=FieldStyle((("ink", 0.07), ("ink", 0.07)))),
        "average": MarkStyle(line=LineStyle("ink", 1.2, dashes=(4, 3))),
    }

    @classmethod
    def formulas(cls, model: KNNRegression) -> list[str]:
        return [r"y(x) = \frac{1}{k} \sum_{i \in N_k(x)} t_i", DISTANCES[model.metric]]

    def details(self) -> list[Detail]:
        text = trn(
            "There are no weights: it keeps the {count:,} training point.",
            "There are no weights: it keeps all {count:,} training points.",
            len(self.problem),
        )
        return [Note(text)]

    def explain(self, point: Array) -> Explanation:
        fit, query = self.fit, np.array([point])
        (rows,), (y,) = fit.neighbours(query), fit.predict(query)
        # It makes a difference only if some points with identical inputs are beyond the k-th.
        shares = not np.isclose(fit.targets[rows].mean(), y, rtol=1e-12, atol=0)
        t = (fit.shared_targets if shares else fit.targets)[rows]
        total = " + ".join(map(number, t)) if fit.k <= _MOST_TERMS else number(t.sum())
        text = f"y = ({total.replace('+ −', '− ')}) / {fit.k} = {number(y)}"
        marks: list[Mark] = []
        if len(point) == 1:
            ends = point + abs(fit.points[rows[-1], 0] - point[0]) * np.array([-1, 1])
            room = np.full(2, np.ptp(fit.targets) * 1e3 or 1e3)  # from the bottom to the top
            marks += Band.between("reach", ends, y - room, y + room), _level(ends, y)
        remark = trn("the target of the nearest point", "the mean of the {count:,} nearest", fit.k)
        if shares:
            remark = tr("points with the same inputs count with their mean target")
        return Explanation(text, rows, marks, remark=remark)


def _level(ends: Array, y: float) -> Curve:
    return Curve("average", np.column_stack([ends, [y, y]]))
