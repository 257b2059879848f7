"""The plane: shows the points and the fit, and hands the mouse to the current tool."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from playground.core.arrays import Floats
from playground.core.marks import Curve, Figure, Mark, View
from playground.engine.scene import canvas_figure, explain, point_marks
from playground.ui import tools
from playground.ui.drawing.figure import paint_figure, plot_area
from playground.ui.drawing.frame import Frame, as_array
from playground.ui.fitter import Fitter, Picture
from playground.ui.store import Store
from playground.ui.viewport import Viewport

_SPRAY_MS = 25
_ZOOM_PER_NOTCH = 1.2


class Canvas(QWidget):
    def __init__(self, store: Store, fitter: Fitter, viewport: Viewport, index: int) -> None:
        super().__init__()
        self._store, self._fitter, self._viewport = store, fitter, viewport
        self._index = index  # 0 is live, and the others show pins
        self._hand = tools.Hand(store, viewport, self.frame, live=index == 0)
        self._stroke: tools.Stroke | None = None
        self._button = Qt.MouseButton.NoButton
        self._overlay: list[Mark] = []
        self._mouse: Floats | None = None
        self._repeat = QTimer(self, interval=_SPRAY_MS)
        self._repeat.timeout.connect(self._continue_stroke)
        self.setAccessibleName("Canvas")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        for signal in (store.changed, store.reported, store.brush_changed, fitter.slow_changed):
            signal.connect(self.update)
        store.look_changed.connect(self._measure)
        store.travelled.connect(self._end_stroke)
        viewport.moved.connect(self._show_view)

    @property
    def picture(self) -> Picture | None:
        pictures = self._fitter.pictures
        return pictures[self._index] if self._index < len(pictures) else None

    @property
    def _compared(self) -> bool:
        experiment = self._store.experiment
        return any(pin.model.task is experiment.task for pin in experiment.pins)

    def show_overlay(self, marks: list[Mark]) -> None:
        self._overlay = marks
        self.update()

    def frame(self) -> Frame:
        if self._compared:
            area = QRectF(self.rect()).adjusted(5, 2, -5, -5)
        else:
            area = plot_area(QRectF(self.rect()), self._store.look, 1)
        return Frame(self._viewport.box, area)

    def figure(self) -> Figure:
        """What is on show, less what follows the mouse."""
        picture, experiment = self.picture, self._store.experiment
        behind = picture.marks if picture else ()
        points = point_marks(experiment, picture.report if picture else None)
        return canvas_figure(experiment, self._viewport.box, [*behind, *self._overlay, *points])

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
        look, frame, figure = self._store.look, self.frame(), self.figure()
        text, marks = self.under_mouse()
        figure = replace(figure, marks=(*figure.marks, *marks), bare=self._compared)
        look = replace(look, dots=0.7) if self._compared else look
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), look.colour("paper"))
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
        if self._stroke is not None or not self.frame().area.contains(event.position()):
            return
        self._mouse, self._button = as_array(event.position()), event.button()
        stroke = self._stroke_for(event, self._mouse)
        self._store.begin_gesture()
        try:
            self._stroke = stroke(self._hand, self._mouse)
        finally:
            if self._stroke is None:
                self._store.end_gesture()
        if stroke.repeats:
            self._repeat.start()
        self.update()

    def _stroke_for(self, event: QMouseEvent, pixel: Floats) -> type[tools.Stroke]:
        tool = tools.TOOLS[self._store.brush.tool]
        if event.button() == Qt.MouseButton.RightButton:
            return tools.Remove
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if shifted or event.button() != Qt.MouseButton.LeftButton:
            return tools.Pan
        if tool.name == "point" and self._hand.handle_near(pixel) is not None:
            return tools.PlaceHandle
        return tool.stroke

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse = as_array(event.position())
        if self._stroke is None:
            self._point_cursor(self._mouse)
        else:
            self._continue_stroke()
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
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        around = self._hand.to_data(as_array(event.position()))
        self._viewport.zoom(_ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120), around)

    def _point_cursor(self, pixel: Floats) -> None:
        hand, tool = self._hand, self._store.brush.tool
        on_handle = tool in ("point", "handle") and hand.handle_near(pixel) is not None
        on_point = tool == "point" and len(hand.rows_near(pixel, tools.GRAB_RADIUS)) > 0
        shapes = Qt.CursorShape
        if not self.frame().area.contains(QPointF(*pixel)):
            self.setCursor(shapes.ArrowCursor)
        else:
            grabs = on_handle or on_point or tool == "pan"
            self.setCursor(shapes.OpenHandCursor if grabs else shapes.CrossCursor)
