"""What multiple kernel learning gives: an SVM on a mixture of centred kernels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import iadd

import numpy as np

from playground.core.arrays import Array, Floats
from playground.kernels import Kernel
from playground.models.mkl.algorithm import Stage
from playground.models.svm.fit import SVMFit
from playground.numerics.gram_rows import Rows


def shifted(inputs: Array, origin: Floats | None) -> Array:
    return inputs if origin is None else inputs - origin


@dataclass(frozen=True, eq=False)
class Centring:
    terms: tuple[Kernel, ...]
    inputs: Array  # those that it was measured on
    origin: Floats | None  # their mean, if they are vectors
    means: Floats  # of each term's Gram matrix, which takes N² work

    def serves(self, terms: tuple[Kernel, ...], inputs: Array) -> bool:
        """Whether so few points have moved that a draft need not measure it again."""
        alike = terms == self.terms and inputs.shape == self.inputs.shape
        return alike and bool(np.mean(inputs != self.inputs) <= 0.001)

    def scales(self, grams: Sequence[Rows]) -> Floats:
        """sₘ, the mean diagonal of each centred Gram matrix. What is only rounding is 0."""
        sizes = np.array([k.diag.mean() for k in grams])
        scales = sizes - self.means
        return np.where(scales > 1e-13 * np.abs(sizes) + 1e-290, scales, 0.0)


@dataclass(frozen=True, eq=False)
class Mixture(Kernel):
    """Σₘ weightₘ kₘ(x − origin, z − origin)."""

    of: tuple[Kernel, ...]
    weights: tuple[float, ...]
    origin: Floats | None

    @property
    def parts(self) -> tuple[Kernel, ...]:
        return self.of

    def _used(self) -> list[tuple[Kernel, float]]:
        pairs = list(zip(self.of, self.weights, strict=True))
        return [(k, w) for k, w in pairs if w] or pairs

    def gram(self, a: Array, b: Array) -> Floats:
        a, b = shifted(a, self.origin), shifted(b, self.origin)
        return np.add.reduce([w * k.gram(a, b) for k, w in self._used()])

    def diag(self, a: Array) -> Floats:
        return np.add.reduce([w * k.diag(shifted(a, self.origin)) for k, w in self._used()])

    def expand(self, queries: Array, points: Array, weights: Floats) -> Floats:
        queries, points = shifted(queries, self.origin), shifted(points, self.origin)
        return np.add.reduce([k.expand(queries, points, w * weights) for k, w in self._used()])

    def expand_on_grid(self, xs: Floats, ys: Floats, points: Floats, weights: Floats) -> Floats:
        assert self.origin is not None
        xs, ys, points = xs - self.origin[0], ys - self.origin[1], points - self.origin
        grids = (k.expand_on_grid(xs, ys, points, w * weights) for k, w in self._used())
        return reduce(iadd, grids)


@dataclass(frozen=True, eq=False, kw_only=True)
class MKLFit(SVMFit):
    stage: Stage
    centring: Centring
    scales: Floats  # sₘ
    even_start: bool  # whether it is the first of a run
    final: bool
