"""k-NN regression: the prediction at x is the mean target of the k training points nearest to x.

    y(x) = (1 / k) Σ_{i ∈ N_k(x)} tᵢ

Nothing is learned. N_k(x) is found just as for classes, in knn/algorithm.py.
Points with identical inputs are equally near, so each of them counts with their mean target.
"""

import numpy as np

from playground.core.arrays import Floats, Ints


def average(t: Floats, neighbours: Ints) -> Floats:
    """y at Q queries. `neighbours` is Q × k training rows."""
    return t[neighbours].mean(axis=1)


def running_averages(t: Floats) -> Floats:
    """y for k = 1, 2, … all at once, Q × k. t has the neighbours' targets, nearest first."""
    return t.cumsum(axis=1) / np.arange(1, t.shape[1] + 1)


def jumps(x: Floats, k: int) -> Floats:
    """Where y can change, on one input.

    The neighbours are k points in a row. Moving right, the first gives way to the next one beyond
    them, halfway between the two.
    """
    x = np.sort(x)
    return (x[:-k] + x[k:]) / 2
