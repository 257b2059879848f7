"""Short ways to E's minimum for λ > 0, each from a minimum nearby. NaN where rounding hides it.

With a tiny λ, Newton's method from 0 parts the classes too soon, in the wrong place, and then needs
hundreds of short steps to move the boundary. From the minimum for a larger λ it needs few.
"""

import math
from collections.abc import Sequence

import numpy as np

from playground.core.arrays import Floats
from playground.core.progress import part
from playground.models.logistic.algorithm import activations, error, log_odds, newton
from playground.numerics.optimisers import Descent
from playground.numerics.products import Whitened

_PATIENCE = 100  # steps from 0
_STEPS = 300  # from a minimum nearby
_RATIO = 100.0  # between one λ and the next, at most
_ROUGHLY = 0.3  # a change in the log-odds that will do, for a λ that is only on the way
_SHARES = 0, 0.5, 1
_TOP = 0.001  # times the longest feature's square: a λ for which 0 is near enough


def zero_weights(white: Whitened, t: Floats) -> Floats:
    return np.zeros((1 if len(t) == 2 else len(t), len(white.features)))


def _stops(white: Whitened, lams: Sequence[float]) -> list[float]:
    """Those above 0, falling, with others before and between them wherever they are far apart."""
    stops: list[float] = []
    before = _TOP * white.lengths[1:].max(initial=1e-150) ** 2
    for lam in sorted(set(lams) - {0}, reverse=True):
        count = round((math.log(before) - math.log(lam)) / math.log(_RATIO))
        stops += np.geomspace(before, lam, count + 1)[1:-1].tolist() if count > 1 else []
        stops.append(before := lam)
    return stops


def _lowest(w: Floats, trend: Floats, phi: Floats, t: Floats, penalty: Floats) -> Floats:
    """Of a few guesses along the trend."""
    odds, shift = log_odds(w, phi, t), log_odds(trend, phi, t)
    share = min(_SHARES, key=lambda s: error(odds + s * shift, w + s * trend, penalty))
    return w + share * trend


def minima(white: Whitened, t: Floats, lams: Sequence[float]) -> Floats:
    """The weights for each λ."""
    phi = white.features
    w = trend = zero_weights(white, t)
    found = np.full((len(lams), *w.shape), np.nan)
    for index, lam in enumerate(stops := _stops(white, lams)):
        penalty, wanted = white.penalty(lam), np.equal(lams, lam)
        # Once the classes are parted, the weights grow in step with −ln λ.
        start = _lowest(w, trend, phi, t, penalty) if index > 1 else w
        with part(index, len(stops)):
            descent = newton(start, phi, t, penalty, _STEPS, *([] if wanted.any() else [_ROUGHLY]))
        if not descent.converged:
            break
        w, trend = descent.path[-1], descent.path[-1] - w
        found[wanted] = w
    return found


def minimum(white: Whitened, t: Floats, lam: float, earlier: Floats | None = None) -> Floats:
    """From the activations of a lower degree's minimum, which these features can give too."""
    if earlier is not None and np.isfinite(earlier).all():
        start = earlier @ white.features.T
        descent = newton(start, white.features, t, white.penalty(lam), _STEPS)
        if descent.converged:
            return descent.path[-1]
    return minima(white, t, [lam])[0]


def left_out(white: Whitened, t: Floats, lams: Sequence[float]) -> Floats:
    """Each point's activations at the minimum without it: λ × classes × N."""
    with part(0, count := t.shape[1] + 1):
        starts = minima(white, t, lams)
    penalties, known = [white.penalty(lam) for lam in lams], np.isfinite(starts).all(axis=(1, 2))
    found = np.full((len(lams), *t.shape), np.nan)
    for n in np.flatnonzero(t.sum(axis=1) @ t > 1).tolist():  # or its class would go with it
        phi, others = np.delete(white.features, n, axis=1), np.delete(t, n, axis=1)
        with part(n + 1, count):
            for row in np.flatnonzero(known):
                descent = newton(starts[row], phi, others, penalties[row], _STEPS)
                if descent.converged:
                    found[row, :, n] = activations(descent.path[-1], white.features[:, n])
    return found


def newton_with_leap(white: Whitened, t: Floats, lam: float, steps: int) -> Descent:
    """From 0. If Newton's method is slow, one step leaps to the minimum, if that can be found."""
    phi, penalty = white.features, white.penalty(lam)
    first = newton(zero_weights(white, t), phi, t, penalty, min(steps, _PATIENCE))
    if first.converged or steps <= _PATIENCE:
        return first
    with part(0, 2):
        w = minimum(white, t, lam)
    with part(1, 2):
        w = w if np.isfinite(w).all() else first.path[-1]
        rest = newton(w, phi, t, penalty, steps - _PATIENCE)
    kept = sum(value > rest.values[0] for value in first.values) or 1
    return Descent(first.path[:kept] + rest.path, first.values[:kept] + rest.values, rest.converged)
