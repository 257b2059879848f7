"""All degrees from one factorisation: that of degree m is the top left corner of the largest's."""

import numpy as np

from playground.core.arrays import Floats


def newton_basis(x: Floats, queries: Floats, degree: int) -> tuple[Floats, Floats]:
    """At x and at the queries. Column m has degree m, as far as the distinct x allow.

    Each new root is where the column before is largest (Leja's order), which keeps the digits.
    """
    every = np.concatenate([x, queries])
    columns = [np.ones(len(every))]
    root = x[0]
    for _ in range(degree):
        column = columns[-1] * (every - root)
        peak = np.abs(column[: len(x)]).argmax()
        if column[peak] == 0:
            break
        columns.append(column / column[peak])
        root = x[peak]
    basis = np.array(columns).T
    return basis[: len(x)], basis[len(x) :]


def nested_weights(triangle: Floats, right: Floats) -> Floats:
    """Given R and Qᵀt: row m has the best weights for the first m + 1 columns, then zeros."""
    return np.linalg.solve(triangle, np.triu(np.tile(right[:, None], len(right)))).T.astype(float)
