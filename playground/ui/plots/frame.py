"""The map between a figure's values, a view box's coordinates and pixels."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.arrays import Floats
from playground.core.caching import cached_property
from playground.core.marks import Box

_LOG_OF_ZERO = -1e9  # finite, so that a line to it has a direction


def to_view(values: Floats, log: bool | tuple[bool, bool]) -> Floats:
    """A view box holds the logarithms of the values along a logarithmic axis."""
    if log in (False, (False, False)):
        return values
    with np.errstate(all="ignore"):
        return np.where(log, np.where(values <= 0, _LOG_OF_ZERO, np.log10(values)), values)


@np.errstate(all="ignore")
def from_view(places: Floats, log: bool | tuple[bool, bool]) -> Floats:
    return np.where(log, 10.0**places, places)


def corners(box: Box) -> Floats:
    """The bottom left and the top right, as rows."""
    return np.array([box[::2], box[1::2]], float)


@dataclass(frozen=True)
class Frame:
    limits: Box  # in the view box's coordinates
    area: QRectF
    log: tuple[bool, bool] = (False, False)

    @cached_property
    def box(self) -> Box:
        (left, bottom), (right, top) = from_view(corners(self.limits), self.log).tolist()
        return left, right, bottom, top

    @cached_property
    def stretch(self) -> Floats:
        """Pixels to a unit of the view box, across and down."""
        low, high = corners(self.limits)
        return np.array([self.area.width(), -self.area.height()]) / (high - low)

    @cached_property
    def bounds(self) -> QRectF:
        return self.view_rect(self.box)

    @np.errstate(all="ignore")
    def offsets(self, xy: Floats) -> Floats:
        """In pixels from the bottom left of the area."""
        return (to_view(xy, self.log) - self.limits[::2]) * self.stretch

    def to_pixels(self, xy: Floats) -> Floats:
        return self.offsets(xy) + as_array(self.area.bottomLeft())

    def to_data(self, pixels: Floats) -> Floats:
        offset = (pixels - as_array(self.area.bottomLeft())) / self.stretch
        return from_view(offset + self.limits[::2], self.log)

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(*self.to_pixels(np.array([x, y])))

    def view_rect(self, box: Box) -> QRectF:
        low, high = to_view(corners(box), self.log)
        return QRectF(*low, *high - low)


def as_array(point: QPointF) -> Floats:
    return np.array([point.x(), point.y()])
