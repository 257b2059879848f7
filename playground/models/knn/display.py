"""What k-NN shows: its formulas, and the vote at a point."""

from dataclasses import replace
from typing import ClassVar, TypeVar

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.marks import Curve, Detail, Dots, Note
from playground.core.messages import tr, trn
from playground.core.styles import DotStyle, LineStyle, MarkStyle
from playground.kernels import kernel_formulas
from playground.models.display import AModel, Explanation, ModelDisplay
from playground.models.knn.algorithm import distance
from playground.models.knn.approximate import ApproximateFit
from playground.models.knn.fit import KNNFit, VoteFit
from playground.models.knn.model import KNN

AVoteFit = TypeVar("AVoteFit", bound=VoteFit)

VOTE = r"\hat{y}(x) = \arg\max_c \sum_{i \in N_k(x)} [y_i = c]"
DISTANCES = {
    "euclidean": r"d(x, z) = \sqrt{\sum_j (x_j - z_j)^2}",
    "manhattan": r"d(x, z) = \sum_j |x_j - z_j|",
    "chebyshev": r"d(x, z) = \max_j |x_j - z_j|",
}


class VoteDisplay(ModelDisplay[AModel, AVoteFit]):
    styles: ClassVar = {"reach": MarkStyle(line=LineStyle("ink", 1.2, dashes=(4, 3)))}

    def unit_ball(self, p: float) -> Floats:
        """The offsets at distance 1: a circle, a diamond or a square."""
        angles = np.linspace(0, 2 * np.pi, 97)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        return circle / np.linalg.norm(circle, p, axis=1, keepdims=True)

    def explain(self, point: Array) -> Explanation:
        fit, names, query = self.fit, self.problem.classes, np.array([point])
        (rows,) = fit.neighbours(query)
        votes = np.bincount(self.problem.targets[rows], minlength=len(names))
        tally = ", ".join(
            tr("“{name}” has {votes}", votes=votes[c], name=names[c])
            for c in np.argsort(-votes, kind="stable")[: np.count_nonzero(votes)]
        )
        parts = {"tally": tally, "winner": names[fit.predict(query)[0]]}
        remark = ""
        if fit.threshold is not None:
            text = tr("Votes: {tally}. By the threshold, “{winner}” wins.", **parts)
        elif np.sum(votes == votes.max()) > 1:
            text = tr("Votes: {tally}. The nearest of them is “{winner}”.", **parts)
            remark = tr("A tie: the nearest decides.")
        else:
            text = tr("Votes: {tally}. So “{winner}” wins.", **parts)
        vote = Explanation(text, rows, votes=votes[fit.classes], remark=remark)
        if not isinstance(fit, KNNFit) or np.shape(point) != (2,):
            return vote
        radius = distance(fit.mapped(point), fit.mapped(fit.points[rows[-1]]), fit.p)
        return replace(vote, marks=[Curve("reach", point + radius * self.unit_ball(fit.p))])


class KNNDisplay(VoteDisplay[KNN, VoteFit]):
    styles: ClassVar = VoteDisplay.styles | {
        "missed": MarkStyle(dots=DotStyle("warning", 19, filled=False, shape="square", width=2.0))
    }

    @classmethod
    def formulas(cls, model: KNN) -> list[str]:
        if model.applies("metric"):
            return [VOTE, DISTANCES[model.metric]]
        return [VOTE, "d(x, z)^2 = k(x, x) + k(z, z) - 2 k(x, z)", *kernel_formulas(model.kernel)]

    def details(self) -> list[Detail]:
        text = trn(
            "There are no weights: it keeps the {count:,} training point, and the nearest vote.",
            "There are no weights: it keeps all {count:,} training points, and the nearest vote.",
            len(self.problem),
        )
        if not isinstance(self.fit, ApproximateFit):
            return [Note(text)]
        count = len(self.fit.searcher.cells)
        search = tr(
            "The search looks only in the cells nearest to x: {effort} of {count}, "
            "or more if those hold fewer than k points.",
            effort=min(self.fit.effort, count),
            count=count,
        )
        return [Note(text), Note(search)]

    def explain(self, point: Array) -> Explanation:
        vote, fit = super().explain(point), self.fit
        if not isinstance(fit, ApproximateFit):
            return vote
        missed = np.setdiff1d(fit.exact.neighbours(np.array([point])), vote.rows)
        if len(missed) == 0:
            return vote
        remark = trn(
            "The search missed {count} nearer point.",
            "The search missed {count} nearer points.",
            len(missed),
        )
        marks = [*vote.marks, Dots("missed", fit.points[missed])] if vote.marks else []
        return replace(vote, marks=marks, remark=f"{vote.remark}\n{remark}".strip())
