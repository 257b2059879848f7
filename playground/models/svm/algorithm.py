"""The soft-margin support vector machine, by sequential minimal optimisation (Platt 1998).

It finds the widest margin 2 / ‖w‖ in the kernel's feature space, and pays C for each unit of slack:

    minimise ½ ‖w‖² + C Σᵢ ξᵢ,  with yᵢ f(xᵢ) ≥ 1 − ξᵢ and ξᵢ ≥ 0,  yᵢ = ±1

The answer is f(x) = Σᵢ αᵢ yᵢ k(x, xᵢ) + b, where α solves the dual problem. In βᵢ = αᵢ yᵢ, that is

    maximise W(β) = Σᵢ βᵢ yᵢ − ½ Σᵢⱼ βᵢ βⱼ Kᵢⱼ,  with Σᵢ βᵢ = 0 and 0 ≤ αᵢ ≤ C

Its gradient is g = y − Kβ. The smallest change that keeps the sum is to raise one βᵢ and lower one
βⱼ by as much, which helps if gᵢ > gⱼ. SMO does that until no such pair is left. It starts from
β = 0, where g = y. K is the N × N Gram matrix, and every other array has N entries.
"""

from collections.abc import Iterator

import numpy as np

from playground.core.arrays import Floats
from playground.numerics.gram_rows import Rows


def bounds(y: Floats, c: float) -> tuple[Floats, Floats]:
    """0 ≤ α ≤ C, as low ≤ β ≤ high."""
    return np.minimum(c * y, 0), np.maximum(c * y, 0)


def smo(
    k: Rows, low: Floats, high: Floats, beta: Floats, g: Floats, tolerance: float
) -> Iterator[tuple[int, int]]:
    """Improve β and g in place, and yield each pair (i, j) that has moved."""
    while True:
        # Of the weights that can rise, i has the steepest gradient.
        rising = np.where(beta < high, g, -np.inf)
        i = int(rising.argmax())
        # Moving δ from j to i adds δ (gᵢ − gⱼ) − ½ δ² dᵢⱼ² to W, where d is the distance in feature
        # space. That is at best ½ ((gᵢ − gⱼ) / dᵢⱼ)², and j is the weight that promises most.
        slopes = rising.item(i) - np.where(beta > low, g, np.inf)
        d = k.distances(i)
        j = int((slopes / d).argmax())
        if not slopes.item(j) > tolerance:
            j = int(slopes.argmax())
            if not slopes.item(j) > tolerance:
                return
        # The best δ, unless a bound is in the way.
        room_i, room_j = high.item(i) - beta.item(i), beta.item(j) - low.item(j)
        delta = min(slopes.item(j) / d.item(j) ** 2, room_i, room_j)
        almost = delta * (1 + 1e-12)  # a weight within rounding of its bound is put on it
        beta[i] = beta[i] + delta if almost < room_i else high[i]
        beta[j] = beta[j] - delta if almost < room_j else low[j]
        g -= delta * (k.row(i) - k.row(j))
        yield i, j


def bias(low: Floats, high: Floats, beta: Floats, g: Floats) -> float:
    """Points with 0 < α < C lie on the margin, where f = y, so b = g there."""
    rounding = 1e-12 * np.abs(beta).max()
    rises, falls = beta < high - rounding, beta > low + rounding
    if (free := rises & falls).any():
        return float(g[free].mean())
    return float(g[rises].max() + g[falls].min()) / 2  # the middle of b's range
