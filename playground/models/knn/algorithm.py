"""k nearest neighbours: the k training points nearest to x vote on its class.

    ŷ(x) = argmax_c Σ_{i ∈ N_k(x)} [yᵢ = c]

Nothing is learned: all the work is done when a query comes. There are Q queries and C classes.
"""

import numpy as np

from playground.core.arrays import Array, Floats, Ints, batches
from playground.kernels import Kernel
from playground.numerics.search.neighbours import Searcher, nearest_first, smallest


def distance(x: Floats, z: Floats, p: float) -> Floats:
    """‖x − z‖ₚ along the last axis. p = 1 is Manhattan, 2 is Euclidean, and ∞ is Chebyshev."""
    gaps = x - z
    if p == 2:
        return np.sqrt(np.einsum("...j,...j", gaps, gaps))  # √ Σⱼ gapⱼ²
    return np.abs(gaps).sum(axis=-1) if p == 1 else np.abs(gaps).max(axis=-1)


def neighbours(x: Floats, search: Searcher, k: int) -> Ints:
    """N_k(x), nearest first, as Q × k training rows. x is Q × D.

    Measuring every training point would give the same. The search rules out the far ones first.
    An approximate search is quicker still, but may rule out a true neighbour.
    """
    nearest = np.empty((len(x), k), int)
    for queries, candidates in search.shortlists(x, k):
        d = distance(x[queries, None], search.points.take(candidates, axis=0), search.p)
        nearest[queries] = search.nearest_first(candidates, d)[:, :k]
    return nearest


def kernel_neighbours(x: Array, z: Array, kernel: Kernel, k: int) -> Ints:
    """N_k(x) among z, by the distance in feature space: d² = k(x, x) + k(z, z) − 2 k(x, z).

    What all of a query's distances share is left out, or it would swamp a small k(x, z).
    """
    own = kernel.diag(z)
    own = own - own.min()
    nearest = np.empty((len(x), k), int)
    for queries in batches(len(x), len(z)):
        d2 = np.nan_to_num(own - 2 * kernel.gram(x[queries], z), copy=False, nan=1e300)
        for count in min(k + 1, len(z)), len(z):  # all of them, if the k-th is tied with the next
            least, candidates = smallest(d2, count)
            rounding = 2.0**-48 * (2 * own[candidates] + np.abs(least))
            if (np.diff(least) > rounding[:, 1:])[:, k - 1 :].all():
                break
        nearest[queries] = nearest_first(candidates, least, noise=rounding)[:, :k]
    return nearest


def count_votes(voters: Ints, classes: int) -> Ints:
    """Σᵢ [yᵢ = c], Q × C. `voters` is Q × k: the neighbours' classes, nearest first."""
    cells = np.arange(len(voters))[:, None] * classes + voters
    return np.bincount(cells.ravel(), minlength=len(voters) * classes).reshape(-1, classes)


def winner(voters: Ints, votes: Ints) -> Ints:
    """The class with the most votes. A tie goes to the tied class with the nearest member."""
    query = np.arange(len(voters))
    support = votes[query[:, None], voters]  # for each voter, the votes of its class
    return voters[query, support.argmax(axis=1)]  # argmax takes the first, which is the nearest
