"""The settings and the fit of logistic regression."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from playground.core.arrays import Floats, Ints, batches
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later, trn
from playground.core.params import Number, Param, Scale, Settings, declare
from playground.core.task import Task
from playground.models.capabilities import Iterative, Run, SharedSweep
from playground.models.contract import Problem
from playground.models.declarations import as_penalty, declare_lambda
from playground.models.logistic.algorithm import activations, error, newton
from playground.models.logistic.penalties import minima, newton_with_leap
from playground.models.posteriors import Posterior, finite
from playground.numerics.optimisers import descend
from playground.numerics.products import Terms, Whitened, monomials, terms_up_to

_MAX_FEATURES, _MAX_NUMBERS = 1000, 20_000_000
_FEW_WEIGHTS = 300  # past this the Hessian costs more than it saves, and L-BFGS estimates it
_CURVATURE = 0.001  # p (1 − p) is about so small near the minimum. L-BFGS is slow to find that out
_SEPARATED = 1e-6  # without a penalty, an E this low is on its way to 0


@dataclass(frozen=True, eq=False)
class LogisticFit(Posterior):
    terms: Terms
    unit: float
    weights: Floats  # of the products of x / unit. With two classes, only the second has a row
    objective: float
    step: int
    last: int

    def activations(self, inputs: Floats) -> Floats:
        a = np.empty((len(self.classes), len(inputs)))
        for rows in batches(len(inputs), len(self.terms)):
            a[:, rows] = activations(self.weights, monomials(inputs[rows] / self.unit, self.terms))
        return finite(a)

    def activation_grid(self, xs: Floats, ys: Floats) -> Floats:
        size = len(self.terms[-1]) + 1
        table = np.zeros((len(self.weights), size, size))  # the weight of yⁱ xʲ
        table[:, [t.count(1) for t in self.terms], [t.count(0) for t in self.terms]] = self.weights
        across, up = (np.vander(nodes / self.unit, size, increasing=True) for nodes in (xs, ys))
        a = np.zeros((len(self.classes), len(ys), len(xs)))
        np.matmul(up @ table, across.T, out=a[-len(table) :])
        return a


def _one_hot(targets: Ints) -> tuple[Ints, Floats]:
    classes = np.unique(targets)
    return classes, (classes[:, None] == targets).astype(float)


def _rows(classes: Ints) -> int:
    """Of weights."""
    return 1 if len(classes) == 2 else len(classes)


def _per_unit(weights: Floats, s: float) -> Floats:
    """The weights of the products of x / s, from those of the features."""
    return np.column_stack([weights[:, 0], s * weights[:, 1:]])


@dataclass(frozen=True)
class Logistic(Iterative, SharedSweep):
    name = "logistic"
    title = tr_later("Logistic regression")
    description = tr_later("Learns each class's probability directly.")
    task = Task.CLASSIFICATION
    fit_type = LogisticFit
    max_points = 200_000
    objective = "E"
    shared = "lam"
    fine_stops = False
    isotropic = False

    degree: int = declare(
        1,
        Number(
            tr_later("Degree"),
            tr_later("Products of the inputs let the boundary bend."),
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
            tr_later("Steps"),
            tr_later("The most steps downhill."),
            1,
            2000,
            whole=True,
            scale="log",
            limits=(1, 10_000),
            flexibility=1,
        ),
    )
    scale: float = declare(
        1.0,
        Number(
            tr_later("Scale"),
            tr_later("Divides each further factor of a product, so that one λ suits all powers."),
            0.1,
            10,
            "s",
            scale="log",
            limits=(1e-150, 1e150),
            units=1,
            measure="spread",
            flexibility=-1,
        ),
    )

    def declaration(self, name: str) -> Param:
        param = super().declaration(name)
        return as_penalty(param, 2) if name == "lam" else param

    def applies(self, name: str) -> bool:
        return name != "scale" or self.degree > 1

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """A λ that is named alone is scikit-learn's 1/C, on plain products."""
        return super().updated({"scale": 1, **changes} if "lam" in changes else changes)

    # These two see only the settings that apply, and `scale` must follow the units at degree 1 too.
    def rescaled(self, old: Scale, new: Scale, digits: int = 10) -> Self:
        return Settings.rescaled(self.set("degree", 2), old, new, digits).set("degree", self.degree)

    def with_defaults_of(self, before: Settings, old: Scale, new: Scale) -> Self:
        bent = Settings.with_defaults_of(self.set("degree", 2), before.set("degree", 2), old, new)
        return bent.set("degree", self.degree)

    @property
    def takes_bytes(self) -> bool:
        return True  # its features are a copy already, and it refuses a larger table unread

    def check(self, problem: Problem) -> None:
        super().check(problem)
        features = math.comb(problem.inputs.shape[1] + self.degree, self.degree) - 1
        if self.degree == 1 and features <= _MAX_FEATURES:
            self.check_count(problem, _MAX_NUMBERS // features)
        if features > (most := min(_MAX_FEATURES, _MAX_NUMBERS // len(problem))):
            text = trn(
                "Degree {degree} on {count:,} input makes more than the {most:,} features "
                "that it takes here. Lower the degree, or use fewer inputs.",
                "Degree {degree} on {count:,} inputs makes more than the {most:,} features "
                "that it takes here. Lower the degree, or use fewer inputs.",
                problem.inputs.shape[1],
                degree=self.degree,
                most=most,
            )
            raise PlaygroundError(text)
        if self.steps > (most := 2 * _MAX_NUMBERS // (features * len(np.unique(problem.targets)))):
            text = tr("With so many weights it can keep up to {most:,} steps.", most=most)
            raise PlaygroundError(text)

    def _features(self, problem: Problem) -> tuple[Terms, float, Floats]:
        """The products, the unit of their factors, and their values but for the constant."""
        terms = terms_up_to(self.degree, problem.inputs.shape[1])
        s = self.scale if self.degree > 1 else 1.0
        phi = s * monomials(problem.inputs / s, terms)[1:]
        if not np.abs(phi).max() < 1e150:
            text = tr(
                "The features overflow on numbers this large. "
                "Standardise the inputs, or lower the degree."
            )
            raise PlaygroundError(text)
        return terms, s, phi

    def run(self, problem: Problem) -> Run:
        classes, t = _one_hot(problem.targets)
        terms, s, phi = self._features(problem)
        few = _rows(classes) * len(terms) <= _FEW_WEIGHTS
        white = Whitened.of(phi, self.lam, 1.0 if few else _CURVATURE)
        start = np.zeros((_rows(classes), len(white.features)))
        negligible = 0.0 if self.lam else _SEPARATED**2
        if start.size <= _FEW_WEIGHTS and self.lam:
            descent = newton_with_leap(start, white, phi, t, self.steps)
        elif start.size <= _FEW_WEIGHTS:
            descent = newton(start, white.features, t, white.penalty, self.steps, negligible)
        else:
            objective = partial(error, phi=white.features, t=t, penalty=white.penalty)
            descent = descend(objective, start, self.steps, 1e-14, negligible)

        last = len(descent.path) - 1
        warnings, unfinished = [], []
        if self.degree > 1 and len(white.features) < len(terms):
            text = tr(
                "At these points only {clear:,} of the {count:,} features can be told apart. "
                "Standardise the inputs, lower the degree or raise λ.",
                clear=len(white.features) - 1,
                count=len(phi),
            )
            warnings.append(text)
        if self.lam == 0 and descent.values[-1] < _SEPARATED:
            descent = replace(descent, converged=False)
            text = tr(
                "The classes are separated, so with λ = 0 the weights would grow for ever. Raise λ."
            )
            unfinished.append(text)
        elif not descent.converged:
            text = trn(
                "E was still falling after {count:,} step. Allow more steps, or raise λ.",
                "E was still falling after {count:,} steps. Allow more steps, or raise λ.",
                last,
            )
            unfinished.append(text)

        outcome = partial(LogisticFit, converged=descent.converged)

        def at(step: int) -> LogisticFit:
            weights = _per_unit(descent.path[step] @ white.mixing, s)
            # Whoever stops early does not want the run to go further.
            said = (*warnings, *unfinished) if step == last else tuple(warnings)
            loss = descent.values[step]
            return outcome(terms, s, weights, loss, step, last, classes=classes, warnings=said)

        return Run(at, last, np.column_stack([np.arange(last + 1), descent.values]))

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Floats) -> Floats:
        """E has one minimum, and Newton's method is quickly there from that of a larger λ.

        Where the result depends on the way, it is left to `run`: with λ = 0, with few steps, and
        from where rounding keeps it from the minimum.
        """
        found = np.full((len(values), len(queries)), np.nan)
        classes, t = _one_hot(problem.targets)
        terms, s, phi = self._features(problem)
        zeros = np.zeros((_rows(classes), len(terms)))
        if len(values) == 1 or self.steps < self.default("steps") or zeros.size > _FEW_WEIGHTS:
            return found
        rows = np.argsort(values)[::-1][: np.count_nonzero(values)]
        each = minima(zeros, phi, t, np.take(values, rows)) if len(rows) else []
        for row, weights in zip(rows, each, strict=False):
            fit = LogisticFit(terms, s, _per_unit(weights, s), np.nan, 0, 0, classes=classes)
            found[row] = fit.predict(queries)
        return found
