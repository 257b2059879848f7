"""Curves, cut to the view. Qt draws a line wrongly, or very slowly, if it reaches far outside."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from playground.core.arrays import Floats
from playground.core.marks import Box, Curve, joined
from playground.ui.plots.frame import Frame, to_view
from playground.ui.plots.look import Look, Styles, line_style


class CurveItem(pg.PlotCurveItem):
    _bounds = QRectF()

    def display(self, curve: Curve, frame: Frame, look: Look, styles: Styles) -> None:
        self.prepareGeometryChange()
        self._bounds = frame.bounds
        self._vector = look.vector
        pen = look.pen(line_style(curve.role, styles), curve.group, curve.weight)
        pairs = clipped(to_view(curve.xy, frame.log), frame.limits)
        if not look.vector:
            # Separate segments are over ten times faster than a path, but would restart dashes.
            if pen.dashPattern() and len(pairs):
                pairs = _dashes(pairs, frame.stretch / pen.widthF(), *pen.dashPattern())
                pen.setStyle(Qt.PenStyle.SolidLine)
            elif pen.color().alpha() == 255:
                pen.setCapStyle(Qt.PenCapStyle.SquareCap)  # which closes the joints
            pen.setCosmetic(True)
            pen.setWidthF(pen.widthF() * look.ratio)
        self.setSegmentedLineMode("on")
        smooth = curve.role != "grid"
        self.setData(*pairs.reshape(-1, 2).T, connect="pairs", pen=pen, antialias=smooth)

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *args: Any) -> None:
        if not self._vector:
            super().paint(painter, *args)
            return
        # Other programs draw a cosmetic pen under a transform as a block, so neither is used.
        matrix, (x, y) = painter.transform(), self.getData()
        painter.resetTransform()
        pixels = x * matrix.m11() + matrix.dx(), y * matrix.m22() + matrix.dy()
        pairs = np.column_stack(pixels).reshape(-1, 2, 2)
        pairs = pairs[np.abs(pairs[:, 1] - pairs[:, 0]).max(axis=1, initial=0) > 1e-6]
        kept = np.ones((len(pairs), 3), bool)
        kept[:-1, 1:] = _breaks(pairs)[:, None]
        if len(pairs):
            path = pg.arrayToQPath(*joined(pairs)[kept.ravel()].T, connect="finite")
            painter.strokePath(path, self.opts["pen"])


@np.errstate(all="ignore")
def clipped(line: Floats, box: Box) -> Floats:
    """The parts of a line's segments that lie in the box: segments × 2 ends × 2."""
    line = line.clip(-1e300, 1e300)
    known = ~np.isnan(line[:, 0] + line[:, 1])
    pairs = np.stack([line[:-1], line[1:]], axis=1)[known[:-1] & known[1:]]
    for axis, (low, high) in enumerate((box[:2], box[2:])):
        along = pairs[..., axis]
        outside = (along < low) | (along > high)
        if outside.any():
            inside = along.clip(low, high)
            # Measured from the other end, so that a far one costs no precision.
            other = pairs[:, ::-1]
            slope = (pairs - other)[..., 1 - axis] / (along - other[..., axis])
            across = other[..., 1 - axis] + slope * (inside - other[..., axis])
            pairs[..., 1 - axis] = np.where(outside, across, pairs[..., 1 - axis])
            pairs[..., axis] = inside
            pairs = pairs[~(outside[:, 0] & outside[:, 1]) | (inside[:, 0] != inside[:, 1])]
    return pairs


def _breaks(pairs: Floats) -> Any:
    """Whether each segment ends elsewhere than the next begins."""
    return (pairs[1:, 0] != pairs[:-1, 1]).any(axis=1)


def _dashes(pairs: Floats, stretch: Floats, dash: float, gap: float) -> Floats:
    """Straight dashes along the segments, none of which leaps a break in the line."""
    runs = pairs[:, 1] - pairs[:, 0]
    lengths = np.hypot(*(runs * stretch).T) + 1e-9
    ends = lengths.cumsum()
    breaks = ends[np.append(_breaks(pairs), True)]
    starts = np.arange(0, ends[-1], dash + gap)
    along = np.column_stack(
        [starts, np.minimum(starts + dash, breaks[breaks.searchsorted(starts)])]
    )
    which = ends.searchsorted(along)
    return pairs[which, 1] - runs[which] * ((ends[which] - along) / lengths[which])[..., None]
