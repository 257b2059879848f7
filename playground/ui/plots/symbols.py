"""Points. A stock ScatterPlotItem takes 5 ms to be given 2,000 of them, and a drag has 2."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap, QPolygonF, QTransform

from playground.core.arrays import Floats, Ints, stable_argsort
from playground.core.caching import cached_property
from playground.core.marks import Dots
from playground.core.styles import DotStyle
from playground.ui.plots.frame import Frame
from playground.ui.plots.lines import InPixels, as_qt
from playground.ui.plots.look import Look, Styles, dot_style

_PLUS = 0.61, 0.61, 0.27
# The radii of evenly spaced corners, and a turn in degrees. Areas are about equal.
_SHAPES = {
    "circle": ((), 0),
    "triangle": ((0.68,) * 3, 0),
    "square": ((0.62,) * 4, 45),
    "diamond": ((0.64,) * 4, 0),
    "down": ((0.68,) * 3, 180),
    "star": ((0.74, 0.34) * 5, 0),
    "plus": (_PLUS * 4, -15),
    "pentagon": ((0.58,) * 5, 0),
    "left": ((0.68,) * 3, -90),
    "right": ((0.68,) * 3, 90),
    "hourglass": ((0.72, 0.72, 0.14) * 2, -30),
    "sparkle": ((0.78, 0.3) * 4, 45),
    "bow tie": ((0.72, 0.72, 0.14) * 2, 60),
    "cross": (_PLUS * 4, 30),
}
_CLASS_SHAPES = [*_SHAPES][:-1]  # the cross is for centres
# Qt's PixmapFragment: its centre, its source's corner and size, its scales, turn and opacity.
_FRAGMENT = 0, 0, 0, 0, 0, 0, 1, 1, 0, 1
_CROWD = 5000
_FAINTEST = 0.5
_BLEND_STEPS = 10  # so that a few bitmaps serve all the points


@cache
def _outline(shape: str) -> QPainterPath:
    radii, turn = _SHAPES.get(shape, _SHAPES["circle"])
    path = QPainterPath()
    if radii:
        angles = math.radians(turn) + np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
        xs, ys = radii * np.sin(angles), radii * -np.cos(angles)
        path.addPolygon(QPolygonF(list(map(QPointF, xs, ys))))
        path.closeSubpath()
    else:
        path.addEllipse(QPointF(), 0.5, 0.5)
    return path


def paint_symbol(
    painter: QPainter,
    look: Look,
    style: DotStyle,
    group: int,
    size: float,
    *places: QPointF,
    rgb: int = 0,
) -> None:
    """`rgb`, unless it is 0, takes the place of the group's colour."""
    colour = QColor(rgb) if rgb else look.colour(style.colour, None if style.shades else group)
    if style.shades and group >= 0:
        colour = look.theme.tint(colour, style.shades[group])
    colour.setAlphaF(style.alpha**look.theme.faintness)
    width = style.width * look.scale * min(1.0, size / (style.size * look.scale)) ** 0.5
    pen = QPen(look.colour(style.edge) if style.filled else colour, width)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    pen.setDashPattern(style.dashes)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen)
    painter.setBrush(colour if style.filled else Qt.BrushStyle.NoBrush)
    shape = style.shape or _CLASS_SHAPES[max(group, 0) % len(_CLASS_SHAPES)]
    outline = QTransform.fromScale(size, size).map(_outline(shape))
    for place in places:
        painter.drawPath(outline.translated(place))


@lru_cache(maxsize=4096)
def sprite(
    look: Look, style: DotStyle, group: int, size: float, ratio: float, rgb: int = 0
) -> QPixmap:
    """The symbol in the middle of a bitmap with `ratio` pixels to the unit."""
    half = math.ceil((0.78 * size + style.width * look.scale) * ratio)
    pixmap = QPixmap(2 * half, 2 * half)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.scale(ratio, ratio)
        paint_symbol(painter, look, style, group, size, QPointF(half, half) / ratio, rgb=rgb)
    return pixmap


def _blends(shares: Floats, look: Look) -> Ints:
    """Each row's mix of the groups' colours, as 0xRRGGBB. It is 0 for a row without shares."""
    palette = np.array([look.theme.group(g).getRgb() for g in range(shares.shape[1])])[:, :3]
    parts = np.rint(_BLEND_STEPS * shares / shares.max(axis=1, keepdims=True).clip(1e-9))
    mixed = np.rint(parts @ palette / parts.sum(axis=1, keepdims=True).clip(1)).astype(int)
    return np.asarray(mixed @ [1 << 16, 1 << 8, 1])


