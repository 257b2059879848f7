"""Minima for ever smaller λ, each found from the one before.

With a tiny λ, Newton's method from 0 parts the classes too soon, in the wrong place, and then needs
hundreds of short steps to move the boundary. From the minimum for a larger λ it needs few.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from playground.core.arrays import Floats
from playground.core.progress import part
from playground.models.logistic.algorithm import newton
from playground.numerics.optimisers import Descent
from playground.numerics.products import Whitened

_PATIENCE = 100  # steps from 0
_STEPS = 500  # for each λ
_RATIO = 100.0  # between one λ and the next


def minima(
    weights: Floats, phi: Floats, t: Floats, lams: Iterable[float]
) -> Iterator[tuple[Floats, bool]]:
    """The weights for each λ in turn, and whether they converged."""
    for lam in lams:
        white = Whitened.of(phi, lam)
        start = white.coordinates(weights, phi)
        descent = newton(start, white.features, t, white.penalty, _STEPS, 0.0)
        weights = descent.path[-1] @ white.mixing
        yield weights, descent.converged


def newton_with_leap(start: Floats, white: Whitened, phi: Floats, t: Floats, steps: int) -> Descent:
    """For λ > 0. If Newton's method is slow, one step leaps to the minimum for a larger λ."""
    first = newton(start, white.features, t, white.penalty, min(steps, _PATIENCE), 0.0)
    left = steps - len(first.path)
    if first.converged or left < 0:
        return first
    # A λ as large as the features' squares holds the weights near 0.
    logs = np.arange(np.log(white.lam), 2 * np.log(np.abs(phi).max() + 1e-150), np.log(_RATIO))
    weights = first.path[0] @ white.mixing
    with part(0, 2):
        for found, _ in minima(weights, phi, t, np.exp(logs[:0:-1])):
            weights = found
    with part(1, 2):
        start = white.coordinates(weights, phi)
        rest = newton(start, white.features, t, white.penalty, _STEPS, 0.0)
    lower = int(np.sum(np.array(rest.values) >= first.values[-1]))
    path, values = first.path + rest.path[lower:], first.values + rest.values[lower:]
    return Descent(
        path[: steps + 1], values[: steps + 1], rest.converged and len(path) <= steps + 1
    )
