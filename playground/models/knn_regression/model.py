"""k-NN regression: its settings, its fit, and one search for every k."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Array, Floats, Ints, batches
from playground.core.caching import cached_property
from playground.core.messages import tr_later
from playground.core.task import Task
from playground.models.capabilities import SharedSweep
from playground.models.contract import Problem
from playground.models.knn.fit import NearestFit
from playground.models.knn.shared import POWERS, check_k, declare_k, declare_metric, without_selves
from playground.models.knn_regression.algorithm import average, jumps, running_averages
from playground.models.regressors import Stepwise
from playground.numerics.search.copies import Copies


@dataclass(frozen=True, eq=False, kw_only=True)
class AverageFit(NearestFit, Stepwise):
    targets: Floats

    @cached_property
    def shared_targets(self) -> Floats:
        return Copies.among(self.points).shared(self.targets)

    def predict(self, inputs: Floats) -> Floats:
        found = np.empty(len(inputs))
        for rows in batches(len(inputs), self.k):
            found[rows] = average(self.shared_targets, self.neighbours(inputs[rows]))
        return found

    def jumps(self) -> Floats:
        return jumps(self.points[:, 0], self.k)


@dataclass(frozen=True)
class KNNRegression(SharedSweep):
    name = "knn-regression"
    title = tr_later("k-NN regression")
    description = tr_later("The mean of the k nearest training points.")
    task = Task.REGRESSION
    fit_type = AverageFit
    max_points = 200_000
    isotropic = False
    shared = "k"

    k: int = declare_k(tr_later("Averaging more points gives a smoother curve."))
    metric: str = declare_metric()

    def learn(self, problem: Problem) -> AverageFit:
        check_k(self.k, problem)
        p = POWERS[self.metric]
        return AverageFit(k=self.k, p=p, points=problem.inputs, targets=problem.targets)

    def _nearest_rows(self, k: float, problem: Problem, queries: Array) -> Ints:
        fit = replace(self, k=1).learn(problem)  # what it learns does not depend on k
        return replace(fit, k=min(int(k), len(problem))).neighbours(queries)

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Array) -> Floats:
        rows = self._nearest_rows(max(values), problem, queries)
        return _averages_for(values, Copies.among(problem.inputs).shared(problem.targets)[rows])

    def leave_one_out(self, values: Sequence[float], problem: Problem) -> Floats:
        rows = self._nearest_rows(max(values) + 1, problem, problem.inputs)
        copies = Copies.among(problem.inputs)
        return _averages_for(values, copies.shared_left_out(problem.targets, without_selves(rows)))


def _averages_for(ks: Sequence[float], t: Floats) -> Floats:
    """For each k, from the neighbours' targets. NaN where there are fewer neighbours."""
    averages = np.vstack([running_averages(t).T, np.full(len(t), np.nan)])
    return averages[np.minimum(np.array(ks, int), len(averages)) - 1]
