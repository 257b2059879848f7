"""Products of inputs, and coordinates for their weights in which no digits are lost."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Self

import numpy as np

from playground.core.arrays import Floats
from playground.numerics.gaussians import mean_of

Terms = tuple[tuple[int, ...], ...]  # for each product, the inputs that it multiplies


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


@dataclass(frozen=True, eq=False)
class Whitened:
    """Mixtures of features that are uncorrelated and of one size, after a constant.

    Powers of x differ hugely in size and are nearly parallel, so their own Hessian is singular to
    rounding. Weights v on the mixtures are (b, w) = v · mixing, and λ‖w‖² is v · penalty · v.
    """

    features: Floats  # F × N
    penalty: Floats  # F × F
    mixing: Floats
    lam: float

    @classmethod
    def of(cls, phi: Floats, lam: float, curvature: float = 1.0) -> Self:
        """`phi` has a row for each feature. Mixtures that are only rounding are left out.

        They suit a loss whose second derivative at a point is about `curvature`.
        """
        means = mean_of(phi.T)
        phi = phi - means[:, None]
        ridge = np.sqrt(lam / curvature)
        sizes = np.maximum(np.abs(phi).max(axis=1), max(ridge, 1e-150))
        stack = np.vstack([phi.T / sizes, np.diag(ridge / sizes)])
        _, lengths, axes = np.linalg.svd(np.linalg.qr(stack, mode="r"))
        clear = lengths > 1e-12 * lengths[0]
        to_w = axes[clear] / lengths[clear, None] / sizes
        # Turned so that the penalty is a sum of squares, in which large weights cannot cancel.
        turn, roots, _ = np.linalg.svd(np.sqrt(lam) * to_w, full_matrices=False)
        to_w = np.vstack([np.zeros(len(phi)), turn.T @ to_w])
        features, to_b = to_w @ phi, -to_w @ means
        features[0] = to_b[0] = 1 / np.sqrt(phi.shape[1])
        return cls(features, np.diag(np.append(0, roots**2)), np.column_stack([to_b, to_w]), lam)

    def coordinates(self, weights: Floats, phi: Floats) -> Floats:
        """The v for each row (b, w), if the curvature was 1."""
        b, w = weights[:, :1], weights[:, 1:]
        return (b + w @ phi) @ self.features.T + self.lam * w @ self.mixing[:, 1:].T
