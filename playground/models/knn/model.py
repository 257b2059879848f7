"""k nearest neighbours: the k training points nearest to x vote on its class.

A tied vote goes to the tied class with the nearest member. With a kernel, distance is measured
in its feature space, so that strings, trees and graphs have neighbours too.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.errors import NeedsPoints, PlaygroundError
from playground.core.params import Choice, Number, declare
from playground.core.task import Task
from playground.kernels import Kernel, KernelParam, Linear, kernel_formulas
from playground.models.capabilities import SharedSweep, WarmStart
from playground.models.contract import Fit, Problem
from playground.models.knn.fit import KNNFit
from playground.models.knn.voting import running_votes
from playground.models.neighbours import Neighbours
from playground.models.neighbours_kernel import KernelNeighbours, nearest_by

_ORDERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": np.inf}
_FORMULAS = {
    "euclidean": r"d(x, z) = \sqrt{\sum_j (x_j - z_j)^2}",
    "manhattan": r"d(x, z) = \sum_j |x_j - z_j|",
    "chebyshev": r"d(x, z) = \max_j |x_j - z_j|",
}
VOTE_FORMULA = r"\hat{y}(x) = \arg\max_c \sum_{i \in N_k(x)} [y_i = c]"


def declare_k() -> Any:
    return declare(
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


def check_voters(k: int, problem: Problem) -> None:
    if k > len(problem):
        raise NeedsPoints(
            f"k = {k} needs {k} training points, and there are {len(problem)}. "
            "Lower k, or add points."
        )


@dataclass(frozen=True)
class KNN(SharedSweep, WarmStart):
    name = "knn"
    title = "k nearest neighbours"
    task = Task.CLASSIFICATION
    fit_type = KNNFit
    max_points = 200_000
    shared = "k"

    k: int = declare_k()
    metric: str = declare(
        "euclidean",
        Choice("Distance", "What “near” means.", {name: name.title() for name in _ORDERS}),
    )
    kernel: Kernel = declare(Linear(), KernelParam("Kernel", "Linear gives the plain distance."))

    def applies(self, name: str) -> bool:
        return name != "metric" or self.kernel == Linear()

    def updated(self, changes: Mapping[str, Any]) -> Self:
        model = super().updated(changes)
        if "metric" in changes and model.metric != "euclidean" and not model.applies("metric"):
            raise PlaygroundError(
                f"The {model.metric} metric needs the linear kernel: "
                f"{model.kernel} has a distance of its own."
            )
        return model

    def plain(self) -> dict[str, Any]:
        """A metric that is left over from before the kernel was chosen is not written down."""
        return super().plain() | ({} if self.applies("metric") else {"metric": "euclidean"})

    def formulas(self) -> list[str]:
        if self.applies("metric"):
            return [VOTE_FORMULA, _FORMULAS[self.metric]]
        distance = "d(x, z)^2 = k(x, x) + k(z, z) - 2 k(x, z)"
        return [VOTE_FORMULA, distance, *kernel_formulas(self.kernel)]

    def _neighbours(self, problem: Problem, k: int) -> Neighbours | KernelNeighbours:
        if self.applies("metric"):
            return Neighbours(problem.inputs, k, _ORDERS[self.metric])
        return nearest_by(self.kernel, problem.inputs, k)

    def learn(self, problem: Problem) -> Fit:
        return self._fit(problem)

    def _fit(self, problem: Problem) -> KNNFit:
        check_voters(self.k, problem)
        fit = KNNFit(problem, self._neighbours(problem, self.k), measure=(self.metric, self.kernel))
        if not self.kernel.valid:
            fit.warnings = (
                "This kernel is not valid, so its d² can be negative: it is no distance.",
            )
        return fit

    def draft(self, problem: Problem, earlier: Fit) -> Fit | None:
        """As exact as `learn`, but it looks again only near the points that changed."""
        fit = self._fit(problem)
        if isinstance(earlier, KNNFit):
            fit.inherit(earlier)
        return fit

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Array) -> Floats:
        most = min(int(max(values)), len(problem))
        rows = self._neighbours(problem, most).of(queries)
        return running_votes(problem.targets[rows], values)

    def leave_one_out(self, values: Sequence[float], problem: Problem) -> Floats:
        most = min(int(max(values)) + 1, len(problem))
        rows = self._neighbours(problem, most).of(problem.inputs)
        others = rows != np.arange(len(rows))[:, None]
        others[others.all(axis=1), -1] = False  # its own copies crowded it out
        return running_votes(problem.targets[rows[others].reshape(len(rows), -1)], values)