Run = tuple[int, Floats]  # a kind of symbol, and a _FRAGMENT for each of its places


class Symbols:
    """Points as a frame shows them. They are placed only once they are painted."""

    def __init__(self, dots: Dots, frame: Frame, look: Look, styles: Styles) -> None:
        self._dots, self._frame, self._look = dots, frame, look
        self.crowded = len(dots.xy) > _CROWD
        style = self._style = dot_style(dots.role, styles)
        if 0 < style.crowd < len(dots.xy):  # in steps, so that the bitmaps can be reused
            fading = max(round((style.crowd / len(dots.xy)) ** 0.5, 1), _FAINTEST)
            self._style = replace(style, alpha=style.alpha * fading)

    @cached_property
    @np.errstate(all="ignore")
    def runs(self) -> list[Run]:
        dots, frame, look = self._dots, self._frame, self._look
        size = self._style.size * look.scale * look.dots
        x, y = frame.offsets(np.asfortranarray(dots.xy)).T  # numpy is slow along rows of two
        width, height = frame.area.size().toTuple()
        (rows,) = ((x > -size) & (x < width + size) & (y < size) & (y > -height - size)).nonzero()
        # A kind is a class and a size, in half pixels so that a few bitmaps serve all the points.
        kinds = (2 * size * (np.ones(len(x)) if dots.sizes is None else dots.sizes) + 0.5).astype(
            int
        )
        kinds += 0 if dots.groups is None else 1024 * (dots.groups.astype(int) + 1)
        if dots.shares is not None:
            kinds |= _blends(dots.shares, look) << 32
        rows = rows[stable_argsort(kinds[rows])]
        if len(rows) > _CROWD:  # one of each kind on a pixel is enough
            pixels = (size - y[rows]).astype(int) * int(width + 2 * size + 1)
            pixels += (size + x[rows]).astype(int)
            rows = rows[np.concatenate(_distinct(pixels, _spans(kinds[rows])))]
        places = np.empty((len(rows), len(_FRAGMENT)))
        places[:] = _FRAGMENT
        for column, offsets in enumerate((x, y)):
            centres = offsets[rows] * look.ratio
            places[:, column] = centres if look.vector else centres.round()
        return [(int(kinds[rows[span.start]]), places[span]) for span in _spans(kinds[rows])]

    def paint(self, painter: QPainter, runs: Iterable[Run]) -> None:
        """From the frame's bottom left corner. As vectors, any thread may paint them."""
        look = self._look
        painter.scale(1 / look.ratio, 1 / look.ratio)
        for kind, places in runs:
            rgb, plain = divmod(kind, 1 << 32)
            symbol = look, self._style, plain // 1024 - 1, plain % 1024 / 2
            if look.vector:
                paint_symbol(painter, *symbol, *map(QPointF, *places.T[:2].tolist()), rgb=rgb)
            else:
                bitmap = sprite(*symbol, look.ratio, rgb)
                places[:, 4:6] = bitmap.width()
                painter.drawPixmapFragments(*as_qt(places, QPainter.PixmapFragment), bitmap)


def _spans(kinds: Ints) -> list[slice]:
    """Each run of one kind."""
    starts = [0, *((kinds[1:] != kinds[:-1]).nonzero()[0] + 1).tolist()] if len(kinds) else []
    return [slice(*ends) for ends in pairwise([*starts, len(kinds)])]


def _distinct(pixels: Ints, spans: list[slice]) -> list[Ints]:
    """One place where each pixel occurs in each span. np.unique would sort them, which is slow."""
    owner, found = np.empty(pixels.max() + 1, np.int32), []
    for span in spans:
        at, own = np.arange(span.start, span.stop), pixels[span]
        owner[own] = at
        found.append(at[owner[own] == at])
    return found


class DotsItem(InPixels, pg.GraphicsObject):
    def display(self, dots: Dots, frame: Frame, look: Look, styles: Styles) -> None:
        self.prepareGeometryChange()
        self.bounds = frame.bounds
        self.symbols = Symbols(dots, frame, look, styles)
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        self.enter_pixels(painter)
        self.symbols.paint(painter, self.symbols.runs)
