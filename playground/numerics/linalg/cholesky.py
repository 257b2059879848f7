"""A Gram matrix of low rank, from a few of its rows."""

from collections.abc import Callable

import numpy as np

from playground.core.arrays import Floats
from playground.core.progress import checkpoint


def pivoted_cholesky(
    diagonal: Floats, row: Callable[[int], Floats], most: int, share: float = 4e-15
) -> tuple[Floats, list[int]] | None:
    """L (N × r) with K = LLᵀ to rounding, and the r rows used. None if r would exceed `most`.

    With a larger `share`, each entry may be off by so much of the largest.
    """
    unexplained = diagonal.copy()
    enough = share * diagonal.max()
    factor = np.empty((most, len(diagonal)))
    pivots: list[int] = []
    while unexplained[i := int(unexplained.argmax())] > enough:
        if (rank := len(pivots)) == most:
            return None
        checkpoint()
        factor[rank] = (row(i) - factor[:rank, i] @ factor[:rank]) / np.sqrt(unexplained[i])
        unexplained -= np.square(factor[rank])
        unexplained[i] = 0
        pivots.append(i)
    return factor[: len(pivots)].T, pivots
