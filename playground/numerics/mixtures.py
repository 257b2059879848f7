"""The sums that a Gaussian mixture spends its time on. x is N × D, centred and of unit size.

With a first axis more on everything but x, several runs go side by side.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from playground.core.arrays import Floats, batches

_LEAST_LOG_SHARE = -100.0  # so that no component's share of the points is exactly 0
_FEW_INPUTS = 12
_WIDEST = 3000  # of a batch: a matrix product needs a hundred rows at a time to reach its speed


@dataclass(frozen=True, eq=False)
class Components:
    weights: Floats  # K
    means: Floats  # K × D
    axes: Floats | None  # K × D × D, a column each; None where they are the inputs' own
    variances: Floats  # K × D, along the axes
    unbounded: Floats  # what the variances would be without their floor

    def __getitem__(self, which: Any) -> Self:
        """Some of the runs, or some of one run's components."""
        parts: list[Any] = [None if part is None else part[which] for part in vars(self).values()]
        return type(self)(*parts)


def log_joint(x: Floats, mixture: Components) -> Floats:
    """ln πₖ N(xᵢ | μₖ, Σₖ), K × N."""
    d, weights = x.shape[1], mixture.weights
    mu, variances = mixture.means.reshape(-1, d), mixture.variances.reshape(-1, d)
    peaks = np.log(weights).reshape(-1, 1) - np.log(2 * np.pi * variances).sum(1, keepdims=True) / 2
    found = np.empty((len(mu), len(x)))
    if mixture.axes is None:
        slopes = mu / variances
        peaks -= (slopes * mu).sum(axis=1, keepdims=True) / 2
        for rows in batches(len(x), max(d, len(mu))):
            part = x[rows].T
            found[:, rows] = peaks + slopes @ part - (0.5 / variances) @ np.square(part)
    else:
        whiten = mixture.axes.reshape(-1, d, d).swapaxes(1, 2) / np.sqrt(2 * variances)[..., None]
        shifts = (whiten @ mu[..., None]).reshape(-1, 1)
        for rows in batches(len(x), min(4 * mu.size, _WIDEST)):
            z = whiten.reshape(-1, d) @ x[rows].T
            z -= shifts
            z = z.reshape(len(mu), d, -1)
            np.subtract(peaks, np.einsum("kdn,kdn->kn", z, z), out=found[:, rows])
    return found.reshape(*weights.shape, len(x))


def normalised(logs: Floats) -> tuple[Floats, Floats]:
    """exp(logs) as shares that sum to 1 over the components, and ln of that sum. Reuses `logs`."""
    largest = logs.max(axis=-2, keepdims=True)
    logs -= largest
    shares = np.exp(np.maximum(logs, _LEAST_LOG_SHARE, out=logs), out=logs)
    total = shares.sum(axis=-2, keepdims=True)
    shares /= total
    return shares, (largest + np.log(total))[..., 0, :]


def scatter(x: Floats, r: Floats, means: Floats) -> Floats:
    """Σᵢ rᵢₖ (xᵢ − μₖ)(xᵢ − μₖ)ᵀ, K × D × D, where μₖ is the mean under those weights."""
    d = x.shape[1]
    sums = -r.sum(axis=-1)[..., None, None] * means[..., :, None] * means[..., None, :]
    # Among many inputs, most shares are often too small to change a sum.
    if d > _FEW_INPUTS and (felt := r > 1e-22 * r.max(axis=-1, keepdims=True)).mean() < 0.4:
        for own in np.ndindex(r.shape[:-1]):
            members = np.flatnonzero(felt[own])
            for some in batches(len(members), d):
                weighted = x.T.take(members[some], axis=1) * np.sqrt(r[own][members[some]])
                sums[own] += weighted @ weighted.T
        return sums
    for rows in batches(len(x), 4 * means.size):
        weighted = r[..., None, rows] * x[rows].T
        sums += (weighted.reshape(means.size, -1) @ x[rows]).reshape(*means.shape, d)
    return sums


def diagonal_scatter(x: Floats, r: Floats, means: Floats) -> Floats:
    """The diagonal of `scatter`, K × D."""
    sums = -r.sum(axis=-1)[..., None] * np.square(means)
    for rows in batches(len(x), x.shape[1]):
        sums += r[..., rows] @ np.square(x[rows])
    return sums
