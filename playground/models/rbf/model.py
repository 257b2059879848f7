"""Regression on radial basis functions: its settings and its fit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats
from playground.core.messages import tr, tr_later
from playground.core.params import Number, declare
from playground.core.progress import checkpoint
from playground.models.basis_fit import BasisFit, BasisModel, underdetermined
from playground.models.capacity import Growing
from playground.models.contract import Problem
from playground.models.declarations import declare_lambda
from playground.models.rbf.algorithm import best_weights, centres, design
from playground.numerics.linalg.least_squares import LeastSquares


@dataclass(frozen=True, eq=False)
class RBFFit(BasisFit):
    centres: Floats
    width: float
    weights: Floats

    def basis(self, x: Floats) -> Floats:
        return design(x, self.centres, self.width)


@dataclass(frozen=True)
class RBFRegression(Growing, BasisModel):
    name = "rbf"
    title = tr_later("Radial basis functions")
    description = tr_later("A weighted sum of evenly spaced bumps.")
    fit_type = RBFFit
    max_points = 200_000
    size = "count"
    weights_per_point = 2.5  # far enough for the test error to come down a second time

    count: int = declare(
        5,
        Number(
            tr_later("Bumps"),
            tr_later("How many basis functions there are."),
            1,
            30,
            "M",
            whole=True,
            limits=(1, 100),
            flexibility=1,
        ),
    )
    width: float = declare(
        0.3,
        Number(
            tr_later("Width"),
            tr_later("A narrow bump bends the curve only near its centre."),
            0.01,
            2,
            "s",
            scale="log",
            limits=(1e-150, 1e150),
            units=1,
            flexibility=-1,
        ),
    )
    lam: float = declare_lambda()

    def learn(self, problem: Problem) -> RBFFit:
        x = problem.inputs[:, 0]
        mu = centres(x, self.count)
        w, rank = best_weights(design(x, mu, self.width), problem.targets, self.lam)
        if rank == len(w):
            return RBFFit(mu, self.width, w)
        too_alike = tr(
            "At these points only {rank} of the {count} basis functions can be told apart, "
            "so these are the minimum-norm weights. Change the width, or raise λ.",
            rank=rank,
            count=len(w),
        )
        warning = too_alike if rank < len(np.unique(x)) else underdetermined(rank, len(w))
        return RBFFit(mu, self.width, w, warnings=(warning,))

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Floats) -> Floats:
        if not any(values):
            return np.full((len(values), len(queries)), np.nan)
        solver = LeastSquares(self._design(problem, problem.inputs), problem.targets)
        return solver.predict_for(values, self._design(problem, queries))

    def predict_for_sizes(self, sizes: Sequence[int], problem: Problem, queries: Floats) -> Floats:
        x = problem.inputs[:, 0]
        found = np.empty((len(sizes), len(queries)))
        for row, count in enumerate(sizes):
            checkpoint(row / len(sizes))
            mu = centres(x, count)
            w, _ = best_weights(design(x, mu, self.width), problem.targets, self.lam)
            found[row] = design(queries[:, 0], mu, self.width) @ w
        return found

    def leave_one_out(self, values: Sequence[float], problem: Problem) -> Floats:
        solver = LeastSquares(self._design(problem, problem.inputs), problem.targets)
        found = np.array([solver.leave_one_out(lam) for lam in values])
        # Without either outermost point, the centres would be elsewhere.
        found[:, [problem.inputs.argmin(), problem.inputs.argmax()]] = np.nan
        return found

    def _design(self, problem: Problem, inputs: Floats) -> Floats:
        return design(inputs[:, 0], centres(problem.inputs[:, 0], self.count), self.width)
