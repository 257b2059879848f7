"""Minima for ever smaller λ, each found from the one before.

With a tiny λ, Newton's method from 0 parts the classes too soon, in the wrong place, and then needs
hundreds of short steps to move the boundary. From the minimum for a larger λ it needs few.
"""

from collections.abc import Iterator

import numpy as np

from playground.core.arrays import Floats
from playground.core.progress import part
from playground.models.logistic.algorithm import error, hessian, newton
from playground.numerics.optimisers import Descent
from playground.numerics.products import Whitened

_PATIENCE = 100  # steps from 0
_STEPS = 200  # for each λ
_RATIO = 100.0  # between one λ and the next
_LEFT = 1e-8  # at a minimum, a further step promises less than this share of E


def _at_minimum(descent: Descent, white: Whitened, t: Floats) -> bool:
    """Where E is tiny, rounding can also end a descent far from the minimum."""
    if not descent.converged or descent.values[-1] >= 1:
        return descent.converged
    w, phi, penalty = descent.path[-1], white.features, white.penalty
    gradient = error(w, phi, t, penalty)[1].ravel()
    gain = abs(gradient @ np.linalg.solve(hessian(w, phi, penalty), gradient))
    return bool(gain < _LEFT * descent.values[-1])


def _above(lam: float, phi: Floats) -> Floats:
    """Falling to just above λ, from one as large as the features' squares, which holds w near 0."""
    top = 2 * np.log(np.abs(phi).max() + 1e-150)
    return np.exp(np.arange(np.log(lam), top, np.log(_RATIO))[:0:-1])


def _descents(weights: Floats, phi: Floats, t: Floats, lams: Floats) -> Iterator[Floats]:
    for lam in lams.tolist():
        white = Whitened.of(phi, lam)
        start = white.coordinates(weights, phi)
        descent = newton(start, white.features, t, white.penalty, _STEPS, 0.0)
        if not _at_minimum(descent, white, t):
            return
        weights = descent.path[-1] @ white.mixing
        yield weights


def minima(zeros: Floats, phi: Floats, t: Floats, lams: Floats) -> list[Floats]:
    """The weights for each of these falling λ, until rounding hides a minimum."""
    before = _above(lams[0], phi)
    return list(_descents(zeros, phi, t, np.append(before, lams)))[len(before) :]


def newton_with_leap(start: Floats, white: Whitened, phi: Floats, t: Floats, steps: int) -> Descent:
    """For λ > 0. If Newton's method is slow, one step leaps to the minimum, if it can be found."""
    first = newton(start, white.features, t, white.penalty, min(steps, _PATIENCE), 0.0)
    if len(first.path) > steps or _at_minimum(first, white, t):
        return first
    path, values = first.path[:-1], first.values[:-1]
    w = first.path[-1]
    with part(0, 2):
        for weights in minima(start @ white.mixing, phi, t, np.array([white.lam])):
            found = white.coordinates(weights, phi)
            if error(found, white.features, t, white.penalty)[0] < first.values[-1]:
                path, values, w = first.path, first.values, found
    with part(1, 2):
        rest = newton(w, white.features, t, white.penalty, max(steps - len(path), 1), 0.0)
    path, values = path + rest.path, values + rest.values
    return Descent(
        path[: steps + 1], values[: steps + 1], rest.converged and len(path) <= steps + 1
    )
