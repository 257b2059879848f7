"""Principal components, among the inputs or in a kernel's feature space."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array, Floats, batches, grid_nodes
from playground.kernels import Kernel
from playground.models.capabilities import Projection


@dataclass(frozen=True, eq=False)
class PCAFit(Projection):
    spectrum: Floats
    kept: int

    def regions(self, xs: Floats, ys: Floats) -> Floats:
        """Shape (len(ys), len(xs), components)."""
        return self.predict(grid_nodes(xs, ys)).reshape(len(ys), len(xs), -1)


@dataclass(frozen=True, eq=False)
class LinearPCAFit(PCAFit):
    mean: Floats
    axes: Floats  # a row each, kept or not

    def predict(self, inputs: Floats) -> Floats:
        # One layout in memory, so that the last digit does not depend on the caller's.
        return np.subtract(inputs, self.mean, order="C") @ self.axes[: self.kept].T

    def rebuild(self, inputs: Floats) -> Floats:
        return self.mean + self.predict(inputs) @ self.axes[: self.kept]

    def losses(self, inputs: Floats) -> Floats:
        if self.kept == len(self.mean):
            return np.zeros(len(inputs))  # nothing is lost, not even rounding
        found = np.empty(len(inputs))
        for rows in batches(*inputs.shape):
            lost = inputs[rows] - self.mean
            lost -= (lost @ self.axes[: self.kept].T) @ self.axes[: self.kept]
            found[rows] = np.einsum("ij,ij->i", lost, lost)
        return found


@dataclass(frozen=True, eq=False)
class KernelPCAFit(PCAFit):
    kernel: Kernel
    inputs: Array  # the N training points, to which all the rest belongs
    alpha: Floats  # N × M
    coordinates: Floats  # N × M
    means: Floats  # N: φ·μ
    squares: Floats  # N: ‖φ − μ‖²

    @property
    def offsets(self) -> Floats:
        return self.means @ self.alpha

    def predict(self, inputs: Array) -> Floats:
        return self.kernel.expand(inputs, self.inputs, self.alpha) - self.offsets

    def losses(self, inputs: Array) -> Floats:
        """In feature space: ‖φ(x) − μ‖² − Σⱼ zⱼ²."""
        weights = np.insert(self.alpha, 0, 1 / len(self.inputs), axis=1)
        sums = self.kernel.expand(inputs, self.inputs, weights)
        squares = self.kernel.diag(inputs) - 2 * sums[:, 0] + self.means.mean()
        return np.maximum(squares - np.square(sums[:, 1:] - self.offsets).sum(axis=1), 0)

    def fitted(self, inputs: Array) -> tuple[Floats, Floats]:
        lost = self.squares - np.square(self.coordinates).sum(axis=1)
        return self.coordinates, np.maximum(lost, 0)
