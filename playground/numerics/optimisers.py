"""Ways downhill: how far to step, and L-BFGS, which corrects the gradient by its last changes."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.progress import checkpoint

Objective = Callable[[Floats], tuple[float, Floats]]  # w → E(w), ∇E(w)

_FLAT = 1e-8  # a smaller share of E may be rounding
_SHORT = 0.3  # a relative change that is safe even where E cannot judge it


@dataclass(frozen=True, eq=False)
class Descent:
    path: list[Floats]  # w at the start, and after each step
    values: list[float]  # E there, falling at each step
    converged: bool


def shorter_steps(value: float, change: float, enough: float) -> Iterator[tuple[float, float]]:
    """η = 1, ½, ¼, …, each with the most that E may then be, until the step is too short to matter.

    E is now `value`, and a whole step makes a relative `change`. A long step must clearly lower E.
    """
    eta = 1.0
    while eta == 1 or (eta >= 1e-18 and eta * change > enough / 10):
        yield eta, value * (1 + _FLAT if eta * change < _SHORT else 1 - _FLAT)
        eta /= 2


@cache
def _scipys_blas() -> Any:
    """The copy that scipy's wheel has beside numpy's, if any."""
    import scipy
    from threadpoolctl import ThreadpoolController

    every = ThreadpoolController()
    paths = [library["filepath"] for library in every.info()]
    own = os.path.realpath(scipy.__path__[0])  # scipy.libs starts with it too
    return every.select(filepath=[path for path in paths if path.startswith(own)])


def descend(
    objective: Objective,
    w: Floats,
    steps: int,
    tolerance: float,
    negligible: float = 0.0,
    stride: float | None = None,
) -> Descent:
    """Until two steps in a row gain no more than tolerance · E + negligible, or none gains at all.

    The first step that it tries is `stride` · ‖w‖ long, or 1 without a stride.
    """
    from scipy.optimize import minimize  # slow to import

    unit = 1.0 if stride is None else stride * float(np.linalg.norm(w))
    path = [w]
    values: list[float] = []

    def scaled(v: Floats) -> tuple[float, Floats]:
        checkpoint((len(path) - 1) / steps)
        value, gradient = objective(unit * v.reshape(w.shape))
        if not values:  # the first call is at the start
            values.append(value)
        return value, unit * gradient.ravel()

    def settled() -> bool:
        gains = -np.diff(values[-3:])
        return len(gains) == 2 and gains.max() <= tolerance * abs(values[-1]) + negligible

    def record(intermediate_result: Any) -> None:  # scipy goes by this argument's name
        if intermediate_result.fun < values[-1]:
            path.append(unit * intermediate_result.x.reshape(w.shape))
            values.append(float(intermediate_result.fun))
        if settled():
            raise StopIteration

    options = {"maxiter": steps, "maxfun": 50 * steps, "maxcor": 20, "ftol": 0, "gtol": 0}
    # Its threads spin between steps, on the cores that numpy's need for the objective.
    # The limit is the whole process's, and the window's workers are under one already.
    in_main = threading.current_thread() is threading.main_thread()
    with _scipys_blas().limit(limits=1) if in_main else nullcontext():
        result = minimize(
            scaled, w.ravel() / unit, jac=True, method="L-BFGS-B", callback=record, options=options
        )
    return Descent(path, values, converged=bool(settled() or result.nit < steps))
