"""The one adapter from a Figure to pyqtgraph. It keeps its items from one figure to the next."""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPen
from PySide6.QtWidgets import QGraphicsItem

from playground.core.arrays import Floats
from playground.core.marks import (
    Axis,
    Band,
    Box,
    Boxes,
    ColouredDots,
    Curve,
    Dots,
    Field,
    Figure,
    Label,
    Raster,
    Regions,
    segments,
)
from playground.ui.plots.areas import AreaItem, BandItem, Shapes, ShapesItem
from playground.ui.plots.axes import FittingAxis
from playground.ui.plots.colours import BoxesItem, ColouredDotsItem, RasterItem
from playground.ui.plots.frame import Frame, corners, to_view
from playground.ui.plots.legend import Legend, rows_needed
from playground.ui.plots.lines import CurveItem
from playground.ui.plots.look import Look, field_style
from playground.ui.plots.symbols import DotsItem
from playground.ui.plots.text import ROW, LabelItem

_AREAS = {Regions: AreaItem, Field: AreaItem, Shapes: ShapesItem, Band: BandItem}
_ITEMS: dict[type, Any] = {
    Curve: CurveItem,
    Dots: DotsItem,
    Label: LabelItem,
    Boxes: BoxesItem,
    Raster: RasterItem,
    ColouredDots: ColouredDotsItem,
    **_AREAS,
}
_NO_RANGE = {"low": 0, "high": 1}
_SMALLEST = 10  # pixels, of each side of the plotting area
_INSET = 4  # pixels, beside the legend
_WORTH_CACHING = 300  # points


