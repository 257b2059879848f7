"""The sums that a Gaussian mixture spends its time on. x is N × D, centred and of unit size.

With a first axis more on everything but x, several runs go side by side. With few inputs x may
have that axis too, and then each run has points of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from playground.core.arrays import Floats, batches

MOST_STACKED_INPUTS = 4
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

    @classmethod
    def joined(cls, stacks: Sequence[Self]) -> Self:
        columns = zip(*(vars(stack).values() for stack in stacks), strict=True)
        parts: list[Any] = [None if each[0] is None else np.concatenate(each) for each in columns]
        return cls(*parts)

    def __len__(self) -> int:
        return len(self.weights)

    def floored(self, floor: float) -> Self:
        return replace(self, variances=np.maximum(self.unbounded, floor))

    def __getitem__(self, which: Any) -> Self:
        """Some of the runs, or some of one run's components."""
        parts: list[Any] = [None if part is None else part[which] for part in vars(self).values()]
        return type(self)(*parts)


def log_joint(x: Floats, mixture: Components) -> Floats:
    """ln πₖ N(xᵢ | μₖ, Σₖ), K × N."""
    (*sets, n, d), weights = x.shape, mixture.weights
    mu, variances = mixture.means.reshape(*sets, -1, d), mixture.variances.reshape(*sets, -1, d)
    halves = np.full((d, 1), 0.5)  # a product with them is quicker than a sum along a short axis
    peaks = np.log(weights).reshape(*sets, -1, 1) - np.log(2 * np.pi * variances) @ halves
    k = mu.shape[-2]
    found = np.empty((*sets, k, n))
    if mixture.axes is None:
        slopes = mu / variances
        peaks -= np.vecdot(slopes, mu)[..., None] / 2
        for rows in batches(n, max(d, k)):
            part = x[..., rows, :].mT
            found[..., rows] = peaks + slopes @ part - (0.5 / variances) @ np.square(part)
    else:
        whiten = mixture.axes.reshape(*mu.shape, d).mT / np.sqrt(2 * variances)[..., None]
        # One more column, and a row of ones under x, take off the means.
        whiten = np.concatenate([whiten, -whiten @ mu[..., None]], axis=-1)
        for rows in batches(n, min(4 * k * d, _WIDEST)):
            part = np.ones((*sets, d + 1, rows.stop - rows.start))
            part[..., :d, :] = x[..., rows, :].mT
            z = (whiten.reshape(*sets, -1, d + 1) @ part).reshape(*mu.shape, -1)
            np.subtract(peaks, np.einsum("...dn,...dn->...n", z, z), out=found[..., rows])
    return found.reshape(*weights.shape, n)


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
    n, d = x.shape[-2:]
    sums = -r.sum(axis=-1)[..., None, None] * means[..., :, None] * means[..., None, :]
    if d <= MOST_STACKED_INPUTS:
        products = (x.mT[..., None, :] * x.mT[..., None, :, :]).reshape(*x.shape[:-2], -1, n)
        return sums + (r @ products.mT).reshape(sums.shape)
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
    for rows in batches(*x.shape[-2:]):
        sums += r[..., rows] @ np.square(x[..., rows, :])
    return sums
