"""Logistic regression: it models p(c | x) directly, and no density of x.

    a_c(x) = b_c + w_c · φ(x),  p(c | x) = exp a_c / Σₖ exp aₖ
    E = −Σₙ ln p(yₙ | xₙ) + ½ λ Σ_c ‖w_c‖²

φ(x) holds every product of the inputs up to some degree. With two classes the first has a = 0,
so the second has p = σ(a). E is convex, so descent finds its one minimum.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.errors import PlaygroundError
from playground.core.params import Number, Param, declare
from playground.core.task import Task
from playground.core.text import counted
from playground.models.capabilities import Iterative, Run, WarmStart
from playground.models.contract import Fit, Problem
from playground.models.declarations import as_penalty, declare_lambda
from playground.models.logistic.features import Design, monomials
from playground.models.logistic.fit import LogisticFit
from playground.models.posteriors import POSTERIOR_LAYER, softmax
from playground.numerics.optimisers import Descent, descend

_MAX_FEATURES, _MAX_NUMBERS = 1000, 20_000_000
_DRAFT_STEPS = 5
_FEW_WEIGHTS = 300  # up to here, measuring E's curvature saves more than it costs
_TOLERANCE = 1e-14
_SEPARATED = 1e-6  # without a penalty, an E this low is on its way to 0


@dataclass(frozen=True)
class Logistic(Iterative, WarmStart):
    name = "logistic"
    title = "Logistic regression"
    task = Task.CLASSIFICATION
    fit_type = LogisticFit
    max_points = 200_000
    objective = "E"
    isotropic = False
    layers = (POSTERIOR_LAYER,)

    degree: int = declare(
        1,
        Number(
            "Degree",
            "Products of the inputs let the boundary bend.",
            1,
            10,
            "M",
            whole=True,
            limits=(1, 20),
            flexibility=1,
        ),
    )
    lam: float = declare_lambda(1.0)
    steps: int = declare(
        500,
        Number(
            "Steps",
            "The most steps of gradient descent.",
            1,
            2000,
            whole=True,
            scale="log",
            limits=(1, 10_000),
            flexibility=1,
        ),
    )

    def declaration(self, name: str) -> Param:
        param = super().declaration(name)
        return as_penalty(param, 2) if name == "lam" else param

    def formulas(self) -> list[str]:
        return [
            r"p(c \mid x) \propto \exp(b_c + w_c \cdot \phi(x))",
            r"E = -\sum_n \ln p(y_n \mid x_n) + \frac{\lambda}{2} \|w\|^2",
        ]

    def check(self, problem: Problem) -> None:
        super().check(problem)
        width = problem.inputs.shape[1]
        features = math.comb(width + self.degree, self.degree) - 1
        most = min(_MAX_FEATURES, _MAX_NUMBERS // len(problem))
        if features > most:
            raise PlaygroundError(
                f"Degree {self.degree} on {counted(width, 'input')} makes more than the {most:,} "
                "features that it takes here. Lower the degree, or use fewer inputs."
            )
        most = 2 * _MAX_NUMBERS // (features * len(np.unique(problem.targets)))
        if self.steps > most:
            raise PlaygroundError(f"With so many weights it can keep up to {most:,} steps.")

    def run(self, problem: Problem) -> Run:
        classes, y = np.unique(problem.targets, return_inverse=True)
        design = Design(problem.inputs, monomials(problem.inputs.shape[1], self.degree), self.lam)
        start = np.zeros((1 if len(classes) == 2 else len(classes), len(design.features)))
        descent = self._descend(design, y, start, self.steps)
        last, warnings = len(descent.path) - 1, list(design.warnings)
        if self.lam == 0 and descent.values[-1] < _SEPARATED:
            descent = replace(descent, converged=False)
            warnings.append(
                "The classes are separated, so with λ = 0 the weights would grow for ever. Raise λ."
            )
        elif not descent.converged:
            warnings.append(
                f"E was still falling after {counted(last, 'step')}. Allow more steps, or raise λ."
            )

        def at(step: int) -> Fit:
            weights = design.weights(descent.path[step])
            fit = LogisticFit(problem, classes, design.terms, weights, descent.values[step])
            fit.step, fit.last = step, last
            fit.converged, fit.warnings = descent.converged, tuple(warnings)
            return fit

        return Run(at, last, np.column_stack([np.arange(last + 1), descent.values]))

    def draft(self, problem: Problem, earlier: Fit) -> Fit | None:
        """A few steps on from the earlier weights."""
        classes, y = np.unique(problem.targets, return_inverse=True)
        terms = monomials(problem.inputs.shape[1], self.degree)
        if not (
            isinstance(earlier, LogisticFit)
            and 3 * _DRAFT_STEPS < earlier.last <= self.steps
            and earlier.terms == terms
            and np.array_equal(earlier.classes, classes)
        ):
            return None
        design = Design(problem.inputs, terms, self.lam)
        descent = self._descend(design, y, design.coordinates(earlier.weights), _DRAFT_STEPS)
        if not descent.values[-1] < len(y) * math.log(len(classes)):  # worse than w = 0
            return None
        fit = LogisticFit(
            problem, classes, terms, design.weights(descent.path[-1]), descent.values[-1]
        )
        fit.step = fit.last = earlier.last
        fit.converged, fit.warnings = earlier.converged, earlier.warnings
        return fit

    def _descend(self, design: Design, y: Ints, start: Floats, steps: int) -> Descent:
        truth = (np.arange(y.max() + 1)[:, None] == y).astype(float)

        def activations(v: Floats) -> Floats:
            a = v @ design.features
            return np.vstack([0 * a, a]) if len(v) == 1 else a

        def curvature(flat: Floats) -> Floats:
            return design.curvature(softmax(activations(flat.reshape(start.shape)))[-len(start) :])

        def objective(flat: Floats) -> tuple[float, Floats]:
            v = flat.reshape(start.shape)
            (loss, slopes), pull = cross_entropy(activations(v), truth), v @ design.penalty
            gradient = slopes[-len(v) :] @ design.features.T + pull
            return loss + float(np.vdot(v, pull)) / 2, gradient.ravel()

        negligible = 0.0 if self.lam else _SEPARATED * 1e-3
        measure = curvature if start.size <= _FEW_WEIGHTS else None
        return descend(objective, start.ravel(), steps, _TOLERANCE, negligible, measure)


def cross_entropy(a: Floats, truth: Floats) -> tuple[float, Floats]:
    """−Σₙ ln p(yₙ | xₙ), and its gradient p − truth. Both arguments are classes × N."""
    a = a - a.max(axis=0)
    odds = np.exp(a)
    # The true class is kept apart from the rest, so that 1 − p keeps its digits when p is near 1.
    wrong = odds * (1 - truth)
    own, rest = (odds * truth).sum(axis=0), wrong.sum(axis=0)
    loss = np.log1p(rest + (own - 1)).sum() - np.vdot(a, truth)
    return float(loss), (wrong - truth * rest) / (own + rest)
