"""k-NN with a learned metric, by neighbourhood components analysis.

    d(x, z) = ‖A (x − z)‖
    pᵢⱼ = exp(−d(xᵢ, xⱼ)²) / Σₖ≠ᵢ exp(−d(xᵢ, xₖ)²)
    E(A) = 1 − (1/N) Σᵢ Σⱼ [yⱼ = yᵢ] pᵢⱼ

Each point picks another as its neighbour, with chances pᵢⱼ. E is the expected share that pick the
wrong class: a leave-one-out error that is smooth in A, so that descent can lower it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats, Ints, batches, stable_order
from playground.core.data.scaler import Scaler
from playground.core.errors import PlaygroundError
from playground.core.params import Number, declare
from playground.core.task import Task
from playground.core.text import counted
from playground.models.capabilities import Iterative, Run, SharedSweep, WarmStart
from playground.models.contract import Fit, Problem
from playground.models.knn.model import VOTE_FORMULA, check_voters, declare_k
from playground.models.knn.voting import running_votes
from playground.models.nca.fit import SAMPLE, Metric, NCAFit
from playground.models.neighbours import Neighbours
from playground.numerics.optimisers import descend

MAX_INPUTS = 100
_TOLERANCE, _NEGLIGIBLE = 1e-5, 1e-6
_STRIDE = 0.5  # a longer step can leap over the nearest minimum, into one that fits the noise
_DRAFT_STEPS, _DRAFT_POINTS = 2, 150


@dataclass(frozen=True)
class NCA(Iterative, SharedSweep, WarmStart):
    name = "nca"
    title = "k-NN, learned metric"
    task = Task.CLASSIFICATION
    fit_type = NCAFit
    max_points = 200_000
    objective = "E"
    learns_scales = True
    shared = "k"
    layers = (("metric", "Metric ellipse"),)

    k: int = declare_k()
    steps: int = declare(
        100,
        Number(
            "Steps",
            "The most steps spent on learning the metric.",
            1,
            200,
            whole=True,
            scale="log",
            limits=(1, 1000),
            flexibility=1,
        ),
    )

    def formulas(self) -> list[str]:
        return [
            VOTE_FORMULA,
            r"d(x, z) = \|A (x - z)\|",
            r"p_{ij} \propto \exp(-d(x_i, x_j)^2)",
            r"E = 1 - \frac{1}{N} \sum_i \sum_{j \neq i} [y_j = y_i] \, p_{ij}",
        ]

    def check(self, problem: Problem) -> None:
        super().check(problem)
        if (width := problem.inputs.shape[1]) > MAX_INPUTS:
            raise PlaygroundError(
                f"NCA takes up to {MAX_INPUTS} inputs, and there are {width:,}. Use plain k-NN."
            )

    def run(self, problem: Problem) -> Run:
        check_voters(self.k, problem)
        metrics = learned_metrics(problem, self.steps)
        objective = np.array([(metric.step, metric.error) for metric in metrics])
        return Run(lambda step: NCAFit(problem, self.k, metrics[step]), len(metrics) - 1, objective)

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Floats) -> Floats:
        metric = learned_metrics(problem, self.steps)[-1]
        most = min(int(max(values)), len(problem))
        rows = Neighbours(metric.apply(problem.inputs), most, 2.0).of(metric.apply(queries))
        return running_votes(problem.targets[rows], values)

    def draft(self, problem: Problem, earlier: Fit) -> Fit | None:
        """The earlier metric: a few steps on among few points, and as it was among many."""
        if not isinstance(earlier, NCAFit) or not earlier.suits(problem, self.steps):
            return None
        check_voters(self.k, problem)
        metric = earlier.metric
        if len(problem) <= _DRAFT_POINTS and metric.converged:
            metric = metric.carried_to(learned_metrics(problem, _DRAFT_STEPS, metric.matrix)[-1])
        fit = NCAFit(problem, self.k, metric)
        fit.inherit(earlier)
        return fit


def learned_metrics(problem: Problem, steps: int, start: Floats | None = None) -> list[Metric]:
    """At each step. By default it starts from the plain distance, in units of the widest spread."""
    rows = stable_order(problem.ids, problem.seed)[:SAMPLE]
    rows = rows[np.lexsort((*problem.inputs[rows].T, problem.targets[rows]))]
    x, y = problem.inputs[rows], problem.targets[rows]
    scaler, varies = Scaler.of(x), np.ptp(x, axis=0) > 0
    assert scaler.mean is not None and scaler.spread is not None
    origin = np.where(varies, scaler.mean, x[0])
    size = float((scaler.spread * varies).max()) or 1.0
    # Descent runs on each input divided by its own spread, or it would neglect the narrow ones.
    spreads = np.maximum(scaler.spread * varies, 1e-6 * size)
    x, width = (x - origin) / spreads, len(spreads)

    def objective(flat: Floats) -> tuple[float, Floats]:
        error, gradient = soft_error(flat.reshape(width, width), x, y)
        return error, gradient.ravel()

    first = (np.eye(width) / size if start is None else start) * spreads
    descent = descend(objective, first.ravel(), steps, _TOLERANCE, _NEGLIGIBLE, stride=_STRIDE)
    last = len(descent.path) - 1
    warning = f"The metric was still changing after {counted(last, 'step')}. Allow more steps."
    warnings = () if descent.converged else (warning,)
    return [
        Metric(flat.reshape(width, width) / spreads, origin, error, step, last, warnings)
        for step, (flat, error) in enumerate(zip(descent.path, descent.values, strict=True))
    ]


def soft_error(matrix: Floats, x: Floats, y: Ints) -> tuple[float, Floats]:
    """E and ∂E/∂A, for x (N × D) sorted by class y.

    With pᵢ the chance of a right pick, and wᵢⱼ = pᵢⱼ ([yⱼ = yᵢ] − pᵢ):

        ∂E/∂A = (2/N) A Σᵢⱼ wᵢⱼ (xᵢ − xⱼ)(xᵢ − xⱼ)ᵀ
    """
    z, n = x @ matrix.T, len(x)
    # One product gives −d², but for ‖zᵢ‖², which cancels in pᵢⱼ.
    left, right = np.column_stack([2 * z, -np.ones(n)]), np.vstack([z.T, (z * z).sum(axis=1)])
    right_picks, crossed, column_sums = 0.0, np.zeros_like(matrix), np.zeros(n)
    for first, count in zip(*np.unique(y, return_index=True, return_counts=True)[1:], strict=True):
        kin = slice(first, first + count)
        for batch in batches(count, 8 * n):
            rows = np.arange(first + batch.start, first + batch.stop)
            w = left[rows] @ right
            w[np.arange(len(rows)), rows] = -np.inf
            w -= w.max(axis=1, keepdims=True)
            np.exp(np.maximum(w, -200, out=w), out=w)  # the floor avoids slow subnormal numbers
            totals = w.sum(axis=1, keepdims=True)
            own = w[:, kin] / totals
            p = own.sum(axis=1, keepdims=True)
            w *= -p / totals
            w[:, kin] += own
            right_picks += p.sum()
            crossed += x[rows].T @ (w @ x)
            column_sums += w.sum(axis=0)  # each row's sum is 0
    scatter = (x.T * column_sums) @ x - crossed - crossed.T
    return max(0.0, 1 - right_picks / n), 2 / n * matrix @ scatter
