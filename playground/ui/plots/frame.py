"""The map between a figure's coordinates and pixels."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.arrays import Floats
from playground.core.caching import cached_property
from playground.core.marks import Box


@dataclass(frozen=True)
class Frame:
    box: Box
    area: QRectF

    @cached_property
    def _origin(self) -> tuple[Floats, Floats, Floats]:
        left, right, bottom, top = self.box
        stretch = self.area.width() / (right - left), -self.area.height() / (top - bottom)
        corner = self.area.left(), self.area.bottom()
        return np.array([left, bottom]), np.array(corner), np.array(stretch)

    def to_pixels(self, xy: Floats) -> Floats:
        low, corner, stretch = self._origin
        with np.errstate(all="ignore"):
            return (xy - low) * stretch + corner

    def to_data(self, pixels: Floats) -> Floats:
        low, corner, stretch = self._origin
        return (pixels - corner) / stretch + low

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(*self.to_pixels(np.array([x, y])))

    def rect(self, box: Box) -> QRectF:
        return QRectF(self.point(box[0], box[3]), self.point(box[1], box[2]))


def as_array(point: QPointF) -> Floats:
    return np.array([point.x(), point.y()])


def clipped_segments(line: Floats, area: QRectF) -> Floats:
    """The parts of a line's segments that lie in the area, as rows of x₁, y₁, x₂, y₂.

    Qt draws lines wrongly, or very slowly, when they reach far beyond the device.
    """
    low, high = as_array(area.topLeft()), as_array(area.bottomRight())
    line = np.clip(line, -1e12, 1e12)
    pairs = np.hstack([line[:-1], line[1:]])
    pairs = pairs[~np.isnan(pairs[:, 0] + pairs[:, 1] + pairs[:, 2] + pairs[:, 3])]
    if not np.any((line < low) | (line > high)):
        return pairs
    start, run = pairs[:, :2], pairs[:, 2:] - pairs[:, :2]
    run = np.where(run == 0, 1e-30, run)
    to_low, to_high = (low - start) / run, (high - start) / run
    enter = np.minimum(to_low, to_high).max(axis=1, initial=0.0)[:, None]
    leave = np.maximum(to_low, to_high).min(axis=1, initial=1.0)[:, None]
    return np.hstack([start + enter * run, start + leave * run])[(enter < leave)[:, 0]]
