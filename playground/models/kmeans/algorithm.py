"""k-means, by Lloyd's algorithm.

    J = Σᵢ ‖xᵢ − μ_zᵢ‖²

Two half-steps take turns, and neither can raise J:

    assign   zᵢ = the nearest centre to xᵢ
    update   μₖ = the mean of the points with zᵢ = k

It ends in a local minimum that depends on the start, so it is worth trying several.
"""

from collections.abc import Iterator

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.numerics.centres import distances, means, nearest


def lloyd(x: Floats, centres: Floats) -> Iterator[tuple[Ints, Floats]]:
    """Yield (z, centres) after each half-step. x is N × D, and centres is K × D.

    With R × K × D centres, R starts run side by side.
    """
    z = nearest(x, centres)
    yield z, centres
    while True:
        centres = means(x, z, centres)  # update
        yield z, centres
        previous, z = z, nearest(x, centres)  # assign
        yield z, centres
        if np.array_equal(z, previous):
            return


def plus_plus(x: Floats, centres: Floats, k: int, rngs: list[np.random.Generator]) -> Floats:
    """Greedy k-means++: add centres up to k, each drawn with odds D², the best of a few draws.

    D is a point's distance to the nearest centre so far. `distances` gives their squares.
    R starts are made side by side: centres is R × K × D, and each has its own random numbers.
    """
    starts, draws = np.arange(len(rngs)), 2 + int(np.log(k))
    d2 = distances(centres, x).min(axis=1)  # R × N
    while centres.shape[1] < k:
        odds = zip(d2.cumsum(axis=1), rngs, strict=True)
        drawn = x[[o.searchsorted(o[-1] * rng.random(draws)) for o, rng in odds]]
        after = np.minimum(d2[:, None], distances(drawn, x))
        best = after.sum(axis=2).argmin(axis=1)
        centres = np.hstack([centres, drawn[starts, best, None]])
        d2 = after[starts, best]
    return centres
