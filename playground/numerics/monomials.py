"""The features of a kernel Σₖ aₖ (x·z)ᵏ, in a form that keeps its digits far from the origin."""

from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.numerics.linalg.graded import graded_triangle


@dataclass(frozen=True, eq=False)
class Polynomials:
    """Weighted sums of products of powers of (x − origin) / unit, without a constant."""

    origin: Floats  # D
    unit: Floats  # D
    powers: Ints  # P × D
    coefficients: Floats  # P, or a column of P for each polynomial

    def __call__(self, x: Floats) -> Floats:
        terms = np.ones((len(x), len(self.powers)))
        for u, p in zip(((x - self.origin) / self.unit).T, self.powers.T, strict=True):
            terms *= np.vander(u, p.max() + 1, increasing=True)[:, p]
        return terms @ self.coefficients

    def mixed(self, weights: Floats) -> "Polynomials":
        return replace(self, coefficients=self.coefficients @ weights)


def polynomial_features(a: Array, x: Floats) -> Polynomials:
    """The features of the kernel with the coefficients a, but for a constant and a rotation.

    The plain features, 1, x, x², …, all but coincide over years such as 1980 to 2020. Here they are
    multiplied out about the middle of x, and rotated so that each adds something new.
    """
    from scipy.special import comb, factorial

    width = x.shape[1]
    products = (combinations_with_replacement(range(width), k) for k in range(1, len(a)))
    powers = np.array([np.bincount(each, minlength=width) for of in products for each in of])
    origin = np.median(x, axis=0)
    unit = np.ptp(x, axis=0)
    degrees = powers.sum(axis=1)
    sizes = np.sqrt(a[degrees] * factorial(degrees) / factorial(powers).prod(axis=1))
    plain = np.tile(sizes[:, None], len(powers))  # a row for each feature
    for p, m, h in zip(powers.T, origin, unit, strict=True):
        plain *= comb(p[:, None], p) * m ** np.maximum(p[:, None] - p, 0) * h**p
    triangle, order = graded_triangle(plain)
    return Polynomials(origin, np.where(unit > 0, unit, 1), powers[order], triangle.T)
