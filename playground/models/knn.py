"""k nearest neighbours: the k training points nearest to x vote on its class.

A tied vote goes to the tied class with the nearest member.
"""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats, Ints, batches
from playground.core.errors import NeedsPoints
from playground.core.marks import Curve, Detail, Note
from playground.core.params import Choice, Number, declare
from playground.core.task import Task
from playground.core.text import counted
from playground.models.base import Explanation, Fit, Model, Problem, Run
from playground.models.knn_regions import knn_regions
from playground.models.neighbours import Neighbours, vote

_ORDERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": np.inf}
_FORMULAS = {
    "euclidean": r"d(x, z) = \sqrt{\sum_j (x_j - z_j)^2}",
    "manhattan": r"d(x, z) = \sum_j |x_j - z_j|",
    "chebyshev": r"d(x, z) = \max_j |x_j - z_j|",
}


@dataclass(frozen=True)
class KNN(Model):
    name = "knn"
    title = "k nearest neighbours"
    task = Task.CLASSIFICATION
    max_points = 200_000

    k: int = declare(
        3,
        Number(
            "Neighbours",
            "More voters give a smoother boundary.",
            1,
            50,
            "k",
            whole=True,
            limits=(1, 2000),
            flexibility=-1,
        ),
    )
    metric: str = declare(
        "euclidean",
        Choice("Distance", "What “near” means.", {name: name.title() for name in _ORDERS}),
    )

    def formulas(self) -> list[str]:
        return [r"\hat{y}(x) = \arg\max_c \sum_{i \in N_k(x)} [y_i = c]", _FORMULAS[self.metric]]

    def learn(self, problem: Problem) -> Run:
        if self.k > len(problem):
            raise NeedsPoints(
                f"k = {self.k} needs {self.k} training points, and there are {len(problem)}. "
                "Lower k, or add points."
            )
        return Run.of(KNNFit(problem, self.k, _ORDERS[self.metric]))


class KNNFit(Fit):
    def __init__(self, problem: Problem, k: int, order: float) -> None:
        self._problem, self.k = problem, k
        self.neighbours = Neighbours(problem.inputs, k, order)

    def predict(self, inputs: Floats) -> Ints:
        predictions = np.empty(len(inputs), int)
        for rows in batches(len(inputs), 8 * self.k):
            predictions[rows] = vote(self._problem.targets[self.neighbours.of(inputs[rows])])
        return predictions

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        return knn_regions(self.neighbours, self._problem.targets, xs, ys)

    def details(self) -> list[Detail]:
        kept = counted(len(self._problem), "training point")
        return [Note(f"There are no weights: it keeps all {kept}. Hover to see a vote.")]

    def explain(self, point: Floats) -> Explanation:
        (rows,) = self.neighbours.of(point[None])
        voters, names = self._problem.targets[rows], self._problem.classes
        votes = np.bincount(voters)
        ranked = [c for c in np.argsort(-votes, kind="stable") if votes[c]]
        tally = ", ".join(f"{votes[c]} for “{names[c]}”" for c in ranked)
        tie = " (tie: the nearest decides)" if np.sum(votes == votes.max()) > 1 else ""
        text = f"{tally} → {names[vote(voters[None])[0]]}{tie}"
        if len(point) != 2:
            return Explanation(text, rows)
        # The ball that just holds the k neighbours: a circle, a diamond or a square.
        order = self.neighbours.order
        angles = np.linspace(0, 2 * np.pi, 97)
        ball = np.column_stack([np.cos(angles), np.sin(angles)])
        ball /= np.linalg.norm(ball, order, axis=1, keepdims=True)
        radius = np.linalg.norm(self._problem.inputs[rows[-1]] - point, order)
        return Explanation(text, rows, [Curve("reach", point + radius * ball)])
