"""k-NN by the distance in a kernel's feature space, which strings, trees and graphs have too."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array, Floats, Ints, batches
from playground.core.caching import cached_property
from playground.kernels import RBF, Kernel, Linear, Poly, Sigmoid, View
from playground.kernels.algebra import Composed, Normalized, Product, Scaled, Sum
from playground.models.knn.algorithm import kernel_neighbours
from playground.models.knn.fit import VoteFit
from playground.numerics.search.neighbours import fixed_order


@dataclass(frozen=True, eq=False, kw_only=True)
class KernelFit(VoteFit):
    kernel: Kernel

    @cached_property
    def _ranked(self) -> tuple[Ints, Array]:
        rows = fixed_order(self.points)
        return self.stand_ins[rows], self.points[rows]

    def neighbours(self, inputs: Array) -> Ints:
        rows, points = self._ranked
        return rows[kernel_neighbours(inputs, points, self.kernel, self.k)]

    def class_distances(self, xs: Floats, ys: Floats, depth: int) -> tuple[Floats, Floats]:
        kernel = self.kernel
        middles = np.column_stack([xs.mean(axis=0), ys.mean(axis=0)])
        found = np.full((len(self.classes), len(middles), depth), np.inf)
        for c, nearest in enumerate(found):
            members = self.points[self.labels == c]
            own = kernel.diag(members)
            for batch in batches(len(middles), len(members)):
                squares = own - 2 * kernel.gram(middles[batch], members)
                nearest[batch, : len(members)] = np.sort(squares)[:, :depth]
        x, y = middles.T
        offsets = np.hypot(np.abs(xs - x).max(axis=0), np.abs(ys - y).max(axis=0))
        if isinstance(kernel, Sigmoid):
            # d² is no distance, but tanh has a slope of 1 at most. Adding 4 keeps it above 0.
            return found + 4, 2 * kernel.gamma * np.hypot(*self.points.T).max() * offsets
        own = kernel.diag(middles)
        # Each node beside its tile's middle. Whole columns are quicker to work on than short rows.
        planes = np.array(np.broadcast_arrays(xs[:, None], ys, x, y))
        nodes, centres = np.split(planes.reshape(4, -1).T, 2, axis=1)
        squares = kernel.diag(nodes) - 2 * kernel.paired(nodes, centres)
        squares = squares.reshape(planes.shape[1:]) + own
        radius = 1.01 * np.sqrt(np.abs(squares).max(axis=(0, 1)) + 1e-12 * np.abs(own))
        # Far from the origin, dot products cannot tell a small tile's nodes apart.
        radius[(offsets < 1e-6 * np.hypot(x, y)) | (not kernel.valid)] = np.inf
        return np.sqrt(np.maximum(found + own[:, None], 0)), radius


def simplest(kernel: Kernel) -> Kernel:
    """The simplest kernel that puts all neighbours in the same order.

    That is quicker, and it is right even far away, where exp(−γ d²) has become 0 for every point.
    """
    if _grows_with_distance(kernel):
        return Linear()
    if isinstance(kernel, View):
        return kernel.with_part(0, simplest(kernel.of[0]))
    if isinstance(kernel, Scaled) and kernel.weight > 0:
        return simplest(kernel.of[0])
    if isinstance(kernel, Composed) and _grows_with_distance(kernel.of[0]):
        return simplest(kernel.of[1])
    return kernel


def _grows_with_distance(kernel: Kernel) -> bool:
    """Whether its d(x, z) is a rising function of ‖x − z‖ alone."""
    match kernel:
        case Linear() | Poly(degree=1):
            return True
        case Scaled(weight=0):
            return False
        case Sum() | Scaled() | Composed():
            return all(map(_grows_with_distance, kernel.parts))
    return _is_bell(kernel)


def _is_bell(kernel: Kernel) -> bool:
    """Whether k(x, z) itself is a positive, falling function of ‖x − z‖."""
    match kernel:
        case Scaled(weight=0):
            return False
        case Sum() | Scaled() | Product() | Normalized():
            return all(map(_is_bell, kernel.parts))
    return isinstance(kernel, RBF)
