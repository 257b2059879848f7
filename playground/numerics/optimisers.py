"""Gradient descent, with each step shaped by how the last few gradients changed (L-BFGS).

Plain steps along −∇E zigzag down a narrow valley. The changes in ∇E tell the valley's curvature,
and dividing by it aims each step at the floor. A step is halved until it lowers E.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats
from playground.core.progress import checkpoint

_MEMORY, _HALVINGS = 20, 60
_REMEASURE = 5
_HIDDEN = 1e-9  # rounding in a long sum can hide a gain of this share of E

Objective = Callable[[Floats], tuple[float, Floats]]  # w → E(w), ∇E(w)


@dataclass(frozen=True, eq=False)
class Descent:
    path: list[Floats]  # w at the start, and after each step
    values: list[float]  # E there
    converged: bool


def descend(
    objective: Objective,
    w: Floats,
    steps: int,
    tolerance: float,
    negligible: float = 0.0,
    curvature: Callable[[Floats], Floats] | None = None,
    stride: float | None = None,
) -> Descent:
    """Until two steps in a row gain no more than tolerance · E + negligible.

    Where E is convex and its `curvature` ∇∇E is cheap, that is measured afresh every few steps.
    Where it is not convex, a `stride` keeps each step within that share of ‖w‖.
    """
    value, gradient = objective(w)
    path, values, calm = [w], [value], 0
    recent: deque[tuple[Floats, Floats, float]] = deque(maxlen=_MEMORY)
    inverse = None
    for step in range(steps):
        checkpoint(step / steps)
        if curvature is not None and step % _REMEASURE == 0:
            bends, axes = np.linalg.eigh(curvature(w))
            inverse = axes / np.maximum(bends, 1e-15 * bends[-1] + 1e-100) @ axes.T
            recent.clear()
        move = -_divided_by_curvature(gradient, recent, inverse)
        promised = abs(float(gradient @ move))
        if stride is not None and (excess := np.linalg.norm(move) / np.linalg.norm(w) / stride) > 1:
            move /= excess
        if (found := _downhill(objective, w, value, gradient, move)) is None:
            if promised <= _HIDDEN * abs(value) + negligible:
                return Descent(path, values, converged=True)
            recent.clear()  # the curvature misled it, so it tries the plain gradient
            if (found := _downhill(objective, w, value, gradient, -gradient)) is None:
                break
        move, new_value, new_gradient = found
        change = new_gradient - gradient
        if (bend := float(move @ change)) > 1e-10 * abs(gradient @ move):
            recent.append((move, change, bend))
        slight = max(value - new_value, promised) <= tolerance * abs(value) + negligible
        calm = calm + 1 if slight else 0
        w, value, gradient = w + move, new_value, new_gradient
        path.append(w)
        values.append(value)
        if calm == 2:
            break
    return Descent(path, values, converged=calm == 2)


def _downhill(
    objective: Objective, w: Floats, value: float, gradient: Floats, move: Floats
) -> tuple[Floats, float, Floats] | None:
    """The move, halved until it lowers E, with E and ∇E at its end."""
    for _ in range(_HALVINGS):
        checkpoint()
        promised = -float(gradient @ move)
        if not promised > 1e-16 * abs(value):
            break
        new_value, new_gradient = objective(w + move)
        if value - new_value >= 1e-4 * promised:
            return move, new_value, new_gradient
        move = move / 2
    return None


def _divided_by_curvature(
    gradient: Floats, recent: deque[tuple[Floats, Floats, float]], inverse: Floats | None
) -> Floats:
    direction, shares = gradient.copy(), []
    for move, change, bend in reversed(recent):
        shares.append(move @ direction / bend)
        direction -= shares[-1] * change
    if inverse is not None:
        direction = inverse @ direction
    elif recent:
        _, change, bend = recent[-1]
        direction *= bend / (change @ change)
    for (move, change, bend), share in zip(recent, reversed(shares), strict=True):
        direction += (share - change @ direction / bend) * move
    return direction
