"""Products of inputs, and coordinates for their weights in which no digits are lost."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Self

import numpy as np

from playground.core.arrays import Floats
from playground.numerics.gaussians import mean_of
from playground.numerics.linalg.graded import graded_svd, graded_triangle
from playground.numerics.linalg.least_squares import triangle_of

Terms = tuple[tuple[int, ...], ...]  # for each product, the inputs that it multiplies

_ROUNDING = 1e-12  # of the longest mixture of products
_MILD = 1e-9  # down to this share of the largest, the usual SVD finds a σ well enough


def terms_up_to(degree: int, width: int) -> Terms:
    """Lowest degree first, from the constant () on."""
    return tuple(
        term for d in range(degree + 1) for term in combinations_with_replacement(range(width), d)
    )


def monomials(x: Floats, terms: Terms) -> Floats:
    """Shape (len(terms), len(x))."""
    phi = np.ones((len(terms), len(x)))
    row = {term: index for index, term in enumerate(terms)}
    for index, term in enumerate(terms[1:], start=1):
        np.multiply(phi[row[term[:-1]]], x[:, term[-1]], out=phi[index])
    return phi


def expanded(terms: Terms, origin: Floats, unit: Floats) -> Floats:
    """Row i has the i-th product of u = (x − origin) / unit, multiplied out into products of x."""
    row = {term: index for index, term in enumerate(terms)}
    lower = [term for term in terms if len(term) < len(terms[-1])]
    times = [[row[tuple(sorted((*term, j)))] for term in lower] for j in range(len(unit))]
    table = np.zeros((len(terms), len(terms)))
    table[0, 0] = 1
    for index, term in enumerate(terms[1:], start=1):
        j = term[-1]
        rest = table[row[term[:-1]]] / unit[j]
        table[index] = -origin[j] * rest
        table[index, times[j]] += rest[: len(lower)]
    return table


def scatter(phi: Floats, weights: Floats) -> Floats:
    """Σₙ weightₙ φₙ φₙᵀ. A matrix times its own transpose takes half the work."""
    root = phi * np.sqrt(weights)
    return root @ root.T


@dataclass(frozen=True, eq=False)
class Whitened:
    """The features 1, xᵢ, xᵢ xⱼ / s, …, turned and scaled to be orthonormal over the points.

    Powers of x differ hugely in size and are nearly parallel, so they are never formed. Everything
    is worked out from products of u = (x − origin) / unit. Weights v on these features are
    v · mixing on those products, and the plain features' ‖w‖² is Σ (v / lengths)².
    """

    terms: Terms
    origin: Floats
    unit: Floats
    features: Floats  # F × N, from the constant on. Those that are only rounding are left out
    mixing: Floats
    lengths: Floats  # of the features before they were scaled, longest first. The constant's is ∞

    @classmethod
    def of(cls, x: Floats, degree: int, s: float) -> Self:
        terms, (origin, unit) = terms_up_to(degree, x.shape[1]), _frame(x)
        products = monomials((x - origin) / unit, terms)[1:]
        sizes = np.maximum(np.abs(products).max(axis=1), 1e-150)
        means = mean_of(products.T)
        products -= means[:, None]
        plain = s * expanded(terms, -origin / unit, s / unit)[1:, 1:]
        lengths, axes = _principal_axes(plain, _clear_root(triangle_of(products.T), sizes))
        axes = np.vstack([np.zeros(len(products)), axes / lengths[:, None]])
        features, constants = axes @ products, -axes @ means
        features[0] = constants[0] = 1 / np.sqrt(len(x))
        mixing = np.column_stack([constants, axes])
        return cls(terms, origin, unit, features, mixing, np.append(np.inf, lengths))

    def penalty(self, lam: float) -> Floats:
        """λ‖w‖² is Σ penalty · v²."""
        return np.square(np.minimum(np.sqrt(lam) / self.lengths, 1e150))

    def lacks_features(self, lam: float) -> bool:
        """Whether any were left out that this λ would not have held at 0 anyway."""
        longest = self.lengths[1:].max(initial=0)
        return len(self.features) < len(self.terms) and np.sqrt(lam) <= _ROUNDING * longest


def _frame(x: Floats) -> tuple[Floats, Floats]:
    """An origin among the points, and a power of 2 that brings them within ±1."""
    some = np.sort(x[:: len(x) // 1000 + 1], axis=0)
    middle = some[len(some) // 2]
    reach = np.abs(x - middle).max(axis=0)
    return middle, np.ldexp(1.0, np.frexp(reach)[1])


def _clear_root(triangle: Floats, sizes: Floats) -> Floats:
    """L with LLᵀ = RᵀR, but for directions that are only rounding in columns of these sizes."""
    scaled = triangle / sizes
    if triangle.diagonal().all():
        lengths = np.linalg.svd(scaled, compute_uv=False)
        if lengths[-1] > _ROUNDING * lengths[0]:
            return triangle.T
    _, lengths, axes = np.linalg.svd(scaled, full_matrices=False)
    return (lengths[:, None] * axes * sizes)[lengths > _ROUNDING * lengths[0]].T


def _principal_axes(plain: Floats, root: Floats) -> tuple[Floats, Floats]:
    """The lengths of the plain features' principal axes, and each axis in terms of the products.

    `plain` gives each feature in those terms, and `root` the products' spread over the points.
    """
    turn, lengths, _ = np.linalg.svd(plain @ root, full_matrices=False)
    if len(lengths) and lengths[-1] < _MILD * lengths[0]:
        triangle, order = graded_triangle(plain)  # turned so that each adds something new
        plain = triangle[:, np.argsort(order)]
        _, lengths, turn = graded_svd((plain @ root).T)
    count = np.count_nonzero(lengths[: root.shape[1]] > 1e-300)
    return lengths[:count], turn[:, :count].T @ plain
