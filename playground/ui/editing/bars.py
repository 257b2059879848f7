"""Small bars that float over the plot: the brush's sliders, and the buttons for a group."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QMenu, QToolButton, QWidget

from playground.core.data.names import shown_classes
from playground.core.messages import tr, trn
from playground.ui.canvas.interaction import Canvas
from playground.ui.canvas.stage import Stage
from playground.ui.canvas.tools import TOOLS
from playground.ui.editing import group_keys
from playground.ui.keys import with_key
from playground.ui.plots.look import DOTS
from playground.ui.plots.symbols import sprite
from playground.ui.state.store import Store
from playground.ui.widgets.basic import Slider, configured, icon_button, label, literal, row, tip
from playground.ui.widgets.spoken import report_values
from playground.ui.workers.worker import single_shot

_GAP = 6  # pixels
_WIDTHS = 10, 14, 20, 28, 38, 52, 70, 90, 120, 160, 220  # pixels across
_RATES = 5, 10, 15, 25, 40, 60, 90, 130, 200, 300  # points a second


class _Bar(QFrame):
    def __init__(self, store: Store, stage: Stage) -> None:
        super().__init__(stage)
        configured(self, objectName="card", visible=False)
        self._store = store
        self._stage = stage
        self._soon = single_shot(self, 0)  # once the canvas has drawn
        self._soon.timeout.connect(self.refresh)
        stage.panes[0].installEventFilter(self)
        for signal in (store.brush_changed, store.look_changed):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        raise NotImplementedError

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._soon.start()
        return False

    def _on_stage(self, canvas: Canvas, box: QRect) -> QRect:
        return box.translated(canvas.mapTo(self._stage, QPoint()))

    def _show_at(self, left: int, top: int) -> None:
        """As near there as the stage allows."""
        room = self._stage.size() - self.size()
        self.move(max(min(left, room.width()), 0), max(min(top, room.height()), 0))
        self.setVisible(room.width() >= 0)
        self.raise_()


class BrushBar(_Bar):
    """In the plot's top right corner, while a round brush is chosen."""

    def __init__(self, store: Store, stage: Stage) -> None:
        super().__init__(store, stage)
        self._width = Slider(tr("Width"), store, lambda i: store.set_brush(radius=_WIDTHS[i] / 2))
        self._rate = Slider(tr("Rate"), store, lambda i: store.set_brush(rate=_RATES[i]))
        width, rate = self._width.toolTip, self._rate.toolTip
        report_values(self._width, _WIDTHS, lambda: (round(2 * store.brush.radius), width()))
        report_values(self._rate, _RATES, lambda: (store.brush.rate, rate()))
        self._rate_title = label(tr("Rate"))
        layout = row(label(tr("Width")), self._width, self._rate_title, self._rate)
        layout.setContentsMargins(8, 3, 8, 3)
        self.setLayout(layout)

    def refresh(self) -> None:
        store, brush = self._store, self._store.brush
        if not TOOLS[brush.tool].round_brush or store.presenting:
            self.hide()
            return
        width = round(2 * brush.radius)
        self._width.setToolTip(trn("{count} pixel across", "{count} pixels across", width))
        self._rate.setToolTip(trn("{count} point a second", "{count} points a second", brush.rate))
        for slider, stops, value in (self._width, _WIDTHS, width), (self._rate, _RATES, brush.rate):
            slider.show_position(sum(stop < value for stop in stops), len(stops) - 1)
            slider.setFixedWidth(80)
        for part in (self._rate_title, self._rate):
            part.setVisible(brush.tool == "spray")
        self.adjustSize()
        canvas = self._stage.shown[0].canvas
        area = self._on_stage(canvas, canvas.frame().area.toRect())
        self._show_at(area.right() - self.width() - _GAP, area.top() + _GAP)


class GroupBar(_Bar):
    """Beside the points that the lasso holds, whenever the hand is at rest."""

    def __init__(self, store: Store, stage: Stage) -> None:
        super().__init__(store, stage)
        self._count = label(name="strong")
        self._classes = QMenu(self)
        self._listed: object = None
        self._relabel = icon_button(store, tr("Class"), "brush", str, text=True)
        self._relabel.setMenu(self._classes)
        self._relabel.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        test, train = (partial(group_keys.set_test, store, on) for on in (True, False))
        delete = partial(group_keys.delete, store)
        hints = {
            self._relabel: tr("Give them another class (1, 2, …)"),
            icon_button(store, tr("Make test"), "circle-outline", test): with_key(
                tr("Make them test points"), "T"
            ),
            icon_button(store, tr("Make training"), "circle", train): with_key(
                tr("Make them training points"), "R"
            ),
            icon_button(store, tr("Delete"), "delete-outline", delete): with_key(
                tr("Delete them"), "Del"
            ),
        }
        self._buttons = list(hints)
        for button, hint in hints.items():
            button.defaultAction().setToolTip(tip(hint))
            button.setIconSize(QSize(15, 15))
        layout = row(self._count, *self._buttons, spacing=4)
        layout.setContentsMargins(8, 2, 3, 2)
        self.setLayout(layout)
        for signal in (store.selection_changed, store.changed, store.gesture_ended, store.reported):
            signal.connect(self._follow)
        stage.panes[0].canvas.viewport_moved.connect(self._follow)

    def _follow(self) -> None:
        if self._store.in_gesture or not len(self._store.selection):
            self.hide()
        else:
            self._soon.start()

    def _list_classes(self) -> None:
        store = self._store
        if self._listed == (state := (store.experiment.data.classes, store.look)):
            return
        self._listed = state
        self._classes.clear()
        for index, name in enumerate(shown_classes(store.experiment.data)):
            icon = QIcon(sprite(store.look, DOTS["train"], index, 12 * store.look.scale, 2.0))
            self._classes.addAction(icon, literal(name), partial(group_keys.relabel, store, index))

    def refresh(self) -> None:
        store = self._store
        if store.brush.tool != "lasso" or store.in_gesture or not len(store.selection):
            self.hide()
            return
        boxes = {pane.canvas: pane.canvas.selection_box() for pane in self._stage.shown}
        seen = [canvas for canvas, box in boxes.items() if box.intersects(canvas.frame().area)]
        if not seen:
            self.hide()
            return
        canvas = next(filter(QWidget.hasFocus, seen), seen[0])
        self._count.setText(trn("{count:,} point", "{count:,} points", len(store.selection)))
        self._list_classes()
        self._relabel.setVisible(store.experiment.data.learns_classes(store.experiment.task))
        styles = Qt.ToolButtonStyle
        for style in (styles.ToolButtonTextBesideIcon, styles.ToolButtonIconOnly):
            for button in self._buttons:
                button.setToolButtonStyle(style)
            self.adjustSize()
            if self.width() <= self._stage.width():
                break
        area = self._on_stage(canvas, canvas.frame().area.toRect())
        box = self._on_stage(canvas, (boxes[canvas] & canvas.frame().area).toRect())
        above = box.top() - _GAP - self.height()
        below = min(box.bottom() + _GAP, area.bottom() - self.height())
        self._show_at(box.center().x() - self.width() // 2, above if above >= area.top() else below)
