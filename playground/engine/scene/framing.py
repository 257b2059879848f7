"""Which part of the plane the canvas shows."""

import numpy as np

from playground.core.arrays import Floats, Mask
from playground.core.data.dataset import Dataset, Role
from playground.core.marks import Box
from playground.core.task import Task
from playground.engine.experiment import Experiment
from playground.engine.scales import uneven_inputs
from playground.engine.scene.canvas import positions, visible
from playground.engine.scene.maps import Map
from playground.engine.training import LARGEST, Split

_MARGIN, _BESIDE_LEVELS = 0.05, 0.4


def home_box(experiment: Experiment, with_domain: bool = True, map_: Map | None = None) -> Box:
    """A box around the points and, unless told otherwise, the room that more of them need."""
    data = experiment.data
    # Hidden points count, or switching them on would show only some.
    shown = data.usable(experiment.task) if with_domain else visible(experiment)
    points = positions(experiment, map_).compress(shown & _framed(data), axis=0)
    if data.is_plane:  # all panes share one view
        pinned = (pin.points.data for pin in experiment.task_pins if pin.points)
        alike = (own for own in pinned if own.used == data.used)
        framed = (own.points[own.usable(experiment.task) & _framed(own)] for own in alike)
        points = np.vstack([points, *framed])
    if not data.is_plane:
        points = np.vstack([points[np.isfinite(points).all(axis=1)], [0, 0]])
    elif with_domain or len(points) == 0:
        points = np.vstack([points, _room(experiment, len(points))])
    points = np.clip(points, -LARGEST, LARGEST, order="F")  # numpy is slow along rows of two
    low, high = points.min(axis=0), points.max(axis=0)
    named = np.array([bool(c.levels) for c in data.axes] if data.is_plane else [False, False])
    low, high = np.where(named, 0, low), np.where(named, 1, high)  # also a level with no points
    least = np.maximum(np.abs(low) * 1e-9, 1 / LARGEST)
    # A curve swings beyond its points, most of all where there are few.
    swings = experiment.task is Task.REGRESSION and experiment.data.is_plane and len(points) < 100
    margins = np.where(named, _BESIDE_LEVELS, [_MARGIN, 4 * _MARGIN if swings else _MARGIN])
    pad = np.where(high - low > least, margins * (high - low), np.maximum(least, 0.5))
    (left, bottom), (right, top) = (low - pad).tolist(), (high + pad).tolist()
    return left, right, bottom, top


def _framed(data: Dataset) -> Mask:
    """Fresh points show how far a curve reaches. Of classes, their strays would only shrink it."""
    return (data.roles != Role.FRESH) | bool(data.recipe and data.recipe.is_curve)


def _room(experiment: Experiment, count: int) -> Floats:
    """Places that belong in view, though no point lies there yet."""
    data, recipe = experiment.data, experiment.data.recipe
    if count and recipe and recipe.generator.shape and data.used == (0, 1):
        return recipe.draw(recipe.generator.size)[0]
    if count > 1 and all(column.spread is not None for column in data.axes):  # a table's
        return np.empty((0, 2))
    return np.array([(column.low, column.high) for column in data.axes]).T


def aspect(experiment: Experiment) -> float | None:
    """How many units up are as long on screen as one unit across. None: any will do."""
    if not (experiment.model.isotropic and experiment.task.is_spatial and experiment.data.is_plane):
        return None
    if not experiment.scales_inputs and uneven_inputs(experiment.data, experiment.task):
        return None  # to one scale, the points would be a line. A notice says so
    points = np.asfortranarray(positions(experiment).take(Split.of(experiment).train, axis=0))
    if not experiment.scales_inputs or len(points) < 2 or np.ptp(points, axis=0).min() == 0:
        return 1.0
    across, up = np.clip(points, -LARGEST, LARGEST).std(axis=0).clip(1 / LARGEST)
    return float(up / across)


def widened(box: Box, ratio: float | None, width: float, height: float) -> Box:
    """The smallest box around `box` that has this aspect on a screen area of this size."""
    if ratio is None:
        return box
    left, right, bottom, top = box
    per_pixel = max((right - left) / width, (top - bottom) / ratio / height)
    x, y = (left + right) / 2, (bottom + top) / 2
    half_width, half_height = per_pixel * width / 2, per_pixel * ratio * height / 2
    return x - half_width, x + half_width, y - half_height, y + half_height
