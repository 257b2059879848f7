"""From a score for each class to a decision."""

from collections.abc import Iterable

import numpy as np

from playground.core.arrays import Array, Ints


def winners(scores: Iterable[Array]) -> Ints:
    """Which array has the largest score at each place; the first, in a tie.

    This is `argmax(axis=0)`, but several times faster when the arrays are few and large.
    """
    each = iter(scores)
    best = next(each).copy()
    winner = np.zeros(best.shape, np.int16)
    for index, score in enumerate(each, start=1):
        np.putmask(winner, score > best, index)
        np.maximum(best, score, out=best)
    return winner
