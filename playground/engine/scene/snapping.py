"""Where a point may be put by hand: on a level of a category, and on a round date or time."""

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.dataset import Dataset
from playground.core.dates import FIRST_DAY, LAST_DAY, MONTH, grain, rounded
from playground.core.marks import Box
from playground.core.variables import variables

_FEWEST_PLACES = 4  # along a date axis


def steps(data: Dataset, box: Box | None = None) -> Floats:
    """The least move along each axis. Dates are as round as the data's, if the view allows."""
    found = np.zeros(2)
    for axis, column in enumerate(data.axes):
        if column.levels:
            found[axis] = 1
        elif column.dates:
            low, high = box[2 * axis : 2 * axis + 2] if box else (column.low, column.high)
            found[axis] = grain((high - low) / _FEWEST_PLACES, data.points[:, axis])
    return found


def snapped(data: Dataset, xy: Floats, box: Box | None = None) -> Floats:
    """The nearest such places to these (N × 2), on a canvas that shows `box`."""
    xy = xy.copy()
    for variable in variables(data.axes, data.columns):
        if variable.levels:
            xy[:, variable.places] = variable.as_columns(variable.of(xy))
        elif variable.dates:
            (axis,) = variable.places
            xy[:, axis] = rounded(
                xy[:, axis].clip(FIRST_DAY, LAST_DAY - MONTH), steps(data, box)[axis]
            )
    return xy
