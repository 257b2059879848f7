"""A widget that holds a plot, and zooms and pans it by wheel, trackpad and touch."""

import math
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QCursor,
    QInputDevice,
    QMouseEvent,
    QNativeGestureEvent,
    QPixmapCache,
    QPointerEvent,
    QTouchEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication

from playground.core.arrays import Floats
from playground.core.caching import cached_property
from playground.core.marks import Box, Figure
from playground.engine.scene.words import in_words
from playground.ui.plots.frame import Frame, as_array
from playground.ui.plots.layers import LegendWidget
from playground.ui.plots.legend import Legend
from playground.ui.plots.look import Look
from playground.ui.plots.plot import FigurePlot
from playground.ui.state.store import Store
from playground.ui.widgets.spoken import describe
from playground.ui.workers.worker import single_shot

STILL = np.zeros(2)
_ZOOM_PER_NOTCH = 1.2
_TAP = 12  # pixels that a finger may slip before it drags
_REST_MS = 4000
_CACHE_KB = 120_000  # room for a few full-screen layers
_KINDS, _DEVICES = QEvent.Type, QInputDevice.DeviceType
_SIGNS_OF_LIFE = _KINDS.MouseMove, _KINDS.MouseButtonRelease, _KINDS.KeyPress, _KINDS.FocusIn


@lru_cache(maxsize=8)
def _fitted(look: Look, dots: float, ratio: float, least_scale: float) -> Look:
    return replace(look, scale=max(look.scale, least_scale), dots=dots * look.dots, ratio=ratio)


class PlotView(LegendWidget):
    """It takes the input itself, because pyqtgraph's scene drops a click that slips or lingers."""

    def __init__(self, store: Store) -> None:
        self._before_touch = store.experiment
        self._touching = "taps"  # or "drags", or "pinches"
        self._fingers = np.empty((0, 2))
        self._awake_cursor: QCursor | None = None  # while the mouse's arrow is hidden
        super().__init__(store)
        self.setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.graphics = pg.GraphicsView(self, background=None)
        self.graphics.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.graphics.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.graphics.setAcceptDrops(False)
        self.graphics.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.graphics.setOptimizationFlag(
            pg.GraphicsView.OptimizationFlag.DontAdjustForAntialiasing
        )
        self.graphics.setCacheMode(pg.GraphicsView.CacheModeFlag.CacheNone)
        self.graphics.scene().setItemIndexMethod(pg.GraphicsScene.ItemIndexMethod.NoIndex)
        QPixmapCache.setCacheLimit(_CACHE_KB)
        store.look_changed.connect(self.restyle)
        store.look_changed.connect(self._follow_presenting)
        self._presenting = store.presenting
        self.resting = single_shot(self, _REST_MS)
        self.resting.timeout.connect(self._rest)

    @cached_property
    def plot(self) -> FigurePlot:
        """Made on first use: it takes 15 ms, and most panes are never opened."""
        plot = FigurePlot()
        self.graphics.addItem(plot)
        return plot

    @property
    def legend(self) -> Legend | None:
        return self.plot.legend

    def frame(self) -> Frame:
        return self.plot.frame

    def description(self) -> str:
        """For a screen reader."""
        return in_words(self.plot.figure) if self.plot.isVisible() else ""

    def redraw(self) -> None:
        raise NotImplementedError

    def draw(
        self,
        figure: Figure,
        box: Box | None,
        aspect: float | None = None,
        faded: Collection[object] = (),
        dots: float = 1.0,
        least_scale: float = 0.0,
    ) -> None:
        look = _fitted(self._store.look, dots, self.devicePixelRatioF(), least_scale)
        self.plot.draw(figure, QRectF(self.rect()), look, box, aspect, faded)

    def restyle(self) -> None:
        if self.isVisible():
            self.graphics.setGeometry(self.rect())
            self.graphics.setBackground(self._store.look.colour("paper"))
            self.redraw()

    def move_view(self, shift: Floats, zoom: float = 1.0, around: Floats | None = None) -> None:
        self.plot.move_view(shift, zoom, around)

    def forget_pointer(self) -> None:
        """Takes away whatever follows the mouse or the keyboard's cursor."""

    def _follow_presenting(self) -> None:
        if self._presenting != self._store.presenting:
            self._presenting = self._store.presenting
            self.resting.stop()
            self._wake()
            self.forget_pointer()

    def _wake(self) -> None:
        if self._awake_cursor is not None:
            self.setCursor(self._awake_cursor)
            self._awake_cursor = None
        if self._store.presenting:
            self.resting.start()

    def _rest(self) -> None:
        """An audience should see the picture, and not where the hand was left."""
        if not self._store.in_gesture:
            self.forget_pointer()
            self._awake_cursor = self.cursor()
            self.setCursor(Qt.CursorShape.BlankCursor)

    def event(self, event: QEvent) -> bool:
        if event.type() in (_KINDS.Show, _KINDS.FocusIn):
            describe(self, self.description)
        if event.type() in _SIGNS_OF_LIFE:
            self._wake()
        if event.type() in (_KINDS.Show, _KINDS.Resize, _KINDS.DevicePixelRatioChange):
            self.restyle()
        elif isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.move_view(STILL, max(1 + event.value(), 0.1), as_array(event.position()))
            return True
        elif isinstance(event, QPointerEvent) and event.deviceType() == _DEVICES.TouchScreen:
            # Some systems send a mouse event for each touch as well.
            if isinstance(event, QTouchEvent):
                self._touch(event)
            event.accept()
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        phased = event.phase() != Qt.ScrollPhase.NoScrollPhase
        zooms = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if (phased or event.deviceType() == _DEVICES.TouchPad) and not zooms:
            self.move_view(as_array(QPointF(event.pixelDelta() or event.angleDelta() / 2)))
        else:
            zoom = _ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120)
            self.move_view(STILL, zoom, as_array(event.position()))

    def _touch(self, event: QTouchEvent) -> None:
        """Two fingers zoom and pan. One acts as the mouse, once it is clear that it is alone."""
        was, now = self._fingers, np.array([as_array(each.position()) for each in event.points()])
        ends = event.type() == _KINDS.TouchEnd
        if event.type() == _KINDS.TouchBegin:
            self._touching, self._fingers = "taps", now
            self._before_touch = self._store.experiment
        elif len(now) != 1 or self._touching == "pinches":
            if self._touching == "drags":
                self._store.end_gesture()
                if self._store.experiment is not self._before_touch:
                    self._store.undo()
            self._touching, self._fingers = "pinches", now
            if len(was) == len(now) > 1:
                zoom = (math.dist(*now[:2]) + 1) / (math.dist(*was[:2]) + 1)
                self.move_view((now - was).mean(axis=0), zoom, was.mean(axis=0))
        else:
            if self._touching == "taps" and (ends or math.dist(now[0], was[0]) > _TAP):
                self._touching = "drags"
                self._as_mouse(_KINDS.MouseButtonPress, QPointF(*was[0]))
            if self._touching == "drags":
                self._as_mouse(
                    _KINDS.MouseButtonRelease if ends else _KINDS.MouseMove, QPointF(*now[0])
                )

    def _as_mouse(self, kind: QEvent.Type, at: QPointF) -> None:
        left, plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(self, QMouseEvent(kind, at, self.mapToGlobal(at), left, left, plain))


def pans(event: QMouseEvent) -> bool:
    """Whether a press starts a pan, on any plot and with any tool."""
    shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
    return bool(shifted) or event.button() == Qt.MouseButton.MiddleButton
