"""A chart on screen: it zooms and pans, and tells where it is clicked or dragged over."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QSizePolicy

from playground.core.arrays import Floats
from playground.core.marks import Dots, Figure
from playground.core.messages import tr
from playground.engine import edits
from playground.ui.plots.frame import Frame, as_array
from playground.ui.plots.view import STILL, PlotView, pans
from playground.ui.state.store import Store
from playground.ui.widgets.basic import ARROWS, configured, label, push_button

AtPlace = Callable[[float, float], None]
_USUAL = QSize(520, 400)
_MOST_ENLARGED = 1.7
_ZOOM_KEYS: dict[int, float] = {
    Qt.Key.Key_Plus: 1.25,
    Qt.Key.Key_Equal: 1.25,
    Qt.Key.Key_Minus: 0.8,
}


class ChartView(PlotView):
    def __init__(self, store: Store, pick: AtPlace, hover: AtPlace) -> None:
        super().__init__(store)
        configured(self, accessibleName=tr("Chart"), focusPolicy=Qt.FocusPolicy.TabFocus)
        self._pick, self._hover = pick, hover
        self.figure: Figure | None = None
        self.stale = False
        self._topic: object = None
        self._offers_log = False
        self._moved = False  # whether the user has zoomed or panned
        self._cursor: Floats | None = None  # the keyboard's, as shares of the width and height
        self._held: Frame | None = None
        self._panned_from: Floats | None = None
        self.message = label(name="veil", wrap=True)
        self.message.setParent(self)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.log = push_button(tr("Log"), self._switch_log, tr("A logarithmic scale"))
        self.reset = push_button(tr("Reset view"), self._go_home, tr("Show the whole chart"))
        for button in (self.log, self.reset):
            configured(button, objectName="corner").setParent(self)
        self.log.setCheckable(True)
        store.gesture_ended.connect(self._let_go)
        self.setMinimumHeight(130)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_figure(self, figure: Figure | None, message: str, stale: bool, topic: object) -> None:
        """A zoom lasts, and the legend keeps its room, while the topic and the scales do."""
        self.figure, self.stale = figure, stale
        if figure is not None and (topic := (topic, figure.x.log, figure.y.log)) != self._topic:
            self._topic = topic
            self._moved = False
            self.plot.legend_rows = None
        self.message.setText(tr("Updating…") if stale else "" if figure else message)
        self.redraw()

    def description(self) -> str:
        return self.message.text() or super().description()

    def offer_log(self, on: bool) -> None:
        if on != self._offers_log:
            self._offers_log = on
            self.redraw()

    def restyle(self) -> None:
        self.plot.legend_rows = None
        super().restyle()

    def redraw(self) -> None:
        figure = self.figure
        self.message.setGeometry(self.rect())
        self.message.setVisible(figure is None or self.stale)
        self.plot.setVisible(figure is not None)
        self.log.setVisible(figure is not None and figure.y.may_log and self._offers_log)
        self.reset.setVisible(figure is not None and self._moved)
        if figure is None:
            return
        if figure.upright and self.height() > self.width():
            figure = figure.upright(figure)
        if self._cursor is not None:
            figure = replace(
                figure, marks=(*figure.marks, Dots("query", self._cursor_place()[None]))
            )
        self.draw(figure, None if self._moved else figure.box, least_scale=self._scale())
        self.log.setChecked(figure.y.log)
        for button in (self.log, self.reset):
            button.adjustSize()
        area = self.frame().area.toRect()
        self.log.move(0, self.height() - self.log.height())
        self.reset.move(area.right() - self.reset.width() - 2, area.top() + 3)

    def _scale(self) -> float:
        """Type and lines grow with the chart."""
        fits = min(self.width() / _USUAL.width(), self.height() / _USUAL.height())
        return round(min(fits, _MOST_ENLARGED), 1)

    def move_view(self, shift: Floats, zoom: float = 1.0, around: Floats | None = None) -> None:
        if self.figure is not None and (zoom != 1 or shift.any()):
            super().move_view(shift, zoom, around)
            self._moved = True
            self.redraw()

    def _go_home(self) -> None:
        self._moved = False
        self.redraw()

    def _switch_log(self) -> None:
        log = not self.plot.figure.y.log
        self._store.apply(lambda experiment: edits.set_display(experiment, log_scale=log))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.figure is None or self._held is not None:
            return
        if pans(event) or event.button() != Qt.MouseButton.LeftButton:
            self._panned_from = as_array(event.position())
        else:
            # The axes may change under the drag, and the value must not run away with them.
            self._store.begin_gesture(self)
            self._held = self.frame()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = as_array(event.position())
        if self._held is not None:
            self._pick(*self._held.to_data(pixel).tolist())
        elif self._panned_from is not None and event.buttons():
            self.move_view(pixel - self._panned_from)
            self._panned_from = pixel
        elif self.figure is not None:
            self._hover(*self.frame().to_data(pixel).tolist())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._panned_from = None
        if self._held is not None and event.button() == Qt.MouseButton.LeftButton:
            self._store.end_gesture()

    def _let_go(self) -> None:
        self._held = None

    def leaveEvent(self, event: QEvent) -> None:
        self._store.point_at(())

    def _cursor_place(self) -> Floats:
        area = self.frame().area
        return self.frame().to_data(
            as_array(area.topLeft()) + self._cursor * np.array(area.size().toTuple())
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrow keys move a cursor, which acts as the mouse does in a drag."""
        if event.key() in _ZOOM_KEYS:
            self.move_view(STILL, _ZOOM_KEYS[event.key()])
        elif self.figure is not None and event.key() in ARROWS:
            start = 0.5 if self._cursor is None else self._cursor
            self._cursor = np.clip(start + np.multiply(ARROWS[event.key()], 0.04), 0.02, 0.98)
            place = self._cursor_place().tolist()
            self._hover(*place)
            self._pick(*place)
            self.redraw()
        else:
            event.ignore()

    def focusInEvent(self, event: QEvent) -> None:
        self._cursor = None if self._store.presenting else np.full(2, 0.5)
        self.redraw()

    def focusOutEvent(self, event: QEvent) -> None:
        self._cursor = None
        self.redraw()

    def forget_pointer(self) -> None:
        self._cursor = None
        self._store.point_at(())
        self.redraw()
