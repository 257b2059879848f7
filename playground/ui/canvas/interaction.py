"""The plane under the hand: passes the mouse and the keys to the current tool."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from playground.core.arrays import Floats
from playground.core.marks import Mark
from playground.core.messages import tr
from playground.engine import edits
from playground.engine.experiment import Pin
from playground.engine.notices import Notice
from playground.engine.scene.verdict import Verdict
from playground.ui.canvas import strokes, tools
from playground.ui.canvas.view import CanvasView
from playground.ui.editing import lasso
from playground.ui.editing.group_keys import GroupKeys
from playground.ui.keys import DELETES, ENTERS
from playground.ui.plots.frame import as_array, corners
from playground.ui.plots.view import pans
from playground.ui.state.store import Store
from playground.ui.state.viewport import Viewport
from playground.ui.widgets.basic import ARROWS
from playground.ui.workers.fitter import Fitter

_SPRAY_MS = 25


class Canvas(CanvasView):
    axis_double_clicked = Signal(int)  # 0 across, 1 up
    viewport_moved = Signal()

    def __init__(self, store: Store, fitter: Fitter, viewport: Viewport, index: int) -> None:
        super().__init__(store, fitter, viewport, index)
        self._context = strokes.ToolContext(store, self.move_view, self.frame, index)
        self._group_keys = GroupKeys(self._context)
        self._button = Qt.MouseButton.NoButton
        self._pressing = False  # a stroke makes its first edit while it is being made
        self._repeat = QTimer(self, interval=_SPRAY_MS)
        self._repeat.timeout.connect(self._continue_stroke)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._ground = self._ground_now()
        store.history_moved.connect(self._end_stroke)
        store.gesture_ended.connect(self._end_stroke)
        store.adjusted.connect(self._check_ground)
        viewport.moved.connect(self.viewport_moved)
        store.selection_changed.connect(self._later.start)

    @property
    def in_stroke(self) -> bool:
        return self._pressing or self._stroke is not None

    @property
    def pin(self) -> Pin | None:
        return self._context.pin

    def make_live(self) -> None:
        if self.pin is not None:
            self._store.apply(edits.recall, self.pin)

    def selection_box(self) -> QRectF:
        """Around the selected points, in pixels. It is null if none is shown here."""
        return lasso.box_around(self.frame().to_pixels(self._context.selected()), self._store)

    def bring_into_view(self, xy: Floats) -> None:
        low, high = corners(self.frame().box)
        if np.any((xy < low) | (xy > high)):
            self._viewport.fit()

    def _hand_marks(self) -> Iterator[Mark]:
        yield from lasso.selection_marks(self._context, boxed=not self.is_looping)
        yield from self._stroke.trail() if self._stroke else ()
        yield from super()._hand_marks()

    def _show_explanation(self, answer: tuple[Verdict | None, Sequence[Mark]]) -> None:
        """Its card and its lines would lie over the lasso's group and buttons."""
        super()._show_explanation((None, ()) if self._store.brush.tool == "lasso" else answer)

    @property
    def is_looping(self) -> bool:
        return isinstance(self._stroke, lasso.Lasso)

    def _axis_at(self, pixel: QPointF) -> int | None:
        """The axis whose title or numbers are there, if it can be named."""
        area = self.frame().area
        if self._index or not self._store.experiment.data.is_plane:
            return None
        if pixel.y() > area.bottom() and area.left() < pixel.x() < area.right():
            return 0
        return 1 if pixel.x() < area.left() and area.top() < pixel.y() < area.bottom() else None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (axis := self._axis_at(event.position())) is None:
            self.mousePressEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            self.axis_double_clicked.emit(axis)

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if self._stroke is None and self._group_keys.action_for(event):
                event.accept()
                return True
        elif isinstance(event, QHelpEvent) and self._axis_at(QPointF(event.pos())) is not None:
            QToolTip.showText(event.globalPos(), tr("Double-click to name this axis."), self)
            return True
        return super().event(event)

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
        elif self._store.brush.tool == "lasso" and event.modifiers():
            self._begin_stroke(lasso.AddingLasso)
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
        if self._mouse is not None and lasso.grabs_group(self._context, self._mouse):
            return lasso.MoveGroup
        if self._mouse is not None and self._on_grip(self._mouse):
            return tools.MoveGrip
        on_handle = self._mouse is not None and self._context.handle_near(self._mouse) is not None
        return tools.PlaceHandle if tool.name == "point" and on_handle else tool.stroke

    def _on_grip(self, pixel: Floats) -> bool:
        return self._store.brush.tool == "point" and self._context.grip_near(pixel) is not None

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
        if self._stroke is None or not self._stroke.carries or self.is_looping:
            self._hover()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The keys move a cursor that does all that the mouse does."""
        if self._stroke is None and (act := self._group_keys.action_for(event)):
            act()
            return
        keys, key, area = Qt.Key, event.key(), self.frame().area
        handled = (*ARROWS, *ENTERS, *DELETES, keys.Key_N)
        if key not in handled or (self._stroke and not self._by_keys):
            event.ignore()
            return
        limits = as_array(area.topLeft()) + 1, as_array(area.bottomRight()) - 1
        at = np.clip(as_array(area.center()) if self._mouse is None else self._mouse, *limits)
        shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._mouse, self._by_keys = at, True
        if key in ARROWS:
            step = np.multiply(ARROWS[key], (3 if shifted else 15) * self._store.look.scale)
            if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                self.move_view(-3 * step)
            else:
                self._move_to(np.clip(at + step, *limits))
        elif self._stroke is not None:
            self._end_stroke()
        elif key == keys.Key_N:
            self._move_to(self._context.next_point(at, -1 if shifted else 1))
        else:
            before = self._store.experiment
            self._begin_stroke(tools.Remove if key in DELETES else self._tool_stroke())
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
        on_point = (tool == "point" and len(near) > 0) or self._on_grip(pixel)
        shapes = Qt.CursorShape
        locked = context.has_own_points and tool != "pan"
        if locked or not self.frame().area.contains(QPointF(*pixel)):
            self.setCursor(shapes.ArrowCursor)
        else:
            grabs = on_handle or on_point or tool == "pan" or lasso.grabs_group(context, pixel)
            self.setCursor(shapes.OpenHandCursor if grabs else shapes.CrossCursor)
