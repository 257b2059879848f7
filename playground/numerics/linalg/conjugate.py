"""Conjugate gradients, for the Newton steps of a kernel model."""

from collections.abc import Callable

import numpy as np

from playground.core.arrays import Floats
from playground.core.progress import checkpoint

_MOST_STEPS = 300
_ENOUGH = 1e-2  # of the residual. The next Newton step mends the rest


def conjugate_gradients(
    H: Callable[[Floats], Floats],
    K: Callable[[Floats], Floats],
    lam: float,
    r: Floats,
    small: bool = False,
) -> Floats:
    """Roughly, d with (HK + λI) d = r. H and K are positive semidefinite, and given as products.

    HK is symmetric in the inner product uᵀKv, so that is the one that it uses. A `small` system
    is solved outright once the steps have cost as much, so there H and K take matrices too.
    """
    d, Kr = np.zeros(len(r)), K(r)
    p, Kp, size = r, Kr, float(r @ Kr)
    enough = _ENOUGH**2 * size
    for step in range(_MOST_STEPS):
        checkpoint()
        if small and step == len(r) ** 2 // 2000:
            identity = np.eye(len(r))
            if lam > 1e-10 * np.abs(HK := H(K(identity))).sum() / len(r):
                return d + np.linalg.solve(HK + lam * identity, r)
        Ap = H(Kp) + lam * p
        if not (size > max(enough, 0) and (curvature := Kp @ Ap) > 0):
            break
        d += size / curvature * p
        r = r - size / curvature * Ap
        Kr = K(r)
        before, size = size, float(r @ Kr)
        p, Kp = r + size / before * p, Kr + size / before * Kp
    return d
