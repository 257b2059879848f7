"""Kernel PCA: principal components in a kernel's feature space, from the Gram matrix alone.

    K̃ = K less its row and column means, plus its overall mean
    K̃ αⱼ = λⱼ αⱼ,  ‖αⱼ‖² = 1 / λⱼ
    zⱼ(x) = Σᵢ αᵢⱼ k̃(x, xᵢ)

The reconstruction error is measured in feature space: ‖φ(x) − μ‖² − Σⱼ zⱼ².
"""

from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Array, Floats, stable_uniform
from playground.core.contours import level_lines
from playground.core.errors import NeedsPoints, PlaygroundError
from playground.core.marks import Curve, Detail, Field, Mark, Note, View
from playground.core.text import subscript
from playground.kernels import Kernel
from playground.models.contract import Problem
from playground.models.pca.fit import MOST_BARS, PCAFit
from playground.models.pca.solvers import EPSILON, landmarks, leading_eigenpairs, remembered

MAX_POINTS = 5000
# More components than this take a full factorisation, which is too slow past so many points.
MANY_COMPONENTS, MAX_POINTS_FOR_MANY = 150, 1600
_QUICK_POINTS = 150
_LEVELS = np.linspace(-0.9, 0.9, 7)


@dataclass(frozen=True, eq=False)
class Axes:
    """Axes in feature space, and the mean μ there, as weighted sums of φ at some S points."""

    support: Array
    alpha: Floats  # S × M
    mean: Floats  # S
    offsets: Floats  # M: each axis · μ
    mean_square: float  # ‖μ‖²
    coordinates: Floats  # N × M, of the training points
    squares: Floats  # N: their ‖φ(x) − μ‖²
    converged: bool = True


def kernel_pca(problem: Problem, kernel: Kernel, wanted: int) -> "KernelPCAFit":
    x = problem.inputs
    if len(x) > MAX_POINTS:
        raise PlaygroundError(
            f"Kernel PCA takes up to {MAX_POINTS:,} training points, and there are {len(x):,}. "
            "Use fewer, or the linear kernel."
        )
    if wanted > MANY_COMPONENTS and len(x) > MAX_POINTS_FOR_MANY:
        raise PlaygroundError(
            f"Past {MAX_POINTS_FOR_MANY:,} points, kernel PCA keeps up to "
            f"{MANY_COMPONENTS} components."
        )
    # Rounding the count up lets a whole stretch of the slider share one factorisation.
    count = MOST_BARS if wanted <= MOST_BARS else max(50, wanted)
    axes = remembered(x, (kernel, count), lambda: _exact_axes(kernel, x, count))
    if axes.alpha.shape[1] == 0:
        raise NeedsPoints(
            f"To the kernel {kernel} the training points all look alike, so it finds no axis."
        )
    return KernelPCAFit(problem, kernel, axes, wanted)


def _exact_axes(kernel: Kernel, x: Array, count: int) -> Axes:
    n = len(x)
    gram = kernel.matrix(x, batch_width=n // 6)
    size = float(max(gram.max(), -gram.min())) or 1.0
    means = gram.mean(axis=1)
    gram -= means
    gram -= (means - means.mean())[:, None]
    squares = gram.diagonal().copy()
    gram /= size
    values, vectors, converged = leading_eigenpairs(gram, count)
    real = values > 8 * EPSILON * n  # the others are rounding, or negative
    lengths, vectors = np.sqrt(values[real] * size), vectors[:, real]
    # Weights that add up to 0 do the centring of k̃, but for one constant on each axis.
    alpha = (vectors - vectors.mean(axis=0)) / lengths
    mean = np.full(n, 1 / n)
    return Axes(x, alpha, mean, means @ alpha, means.mean(), vectors * lengths, squares, converged)


def sketched_kernel_pca(problem: Problem, kernel: Kernel, wanted: int) -> "KernelPCAFit | None":
    """Plain PCA in the span of a few landmarks, if they hold nearly all of the variance."""
    x = problem.inputs
    if not kernel.valid or not _QUICK_POINTS < len(x) <= MAX_POINTS:
        return None
    rows, features = landmarks(kernel, x)
    centre = features.mean(axis=0)
    centred = features - centre
    squares = kernel.diag(x) - 2 * features @ centre + centre @ centre
    values, vectors = np.linalg.eigh(centred.T @ centred)
    if len(rows) <= 2 * wanted or not values.sum() > 0.9 * squares.sum() > 0:
        return None
    vectors = vectors[:, values > 1e-9 * values[-1]][:, ::-1][:, : max(wanted, MOST_BARS)]
    weights = np.linalg.solve(features[rows].T, np.column_stack([centre, vectors]))
    alpha, mean = weights[:, 1:], weights[:, 0]
    axes = Axes(x[rows], alpha, mean, centre @ vectors, centre @ centre, centred @ vectors, squares)
    return KernelPCAFit(problem, kernel, axes, wanted)


class KernelPCAFit(PCAFit):
    def __init__(self, problem: Problem, kernel: Kernel, axes: Axes, wanted: int) -> None:
        variances = np.square(axes.coordinates).sum(axis=0)
        # Negative eigenvalues can bring the trace below the sum of the positive ones.
        super().__init__(variances, max(axes.squares.sum(), variances.sum()), wanted)
        # Each point keeps its lot as it moves, so one point can hardly turn an axis round.
        kept = slice(self.kept)
        leaning = (stable_uniform(problem.ids, 0) - 0.5) @ axes.coordinates[:, kept]
        signs = np.where(leaning < 0, -1, 1)
        self._kernel, self.converged = kernel, axes.converged
        self._axes = replace(
            axes,
            alpha=axes.alpha[:, kept] * signs,
            offsets=axes.offsets[kept] * signs,
            coordinates=axes.coordinates[:, kept] * signs,
        )
        if not kernel.valid:
            self.warnings += (
                "This kernel is not valid, so it may have no feature space: negative eigenvalues "
                "are left out, and the shares and errors are only a guide.",
            )
        if not axes.converged:
            self.warnings += ("The axes did not settle: their variances are too nearly equal.",)

    def predict(self, inputs: Array) -> Floats:
        axes = self._axes
        return self._kernel.expand(inputs, axes.support, axes.alpha) - axes.offsets

    def losses(self, inputs: Array) -> Floats:
        axes = self._axes
        sums = self._kernel.expand(inputs, axes.support, np.column_stack([axes.mean, axes.alpha]))
        squares = self._kernel.diag(inputs) - 2 * sums[:, 0] + axes.mean_square
        return _left_over(squares, sums[:, 1:] - axes.offsets)

    def fitted(self, inputs: Array) -> tuple[Floats, Floats]:
        return self._axes.coordinates, _left_over(self._axes.squares, self._axes.coordinates)

    def marks(self, view: View) -> list[Mark]:
        axes, view = self._axes, view.at_most(40_000)
        (z,) = self._kernel.expand_on_grid(view.xs, view.ys, axes.support, axes.alpha[:, -1:])
        z = (z - axes.offsets[-1]) / np.abs(axes.coordinates[:, -1]).max()
        return [
            Field("component", 0.5 + 0.5 * np.clip(z, -1, 1), view.box),
            Curve("level", level_lines(view.xs, view.ys, z, _LEVELS)),
        ]

    def details(self) -> list[Detail]:
        note = f"Along each line on a plane, z{subscript(self.kept)} stays the same."
        return [*super().details(), Note(note)]


def _left_over(squares: Floats, coordinates: Floats) -> Floats:
    return np.maximum(squares - np.square(coordinates).sum(axis=1), 0)
