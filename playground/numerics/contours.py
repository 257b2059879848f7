"""Lines along which a function on a grid takes given values."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from playground.core.arrays import Floats, Mask


@lru_cache(maxsize=4)
def _indices(rows: int, columns: int) -> tuple[Floats, ...]:
    return tuple(np.meshgrid(np.arange(float(columns)), np.arange(float(rows))))


def index_lines(values: Floats, levels: Iterable[float], blank: Mask | None = None) -> Floats:
    """The xy of one Curve, with x counting the columns and y the rows."""
    mask: Any = blank
    across, up = _indices(*values.shape)
    # contourpy's `contour_generator` spends four times as long on checks as the tracing takes.
    tracer = SerialContourGenerator(
        across,
        up,
        values,
        mask,
        corner_mask=True,
        line_type=LineType.ChunkCombinedNan,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    pieces = [np.empty((0, 2))]
    for level in levels:
        (line,) = tracer.lines(level)[0]
        if line is not None:
            pieces += [line, np.full((1, 2), np.nan)]
    return np.concatenate(pieces)


def level_lines(xs: Floats, ys: Floats, values: Floats, levels: Iterable[float]) -> Floats:
    """The xy of one Curve, for values of shape (len(ys), len(xs))."""
    finite = np.isfinite(values)
    across, up = index_lines(values, levels, None if finite.all() else ~finite).T
    return np.column_stack(
        [np.interp(across, np.arange(len(xs)), xs), np.interp(up, np.arange(len(ys)), ys)]
    )
