"""Paints the plane: the points, the fit, and what follows the hand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import (
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from playground.core.arrays import Floats
from playground.core.marks import Curve, Dots, Figure, Mark, View
from playground.core.task import Task
from playground.engine.scene.canvas import canvas_figure, positions, shows
from playground.engine.scene.hover import explain, similarity
from playground.engine.scene.picture import Picture
from playground.engine.scene.points import class_keys, point_marks
from playground.ui.canvas import tools
from playground.ui.plots.figure import paint_figure, plot_area
from playground.ui.plots.frame import Frame
from playground.ui.state.store import Store
from playground.ui.state.viewport import Viewport
from playground.ui.workers.fitter import Fitter
from playground.ui.workers.worker import single_shot

_WAIT_MS = 25


class CanvasView(QWidget):
    def __init__(self, store: Store, fitter: Fitter, viewport: Viewport, index: int) -> None:
        self._stroke: tools.Stroke | None = None
        super().__init__()
        self._store, self._fitter, self._viewport = store, fitter, viewport
        self._index = index  # 0 is live, and the others show pins
        self._overlays: dict[str, Sequence[Mark]] = {}
        self._mouse: Floats | None = None
        self._by_keys = False  # whether that place is the keyboard's cursor
        self.setAccessibleName("Canvas")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._late = single_shot(self, _WAIT_MS)
        self._late.timeout.connect(self.update)
        store.changed.connect(self._follow)
        for signal in (
            store.reported,
            store.brush_changed,
            store.pointed_changed,
            fitter.slow_changed,
        ):
            signal.connect(self.update)
        store.look_changed.connect(self._measure)
        viewport.moved.connect(self._show_view)

    def _follow(self) -> None:
        """A quick fit is waited for, so that points and fit are painted once, and together."""
        if not (self._store.in_gesture and self._fitter.quick):
            self.update()
        elif not self._late.isActive():
            self._late.start()

    @property
    def picture(self) -> Picture | None:
        pictures = self._fitter.pictures
        return pictures[self._index] if self._index < len(pictures) else None

    @property
    def _compared(self) -> bool:
        experiment = self._store.experiment
        return any(pin.model.task is experiment.task for pin in experiment.pins)

    def show_overlay(self, name: str, marks: Sequence[Mark]) -> None:
        if marks or self._overlays.get(name):
            self._overlays[name] = marks
            self.update()

    def frame(self) -> Frame:
        if self._compared:
            area = QRectF(self.rect()).adjusted(5, 2, -5, -5)
        else:
            # The legend's room depends on the width alone, so that the plot never shifts with it.
            look = self._store.look
            area = plot_area(QRectF(self.rect()), look, 1 if self.width() > 620 * look.scale else 2)
        return Frame(self._viewport.box, area)

    def figure(self) -> Figure:
        """What is on show, less what follows the mouse."""
        picture, experiment = self.picture, self._store.experiment
        behind = picture.marks if picture else ()
        report = picture.report if picture else None
        points = point_marks(experiment, report, self._store.map)
        marks = [
            *behind,
            *self._overlays.get("resamples", ()),
            *points,
            *self._overlays.get("gallery", ()),
        ]
        figure = canvas_figure(experiment, self._viewport.box, marks)
        if experiment.task is Task.CLASSIFICATION:  # the class buttons above are its key
            return figure
        return replace(figure, legend=(*class_keys(experiment, report), *figure.legend))

    def _pointed_marks(self) -> list[Mark]:
        """Rings on the points that the mouse is on, here or in a chart, and their similarity."""
        store, picture = self._store, self.picture
        if not store.pointed or picture is None:
            return []
        xy = positions(store.experiment, store.map)[
            np.isin(store.experiment.data.ids, store.pointed)
        ]
        marks: list[Mark] = [Dots("pointed", xy)] if self._mouse is None else []
        if len(xy) == 1 and picture.view and shows(store.experiment, "similarity"):
            marks += filter(None, [similarity(picture.report, xy[0], picture.view)])
        return marks

    def under_mouse(self) -> tuple[str, list[Mark]]:
        frame, picture = self.frame(), self.picture
        if self._mouse is None or not frame.area.contains(*self._mouse):
            return "", []
        if tools.TOOLS[self._store.brush.tool].round_brush:
            angles = np.linspace(0, 2 * np.pi, 49)
            ring = np.column_stack([np.cos(angles), np.sin(angles)]) * self._store.look.scale
            return "", [Curve("brush", frame.to_data(self._mouse + tools.BRUSH_RADIUS * ring))]
        if (
            self._stroke
            or not picture
            or picture.report.experiment.data is not self._store.experiment.data
        ):
            return "", []
        return explain(picture.report, frame.to_data(self._mouse))

    def paintEvent(self, event: QPaintEvent) -> None:
        self._late.stop()
        look, frame, figure = self._store.look, self.frame(), self.figure()
        text, marks = self.under_mouse()
        if self._by_keys and self._mouse is not None:
            marks.append(
                Dots("carried" if self._stroke else "cursor", frame.to_data(self._mouse)[None])
            )
        figure = replace(
            figure, marks=(*figure.marks, *self._pointed_marks(), *marks), bare=self._compared
        )
        look = replace(look, dots=0.7 * look.dots) if self._compared else look
        with QPainter(self) as painter:
            paint_figure(painter, figure, QRectF(self.rect()), look, frame)
            if self._fitter.slow:
                painter.fillRect(frame.area, look.colour("paper", alpha=0.45))
            if text:
                self._paint_explanation(painter, text, frame.area)

    def _paint_explanation(self, painter: QPainter, text: str, area: QRectF) -> None:
        look = self._store.look
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font())
        room = area.adjusted(14, 10, -14, -10)
        wrap = Qt.TextFlag.TextWordWrap
        box = painter.boundingRect(room, wrap, text)
        assert self._mouse is not None
        if box.adjusted(-40, -40, 40, 40).contains(*self._mouse):
            box.moveBottom(room.bottom())
        painter.setPen(look.colour("line"))
        painter.setBrush(look.colour("paper", alpha=0.94))
        painter.drawRoundedRect(box.adjusted(-7, -4, 7, 4), 5, 5)
        painter.setPen(look.colour("ink"))
        painter.drawText(box, wrap, text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._measure()
        return super().event(event)

    def _measure(self) -> None:
        if self._index == 0:
            area = self.frame().area
            self._viewport.resize(max(area.width(), 8), max(area.height(), 8))

    def _show_view(self) -> None:
        frame, ratio = self.frame(), self.devicePixelRatioF()
        width, height = round(frame.area.width() * ratio), round(frame.area.height() * ratio)
        if self._index == 0:
            self._fitter.set_view(View(frame.box, max(width, 2), max(height, 2)))
        self.update()
