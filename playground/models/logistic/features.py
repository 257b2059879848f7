"""Polynomial features, and coordinates for their weights in which descent is quick."""

from itertools import combinations_with_replacement

import numpy as np

from playground.core.arrays import Floats, batches
from playground.core.errors import PlaygroundError

Terms = tuple[tuple[int, ...], ...]  # for each feature, the inputs that it multiplies


def monomials(width: int, degree: int) -> Terms:
    """Lowest degree first, from the constant () on."""
    return tuple(
        term for d in range(degree + 1) for term in combinations_with_replacement(range(width), d)
    )


def features_of(x: Floats, terms: Terms) -> Floats:
    """Shape (len(terms), len(x))."""
    phi, row = np.ones((len(terms), len(x))), {term: index for index, term in enumerate(terms)}
    for index, term in enumerate(terms[1:], start=1):
        np.multiply(phi[row[term[:-1]]], x[:, term[-1]], out=phi[index])
    return phi


class Design:
    """The same problem in coordinates v where E, at w = 0, curves equally in every direction.

    Powers of x differ hugely in size and are nearly parallel, so descent on w itself would crawl.
    Here a = v · features, and the penalty is ½ v · penalty · v. The minimum is the same.
    """

    def __init__(self, x: Floats, terms: Terms, lam: float) -> None:
        self.terms, phi = terms, features_of(x, terms)[1:]
        if not np.abs(phi).max() < 1e150:
            raise PlaygroundError(
                "The features overflow on numbers this large. "
                "Standardise the inputs, or lower the degree."
            )
        self._means = phi[:, 0] + (phi - phi[:, :1]).mean(axis=1)  # exact for a constant
        phi -= self._means[:, None]
        sizes = np.maximum(np.abs(phi).max(axis=1), max(np.sqrt(lam), 1e-150))
        # The curvature of E is stackᵀ · stack, because p(1 − p) starts at about ¼.
        stack = np.vstack([phi.T / (2 * sizes), np.diag(np.sqrt(lam) / sizes)])
        _, lengths, axes = np.linalg.svd(np.linalg.qr(stack, mode="r"))
        clear = lengths > 1e-12 * lengths[0]
        self._to_w = axes[clear] / lengths[clear, None] / sizes
        self._to_v = axes[clear] * lengths[clear, None] * sizes
        self._constant = 2 / np.sqrt(len(x))
        self.features = np.vstack([np.full(len(x), self._constant), self._to_w @ phi])
        root = np.vstack([np.zeros(len(phi)), np.sqrt(lam) * self._to_w])
        self.penalty = root @ root.T
        self.warnings: tuple[str, ...] = ()
        if len(terms[-1]) > 1 and not clear.all():
            self.warnings = (
                f"At these points only {clear.sum():,} of the {len(phi):,} features can be told "
                "apart. Standardise the inputs, lower the degree or raise λ.",
            )

    def curvature(self, p: Floats) -> Floats:
        """∇∇E, from the posteriors (a row each) of the classes that have weights."""
        size = len(self.features)
        matrix = np.zeros((len(p) * size, len(p) * size))
        for rows in batches(p.shape[1], len(matrix)):
            phi, share = self.features[:, rows], p[:, rows]
            weighted = share[:, None] * phi
            flat = weighted.reshape(len(matrix), -1)
            part = -(flat @ flat.T) if len(p) > 1 else np.empty_like(matrix)
            for c, own in enumerate(weighted):
                block = slice(c * size, (c + 1) * size)
                part[block, block] = (own * (1 - share[c])) @ phi.T
            matrix += part
        if len(p) > 1:
            # Moving all classes' weights together changes no p. Curvature there keeps them still.
            matrix += np.tile(np.eye(size), (len(p), len(p))) * matrix.diagonal().mean()
        return matrix + np.kron(np.eye(len(p)), self.penalty)

    def weights(self, flat: Floats) -> Floats:
        """For each class that has an a: its b, then its w."""
        v = flat.reshape(-1, len(self.features))
        w = v[:, 1:] @ self._to_w
        return np.column_stack([v[:, 0] * self._constant - w @ self._means, w])

    def coordinates(self, weights: Floats) -> Floats:
        b, w = weights[:, 0], weights[:, 1:]
        return np.column_stack([(b + w @ self._means) / self._constant, w @ self._to_v.T])
