"""Logistic regression by Newton's method. It models p(c | x) directly, and no density of x.

    p(c | x) = exp a_c / Σₖ exp aₖ, where a_c = w_c · φ(x)
    E(w) = −Σₙ ln p(yₙ | xₙ) + ½ Σ_c w_c · Λ w_c

Λ is λ times the identity, but 0 for the constant feature. E is convex, so it has one minimum.

phi is F × N, `penalty` is Λ, and t is classes × N, with a 1 for each point's class. w has a row
for each class. With two classes the first has no row and a = 0, so the second has p = σ(a).
"""

import numpy as np

from playground.core.arrays import Floats
from playground.core.progress import checkpoint
from playground.models.posteriors import softmax
from playground.numerics.optimisers import Descent


def activations(w: Floats, phi: Floats) -> Floats:
    a = w @ phi
    return np.concatenate([np.zeros(a.shape), a]) if len(w) == 1 else a


def error(w: Floats, phi: Floats, t: Floats, penalty: Floats) -> tuple[float, Floats]:
    """E, and ∇E = (p − t) φᵀ + w Λ."""
    a = activations(w, phi)
    a -= a.max(axis=0)
    odds = np.exp(a)
    # The true class is kept apart from the rest, so that 1 − p keeps its digits when p is near 1.
    wrong = odds * (1 - t)
    own, rest = (odds * t).sum(axis=0), wrong.sum(axis=0)
    loss = np.log1p(rest + (own - 1)).sum() - np.vdot(a, t)
    p_minus_t = (wrong - t * rest) / (own + rest)
    return float(loss + np.vdot(w, w @ penalty) / 2), p_minus_t[-len(w) :] @ phi.T + w @ penalty


def hessian(w: Floats, phi: Floats, penalty: Floats) -> Floats:
    """Its block for classes c and k is Σₙ p_c ([c = k] − p_k) φₙ φₙᵀ + [c = k] Λ."""
    p = softmax(activations(w, phi))
    others = (1 - np.eye(len(p))) @ p  # 1 − p, with all its digits
    p, others = p[-len(w) :], others[-len(w) :]
    h: Floats = np.empty(w.shape * 2)
    for c in range(len(w)):
        checkpoint()
        h[c, :, c] = (phi * (p[c] * others[c])) @ phi.T + penalty
        for k in range(c):
            h[c, :, k] = h[k, :, c] = (phi * (-p[c] * p[k])) @ phi.T
    if len(w) > 1:
        # Moving all classes' weights together changes no p. Curvature there keeps them still.
        h += np.einsum("cicj->ij", h)[:, None] / len(w)
    h = h.reshape(w.size, -1)
    h.flat[:: w.size + 1] = h.diagonal() * (1 + 1e-15) + 1e-100  # never singular
    return h


def newton(
    w: Floats, phi: Floats, t: Floats, penalty: Floats, steps: int, negligible: float
) -> Descent:
    """w ← w − η H⁻¹ ∇E, until the gain that this promises is negligible or lost in rounding."""
    value, gradient = error(w, phi, t, penalty)
    path, values = [w], [value]
    while True:
        checkpoint((len(path) - 1) / steps)
        move = np.linalg.solve(hessian(w, phi, penalty), gradient.ravel()).reshape(w.shape)
        gain = abs(np.vdot(gradient, move))
        converged = bool(gain <= 1e-13 * value + negligible)
        if converged or len(path) > steps:
            return Descent(path, values, converged)
        eta = 1.0
        value, gradient = error(w - move, phi, t, penalty)
        while not value < values[-1]:  # a whole step can overshoot
            eta /= 2
            if not eta * gain > 1e-10 * values[-1] or eta < 1e-18:
                return Descent(path, values, converged=bool(gain <= 1e-9 * max(values[-1], 1)))
            value, gradient = error(w - eta * move, phi, t, penalty)
        w = w - eta * move
        path.append(w)
        values.append(value)
