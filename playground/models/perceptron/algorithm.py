"""The kernel perceptron: f(x) = Σᵢ αᵢ yᵢ k(x, xᵢ) + b, where αᵢ counts the mistakes on point i.

It visits the points in turn and corrects each mistake, until an epoch has none. The bias moves in
steps of R² = max k(xᵢ, xᵢ), which keeps it in the kernel's units.

k is the N × N Gram matrix. Both loops yield their mistakes, as (epoch, point, rival class).
"""

from collections.abc import Iterator
from itertools import count
from math import inf

import numpy as np

from playground.core.arrays import Floats
from playground.core.progress import checkpoint
from playground.numerics.gram_rows import Rows


def two_classes(k: Rows, y: Floats, r2: float) -> Iterator[tuple[int, int, int]]:
    """y has −1 for each point of class 0, and +1 for each of class 1."""
    alpha = np.zeros(len(y))
    margins = np.zeros(len(y))  # y f(x) at each point, kept up to date
    correction = k.cached(lambda i: y * y[i] * (k.row(i) + r2))  # what αᵢ += 1 adds to them
    rivals = (y < 0).astype(int).tolist()
    tiny = 1e-9 * r2

    def careful_margin(i: int) -> float:
        return _careful_margin(np.outer([y[i], -y[i]], alpha * y), k.row(i), r2)

    for epoch in count():
        mistakes = 0
        for i, margin in enumerate(margins.data):  # each is read only when its turn comes
            if margin > tiny:
                continue
            if margin <= -tiny or careful_margin(i) <= 0:
                alpha[i] += 1
                margins += correction(i)
                mistakes += 1
                yield epoch, i, rivals[i]
        if not mistakes:
            return


def more_classes(k: Rows, y: list[int], r2: float) -> Iterator[tuple[int, int, int]]:
    """Each class has its own f, and the largest wins. y has class numbers, from 0.

    A mistake counts +1 for the point's own class, and −1 for its strongest rival.
    """
    classes = range(max(y) + 1)
    others = [[c for c in classes if c != own] for own in classes]
    alpha = [np.zeros(len(y)) for _ in classes]  # classes × N, with those signs
    b = [0.0] * len(alpha)
    sums = [np.zeros(len(y)) for _ in alpha]
    tiny = 1e-9 * r2
    for epoch in count():
        mistakes = 0
        for i, sums_i in enumerate(zip(*(each.data for each in sums), strict=True)):
            own, rival, strongest = y[i], 0, -inf
            for c in others[own]:
                if (f := sums_i[c] + b[c]) > strongest:
                    rival, strongest = c, f
            margin = sums_i[own] + b[own] - strongest
            if margin > tiny:
                continue
            if margin > -tiny:
                margin = _careful_margin(np.array([alpha[own], alpha[rival]]), k.row(i), r2)
            if margin <= 0:
                alpha[own][i] += 1
                b[own] += r2
                sums[own] += k.row(i)
                alpha[rival][i] -= 1
                b[rival] -= r2
                sums[rival] -= k.row(i)
                mistakes += 1
                yield epoch, i, rival
        if not mistakes:
            return


def _careful_margin(weights: Floats, k_i: Floats, r2: float) -> float:
    """The first f less the second, from their weights (2 × N). What may be rounding counts as 0."""
    checkpoint()
    b = r2 * weights.sum(axis=1)
    own, rival = weights @ k_i + b
    rounding = 1e-14 * (np.abs(weights) @ np.abs(k_i) + np.abs(b)).sum() + 1e-100 * r2
    return own - rival if abs(own - rival) > rounding else 0.0
