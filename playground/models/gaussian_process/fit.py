"""The posterior: its mean, its spread, and curves drawn from it."""

from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Array, Floats, batches
from playground.kernels import Kernel
from playground.models.expansions import expand, same_inputs
from playground.models.gaussian_process import algorithm
from playground.models.gaussian_process.span import Span
from playground.models.kernel_ridge.factors import low_rank
from playground.models.regressors import Evidence, Uncertain
from playground.numerics.linalg.covariances import Covariance, Spectral


@dataclass(frozen=True, eq=False, kw_only=True)
class Posterior(Uncertain, Evidence):
    """The prior covariance is signal² times the kernel, and C has that factor divided out."""

    kernel: Kernel
    signal: float
    C: Covariance
    span: Span | None  # with it, a query among the points costs r terms and not N
    inputs: Array
    mean: float  # of the training targets
    t: Floats  # those targets, less their mean
    alpha: Floats
    fitted: Floats  # the predictions for the inputs, which would take N² terms to work out

    def predict(self, inputs: Array) -> Floats:
        if same_inputs(inputs, self.inputs):
            return self.fitted.copy()
        found = np.full(len(inputs), np.nan)
        if self.span:
            weights = self.alpha @ self.span.U
            for rows in batches(len(inputs), len(weights)):
                found[rows] = weights @ self.span.k_star(inputs[rows])
        rest = np.isnan(found)
        found[rest] = expand(self.kernel, inputs[rest], self.inputs, self.alpha)
        return self.mean + found

    def std(self, inputs: Array) -> Floats:
        found = np.full(len(inputs), np.nan)
        if self.span:
            assert isinstance(self.C, Spectral)
            along_axes = replace(self.C, U=np.eye(len(self.C.s)))
            for rows in batches(len(inputs), len(self.C.s)):
                k_star, prior = self.span.k_star(inputs[rows]), self.kernel.diag(inputs[rows])
                found[rows] = algorithm.variance(along_axes, k_star, prior)
        rest = np.flatnonzero(np.isnan(found) & self.kernel.valid)
        for some in batches(len(rest), len(self.inputs) // 4):
            queries = inputs[rest[some]]
            k_star = self.kernel.gram(queries, self.inputs).T
            found[rest[some]] = algorithm.variance(self.C, k_star, self.kernel.diag(queries))
        return self.signal * np.sqrt(found)

    def log_marginal_likelihood(self) -> float:
        if not self.kernel.valid:
            return np.nan
        in_signals = algorithm.log_marginal_likelihood(self.C, self.t / self.signal)
        return float(in_signals - len(self.t) * np.log(self.signal))

    def draws(self, inputs: Floats, z: Floats) -> Floats:
        """Curves from the posterior, a column for each column of the standard normal z."""
        k_star = self.kernel.gram(inputs, self.inputs).T
        factor = low_rank(self.kernel, inputs, len(inputs))
        assert factor is not None
        # Smooth curves lie in a small subspace, where the square root is quickly found.
        Q, R = np.linalg.qr(factor[0])
        covariance = algorithm.covariance(self.C, k_star @ Q, R @ R.T)
        if not np.isfinite(covariance).all():
            return np.full_like(z, np.nan)
        deviations = self.signal * Q @ algorithm.sample(covariance, Q.T @ z)
        return (self.mean + self.alpha @ k_star)[:, None] + deviations
