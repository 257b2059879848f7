"""Curves, cut to the view. Qt draws a line wrongly, or very slowly, if it reaches far outside."""

from typing import Any

import numpy as np
import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QTransform

from playground.core.arrays import Floats, Mask
from playground.core.marks import Box, Curve, joined
from playground.ui.plots.frame import Frame
from playground.ui.plots.look import Look, Styles, line_style


class InPixels:
    """An item that fills the view box, and paints in pixels from its bottom left corner.

    Under the box's own transform it would need cosmetic pens. Those are slower, half as thick on
    a 2× screen, and drawn as blocks by other programs.
    """

    bounds = QRectF()

    def boundingRect(self) -> QRectF:
        return self.bounds

    def enter_pixels(self, painter: QPainter) -> None:
        corner = painter.transform().map(self.bounds.topLeft()).toPoint()
        painter.setTransform(QTransform.fromTranslate(corner.x(), corner.y()))


def as_qt(rows: Floats, kind: type) -> tuple[Any, int]:
    """Contiguous rows as an array of Qt's records, to be drawn in one call. They are not copied."""
    return shiboken6.wrapInstance(rows.ctypes.data, kind), len(rows)


class CurveItem(InPixels, pg.GraphicsObject):
    def display(self, curve: Curve, frame: Frame, look: Look, styles: Styles) -> None:
        self.prepareGeometryChange()
        self.bounds = frame.bounds
        self._smooth = curve.role != "grid"
        self._path = None
        pen = self._pen = look.pen(line_style(curve.role, styles), curve.group, curve.weight)
        pairs = clipped(frame.offsets(curve.xy), (0, frame.area.width(), -frame.area.height(), 0))
        if look.vector:  # one path, so that dashes run on and corners join
            pairs = pairs[np.abs(pairs[:, 1] - pairs[:, 0]).max(axis=1, initial=0) > 1e-6]
            kept = np.ones((len(pairs), 3), bool)
            kept[:-1, 1:] = _breaks(pairs)[:, None]
            self._path = pg.arrayToQPath(*joined(pairs)[kept.ravel()].T, connect="finite")
        elif pen.dashPattern() and len(pairs):
            pairs = _dashes(pairs, *(pen.widthF() * length for length in pen.dashPattern()))
            pen.setStyle(Qt.PenStyle.SolidLine)
        elif pen.color().alpha() == 255:
            pen.setCapStyle(Qt.PenCapStyle.SquareCap)  # which closes the joints
        lines = np.ascontiguousarray(pairs, float).reshape(-1, 4)
        finite = np.isfinite(lines.sum())
        self._lines = lines if finite else lines[np.isfinite(lines).all(axis=1)]
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if len(self._lines):
            self.enter_pixels(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, self._smooth)
            painter.setPen(self._pen)
            if self._path is None:  # separate segments are over ten times faster than a path
                painter.drawLines(*as_qt(self._lines, QLineF))
            else:
                painter.drawPath(self._path)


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


def _breaks(pairs: Floats) -> Mask:
    """Whether each segment ends elsewhere than the next begins."""
    return (pairs[1:, 0] != pairs[:-1, 1]).any(axis=1)


def _dashes(pairs: Floats, dash: float, gap: float) -> Floats:
    """Straight dashes along the segments, none of which leaps a break in the line."""
    runs = pairs[:, 1] - pairs[:, 0]
    lengths = np.hypot(*runs.T) + 1e-9
    ends = lengths.cumsum()
    breaks = ends[np.append(_breaks(pairs), True)]
    starts = np.arange(0, ends[-1], dash + gap)
    along = np.column_stack(
        [starts, np.minimum(starts + dash, breaks[breaks.searchsorted(starts)])]
    )
    which = ends.searchsorted(along.ravel())
    return pairs[which, 1] - runs[which] * ((ends[which] - along.ravel()) / lengths[which])[:, None]
