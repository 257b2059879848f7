"""Draws marks."""

import re
from itertools import pairwise
from typing import Any

import numpy as np
import PySide6  # noqa: F401  (pyqtgraph takes whichever Qt is loaded)
from pyqtgraph import arrayToQPath
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPen
from shiboken6 import wrapInstance

from playground.core.arrays import Floats
from playground.core.marks import Curve, Dots, Field, Label, Mark, Regions, joined
from playground.ui.plots.areas import paint_field, paint_regions
from playground.ui.plots.frame import Frame, clipped_segments
from playground.ui.plots.look import DOTS, LABELS, LINES, LineStyle, Look
from playground.ui.plots.symbols import prepare, sprite

_UNPRINTABLE = re.compile("[\x00-\x1f\ufffe\uffff]")  # an SVG file cannot hold these


def paint_mark(painter: QPainter, mark: Mark, frame: Frame, look: Look) -> None:
    match mark:
        case Regions():
            paint_regions(painter, mark, frame, look)
        case Field():
            paint_field(painter, mark, frame, look)
        case Curve():
            painter.setPen(line_pen(look, LINES[mark.role], mark.group, mark.weight))
            _line(painter, clipped_segments(frame.to_pixels(mark.xy), frame.area), look)
        case Dots():
            _dots(painter, mark, frame, look)
        case Label():
            painter.setPen(look.colour(LABELS[mark.role]))
            paint_text(painter, look, mark.text, frame.point(*mark.xy), mark.anchor)


def paint_text(
    painter: QPainter, look: Look, text: str, at: QPointF, anchor: tuple[float, float]
) -> None:
    """One line of plain text, whose `anchor` (0, 0 is top left) lies on `at`."""
    metrics, text = look.metrics, _UNPRINTABLE.sub(" ", text)
    x = at.x() - anchor[0] * metrics.horizontalAdvance(text)
    painter.drawText(QPointF(x, at.y() - anchor[1] * metrics.height() + metrics.ascent()), text)


def line_pen(look: Look, style: LineStyle, group: int | None = None, weight: float = 1.0) -> QPen:
    pen = QPen(
        look.colour(style.colour, group, style.alpha),
        style.width * look.scale * look.lines * weight,
    )
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if style.dashes:
        pen.setDashPattern(style.dashes)
    return pen


def _line(painter: QPainter, pairs: Floats, look: Look) -> None:
    if look.vector:  # Qt writes a segment of no length as a faulty path
        pairs = pairs[np.abs(pairs[:, 2:] - pairs[:, :2]).max(axis=1, initial=0) > 1e-6]
    if len(pairs) == 0:
        return
    pen = painter.pen()
    dashed = pen.style() != Qt.PenStyle.SolidLine
    if look.vector or len(pairs) < 12:
        # One path, so that dashes run on and corners join.
        points = joined(pairs.reshape(-1, 2, 2)).reshape(-1, 3, 2)
        kept = np.ones(points.shape[:2], bool)
        kept[:-1, 1:] = np.abs(pairs[1:, :2] - pairs[:-1, 2:]).max(axis=1, keepdims=True) > 1e-6
        painter.strokePath(arrayToQPath(*points[kept].T, connect="finite"), pen)
        return
    # Separate segments are over ten times faster than a path. Square caps close the joints.
    if dashed:
        pairs = _dashes(pairs, *(length * pen.widthF() for length in pen.dashPattern()))
        pen.setStyle(Qt.PenStyle.SolidLine)
    elif pen.color().alpha() == 255:
        pen.setCapStyle(Qt.PenCapStyle.SquareCap)
    painter.setPen(pen)
    if len(pairs) == 0:
        return
    lines = PrimitiveArray(QLineF, 4)
    lines.resize(len(pairs))
    lines.ndarray()[:] = pairs
    painter.drawLines(*lines.drawargs())


def _dashes(pairs: Floats, dash: float, gap: float) -> Floats:
    """Straight dashes along the segments, none of which leaps a break in the line."""
    lengths = np.hypot(pairs[:, 2] - pairs[:, 0], pairs[:, 3] - pairs[:, 1]) + 1e-9
    ends = lengths.cumsum()
    breaks = ends[np.append(np.abs(pairs[1:, :2] - pairs[:-1, 2:]).sum(axis=1) > 1e-3, True)]
    starts = np.arange(0, ends[-1], dash + gap)
    along = np.column_stack(
        [starts, np.minimum(starts + dash, breaks[breaks.searchsorted(starts)])]
    )
    which = ends.searchsorted(along.ravel())
    short = ((ends[which] - along.ravel()) / lengths[which])[:, None]
    return np.reshape(pairs[which, 2:] * (1 - short) + pairs[which, :2] * short, (-1, 4))


def _dots(painter: QPainter, dots: Dots, frame: Frame, look: Look) -> None:
    style, (x, y) = DOTS[dots.role], frame.to_pixels(dots.xy).T
    reach = style.size * look.scale * look.dots
    near = frame.area.adjusted(-reach, -reach, reach, reach)
    across, up = (x > near.left()) & (x < near.right()), (y > near.top()) & (y < near.bottom())
    inside = np.flatnonzero(across & up)
    groups = np.full(len(x), -1) if dots.groups is None else dots.groups.astype(int)
    sizes = np.ones(len(x)) if dots.sizes is None else dots.sizes
    # Sizes are rounded to half pixels, so that a few bitmaps serve all the points.
    kinds = (groups + 1) * 1024 + np.rint(2 * reach * sizes).astype(int)
    rows = inside[kinds[inside].argsort(kind="stable")]
    x, y, kinds = x[rows], y[rows], kinds[rows]
    starts = np.flatnonzero(np.diff(kinds, prepend=-1)).tolist()
    runs = [
        (int(kinds[start]) // 1024 - 1, int(kinds[start]) % 1024 / 2, slice(start, stop))
        for start, stop in pairwise([*starts, len(rows)])
    ]
    if look.vector:
        for group, size, run in runs:
            outline = prepare(painter, look, style, group, size)
            for place in zip(x[run].tolist(), y[run].tolist(), strict=True):
                painter.drawPath(outline.translated(*place))
        return
    # Each row is laid out as Qt's fragment: x, y, the source's rectangle, scales, turn, opacity.
    ratio, fragments = painter.device().devicePixelRatioF(), np.empty((len(rows), 10))
    fragments[:] = 0, 0, 0, 0, 0, 0, 1 / ratio, 1 / ratio, 0, 1
    fragments[:, 0], fragments[:, 1] = np.rint(x * ratio) / ratio, np.rint(y * ratio) / ratio
    address, stride = fragments.ctypes.data, fragments.strides[0]
    for group, size, run in runs:
        bitmap = sprite(look, style, group, size, ratio)
        fragments[run, 4:6] = bitmap.width()
        first: Any = wrapInstance(address + run.start * stride, QPainter.PixmapFragment)
        painter.drawPixmapFragments(first, run.stop - run.start, bitmap)
