"""Draws regions and fields: as bitmaps on screen, and as shapes where the device keeps them."""

from functools import lru_cache

import contourpy
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF, qRgba

from playground.core.arrays import Array, Floats
from playground.core.marks import Field, Regions
from playground.ui.plots.frame import Frame
from playground.ui.plots.look import FIELDS, TINTS, Look

_LEVELS, _BANDS = 255, 32


def paint_regions(painter: QPainter, regions: Regions, frame: Frame, look: Look) -> None:
    colours, groups = _tints(look, regions.role), regions.groups
    cells = groups % len(colours) if groups.max() >= len(colours) else groups
    target = frame.rect(regions.box)
    if not look.vector:
        _bitmap(painter, cells, colours, target)
        return
    # Each colour lies on top of the last and covers the later ones' places too, so no seam shows.
    for group in np.unique(cells).tolist():
        _band(painter, (cells >= group).astype(float), 0.5, 2, QColor(colours[group]), target)


def paint_field(painter: QPainter, field: Field, frame: Frame, look: Look) -> None:
    values, colours = np.clip(field.values, 0, 1), _ramp(look, field.role)
    target, smooth = frame.rect(field.box), FIELDS[field.role].smooth
    if not look.vector:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        _bitmap(painter, np.nan_to_num(1.5 + values * (_LEVELS - 1)), colours, target)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        return
    bands = np.round(values * _BANDS)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for band in range(_BANDS + 1):
        colour = QColor.fromRgba(colours[1 + band * (_LEVELS - 1) // _BANDS])
        if smooth:
            _band(painter, values * _BANDS, band - 0.5, band + 0.5, colour, target)
        else:
            _cells(painter, bands == band, look.theme.tint(colour, colour.alphaF()), target)
    painter.restore()


@lru_cache(maxsize=8)
def _tints(look: Look, role: str) -> list[int]:
    return [look.theme.tint(colour, TINTS[role]).rgb() for colour in look.theme.classes]


@lru_cache(maxsize=32)
def _ramp(look: Look, role: str) -> list[int]:
    """Transparent, for blanks, and then the role's colours from 0 to 1."""
    stops = np.array(
        [look.colour(name, alpha=alpha).getRgb() for name, alpha in FIELDS[role].stops]
    )
    at = np.linspace(0, len(stops) - 1, _LEVELS)
    channels = [np.interp(at, np.arange(len(stops)), channel).round() for channel in stops.T]
    return [0, *(qRgba(*colour) for colour in np.column_stack(channels).astype(int).tolist())]


def _bitmap(painter: QPainter, cells: Array, colours: list[int], target: QRectF) -> None:
    rows = np.ascontiguousarray(cells[::-1], np.uint8)
    height, width = rows.shape
    image = QImage(rows.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(colours)
    if target.width() < 1e5 and target.height() < 1e5:
        # Qt scales these two formats several times faster than a palette.
        formats = QImage.Format
        opaque = colours[0] >> 24 == 255
        image.convertTo(formats.Format_RGB32 if opaque else formats.Format_ARGB32_Premultiplied)
        painter.drawImage(target, image, QRectF(image.rect()))


def _band(
    painter: QPainter, values: Floats, low: float, high: float, colour: QColor, target: QRectF
) -> None:
    """Fills where the values lie between low and high."""
    rows, columns = values.shape
    xs = target.left() + target.width() * _nodes(columns)
    ys = target.bottom() - target.height() * _nodes(rows)
    tracer = contourpy.contour_generator(
        xs, ys, np.pad(values, 1, mode="edge"), fill_type="ChunkCombinedOffset"
    )
    chunks = tracer.filled(low, high)
    points, offsets = chunks[0][0], chunks[1][0]
    if points is None or offsets is None:
        return
    path = QPainterPath()
    for ring in np.split(points, offsets[1:-1]):
        turns = np.abs(np.diff(ring, 2, axis=0)).max(axis=1) > 1e-6
        corners = ring[np.concatenate([[True], turns, [True]])].tolist()
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in corners]))
    painter.fillPath(path, colour)


def _nodes(count: int) -> Floats:
    """The cells' centres from 0 to 1, and both edges."""
    return np.concatenate([[0], (np.arange(count) + 0.5) / count, [1]])


def _cells(painter: QPainter, chosen: Array, colour: QColor, target: QRectF) -> None:
    """Each run of chosen cells in a row is one rectangle. An outline closes the seams."""
    rows, edges = np.nonzero(np.diff(chosen[::-1], axis=1, prepend=False, append=False))
    height, width = target.height() / chosen.shape[0], target.width() / chosen.shape[1]
    path = QPainterPath()
    for row, start, stop in np.column_stack([rows[::2], edges[::2], edges[1::2]]).tolist():
        left, top = target.left() + start * width, target.top() + row * height
        path.addRect(left, top, (stop - start) * width, height)
    if len(rows):
        seam = min(0.5, 0.3 * min(width, height))
        painter.setPen(QPen(colour, seam, j=Qt.PenJoinStyle.MiterJoin))
        painter.setBrush(colour)
        painter.drawPath(path)
