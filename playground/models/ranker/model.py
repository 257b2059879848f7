"""The kernel ranker: its settings and its fit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.errors import NeedsPoints
from playground.core.messages import tr, tr_later
from playground.core.params import Number, Param, declare
from playground.core.task import Task
from playground.kernels import Kernel
from playground.models.capabilities import SharedSweep, WarmStart
from playground.models.contract import Fit, Problem
from playground.models.declarations import as_penalty, declare_kernel
from playground.models.expansions import Expansion, KernelSum, Representer, expand, same_inputs
from playground.models.kernel_ridge.factors import through_pivots
from playground.models.ranker.algorithm import Product, Solution, newton
from playground.models.ranker.gram import ROUGH, Gram

_MOST_STEPS = 60
# How far E may be above its minimum, as a share of E.
_AIM, _AIM_IN_DRAG, _CONVERGED = 1e-12, 1e-7, 1e-4


@dataclass(frozen=True, eq=False, kw_only=True)
class RankerFit(Fit):
    kernel: Kernel
    inputs: Array
    alpha: Floats
    intercept: float  # b, which changes no order. It gives the training scores a mean of 0
    scores: Floats  # f at those inputs
    loss: float
    squared_norm: float
    terms: tuple[Array, Floats]  # those inputs and α; in a draft, a few that stand for them all

    def _rounded(self, f: Floats) -> Floats:
        """To about ten digits of the scores, so that rounding cannot break a true tie."""
        unit = 2.0 ** max(math.frexp(np.abs(self.scores).max())[1] - 34, -1000)
        return np.round(f / unit) * unit + 0.0

    def predict(self, inputs: Array) -> Floats:
        if same_inputs(inputs, self.inputs):
            return self._rounded(self.scores)
        return self._rounded(expand(self.kernel, inputs, *self.terms) + self.intercept)

    def regions(self, xs: Floats, ys: Floats) -> Floats:
        points, weights = self.terms
        (f,) = self.kernel.expand_on_grid(xs, ys, points, weights[:, None])
        return self._rounded(f + self.intercept)


@dataclass(frozen=True)
class Ranker(Representer, SharedSweep, WarmStart):
    name = "ranker"
    title = tr_later("Kernel ranker")
    description = tr_later("Scores points so that higher grades come first.")
    task = Task.RANKING
    fit_type = RankerFit
    shared = penalty = "lam"
    fine_stops = False
    loss_formula = r"\frac{1}{P} \sum_{g_i > g_j} \max(0, 1 - f(x_i) + f(x_j))^2"
    objective_formula = r"L + \frac{\lambda}{2} \|f\|^2"

    kernel: Kernel = declare_kernel()
    lam: float = declare(
        0.01,
        Number(
            tr_later("Regularisation"),
            tr_later("The larger, the smoother f, and the more pairs may fall short."),
            1e-5,
            10,
            symbol="λ",
            scale="log",
            limits=(1e-300, 1e300),
            flexibility=-1,
        ),
    )

    def declaration(self, name: str) -> Param:
        param = super().declaration(name)
        if name != "lam":
            return param
        if isinstance(param, Number) and any(
            slider.symbol == param.symbol for slider, _ in self.kernel.numbers().values()
        ):
            param = replace(param, symbol="")  # a kernel's decay is a λ too, so this goes by name
        return as_penalty(param, self.kernel.units, inputs=self.kernel.unit_inputs)

    def check(self, problem: Problem) -> None:
        super().check(problem)
        if np.ptp(problem.targets) == 0:
            raise NeedsPoints(tr("The training points all have one grade: ranking needs two."))

    def learn(self, problem: Problem) -> RankerFit:
        return self._fit(problem, Gram.of(self.kernel, problem.inputs), np.zeros(len(problem)))

    def draft(self, problem: Problem, earlier: Fit) -> RankerFit | None:
        """From the last α, while only the points move."""
        assert isinstance(earlier, RankerFit)
        if len(earlier.alpha) != len(problem) or earlier.kernel != self.kernel:
            return None
        x = problem.inputs
        gram = Gram.of(self.kernel, x, rough=True)
        fit = self._fit(problem, gram, earlier.alpha, _AIM_IN_DRAG)
        if gram.pivots:
            # What the pivots miss of each point's features shows far away if α is large.
            error = ROUGH**0.5 * np.linalg.norm(fit.alpha) * self.kernel.diag(x).max()
            if error <= 0.003 * np.ptp(fit.scores):
                fit = replace(
                    fit, terms=(x[gram.pivots[1]], through_pivots(gram.pivots, fit.alpha))
                )
            else:
                fit = self._fit(problem, Gram.of(self.kernel, x), fit.alpha, _AIM_IN_DRAG)
        return fit if fit.converged else None

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Array) -> Floats:
        """Each fit starts from that for the next larger λ."""
        found = np.full((len(values), len(queries)), np.nan)
        gram, alpha = Gram.of(self.kernel, problem.inputs), np.zeros(len(problem))
        for index in np.argsort(values)[::-1].tolist():
            fit = replace(self, lam=values[index])._fit(problem, gram, alpha)
            if fit.converged:
                found[index], alpha = fit.predict(queries), fit.alpha
        return found

    @np.errstate(all="ignore")
    def _fit(self, problem: Problem, gram: Gram, alpha: Floats, aim: float = _AIM) -> RankerFit:
        for found in islice(newton(gram.times, problem.targets, self.lam, alpha), _MOST_STEPS):
            if (gap := self._gap(found, gram.times)) <= aim:
                break
        warning = tr("The ranker did not converge. Raise λ, or standardise the inputs.")
        alpha, intercept, scores = gram.finished(found.alpha)
        return RankerFit(
            kernel=self.kernel,
            inputs=problem.inputs,
            alpha=alpha,
            intercept=intercept,
            scores=scores,
            loss=found.loss.value,
            squared_norm=max(float(found.alpha @ found.f), 0.0),
            terms=(problem.inputs, alpha),
            converged=gap <= _CONVERGED,
            warnings=gram.warnings + (() if gap <= _CONVERGED else (warning,)),
        )

    def _gap(self, found: Solution, K: Product) -> float:
        """E curves at least as much as its penalty, so it is within ‖∇E‖² / 2λ of its minimum."""
        slope = found.loss.gradient + self.lam * found.alpha
        return float(abs(slope @ K(slope)) / (2 * self.lam) / found.objective)

    def kernel_sums(self, fit: Fit, problem: Problem) -> list[KernelSum]:
        assert isinstance(fit, RankerFit)
        f = Expansion(np.arange(len(problem)), fit.alpha, fit.intercept)
        objective = fit.loss + self.lam / 2 * fit.squared_norm
        return [KernelSum(self.kernel, f, fit.loss, fit.squared_norm, objective)]
