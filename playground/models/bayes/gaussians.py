"""Gaussian densities that stay finite: with one point, on a line, and in units of any size."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.scaler import Scaler

# The least variance in any direction, as a share of that of all the training points.
LEAST_VARIANCE = 1e-12
_LEAST_UPRIGHT = 1e-30
# Queries are brought in to so many spreads away, where squares do not yet overflow.
_FARTHEST = 1e100
_CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 73)).view(float).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Units:
    """Coordinates in which the training points have mean 0, and the widest input variance 1."""

    origin: Floats
    size: float
    spreads: Floats  # each input's, in these units; 0 for a constant one

    @classmethod
    def of(cls, x: Floats) -> Self:
        scaler, varies = Scaler.of(x), np.ptp(x, axis=0) > 0
        assert scaler.mean is not None and scaler.spread is not None
        spreads = scaler.spread * varies
        size = float(spreads.max()) or 1.0
        return cls(np.where(varies, scaler.mean, x[0]), size, spreads / size)

    def apply(self, x: Floats, axis: int | slice = slice(None)) -> Floats:
        reach = _FARTHEST * np.where(self.spreads > 0, self.spreads, 1)[axis]
        return np.clip((x - self.origin[axis]) / self.size, -reach, reach)

    def undo(self, points: Floats) -> Floats:
        return points * self.size + self.origin


@dataclass(frozen=True, eq=False)
class Gaussian:
    """Under it, z = ((x − mean) / scales) · axes / deviations is standard normal."""

    mean: Floats  # D
    scales: Floats  # D
    axes: Floats | None  # D × D, a column each; None where they are the inputs' own
    deviations: Floats  # D
    flat: bool = False  # whether it had no spread in a direction where other points have some

    @classmethod
    def diagonal(cls, mean: Floats, variances: Floats) -> Self:
        return cls(mean, np.ones(len(mean)), None, np.sqrt(np.maximum(variances, _LEAST_UPRIGHT)))

    @classmethod
    def full_covariance(cls, mean: Floats, offsets: Floats, shrinkage: float, units: Units) -> Self:
        """With the covariance (1 − s) S + s (tr S / D) I, where S is that of the offsets."""
        added = np.sqrt(shrinkage * np.square(offsets).mean())
        # Each input is measured by its own spread, so that a narrow one is not lost in rounding.
        scales = np.hypot(units.spreads, added)
        constant = scales == 0
        scales[constant] = 1.0
        scaled = offsets / scales
        covariance = (1 - shrinkage) / len(scaled) * (scaled.T @ scaled)
        # An input that never varies says nothing of the class, so all get the same variance there.
        covariance += np.diag(np.square(added / scales) + constant)
        variances, axes = np.linalg.eigh(covariance)
        flat = bool(variances[0] < LEAST_VARIANCE)
        return cls(mean, scales, axes, np.sqrt(np.maximum(variances, LEAST_VARIANCE)), flat)

    def moved_to(self, mean: Floats) -> Self:
        return replace(self, mean=mean)

    def whiten(self, offsets: Floats) -> Floats:
        scaled = offsets / self.scales
        return (scaled if self.axes is None else scaled @ self.axes) / self.deviations

    @property
    def log_peak(self) -> float:
        """ln of the density at the mean."""
        widths = np.log(self.scales).sum() + np.log(self.deviations).sum()
        return float(-widths - len(self.mean) / 2 * np.log(2 * np.pi))

    def log_density(self, x: Floats) -> Floats:
        z = self.whiten(x - self.mean)
        return self.log_peak - np.einsum("ij,ij->i", z, z) / 2

    def log_density_on_plane(self, across: Floats, up: Floats) -> Floats:
        """For coordinates that broadcast, as p(up) · p(across | up): a grid costs little."""
        across, up = across - self.mean[0], up - self.mean[1]
        first, second = self.whiten(np.eye(2)) / np.sqrt(2)
        length = np.hypot(*first)
        along, aside = first / length @ second, first / length @ [second[1], -second[0]]
        level = self.log_peak - np.square(aside * up)
        if self.axes is None:
            return level - np.square(length * across)
        z = length * across + along * up
        return np.subtract(level, np.square(z, out=z), out=z)

    @property
    def root(self) -> Floats:
        """R, such that the covariance is RᵀR."""
        axes = np.eye(len(self.mean)) if self.axes is None else self.axes
        return (axes * self.deviations).T * self.scales

    def ellipse(self, radius: float) -> Floats:
        """On a plane: the points so many standard deviations from the mean."""
        return self.mean + radius * _CIRCLE @ self.root
