"""Turns a digit drawn with the mouse into a picture like those of MNIST."""

from collections.abc import Sequence

import numpy as np

from playground.core.arrays import Floats, batches

SIDE = 28
_BOX = 20  # the ink's longer side, in pixels
_PEN = 2.8  # MNIST's usual width of stroke, in pixels
_FINE = 0.5  # detail of a stroke that is smaller than this, in pixels, is dropped


def as_mnist(strokes: Sequence[Floats]) -> Floats:
    """784 values from 0 to 255, row by row, for strokes of shape n × 2 in any units, y down.

    As in MNIST, the ink fits a box of 20 × 20 and keeps its shape, and its centre of mass is the
    middle of the picture.
    """
    lines = [np.asarray(stroke, float).reshape(-1, 2) for stroke in strokes if len(stroke)]
    if not lines:
        return np.zeros(SIDE * SIDE)
    points = np.concatenate(lines)
    low, extent = points.min(axis=0), np.ptp(points, axis=0)
    scale = (_BOX - _PEN) / (extent.max() or 1)
    # MNIST's centre is the pixel (14, 14), half a pixel off the true middle.
    middle = np.full(2, SIDE / 2)
    lines = [_thinned((line - low - extent / 2) * scale + middle) for line in lines]
    starts = np.concatenate([line[:-1] for line in lines])
    ends = np.concatenate([line[1:] for line in lines])

    ink = _inked(starts, ends)
    pixels = np.arange(SIDE)
    centre = np.array([ink.sum(axis=0) @ pixels, ink.sum(axis=1) @ pixels]) / ink.sum()
    return (255 * _inked(starts + middle - centre, ends + middle - centre)).round().ravel()


def _thinned(line: Floats) -> Floats:
    """Without the points that lie right by the one before. A dot comes out as two points."""
    distance = np.hypot(*np.diff(line, axis=0, prepend=line[:1]).T).cumsum()
    _, kept = np.unique(distance // _FINE, return_index=True)
    return line[np.append(kept, -1)]


def _inked(starts: Floats, ends: Floats) -> Floats:
    """How much of each pixel the pen covers, going by its distance to the nearest segment."""
    pixels = np.arange(SIDE, dtype=np.float32)
    nearest = np.full((SIDE, SIDE), np.inf)
    for rows in batches(len(starts), SIDE * SIDE):
        x, y = starts[rows].T.astype(np.float32)[:, :, None, None]
        dx, dy = (ends - starts)[rows].T.astype(np.float32)[:, :, None, None]
        across, down, square = pixels - x, pixels[:, None] - y, dx * dx + dy * dy + 1e-12
        along = np.clip(across * (dx / square) + down * (dy / square), 0, 1)
        squares = np.square(across - along * dx) + np.square(down - along * dy)
        nearest = np.minimum(nearest, squares.min(axis=0))
    return np.clip(_PEN / 2 + 0.5 - np.sqrt(nearest), 0, 1)