class FigurePlot(pg.PlotItem):
    def __init__(self) -> None:
        axes = {side: FittingAxis(side) for side in ("left", "bottom", "right")}
        super().__init__(axisItems=axes, enableMenu=False)
        self.hideButtons()
        self.layout.setContentsMargins(0, 0, 0, 0)
        self.vb.disableAutoRange()
        axes["right"].unlinkFromView()
        self.figure = Figure(Axis("", 0, 1), Axis("", 0, 1))
        self.frame = Frame(self.figure.box, QRectF(0, 0, _SMALLEST, _SMALLEST))
        # The legend's room. The first figure settles it, so that later ones do not shift the plot.
        self.legend_rows: int | None = None
        self.legend: Legend | None = None
        self._rect = QRectF()
        self._look = Look()
        self._faded: Collection[object] = ()
        self._titles: list[LabelItem] = []
        self._grid = Curve("grid", np.empty((0, 2)))
        self._items: dict[object, Any] = {}
        self._drawn: dict[QGraphicsItem, object] = {}  # the mark of each item in use
        self._given: dict[object, Any] = {}  # what each part was last made from

    def draw(
        self,
        figure: Figure,
        rect: QRectF,
        look: Look,
        box: Box | None,
        aspect: float | None = None,
        faded: Collection[object] = (),
    ) -> None:
        """Fills a rectangle of the scene. Without a box, it keeps the range that it has."""
        self.figure, self._rect, self._look, self._faded = figure, rect, look, faded
        axes = [axis and vars(axis) | _NO_RANGE for axis in (figure.x, figure.y, figure.right)]
        around = axes, figure.title, figure.bare, figure.tallest, figure.framed
        if self.legend_rows is None:
            self.legend_rows = rows_needed(figure.legend, rect.width() - 2 * _INSET, look)
        if self._is_new("layout", *around, figure.grid, rect, look, self.legend_rows):
            (self._arrange if figure.framed else self._fill)()
        self._write_legend()
        self.set_box(box, aspect)

    def set_box(self, box: Box | None, aspect: float | None = None) -> None:
        """Shows at least this, with `aspect` units up as long as one unit across."""
        log = self.frame.log
        if self._is_new("box", box, aspect, log, self.vb.size()) and box is not None:
            limits = to_view(corners(box), log)
            across, up = np.where(log, limits.clip(-300, 300), limits).T.tolist()
            self.vb.setAspectLocked(aspect is not None, aspect)
            self.vb.setRange(xRange=across, yRange=up, padding=0)
        self._follow_range()

    def move_view(self, shift: Floats, zoom: float = 1.0, around: Floats | None = None) -> None:
        """Zooms around a pixel, and shifts the picture by some pixels."""
        before = self.vb.targetRect()
        centre = None if around is None else self.vb.mapSceneToView(QPointF(*around))
        self.vb.scaleBy((1 / zoom, 1 / zoom), centre)
        self.vb.translateBy((-shift / self.frame.stretch / zoom).tolist())
        low, high = np.transpose(self.vb.viewRange())
        size = np.maximum(np.abs(low), np.abs(high))
        # Any further, and neighbouring pixels would be the same floating-point number.
        finest, largest = np.maximum(size * 1e-11, 1e-110), np.where(self.frame.log, 300, 1e110)
        if np.any((high - low < finest) | (size > largest)):
            self.vb.setRange(before, padding=0)
        self.set_box(None)

    def _is_new(self, part: object, *made_from: object) -> bool:
        before, self._given[part] = self._given.get(part), made_from
        return before != made_from

    def _fill(self) -> None:
        for side in ("left", "bottom", "right"):
            self.showAxis(side, False)
            self.getAxis(side).setLogMode(False)  # or the view box keeps its limits of ±308
        self.vb.borderRect.setPen(QPen(Qt.PenStyle.NoPen))
        self.layout.activate()
        rect = QRectF(self._rect)
        if (shape := self.figure.tallest) is not None:
            width = min(rect.width(), rect.height() / shape)
            rect.setSize(QSizeF(width, width * shape))
            rect.moveCenter(self._rect.center())
        self.setGeometry(rect)
        self.layout.activate()
        self.frame = replace(self.frame, log=(False, False))
        self._write_titles([])

    def _arrange(self) -> None:
        figure, look, rect = self.figure, self._look, self._rect
        lines = [] if figure.bare else figure.title.splitlines()
        top = round(((len(lines) + (self.legend_rows or 0)) * ROW + 0.45) * look.em)
        width, height = rect.width() - 4.7 * look.em, rect.height() - top - 2.5 * look.em
        if figure.tallest is not None:
            height = min(height, figure.tallest * width)
        left = self._describe("left", figure.y, height)
        right = self._describe("right", figure.right, height)
        margin = 0 if right else round(0.8 * look.em)
        width = max(int(rect.width()) - left - right - margin, _SMALLEST)
        across = width if figure.tallest is None else min(width, height / figure.tallest)
        bottom = self._describe("bottom", figure.x, across)
        height = min(rect.height() - top - bottom, width * (figure.tallest or np.inf))
        height = max(int(height), _SMALLEST)
        spare = 0 if figure.tallest is None else max(width - math.ceil(height / figure.tallest), 0)
        width -= spare
        self.vb.borderRect.setPen(QPen(look.colour("line"), round(look.scale)))
        self.layout.activate()
        self.setGeometry(
            round(rect.left()) + spare // 2,
            round(rect.top() + top),
            left + width + right,
            height + bottom,
        )
        self.layout.activate()
        self.frame = replace(self.frame, log=(figure.x.log, figure.y.log))
        self._write_titles(lines)

    def _describe(self, side: str, axis: Axis | None, length: float) -> int:
        item, figure = self.getAxis(side), self.figure
        self.showAxis(side, axis is not None)
        if axis is None:
            return 0
        barred = side == "right" and figure.colour_bar
        bar = field_style(figure.colour_bar, figure.styles) if barred else None
        axis = replace(axis, label="") if figure.bare else axis
        thickness: int = item.describe(axis, self._look, max(length, 1), not figure.grid, bar)
        (item.setHeight if side == "bottom" else item.setWidth)(thickness)
        item.resizeEvent()  # which places its title
        self._cache(item, True)
        return thickness

    def _write_titles(self, lines: list[str]) -> None:
        look, room = self._look, self._rect.width() - self._look.em
        self._titles += [LabelItem(self) for _ in lines[len(self._titles) :]]
        for index, item in enumerate(self._titles):
            line = lines[index] if index < len(lines) else ""
            item.setScale(np.clip(room / (look.metrics.horizontalAdvance(line) + 1), 0.65, 1))
            line = look.metrics.elidedText(
                line, Qt.TextElideMode.ElideRight, room / item.scale() + 1
            )
            item.write(line, look, "ink", (0.5, 0.5))
            down = (0.2 + (index + 0.5) * ROW) * look.em
            item.setPos(self._rect.topLeft() + QPointF(self._rect.width() / 2, down) - self.pos())

    def _write_legend(self) -> None:
        figure, look, area = self.figure, self._look, self.vb.geometry()
        height = (self.legend_rows or 0) * ROW * look.em
        left = self._rect.left() - self.x() + _INSET
        room = QRectF(
            left, -height - 0.15 * look.em, max(self._rect.width() - 2 * _INSET, 1), height
        )
        if not self._is_new("legend", figure.legend, figure.styles, room, area, look):
            return
        if self.legend is not None:
            self.scene().removeItem(self.legend)
        self.legend = None
        if figure.legend and height:
            folds = not look.vector and any(key.layer for key in figure.legend)
            legend = self.legend = Legend(figure.legend, room, look, figure.styles, folds)
            legend.setParentItem(self)
            legend.setPos(int(min(area.left(), room.right() - legend.width())), round(room.top()))
            self._cache(legend, legend.scale() == 1)

    def _follow_range(self) -> None:
        figure, (across, up) = self.figure, self.vb.viewRange()
        area = QRectF(self.vb.mapRectToScene(self.vb.rect()).toRect())
        if self._is_new("range", *across, *up, area, figure.y, figure.right, self._given["layout"]):
            if not area.isEmpty():
                self.frame = Frame((*across, *up), area, self.frame.log)
            self.vb.updateMatrix()
            if figure.right is not None:
                # A second scale moves with the first. A colour bar stays.
                y, right = (
                    to_view(np.array([a.low, a.high]), a.log) for a in (figure.y, figure.right)
                )
                shares = np.array([0, 1]) if figure.colour_bar else (up - y[0]) / np.diff(y)
                self.getAxis("right").setRange(*right[0] + shares * np.diff(right))
            self._grid = Curve("grid", self._grid_lines() if figure.grid else np.empty((0, 2)))
        self._draw_marks()

    def _grid_lines(self) -> Floats:
        left, right, bottom, top = self.frame.box
        ends = [((x, bottom), (x, top)) for x, _ in self.getAxis("bottom").ticks()]
        ends += [((left, y), (right, y)) for y, _ in self.getAxis("left").ticks()]
        return segments(*np.reshape(ends, (-1, 2, 2)).swapaxes(0, 1))

    def _draw_marks(self) -> None:
        setting = self.frame, self._look, self.figure.styles
        moved = self._is_new("marks", *setting)
        marks = sorted([self._grid, *self.figure.marks], key=lambda mark: type(mark) not in _AREAS)
        counts: Counter[tuple[type, str]] = Counter()
        before, self._drawn = self._drawn, {}
        for depth, mark in enumerate(marks):
            kind = _ITEMS[type(mark)], mark.role
            counts[kind] += 1
            if (item := self._items.get((kind, counts[kind]))) is None:
                item = self._items[kind, counts[kind]] = kind[0]()
                self.addItem(item, ignoreBounds=True)
            same = not moved and _same(before.pop(item, None), mark)
            if not same:
                item.display(mark, *setting)
            self._drawn[item] = mark
            opacity = 0.5 if mark in self._faded else 1.0
            cached = same and len(getattr(mark, "xy", ())) > _WORTH_CACHING
            if self._is_new(item, depth, opacity, cached):
                item.setZValue(depth)
                item.setOpacity(opacity)
                item.show()
                self._cache(item, cached)
        for item in before.keys() - self._drawn.keys():
            del self._given[item]
            item.hide()

    def _cache(self, item: QGraphicsItem, wanted: bool) -> None:
        modes = QGraphicsItem.CacheMode
        mode = modes.DeviceCoordinateCache if wanted and not self._look.vector else modes.NoCache
        item.setCacheMode(mode)


def _same(old: object, new: object) -> bool:
    if old is new or old is None or not isinstance(new, Dots | ColouredDots | Curve):
        return old is new
    return all(map(_same_field, vars(old).values(), vars(new).values()))


def _same_field(old: Any, new: Any) -> bool:
    if isinstance(old, np.ndarray) and isinstance(new, np.ndarray):
        return old.shape == new.shape and old.tobytes() == new.tobytes()  # NaN included
    return type(old) is type(new) and old == new
