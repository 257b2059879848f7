"""The plane under the hand: passes the mouse and the keys to the current tool."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from playground.core.arrays import Floats
from playground.core.messages import tr
from playground.engine import edits
from playground.engine.experiment import Pin
from playground.engine.notices import Notice
from playground.ui.canvas import strokes, tools
from playground.ui.canvas.view import CanvasView
from playground.ui.plots.frame import as_array
from playground.ui.plots.view import pans
from playground.ui.state.store import Store
from playground.ui.state.viewport import Viewport
from playground.ui.widgets.basic import ARROWS
from playground.ui.workers.fitter import Fitter

_SPRAY_MS = 25


class Canvas(CanvasView):
    def __init__(self, store: Store, fitter: Fitter, viewport: Viewport, index: int) -> None:
        super().__init__(store, fitter, viewport, index)
        self._context = strokes.ToolContext(store, self.move_view, self.frame, index)
        self._button = Qt.MouseButton.NoButton
        self._pressing = False  # a stroke makes its first edit while it is being made
        self._repeat = QTimer(self, interval=_SPRAY_MS)
        self._repeat.timeout.connect(self._continue_stroke)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._ground = self._ground_now()
        store.history_moved.connect(self._end_stroke)
        store.gesture_ended.connect(self._end_stroke)
        store.adjusted.connect(self._check_ground)

    @property
    def in_stroke(self) -> bool:
        return self._pressing or self._stroke is not None

    @property
    def pin(self) -> Pin | None:
        return self._context.pin

    def make_live(self) -> None:
        if self.pin is not None:
            self._store.apply(edits.recall, self.pin)

    def _ground_now(self) -> object:
        experiment = self._store.experiment
        return experiment.space, type(experiment.model)

    def _check_ground(self) -> None:
        """A stroke makes no sense on other data, or for another model, than it began with."""
        if self._ground != (now := self._ground_now()):
            self._ground = now
            self._end_stroke()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._by_keys:
            self._end_stroke()
        if self._stroke is not None or not self.frame().area.contains(event.position()):
            return
        self._mouse, self._button, self._by_keys = as_array(event.position()), event.button(), False
        stroke, right = self._tool_stroke(), event.button() == Qt.MouseButton.RightButton
        # On macOS a click with Control arrives as a right click, so neither may delete here.
        if pans(event):
            self._begin_stroke(tools.Pan)
        elif stroke is tools.Select:
            self._begin_stroke(tools.SelectSecond if event.modifiers() else stroke)
        elif not (event.modifiers() and (right or stroke is tools.Erase)):
            self._begin_stroke(tools.Remove if right else stroke)

    def _begin_stroke(self, stroke: type[strokes.Stroke]) -> None:
        assert self._mouse is not None
        if (pin := self.pin) and pin.points and stroke is not tools.Pan:
            text = tr("This pane keeps its own points. To change them, make it the live one.")
            edit = partial(edits.recall, pin=pin)
            self._store.notice_posted.emit(Notice("hint", text, tr("Edit this pane"), edit))
            return
        self._store.begin_gesture(self)
        self._pressing = True
        try:
            self._stroke = stroke(self._context, self._mouse)
        finally:
            self._pressing = False
            if self._stroke is None:
                self._store.end_gesture()
        if stroke.repeats:
            self._repeat.start()
        self._hover()

    def _tool_stroke(self) -> type[strokes.Stroke]:
        tool = tools.TOOLS[self._store.brush.tool]
        on_handle = self._mouse is not None and self._context.handle_near(self._mouse) is not None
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
            self._hover()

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
                self.move_view(-3 * step)
            else:
                self._move_to(np.clip(at + step, *corners))
        elif self._stroke is not None:
            self._end_stroke()
        elif key == keys.Key_N:
            self._move_to(self._context.next_point(at, -1 if shifted else 1))
        else:
            before = self._store.experiment
            self._begin_stroke(tools.Remove if key == keys.Key_Delete else self._tool_stroke())
            # Only what was there already is picked up, and carried until Enter comes again.
            if self._store.experiment is not before or not (self._stroke and self._stroke.carries):
                self._end_stroke()
        self._hover()

    def focusOutEvent(self, event: QEvent) -> None:
        if self._by_keys:
            self._end_stroke()
            self._mouse, self._by_keys = None, False
        self._hover()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._mouse, self._by_keys = as_array(self.frame().area.center()), True
            self._hover()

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
            self._hover()

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self._store.point_at(())
        self._hover()

    def _point_cursor(self, pixel: Floats) -> None:
        context, tool = self._context, self._store.brush.tool
        on_handle = tool in ("point", "handle") and context.handle_near(pixel) is not None
        near = context.rows_near(pixel, strokes.GRAB_RADIUS)[:1]
        self._store.point_at(tuple(self._store.experiment.data.ids[near].tolist()))
        on_point = tool == "point" and len(near) > 0
        shapes = Qt.CursorShape
        locked = context.has_own_points and tool != "pan"
        if locked or not self.frame().area.contains(QPointF(*pixel)):
            self.setCursor(shapes.ArrowCursor)
        else:
            grabs = on_handle or on_point or tool == "pan"
            self.setCursor(shapes.OpenHandCursor if grabs else shapes.CrossCursor)
