"""Which pairs of points are worth measuring."""

from collections.abc import Iterable

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.numerics.search.neighbours import near_blocks

_FEW = 256  # points, up to which measuring every pair is quicker than finding the near ones


def pairs_to_measure(points: Floats, margin: float) -> Iterable[tuple[Ints, Ints]]:
    """Blocks of rows i, each with rows j that start with i and hold all that are near."""
    rows = np.arange(len(points))
    return [(rows, rows)] if len(rows) <= _FEW else near_blocks(points, margin)
