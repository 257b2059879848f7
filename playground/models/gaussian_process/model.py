"""Gaussian process regression: its settings, and the way to C that suits the points."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.params import Number, Param, Scale, declare
from playground.core.task import Task
from playground.kernels import Kernel
from playground.models.capabilities import SharedSweep
from playground.models.contract import Fit, Problem
from playground.models.declarations import declare_kernel
from playground.models.expansions import Expansion, KernelSum, Representer, expand
from playground.models.gaussian_process import algorithm
from playground.models.gaussian_process.fit import Posterior
from playground.models.gaussian_process.span import Span
from playground.models.kernel_ridge.factors import keeps_digits
from playground.models.kernel_ridge.model import centred
from playground.numerics.linalg.covariances import Covariance, Spectral, Triangular

_FEW = 300  # up to so many points, all of K is as quick as a few of its rows
# Points, where all of K is needed. Work cannot stop while K is factored.
_MOST_TRIANGULAR, _MOST_SPECTRAL = 5000, 3000
_MOST_RANK = 250
_TOLERANCE = 1e-4  # the share of the targets' size by which rounding may move the curve
_RESOLUTION = 1e-13  # a smaller share of a sum is lost in its rounding


@dataclass(frozen=True)
class _Signal(Number):
    """It is in the targets' unit, over the root of any unit that the kernel's values have."""

    kernel: Kernel | None = None

    def converted(self, value: float, old: Scale, new: Scale, digits: int = 10) -> float:
        value = super().converted(value, old, new, digits)
        if self.kernel is None:
            return value
        units, inputs = -self.kernel.units // 2, self.kernel.unit_inputs
        per_input = replace(self, kernel=None, units=units, measure="reach", inputs=inputs)
        return per_input.converted(value, old, new, digits)


@dataclass(frozen=True)
class GaussianProcess(SharedSweep, Representer):
    name = "gaussian-process"
    title = tr_later("Gaussian process")
    description = tr_later("A curve with a band for its uncertainty.")
    task = Task.REGRESSION
    fit_type = Posterior
    isotropic = False
    shared = "noise"
    penalty = "noise"
    loss_formula = r"\frac{1}{2} \sum_n (f(x_n) - t_n)^2"
    objective_formula = r"L + \frac{\sigma^2}{2 s^2} \|f\|^2"

    kernel: Kernel = declare_kernel()
    noise: float = declare(
        1.0,
        Number(
            tr_later("Noise"),
            tr_later("The targets' standard deviation about the curve."),
            0.01,
            20,
            symbol="σ",
            scale="log",
            limits=(0, 1e150),
            units=1,
            measure="scatter",
            flexibility=-1,
        ),
    )
    signal: float = declare(
        1.2,
        _Signal(
            tr_later("Signal"),
            tr_later("Scales the prior: its covariance is s² times the kernel."),
            0.03,
            30,
            symbol="s",
            scale="log",
            limits=(1e-150, 1e150),
            units=1,
            measure="target",
            flexibility=1,
        ),
    )

    def declaration(self, name: str) -> Param:
        param = super().declaration(name)
        return replace(param, kernel=self.kernel) if isinstance(param, _Signal) else param

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """A kernel that is named is the whole prior covariance, unless a signal is named too."""
        return super().updated({"signal": 1.0, **changes} if "kernel" in changes else changes)

    def _lam(self, noise: float) -> float:
        """Kernel ridge's λ for the same mean."""
        return min(noise / self.signal, 1e150) ** 2

    def learn(self, problem: Problem) -> Posterior:
        x, lam = problem.inputs, self._lam(self.noise)
        mean, t = centred(problem.targets)
        safe = keeps_digits(self.kernel, x, lam)
        span = self._span(x) if safe else None
        C = span.covariance(lam) if span else self._dense(problem, lam)
        alpha = algorithm.weights(C, t)
        fitted = t - lam * alpha
        if not safe:
            missed = np.abs(expand(self.kernel, x, x, alpha) - fitted).max()
            if not missed <= _TOLERANCE * np.abs(t).max():
                raise self._no_inverse()
        invalid = tr(
            "This kernel is not valid, so it is no covariance. The curve solves the mean's "
            "equation, but there is no band, no sample and no likelihood."
        )
        return Posterior(
            kernel=self.kernel,
            signal=self.signal,
            C=C,
            span=span,
            inputs=x,
            mean=mean,
            t=t,
            alpha=alpha,
            fitted=mean + fitted,
            warnings=() if self.kernel.valid else (invalid,),
        )

    def _span(self, x: Array) -> Span | None:
        return Span.of(self.kernel, x, min(_MOST_RANK, len(x) // 8)) if len(x) > _FEW else None

    def _spectral(self, problem: Problem, lam: float) -> Spectral:
        self.check_count(problem, _MOST_SPECTRAL)
        return Spectral(*np.linalg.eigh(self.kernel.matrix(problem.inputs)), lam)

    def _dense(self, problem: Problem, lam: float) -> Covariance:
        if not self.kernel.valid:
            return self._spectral(problem, lam)
        self.check_count(problem, _MOST_TRIANGULAR)
        K = self.kernel.matrix(problem.inputs)
        floor = _RESOLUTION * K.diagonal()
        C = Triangular.of(K, lam)
        if C is None or np.any(np.square(C.L.diagonal()) <= floor):
            raise self._no_inverse()
        return C

    def _no_inverse(self) -> PlaygroundError:
        if self.noise == 0:
            return PlaygroundError(
                tr(
                    "With no noise the curve must pass through every point, and with this kernel "
                    "none can be computed. Raise the noise, or use a sharper kernel."
                )
            )
        return PlaygroundError(
            tr(
                "The noise is lost in rounding beside this prior covariance. "
                "Raise the noise, lower the signal, or standardise the inputs."
            )
        )

    def _shared(self, noises: Sequence[float], problem: Problem) -> Iterator[tuple[int, Spectral]]:
        """C for each noise that is safe to solve by, with its place among them."""
        x, lams = problem.inputs, [self._lam(noise) for noise in noises]
        if safe := [at for at, lam in enumerate(lams) if keeps_digits(self.kernel, x, lam)]:
            span = self._span(x)
            C = span.covariance(0) if span else self._spectral(problem, 0)
            yield from ((at, replace(C, v=lams[at])) for at in safe)

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Array) -> Floats:
        mean, t = centred(problem.targets)
        found = np.full((len(values), len(queries)), np.nan)
        if len(values) < 8:  # solving for each is quicker than finding the eigenvalues
            return found
        if alphas := {at: algorithm.weights(C, t) for at, C in self._shared(values, problem)}:
            weights = np.column_stack(list(alphas.values()))
            found[list(alphas)] = mean + expand(self.kernel, queries, problem.inputs, weights).T
        return found

    def leave_one_out(self, values: Sequence[float], problem: Problem) -> Floats:
        t = centred(problem.targets)[1]
        found = np.full((len(values), len(problem)), np.nan)
        for at, C in self._shared(values, problem):
            found[at] = problem.targets - algorithm.leave_one_out(C, t)
        return found

    def kernel_sums(self, fit: Fit, problem: Problem) -> list[KernelSum]:
        assert isinstance(fit, Posterior)
        f = Expansion(np.arange(len(problem)), fit.alpha, fit.mean)
        loss = float(np.square(fit.fitted - problem.targets).sum() / 2)
        norm = float(fit.alpha @ (fit.fitted - fit.mean))
        return [KernelSum(self.kernel, f, loss, norm, loss + self._lam(self.noise) / 2 * norm)]
