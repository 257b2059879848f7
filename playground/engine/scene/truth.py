"""The truth behind the points, as marks."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from playground.core.data.density import Density
from playground.core.marks import Box, Curve, Mark, View
from playground.core.task import Task
from playground.engine.experiment import Experiment
from playground.numerics.contours import level_lines

_CURVE_SAMPLES = 400
_GRID = 140
# Painted density has contours at these shares of its class's peak, each with its line's weight.
_CONTOURS = {0.1: 0.45, 0.35: 0.7, 0.7: 1.0}


def truth_marks(experiment: Experiment, view: View) -> list[Mark]:
    """The true curve or the Bayes boundary, and the contours of painted density."""
    data, recipe = experiment.data, experiment.data.recipe
    if recipe is None or not data.is_plane or not data.follows_truth:
        return []
    known = experiment.truth is not None
    if known and "truth" in experiment.display.hidden:
        return []
    if recipe.is_curve:
        x = np.linspace(*recipe.span, _CURVE_SAMPLES)
        return [Curve("truth", np.column_stack([x, recipe.curve(x)]))] if known else []
    painted = bool(recipe.dabs) and experiment.task.is_spatial
    marks = _class_marks(recipe.density, view.box, painted, known)
    # Among clusters, a colour means the model's cluster, which need not be the one painted.
    unnamed = experiment.task is Task.CLUSTERING
    return [replace(mark, group=None) if unnamed else mark for mark in marks]


@lru_cache(maxsize=8)
def _class_marks(density: Density, box: Box, contours: bool, boundary: bool) -> tuple[Curve, ...]:
    """They do not depend on the sample or the fit, so a drag works them out once."""
    if not (contours or boundary):
        return ()
    xs = np.linspace(*box[:2], _GRID)
    ys = np.linspace(*box[2:], _GRID)
    grids = density.on_grid(xs, ys)
    marks = []
    if contours:
        # The peaks are found apart from the view, so that a zoom moves no contour.
        for index, (label, grid) in enumerate(zip(density.classes.tolist(), grids, strict=True)):
            centres = density.centres[density.labels == label]
            peak = density.at(centres[:: 1 + len(centres) // 40])[index].max()
            for level, weight in _CONTOURS.items():
                lines = level_lines(xs, ys, grid, [level * peak])
                marks.append(Curve("paint", lines, label, weight))
    if boundary and len(grids) > 1:
        logs = np.log(grids + 1e-300)
        winners = np.where(grids.max(axis=0) > 1e-140, grids.argmax(axis=0), -1)
        pieces = []
        for index in range(len(grids) - 1):
            lead = logs[index] - np.delete(logs, index, axis=0).max(axis=0)
            # Borders with earlier classes are drawn already, and far from all density is none.
            pieces.append(level_lines(xs, ys, np.where(winners < index, np.nan, lead), [1e-9]))
        marks.append(Curve("truth", np.vstack(pieces)))
    return tuple(marks)
