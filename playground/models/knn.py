"""k nearest neighbours: the k training points nearest to x vote on its class.

A tied vote goes to the tied class with the nearest member.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats, Ints, batches
from playground.core.errors import NeedsPoints
from playground.core.marks import Curve, Detail, Note
from playground.core.params import Choice, Number, declare
from playground.core.task import Task
from playground.core.text import counted
from playground.models.base import Explanation, Model, Problem, Run
from playground.models.knn_regions import knn_regions
from playground.models.neighbours import Neighbours
from playground.models.scores import Classifier
from playground.models.voting import Election, running_votes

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
    shared = "k"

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

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Floats) -> Floats:
        most = min(int(max(values)), len(problem))
        rows = Neighbours(problem.inputs, most, _ORDERS[self.metric]).of(queries)
        return running_votes(problem.targets[rows], values)

    def leave_one_out(self, values: Sequence[float], problem: Problem) -> Floats:
        most = min(int(max(values)) + 1, len(problem))
        rows = Neighbours(problem.inputs, most, _ORDERS[self.metric]).of(problem.inputs)
        others = rows != np.arange(len(rows))[:, None]
        others[others.all(axis=1), -1] = False  # its own copies crowded it out
        return running_votes(problem.targets[rows[others].reshape(len(rows), -1)], values)


class KNNFit(Classifier):
    """A class's score is its share of the votes."""

    probabilistic = True

    def __init__(self, problem: Problem, k: int, order: float) -> None:
        self._problem, self.k = problem, k
        self.classes, self._labels = np.unique(problem.targets, return_inverse=True)
        self.neighbours = Neighbours(problem.inputs, k, order)

    def scores(self, inputs: Floats) -> Floats:
        voters = self._labels[self.neighbours.of(inputs)]
        return np.array([(voters == c).sum(axis=1) for c in range(len(self.classes))]) / self.k

    def _election(self) -> Election:
        if self.threshold is None:
            return Election(self.k, len(self.classes))
        quota = int(np.sum(np.arange(self.k + 1) / self.k < self.threshold.value))
        favoured = int(self.classes.searchsorted(self.threshold.positive))
        return Election(self.k, len(self.classes), favoured, quota)

    def predict(self, inputs: Floats) -> Ints:
        winners, election = np.empty(len(inputs), int), self._election()
        for rows in batches(len(inputs), 8 * self.k):
            winners[rows] = election.winner(self._labels[self.neighbours.of(inputs[rows])])
        return self.classes[winners]

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        winners = knn_regions(self.neighbours, self._labels, self._election(), xs, ys)
        return self.classes.astype(np.int16).take(winners)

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
        why = " (by the threshold)" if self.threshold else tie
        text = f"{tally} → {names[self.predict(point[None])[0]]}{why}"
        if len(point) != 2:
            return Explanation(text, rows)
        # The ball that just holds the k neighbours: a circle, a diamond or a square.
        order = self.neighbours.order
        angles = np.linspace(0, 2 * np.pi, 97)
        ball = np.column_stack([np.cos(angles), np.sin(angles)])
        ball /= np.linalg.norm(ball, order, axis=1, keepdims=True)
        radius = np.linalg.norm(self._problem.inputs[rows[-1]] - point, order)
        return Explanation(text, rows, [Curve("reach", point + radius * ball)])
