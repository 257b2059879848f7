"""What both charts need for drawing on the canvas: where to sample, and the point pointed at."""

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.marks import View
from playground.engine.experiment import Experiment
from playground.engine.scene.framing import aspect, home_box, widened

_SAMPLES, _MOST_POINTS = 500, 200
_CELLS = 140


def pointed_index(ids: Ints, pointed: tuple[int, ...]) -> int | None:
    return next(iter(np.flatnonzero(np.isin(ids, pointed[:1])).tolist()), None)


def curve_samples(experiment: Experiment, x: Floats) -> Floats:
    """Dense over the points, and ever sparser for some way beyond. Few points' own x are in."""
    left, right = home_box(experiment)[:2]
    offsets = np.sinh(np.linspace(-3.5, 3.5, _SAMPLES)) * (right - left) / 4
    return np.union1d((left + right) / 2 + offsets, x if len(x) <= _MOST_POINTS else [])


def plane_samples(experiment: Experiment) -> View:
    """It covers a wide canvas and a tall one."""
    home, ratio = home_box(experiment), aspect(experiment)
    wide, tall = widened(home, ratio, 2, 1), widened(home, ratio, 1, 1.8)
    return View((*wide[:2], *tall[2:]), _CELLS, _CELLS)
