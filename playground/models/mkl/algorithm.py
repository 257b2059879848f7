"""Multiple kernel learning: an SVM that also learns how much each kernel of a sum counts.

    minimise J(μ), the SVM's optimal objective under Σₘ μₘ Kₘ / sₘ,  with μ ≥ 0 and Σₘ μₘ = 1

A kernel could lower J just by being large, so it is divided by sₘ, the points' variance in its
feature space. J is convex, and with β = αy at the SVM's optimum, ∂J/∂μₘ = −½ βᵀKₘβ / sₘ. Newton's
method follows that gradient (Chapelle and Rakotomamonjy 2008). With more than two classes, J is the
sum over the machines. `grams` has the M matrices Kₘ, each N × N, and `factors` has each 1 / sₘ.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats
from playground.core.progress import part
from playground.models.svm.algorithm import smo
from playground.models.svm.machine import ClassPair, Machine, train
from playground.numerics.gram_rows import GramRows, Rows, weighted_sum
from playground.numerics.quadratic import MOST_FREE, balanced_solve, maximise

MOST_STEPS = 40
AIM = 1e-3  # how near each weight gets to its best value, as a share of it
_HALVINGS = 8

Start = tuple[ClassPair, Floats, Floats]  # where a machine's SMO starts: β (n) and each Kₘβ (M × n)


@dataclass(frozen=True, eq=False)
class Stage:
    """Weights μ, and the SVM that is best for them."""

    mu: Floats
    machines: list[Machine]
    starts: list[Start]  # the same machines, for the next stage
    gains: Floats  # −∂J/∂μ
    objective: float  # J
    gap: float  # no weights can lower J by more than this share of it


def stage(
    grams: Sequence[GramRows], factors: Floats, c: float, mu: Floats, starts: list[Start]
) -> Stage:
    machines, ends = [], []
    for index, (pair, beta, sums) in enumerate(starts):
        own = [k.among(pair.rows) for k in grams]
        with part(index, len(starts)):
            machine = train(weighted_sum(own, mu * factors), pair, c, beta, mu * factors @ sums)
        machines.append(machine)
        ends.append((pair, machine.beta, sums + [k.times(machine.beta - beta) for k in own]))
    gains = factors * sum(sums @ beta for _, beta, sums in ends) / 2
    objective = float(sum(np.abs(beta).sum() for _, beta, _ in ends) - mu @ gains)
    gap = (gains.max() - mu @ gains) / (abs(objective) or 1.0)
    return Stage(mu, machines, ends, gains, objective, gap)


def descend(
    grams: Sequence[GramRows], factors: Floats, c: float, now: Stage, tolerance: float
) -> Iterator[Stage]:
    """Yield stages of ever lower J, until no weight would change by this share of itself."""
    parts = _HALVINGS + 1  # of a step, for the progress bar
    for step in range(MOST_STEPS):
        if now.gap <= 1e-9 or not all(machine.converged for machine in now.machines):
            return
        with part(step * parts, MOST_STEPS * parts):
            move = _newton_move(grams, factors, now)
        for halvings in range(_HALVINGS):
            if np.all(np.abs(move) / 2**halvings <= tolerance * now.mu):
                return
            mu = np.maximum(now.mu + move / 2**halvings, 0)
            with part(step * parts + halvings + 1, MOST_STEPS * parts):
                tried = stage(grams, factors, c, mu / mu.sum(), now.starts)
            if tried.objective < now.objective and all(m.converged for m in tried.machines):
                break
        else:
            return
        yield (now := tried)


def _newton_move(grams: Sequence[GramRows], factors: Floats, now: Stage) -> Floats:
    # Second derivatives come from how β shifts to keep the free support vectors on the margin.
    hessian = np.zeros((len(factors), len(factors)))
    for machine, (pair, _, sums) in zip(now.machines, now.starts, strict=True):
        if len(free := machine.free[:: 1 + len(machine.free) // MOST_FREE]) > 1:
            on = pair.rows[free]
            block = np.stack([k.rows(on)[:, on] for k in grams], axis=-1) @ (now.mu * factors)
            shifts = sums[:, free].T * factors
            hessian += shifts.T @ balanced_solve(block, shifts)
    size = abs(now.objective) or 1.0
    hessian = (hessian + hessian.T) / (2 * size)
    # J can rise steeply as a weight nears 0, so a large weight gets there in several steps.
    bounds = -np.where(now.mu > 0.05, 0.9 * now.mu, now.mu), 1 - now.mu
    # The best move for a quadratic J, within bounds and adding up to 0, is a problem for SMO.
    rows = Rows.of(hessian)
    return maximise(smo, rows, bounds, np.zeros(len(factors)), now.gains / size, 1e-9).beta
