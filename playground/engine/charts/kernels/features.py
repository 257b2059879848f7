"""φ written out for two inputs, as a table whose sums are the kernel's values."""

import math
from collections.abc import Sequence

import numpy as np

from playground.core.arrays import Array
from playground.core.marks import Curve, Label, Mark, Table, segments
from playground.core.messages import tr
from playground.core.text import number, shortened
from playground.kernels import RBF, Kernel, Linear, Normalized, Poly, Scaled
from playground.kernels.base import Feature
from playground.kernels.strings import Spectrum

_MOST_ROWS = 15  # between the heading and the sums
_EDGES = 0.28, 0.42, 0.56, 0.72, 0.86, 1.0  # the right ends of the columns, as shares of the width


def feature_table(features: Sequence[Feature]) -> Table:
    """What both inputs have comes first. Rows that have no room are summed into a few."""
    shared = sorted((f for f in features if f.x and f.z), key=lambda f: -abs(f.x * f.z))
    only_x = [f for f in features if f.x and not f.z]
    only_z = [f for f in features if f.z and not f.x]
    if len(features) <= _MOST_ROWS and all(f.name for f in features):
        rows = [_row(f) for f in features]
    else:
        listed = len(shared) if len(shared) <= _MOST_ROWS - 2 else _MOST_ROWS - 3
        rest = (
            (tr("{count:,} more in both", count=len(shared) - listed), shared[listed:]),
            (tr("{count:,} in x only", count=len(only_x)), only_x),
            (tr("{count:,} in z only", count=len(only_z)), only_z),
        )
        rows = [_row(f) for f in sorted(shared[:listed], key=features.index)]
        rows += [(name, "…", "…", *_sums(group)) for name, group in rest if group]
    header = tr("Feature"), "φ(x)", "φ(z)", "φ(x)φ(z)", "φ(x)²", "φ(z)²"
    return Table(header, (*rows, (tr("Sum"), "", "", *_sums(features))))


def _row(feature: Feature) -> tuple[str, ...]:
    name = shortened(feature.name.replace(" ", "␣") if feature.is_text else feature.name, 26)
    return name, number(feature.x, 3), number(feature.z, 3), *_sums([feature])


def _sums(features: Sequence[Feature]) -> list[str]:
    products = np.reshape([(f.x * f.z, f.x**2, f.z**2) for f in features], (-1, 3))
    return [number(total, 3) for total in products.sum(axis=0).tolist()]


def table_marks(table: Table, left: float, right: float, bottom: float, top: float) -> list[Mark]:
    rows, width = (table.header, *table.rows), right - left
    columns = len(table.header)
    line = (top - bottom) / max(len(rows), 2 * columns - 2)
    height = min(line, width / (5 * columns))  # so that long numbers fit in the same type
    edges = np.array(_EDGES[:columns]) / _EDGES[columns - 1]
    rooms = width * np.diff([0, *edges])
    marks: list[Mark] = []
    for index, cells in enumerate(rows):
        y, role = top - (index + 0.5) * line, "value" if index else "aside"
        for column, text in enumerate(cells):
            x = left + width * (edges[column] if column else 0)
            room, last = (0.92 * rooms[column], height), index == len(rows) - 1
            anchor = float(column > 0), 0.5
            marks.append(Label(role, np.array([x, y]), text, anchor, room, bold=last))
    starts = np.array([[left, top - line], [left, top - (len(rows) - 1) * line]])
    return [*marks, Curve("noise", segments(starts, starts + np.array([width, 0])))]


def dimension(kernel: Kernel, inputs: Array) -> float | None:
    """How many entries φ has, where a formula gives that."""
    match kernel:
        case Normalized() | Scaled():
            return dimension(kernel.parts[0], inputs)
        case Linear():
            return int(inputs.shape[1])
        case Poly():
            return kernel.dimension(inputs.shape[1])
        case RBF():
            return math.inf
        case Spectrum():
            return int(len(set().union(*inputs)) ** kernel.n)
    return None
