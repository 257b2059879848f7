"""The settings and the fit of logistic regression."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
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
from playground.models.capacity import Nested
from playground.models.contract import Problem
from playground.models.declarations import as_penalty, declare_lambda
from playground.models.logistic.algorithm import (
    NEGLIGIBLE,
    activations,
    error,
    gradient,
    log_odds,
    newton,
)
from playground.models.logistic.minima import (
    left_out,
    minima,
    minimum,
    newton_with_leap,
    zero_weights,
)
from playground.models.posteriors import Posterior, finite, softmax
from playground.numerics.optimisers import Descent, descend
from playground.numerics.products import Terms, Whitened, monomials

_MAX_FEATURES, _MAX_NUMBERS = 1000, 20_000_000
_FEW_WEIGHTS = 300  # past this the Hessian costs more than it saves, and L-BFGS estimates it
_CURVATURE = 0.001  # p (1 − p) is about so small near the minimum. L-BFGS is slow to find that out
_SEPARATED = 1e-6  # without a penalty, an E this low is on its way to 0
_TIE = 1e-6  # between two activations


@dataclass(frozen=True, eq=False)
class LogisticFit(Posterior):
    terms: Terms
    origin: Floats
    unit: Floats
    weights: Floats  # of the `products`. With two classes, only the second has a row
    objective: float
    step: int
    last: int

    def products(self, inputs: Floats) -> Floats:
        return monomials((inputs - self.origin) / self.unit, self.terms)

    def activations(self, inputs: Floats) -> Floats:
        a = np.empty((len(self.classes), len(inputs)))
        for rows in batches(len(inputs), len(self.terms)):
            a[:, rows] = activations(self.weights, self.products(inputs[rows]))
        return finite(a)

    def activation_grid(self, xs: Floats, ys: Floats) -> Floats:
        size = len(self.terms[-1]) + 1
        table = np.zeros((len(self.weights), size, size))  # the weight of yⁱ xʲ
        table[:, [t.count(1) for t in self.terms], [t.count(0) for t in self.terms]] = self.weights
        across, up = (
            np.vander((nodes - origin) / unit, size, increasing=True)
            for nodes, origin, unit in zip((xs, ys), self.origin, self.unit, strict=True)
        )
        a = np.zeros((len(self.classes), len(ys), len(xs)))
        np.matmul(up @ table, across.T, out=a[-len(table) :])
        return a


def _one_hot(targets: Ints) -> tuple[Ints, Floats]:
    classes = np.unique(targets)
    return classes, (classes[:, None] == targets).astype(float)


def _error_and_gradient(w: Floats, phi: Floats, t: Floats, penalty: Floats) -> tuple[float, Floats]:
    odds = log_odds(w, phi, t)
    return error(odds, w, penalty), gradient(softmax(odds), w, phi, t, penalty)


def _clear_winners(classes: Ints, a: Floats) -> Floats:
    """NaN in a near tie, which another way to the same minimum might decide otherwise."""
    second, first = np.sort(a, axis=0)[-2:]
    return np.where(first - second > _TIE, classes[a.argmax(axis=0)], np.nan)


def _predictions(classes: Ints, white: Whitened, each: Floats, queries: Floats) -> Floats:
    """For each set of weights on the whitened features."""
    found = np.empty((len(each), len(queries)))
    for rows in batches(len(queries), len(white.terms)):
        products = monomials((queries[rows] - white.origin) / white.unit, white.terms)
        for predicted, w in zip(found, each, strict=True):
            predicted[rows] = _clear_winners(classes, activations(w @ white.mixing, products))
    return found


@dataclass(frozen=True)
class Logistic(Iterative, SharedSweep, Nested):
    name = "logistic"
    title = tr_later("Logistic regression")
    description = tr_later("Learns each class's probability directly.")
    task = Task.CLASSIFICATION
    fit_type = LogisticFit
    max_points = 200_000
    objective = "E"
    shared = "lam"
    size = "degree"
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

    @property
    def divisor(self) -> float:
        """s, which has no part in degree 1."""
        return self.scale if self.degree > 1 else 1.0

    def _whitened(self, problem: Problem) -> Whitened:
        largest, s = np.abs(problem.inputs).max(), self.divisor
        if not max(largest, s * (largest / s) ** self.degree) < 1e150:
            text = tr(
                "The features overflow on numbers this large. "
                "Standardise the inputs, or lower the degree."
            )
            raise PlaygroundError(text)
        return Whitened.of(problem.inputs[:], self.degree, s)

    def _descent(self, white: Whitened, t: Floats) -> tuple[Descent, Floats]:
        """From 0. The matrix turns its weights into those of the products."""
        start, penalty = zero_weights(white, t), white.penalty(self.lam)
        if start.size > _FEW_WEIGHTS:
            scales = (1 + penalty[:, None] / _CURVATURE) ** -0.5
            phi, penalty = scales * white.features, penalty * scales[:, 0] ** 2
            objective = partial(_error_and_gradient, phi=phi, t=t, penalty=penalty)
            negligible = 0.0 if self.lam else NEGLIGIBLE
            return descend(objective, start, self.steps, 1e-14, negligible), scales * white.mixing
        if self.lam:
            return newton_with_leap(white, t, self.lam, self.steps), white.mixing
        return newton(start, white.features, t, penalty, self.steps), white.mixing

    def run(self, problem: Problem) -> Run:
        (classes, t), white = _one_hot(problem.targets), self._whitened(problem)
        descent, mixing = self._descent(white, t)
        last = len(descent.path) - 1
        warnings, unfinished = [], []
        if self.degree > 1 and white.lacks_features(self.lam):
            text = tr(
                "At these points only {clear:,} of the {count:,} features can be told apart. "
                "Standardise the inputs, lower the degree or raise λ.",
                clear=len(white.features) - 1,
                count=len(white.terms) - 1,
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

        outcome = partial(LogisticFit, white.terms, white.origin, white.unit, classes=classes)

        def at(step: int) -> LogisticFit:
            weights, loss = descent.path[step] @ mixing, descent.values[step]
            # Whoever stops early does not want the run to go further.
            said = (*warnings, *unfinished) if step == last else tuple(warnings)
            return outcome(weights, loss, step, last, converged=descent.converged, warnings=said)

        return Run(at, last, np.column_stack([np.arange(last + 1), descent.values]))

    def _finds_minimum(self, problem: Problem, classes: Ints) -> bool:
        """Whether `run` ends at E's one minimum if λ > 0, so that any way there will do."""
        weights = math.comb(problem.inputs.shape[1] + self.degree, self.degree)
        weights *= 1 if len(classes) == 2 else len(classes)
        return self.steps >= self.default("steps") and weights <= _FEW_WEIGHTS

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Floats) -> Floats:
        found = np.full((len(values), len(queries)), np.nan)
        classes, t = _one_hot(problem.targets)
        if any(values) and self._finds_minimum(problem, classes):
            white = self._whitened(problem)
            found = _predictions(classes, white, minima(white, t, values), queries)
        return found

    def predict_for_sizes(self, sizes: Sequence[int], problem: Problem, queries: Floats) -> Floats:
        found = np.full((len(sizes), len(queries)), np.nan)
        (classes, t), a = _one_hot(problem.targets), None
        for row in np.argsort(sizes) if self.lam else ():
            model = replace(self, degree=sizes[row])
            if not model._finds_minimum(problem, classes):
                break
            with suppress(PlaygroundError):
                model.check(problem)
                white = model._whitened(problem)
                w = minimum(white, t, self.lam, a)
                found[row], a = _predictions(classes, white, w[None], queries), w @ white.features
        return found

    def leave_one_out(self, values: Sequence[float], problem: Problem) -> Floats:
        found = np.full((len(values), len(problem)), np.nan)
        classes, t = _one_hot(problem.targets)
        if any(values) and self._finds_minimum(problem, classes):
            each = left_out(self._whitened(problem), t, values)
            found = np.array([_clear_winners(classes, a) for a in each])
        return found
