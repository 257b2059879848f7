"""How multiple kernel learning finds its weights: Newton's method on the simplex.

J(μ) is the SVM's optimal objective under the kernel Σₘ μₘ Kₘ, summed over the pairs of classes. It
is convex, and with β = αy at that optimum its gradient is ∂J/∂μₘ = −½ βᵀKₘβ. So the weight goes to
the kernels in which the solution is longest. Second derivatives come from how β shifts to keep
the free support vectors on the margin (Chapelle and Rakotomamonjy 2008).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.caching import cached_property
from playground.core.progress import part
from playground.models.gram_rows import GramRows
from playground.models.svm.machine import ClassPair, Machine
from playground.models.svm.smo import Dual, Solution, solve
from playground.models.svm.smo_joint import balanced_solve

MOST_STEPS = 40
_HALVINGS = 8
_MOST_FREE = 600  # from more free support vectors than this, a sample gives the curvature


@dataclass(frozen=True, eq=False)
class Start:
    """Where one machine's SMO starts."""

    class_pair: ClassPair
    beta: Floats
    sums: Floats  # Kₘβ for each unscaled kernel, shape (M, rows)


@dataclass(frozen=True, eq=False)
class Stage:
    """Weights μ, and the SVM that is best for them."""

    mu: Floats
    factors: Floats  # what each kernel is multiplied by before μ: 1 / sₘ
    machines: list[Machine]
    starts: list[Start]  # the same machines, for the next stage to start from
    solutions: list[Solution]

    @cached_property
    def gains(self) -> Floats:
        """−∂J/∂μ."""
        return self.factors * sum(start.sums @ start.beta for start in self.starts) / 2

    @property
    def objective(self) -> float:
        return float(sum(np.abs(start.beta).sum() for start in self.starts) - self.mu @ self.gains)

    @property
    def gap(self) -> float:
        """No weights can lower J by more than this share of it."""
        return float(self.gains.max() - self.mu @ self.gains) / (abs(self.objective) or 1.0)


class _Mixed:
    """The rows of Σₘ weightₘ Kₘ."""

    def __init__(self, grams: Sequence[GramRows], weights: Floats) -> None:
        self.grams, self._weights = grams, weights
        self.diag = weights @ [gram.diag for gram in grams]

    def row(self, i: int) -> Floats:
        return self._weights @ np.array([gram.row(i) for gram in self.grams])

    def among(self, rows: Ints) -> "_Mixed":
        return _Mixed([gram.among(rows) for gram in self.grams], self._weights)


@dataclass(frozen=True, eq=False)
class Search:
    grams: Sequence[GramRows]
    factors: Floats
    c: float
    svm_tolerance: float

    def stage(self, mu: Floats, starts: Sequence[Start]) -> Stage:
        weights = mu * self.factors
        mixed, stage = _Mixed(self.grams, weights), Stage(mu, self.factors, [], [], [])
        for index, start in enumerate(starts):
            with part(index, len(starts)):
                own = mixed.among(start.class_pair.rows)
                dual = start.class_pair.dual(own, self.c)
                solution = solve(dual, start.beta, weights @ start.sums, self.svm_tolerance)
                sums = start.sums + [gram.times(solution.beta - start.beta) for gram in own.grams]
            stage.machines.append(
                Machine(start.class_pair, self.c, solution.beta, solution.sums, own.diag)
            )
            stage.starts.append(replace(start, beta=solution.beta, sums=sums))
            stage.solutions.append(solution)
        return stage

    def descend(self, mu: Floats, starts: Sequence[Start], tolerance: float) -> list[Stage]:
        """The stages from these weights on. Each has a lower J than the one before."""
        with part(0, MOST_STEPS + 1):
            stages = [self.stage(mu, starts)]
        for step in range(1, MOST_STEPS + 1):
            now = stages[-1]
            if now.gap <= tolerance or not all(each.converged for each in now.solutions):
                break
            with part(step, MOST_STEPS + 1):
                if (better := self._improved(now)) is None:
                    break
            stages.append(better)
        return stages

    def _improved(self, now: Stage) -> Stage | None:
        with part(0, _HALVINGS + 1):
            move = self._newton_move(now)
        for halvings in range(_HALVINGS if move.any() else 0):
            mu = np.maximum(now.mu + move / 2**halvings, 0)
            with part(halvings + 1, _HALVINGS + 1):
                tried = self.stage(mu / mu.sum(), now.starts)
            if tried.objective < now.objective and all(s.converged for s in tried.solutions):
                return tried
        return None

    def _newton_move(self, now: Stage) -> Floats:
        mixed = _Mixed(self.grams, now.mu * self.factors)
        hessian = np.zeros((len(now.mu), len(now.mu)))
        for machine, start in zip(now.machines, now.starts, strict=True):
            free = machine.free[:: 1 + len(machine.free) // _MOST_FREE]
            if len(free) > 1:
                rows, shifts = machine.class_pair.rows[free], start.sums[:, free].T * self.factors
                block = np.array([mixed.row(i)[rows] for i in rows.tolist()])
                hessian += shifts.T @ balanced_solve(block, shifts)
        size = abs(now.objective) or 1.0
        hessian = (hessian + hessian.T) / (2 * size)
        # J can rise steeply as a weight nears 0, so a large weight gets there in several steps.
        low = -np.where(now.mu > 0.05, 0.9 * now.mu, now.mu)
        # The best move for a quadratic J, within bounds and adding up to 0, is a problem for SMO.
        quadratic = Dual(hessian.__getitem__, hessian.diagonal(), now.gains / size, low, 1 - now.mu)
        return solve(quadratic, np.zeros_like(low), np.zeros_like(low), 1e-9).beta
