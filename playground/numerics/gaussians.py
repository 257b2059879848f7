"""Gaussian densities that stay finite: with one point, on a line, and in units of any size."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from playground.core.arrays import Floats, Mask

# The least variance in any direction, as a share of the squared scales.
_LEAST_VARIANCE, _LEAST_DIAGONAL = 1e-12, 1e-30


def mean_of(x: Floats) -> Floats:
    """Of the rows. It is exact in a constant column, whose variance is then exactly 0."""
    return x[0] + (x - x[0]).mean(axis=0)


@dataclass(frozen=True, eq=False)
class Gaussian:
    """Under it, z = ((x − mean) / scales) · axes / deviations is standard normal.

    Each input is measured by its own scale, so that a narrow one is not lost in rounding. An
    input whose scale is 0 never varies. It says nothing of the class, and is left out.
    """

    mean: Floats  # D
    scales: Floats  # D
    axes: Floats | None  # D × D, a column each; None where they are the inputs' own
    deviations: Floats  # D

    @classmethod
    def of(cls, mean: Floats, covariance: Floats, scales: Floats) -> Self:
        """`covariance` is D × D, or just its diagonal."""
        units = np.where(scales > 0, scales, np.inf)
        if covariance.ndim == 1:
            variances = covariance / units / units + (scales == 0)
            return cls(mean, scales, None, np.sqrt(np.maximum(variances, _LEAST_DIAGONAL)))
        variances, axes = np.linalg.eigh(covariance / units / units[:, None] + np.diag(scales == 0))
        return cls(mean, scales, axes, np.sqrt(np.maximum(variances, _LEAST_VARIANCE)))

    @property
    def flat(self) -> Mask:
        """For each axis: whether it had no spread, although other points have some."""
        return self.deviations <= np.sqrt(_LEAST_VARIANCE)

    @property
    def root(self) -> Floats:
        """R, such that the covariance is RᵀR."""
        axes = np.eye(len(self.mean)) if self.axes is None else self.axes
        return (axes * self.deviations).T * self.scales

    @property
    def covariance(self) -> Floats:
        return self.root.T @ self.root

    @property
    def log_peak(self) -> float:
        """ln of the density at the mean."""
        widths = np.sqrt(2 * np.pi) * self.scales[self.scales > 0]
        return float(-np.log(widths).sum() - np.log(self.deviations).sum())

    def whiten(self, offsets: Floats) -> Floats:
        scaled = offsets / np.where(self.scales > 0, self.scales, np.inf)
        return (scaled if self.axes is None else scaled @ self.axes) / self.deviations

    def solve(self, offsets: Floats) -> Floats:
        """Σ⁻¹ times each row."""
        z = self.whiten(offsets)
        z[self.flat & (np.abs(z) < 1)] = 0  # only rounding would be magnified there
        return z @ self.whiten(np.eye(len(self.mean))).T

    def log_density(self, x: Floats) -> Floats:
        z = self.whiten(x - self.mean)
        return self.log_peak - np.einsum("ij,ij->i", z, z) / 2

    def log_density_grid(self, xs: Floats, ys: Floats) -> Floats:
        """At each node, as p(y) · p(x | y), which takes few passes over the grid."""
        across, up = xs - self.mean[0], ys[:, None] - self.mean[1]
        (length, along), (_, aside) = np.linalg.qr(self.whiten(np.eye(2)).T / np.sqrt(2), mode="r")
        level = self.log_peak - np.square(aside * up)
        if not along:
            return level - np.square(length * across)
        z = length * across + along * up
        return np.subtract(level, np.square(z, out=z), out=z)
