"""Lines along which a function on a grid takes given values."""

from collections.abc import Iterable

import contourpy
import numpy as np

from playground.core.arrays import Floats


def level_lines(xs: Floats, ys: Floats, values: Floats, levels: Iterable[float]) -> Floats:
    """The xy of one Curve, for values of shape (len(ys), len(xs))."""
    tracer = contourpy.contour_generator(xs, ys, values, line_type="ChunkCombinedNan")
    pieces = [np.empty((0, 2))]
    for level in levels:
        (line,) = tracer.lines(level)[0]
        if line is not None:
            pieces += [line, np.full((1, 2), np.nan)]
    return np.concatenate(pieces)
