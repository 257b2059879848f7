"""The plane: shows the points and the fit, and hands the mouse to the current tool."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from playground.core.arrays import Floats
from playground.core.marks import Curve, Dots, Figure, Mark, View
from playground.core.task import Task
from playground.engine.picture import Picture
from playground.engine.scene import (
    canvas_figure,
    class_keys,
    explain,
    point_marks,
    positions,
    shows,
    similarity,
)
from playground.ui import tools
from playground.ui.drawing.figure import paint_figure, plot_area
from playground.ui.drawing.frame import Frame, as_array
from playground.ui.fitter import Fitter
from playground.ui.store import Store
from playground.ui.viewport import Viewport
from playground.ui.widgets import ARROWS
from playground.ui.worker import single_shot

_SPRAY_MS = _WAIT_MS = 25
_ZOOM_PER_NOTCH = 1.2


class Canvas(QWidget):
    def __init__(self, store: Store, fitter: Fitter, viewport: Viewport, index: int) -> None:
        super().__init__()
        self._store, self._fitter, self._viewport = store, fitter, viewport
        self._index = index  # 0 is live, and the others show pins
        self._hand = tools.Hand(store, viewport, self.frame, live=index == 0)
        self._stroke: tools.Stroke | None = None
        self._button = Qt.MouseButton.NoButton
        self._overlays: dict[str, Sequence[Mark]] = {}
        self._mouse: Floats | None = None
        self._by_keys = False  # whether that place is the keyboard's cursor
        self._repeat = QTimer(self, interval=_SPRAY_MS)
        self._repeat.timeout.connect(self._continue_stroke)
        self.setAccessibleName("Canvas")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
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
        store.travelled.connect(self._end_stroke)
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
        elif event.type() in (QEvent.Type.WindowDeactivate, QEvent.Type.Hide):
            self._end_stroke()  # the release may never come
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

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._by_keys:
            self._end_stroke()
        if self._stroke is not None or not self.frame().area.contains(event.position()):
            return
        self._mouse, self._button, self._by_keys = as_array(event.position()), event.button(), False
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.button() == Qt.MouseButton.RightButton:
            self._begin_stroke(tools.Remove)
        elif shifted or event.button() != Qt.MouseButton.LeftButton:
            self._begin_stroke(tools.Pan)
        else:
            self._begin_stroke(self._tool_stroke())

    def _begin_stroke(self, stroke: type[tools.Stroke]) -> None:
        assert self._mouse is not None
        self._store.begin_gesture()
        try:
            self._stroke = stroke(self._hand, self._mouse)
        finally:
            if self._stroke is None:
                self._store.end_gesture()
        if stroke.repeats:
            self._repeat.start()
        self.update()

    def _tool_stroke(self) -> type[tools.Stroke]:
        tool = tools.TOOLS[self._store.brush.tool]
        on_handle = self._mouse is not None and self._hand.handle_near(self._mouse) is not None
        return tools.PlaceHandle if tool.name == "point" and on_handle else tool.stroke

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._by_keys:
            self._end_stroke()
        self._by_keys = False
        self._move_to(as_array(event.position()))

    def _move_to(self, pixel: Floats) -> None:
        self._mouse = pixel
        if self._stroke is None:
            self._point_cursor(pixel)
        else:
            self._continue_stroke()
        # A carried point is repainted when the store says that it has moved.
        if self._stroke is None or not self._stroke.carries:
            self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The keys move a cursor that does all that the mouse does."""
        keys, key, area = Qt.Key, event.key(), self.frame().area
        handled = (*ARROWS, keys.Key_Return, keys.Key_Enter, keys.Key_Delete, keys.Key_N)
        if key not in handled or (self._stroke and not self._by_keys):
            event.ignore()
            return
        corners = as_array(area.topLeft()) + 1, as_array(area.bottomRight()) - 1
        at = np.clip(as_array(area.center()) if self._mouse is None else self._mouse, *corners)
        shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._mouse, self._by_keys = at, True
        if key in ARROWS:
            step = np.multiply(ARROWS[key], (3 if shifted else 15) * self._store.look.scale)
            if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                self._viewport.pan(self.frame().to_data(at + 3 * step) - self.frame().to_data(at))
            else:
                self._move_to(np.clip(at + step, *corners))
        elif self._stroke is not None:
            self._end_stroke()
        elif key == keys.Key_N:
            self._move_to(self._hand.next_point(at, -1 if shifted else 1))
        else:
            before = self._store.experiment
            self._begin_stroke(tools.Remove if key == keys.Key_Delete else self._tool_stroke())
            # Only what was there already is picked up, and carried until Enter comes again.
            if self._store.experiment is not before or not (self._stroke and self._stroke.carries):
                self._end_stroke()
        self.update()

    def focusOutEvent(self, event: QEvent) -> None:
        if self._by_keys:
            self._end_stroke()
            self._mouse, self._by_keys = None, False
        self.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._mouse, self._by_keys = as_array(self.frame().area.center()), True
            self.update()

    def _continue_stroke(self) -> None:
        if self._stroke is not None and self._mouse is not None:
            self._stroke.move(self._mouse)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            self._end_stroke()

    def _end_stroke(self) -> None:
        if self._stroke is not None:
            self._repeat.stop()
            self._stroke = None
            self._store.end_gesture()
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self._store.point_at(())
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        around = self._hand.to_data(as_array(event.position()))
        self._viewport.zoom(_ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120), around)

    def _point_cursor(self, pixel: Floats) -> None:
        hand, tool = self._hand, self._store.brush.tool
        on_handle = tool in ("point", "handle") and hand.handle_near(pixel) is not None
        near = hand.rows_near(pixel, tools.GRAB_RADIUS)[:1]
        self._store.point_at(tuple(self._store.experiment.data.ids[near].tolist()))
        on_point = tool == "point" and len(near) > 0
        shapes = Qt.CursorShape
        if not self.frame().area.contains(QPointF(*pixel)):
            self.setCursor(shapes.ArrowCursor)
        else:
            grabs = on_handle or on_point or tool == "pan"
            self.setCursor(shapes.OpenHandCursor if grabs else shapes.CrossCursor)
