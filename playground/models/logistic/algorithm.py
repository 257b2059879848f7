"""Logistic regression by Newton's method. It models p(c | x) directly, and no density of x.

    p(c | x) = exp a_c / Σₖ exp aₖ, where a_c = w_c · φ(x)
    E(w) = −Σₙ ln p(yₙ | xₙ) + ½ Σ_c w_c · Λ w_c

Λ is diagonal, and 0 for the constant feature. E is convex, so it has one minimum.

phi is F × N, `penalty` is Λ's diagonal, and t is classes × N, with a 1 for each point's class.
w has a row for each class. With two, the first has no row and a = 0, so the second has p = σ(a).
"""

import numpy as np

from playground.core.arrays import Floats
from playground.core.progress import checkpoint
from playground.models.posteriors import softmax
from playground.numerics.linalg.graded import graded_solve
from playground.numerics.optimisers import Descent, shorter_steps
from playground.numerics.products import scatter

NEGLIGIBLE = 1e-12  # a gain in E. Without a penalty, E may fall for ever


def activations(w: Floats, phi: Floats) -> Floats:
    a = w @ phi
    return np.concatenate([np.zeros(a.shape), a]) if len(w) == 1 else a


def log_odds(w: Floats, phi: Floats, t: Floats) -> Floats:
    """Of each class against each point's own."""
    a = activations(w, phi)
    return a - (a * t).sum(axis=0)


def error(odds: Floats, w: Floats, penalty: Floats) -> float:
    return float(np.logaddexp.reduce(odds).sum() + np.vdot(w, w * penalty) / 2)


def gradient(p: Floats, w: Floats, phi: Floats, t: Floats, penalty: Floats) -> Floats:
    """∇E = (p − t) φᵀ + w Λ. Summed from the other classes, 1 − p keeps its digits."""
    wrong = p - p * t
    return (wrong - t * wrong.sum(axis=0))[-len(w) :] @ phi.T + w * penalty


def newton_move(p: Floats, slope: Floats, phi: Floats, penalty: Floats) -> Floats:
    """H⁻¹ ∇E. H's block for classes c and k is Σₙ p_c ([c = k] − p_k) φₙ φₙᵀ + [c = k] Λ."""
    if len(p) == 2:
        return graded_solve(scatter(phi, p[0] * p[1]) + np.diag(penalty), slope[0])[None]
    # Moving all classes' weights together changes no p. So the class that is most in doubt is held
    # still, and the mean is taken off afterwards, which also takes Λ / classes off each block.
    doubt = p * ((1 - np.eye(len(p))) @ p)  # p (1 − p), with all its digits
    free = np.flatnonzero(np.arange(len(p)) != doubt.sum(axis=1).argmax())
    h, share = np.empty((len(free), len(phi)) * 2), np.diag(penalty / len(p))
    for i, c in enumerate(free):
        checkpoint()
        h[i, :, i] = scatter(phi, doubt[c]) + len(free) * share
        for j, k in enumerate(free[:i]):
            h[i, :, j] = h[j, :, i] = -scatter(phi, p[c] * p[k]) - share
    move, right = np.zeros(slope.shape), slope[free].ravel()
    move[free] = graded_solve(h.reshape(len(right), -1), right).reshape(len(free), -1)
    return move - move.sum(axis=0) / len(p)


def newton(
    w: Floats, phi: Floats, t: Floats, penalty: Floats, steps: int, enough: float = 3e-4
) -> Descent:
    """w ← w − η H⁻¹ ∇E, until a step hardly changes any log-odds.

    E itself cannot tell when to stop: a class that is far from the others adds less than rounding.
    """
    odds = log_odds(w, phi, t)
    value = error(odds, w, penalty)
    path, values = [w], [value]
    for step in range(steps):
        checkpoint(step / steps)
        p = softmax(odds)
        slope = gradient(p, w, phi, t, penalty)
        move = newton_move(p, slope, phi, penalty)
        if not penalty.any() and abs(np.vdot(slope, move)) <= 1e-13 * value + NEGLIGIBLE:
            return Descent(path, values, converged=True)
        shift = log_odds(move, phi, t)  # what the whole move takes off the log-odds
        change = float(np.abs(shift / (1 + np.abs(odds))).max())
        for eta, allowed in shorter_steps(value, change, enough):  # a whole step can overshoot
            if (lower := error(odds - eta * shift, w - eta * move, penalty)) <= allowed:
                break
        else:
            return Descent(path, values, converged=change < enough)
        w, odds, value = w - eta * move, odds - eta * shift, lower
        if value < values[-1]:
            path.append(w)
            values.append(value)
        path[-1] = w  # a step that E does not show joins the one before
        if change < enough:
            return Descent(path, values, converged=True)
    return Descent(path, values, converged=False)
