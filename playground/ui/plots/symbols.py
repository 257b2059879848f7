"""Point symbols, as shapes and as cached bitmaps."""

import math
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen, QPixmap, QPolygonF, QTransform

from playground.ui.plots.look import DotStyle, Look

_CLASS_SHAPES = [
    "circle",
    "triangle",
    "square",
    "diamond",
    "down",
    "star",
    "plus",
    "pentagon",
    "left",
    "right",
]


def _polygon(corners: int, radius: float, turn: float = 0.0, inner: float = 0.0) -> QPolygonF:
    count = corners * (2 if inner else 1)
    points = []
    for index in range(count + 1):
        angle = math.radians(turn) + 2 * math.pi * index / count
        reach = inner if inner and index % 2 else radius
        points.append(QPointF(reach * math.sin(angle), -reach * math.cos(angle)))
    return QPolygonF(points)


@cache
def _outline(shape: str) -> QPainterPath:
    """About one unit across, and of about equal area, so that no class looks larger."""
    path = QPainterPath()
    if shape == "circle":
        path.addEllipse(QPointF(), 0.5, 0.5)
    elif shape in ("plus", "cross"):
        path.setFillRule(Qt.FillRule.WindingFill)
        path.addRect(-0.58, -0.19, 1.16, 0.38)
        path.addRect(-0.19, -0.58, 0.38, 1.16)
        path = QTransform().rotate(45 if shape == "cross" else 0).map(path.simplified())
    else:
        polygons = {
            "triangle": (3, 0.68, 0, 0),
            "down": (3, 0.68, 180, 0),
            "left": (3, 0.68, -90, 0),
            "right": (3, 0.68, 90, 0),
            "square": (4, 0.62, 45, 0),
            "diamond": (4, 0.64, 0, 0),
            "pentagon": (5, 0.58, 0, 0),
            "star": (5, 0.74, 0, 0.34),
        }
        path.addPolygon(_polygon(*polygons[shape]))
        path.closeSubpath()
    return path


def prepare(
    painter: QPainter, look: Look, style: DotStyle, group: int, size: float
) -> QPainterPath:
    """Set the pen and brush for a symbol, and return its outline around the origin."""
    colour = look.colour(style.colour, group, style.alpha)
    thinner = min(1.0, size / (style.size * look.scale)) ** 0.5
    pen = QPen(
        look.colour(style.edge) if style.filled else colour, style.width * look.scale * thinner
    )
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if style.dashes:
        pen.setDashPattern(style.dashes)
    painter.setPen(pen)
    painter.setBrush(colour if style.filled else Qt.BrushStyle.NoBrush)
    shape = style.shape or _CLASS_SHAPES[max(group, 0) % len(_CLASS_SHAPES)]
    return QTransform.fromScale(size, size).map(_outline(shape))


@lru_cache(maxsize=1024)
def sprite(look: Look, style: DotStyle, group: int, size: float, ratio: float) -> QPixmap:
    """The symbol in the middle of a bitmap with `ratio` pixels to the unit."""
    side = 2 * math.ceil((0.75 * size + style.width * look.scale) * ratio)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        painter.drawPath(prepare(painter, look, style, group, size))
    return pixmap
