"""Where each panel stands: around the stage, in a lesson, and while presenting."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QBoxLayout, QFrame, QScrollArea, QSizePolicy, QSplitter, QWidget

from playground.engine.charts import chart_of
from playground.engine.photos import compresses
from playground.ui.panels.inside import InsidePanel
from playground.ui.panels.lesson import LessonPanel
from playground.ui.panels.player import Player
from playground.ui.panels.scores import ScorePanel
from playground.ui.panels.strip import Strip
from playground.ui.state.store import Store
from playground.ui.widgets.basic import boxed, column, configured

# Each column's share of the window's width, and its least and greatest width in pixels.
_LEFT, _STORY, _RIGHT = (0.16, 204, 300), (0.225, 250, 400), (0.197, 236, 420)


@dataclass(frozen=True)
class Panels:
    top: QWidget
    lesson: LessonPanel
    data: QWidget
    model: QWidget
    player: Player
    guess: QWidget
    more: QWidget
    tools: QWidget
    canvas: QWidget
    gallery: QWidget
    notices: QWidget
    scores: ScorePanel
    chart: QWidget
    inside: InsidePanel
    strip: Strip


class Workspace(QFrame):
    def __init__(self, store: Store, panels: Panels) -> None:
        super().__init__()
        self._store = store
        self._panels = p = panels
        self._state: object = None
        self.shows_sides = True
        self.shows_tools = False  # while presenting

        self._controls = column(
            p.lesson, p.data, p.model, p.player, p.guess, p.more, None, spacing=0
        )
        scroll = configured(QScrollArea(widgetResizable=True), focusPolicy=Qt.FocusPolicy.NoFocus)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll, self._kind = scroll, type(store.experiment.model)
        scroll.setWidget(boxed(self._controls, "side"))
        self.left = boxed(column(scroll, p.lesson.buttons, spacing=0), "side")

        # The stage, and the two places beside it. The views trade these places.
        self._places = {name: column(spacing=0) for name in ("canvas", "chart", "inside")}
        self._stage, self._upper, self._lower = (boxed(place) for place in self._places.values())
        self._views = _splitter(Qt.Orientation.Vertical, self._stage, p.gallery)
        self._middle = column(p.tools, self._views, p.notices, spacing=0)
        self._middle.setStretch(1, 1)
        self._results = column(p.scores, self._upper, self._lower, None, spacing=0)
        self.right = boxed(self._results, "paper")
        self._middle_box = boxed(self._middle, "paper")
        self._middle_box.installEventFilter(self)
        self._body = _splitter(Qt.Orientation.Horizontal, self.left, self._middle_box, self.right)
        self._body.setStretchFactor(1, 1)
        for index in (0, 2):
            self._body.setCollapsible(index, True)
            self._body.widget(index).setMinimumWidth(180)  # type: ignore[union-attr]
        self.setLayout(column(p.top, self._body, p.strip, spacing=0))
        self.layout().setStretch(1, 1)  # type: ignore[union-attr]

        for signal in (store.adjusted, store.look_changed, store.maths_changed):
            signal.connect(self.arrange)
        store.adjusted.connect(self._show_new_model)
        self.arrange()

    def _show_new_model(self) -> None:
        """Qt scrolls after the focus when the old model's controls go, so this waits for that."""
        before, self._kind = self._kind, type(self._store.experiment.model)
        if before is not self._kind:
            QTimer.singleShot(0, self, lambda: self._scroll.verticalScrollBar().setValue(0))

    def resizeEvent(self, event: QEvent) -> None:
        self._share_width()

    def show_sides(self, on: bool) -> None:
        self.shows_sides = on
        self.arrange()

    def show_tools(self, on: bool) -> None:
        self.shows_tools = on
        self.arrange()

    def arrange(self) -> None:
        store, p, experiment = self._store, self._panels, self._store.experiment
        staged, presenting = experiment.display.stage, store.presenting
        photo = compresses(experiment)
        if staged == "gallery" and (experiment.data.is_plane or photo):
            staged = "canvas"
        modes = presenting, self.shows_sides, self.shows_tools, store.in_lesson
        # A chart that draws on the canvas has the steps and the numbers that go with its marks.
        keeps_chart = presenting and store.focus is None and bool(chart_of(experiment).styles)
        state = staged, photo, keeps_chart, modes, store.focus, store.shows_maths, store.look.scale
        if state == self._state:
            return
        self._state = state

        views = {"canvas": p.canvas, "chart": p.chart, "inside": p.inside}
        other = staged if staged in views else "canvas"
        traded = views | {"canvas": views[other], other: p.canvas}
        focused = self.window().focusWidget()
        for name, place in self._places.items():
            _put(place, traded[name])
        self._views.setSizes([520, 480] if staged == "canvas" else [700, 300])
        upper = store.offers("chart") or staged == "chart"
        lower = (store.offers("inside") and not keeps_chart) or staged == "inside"
        self._stage.setVisible(staged != "gallery")
        self._upper.setVisible(upper)
        self._lower.setVisible(lower)
        opened = lower and store.shows_maths
        policies = QSizePolicy.Policy
        self._lower.setSizePolicy(
            policies.Preferred, policies.Preferred if opened else policies.Fixed
        )
        self._results.setStretchFactor(self._upper, 6000)
        self._results.setStretchFactor(self._lower, 5000 * opened)

        # While presenting, the side columns hold only what a lesson's step is about.
        sides = self.shows_sides and (store.in_lesson or not presenting)
        studied = (upper or lower) and sides and not (presenting and store.focus is None)
        # A redrawn picture has its own figures, and takes the room of that column.
        studied = (studied or keeps_chart) and not (photo and staged == "canvas")
        p.scores.setVisible(not photo)
        in_strip = presenting or not sides
        p.scores.stack(not in_strip)
        p.player.stack(not in_strip)
        if in_strip:
            _put(p.strip.row, p.scores, 0, stretch=6)
            _put(p.strip.row, p.player, 1, stretch=5)
        else:  # with no chart, the errors join the controls, and the stage gets their column
            _put(*(self._results, p.scores, 0) if studied else (self._controls, p.scores, 1))
            _put(self._controls, p.player, self._controls.indexOf(p.model) + 1)
        p.strip.setVisible(in_strip)
        p.strip.refresh()
        self._float_notices()
        p.top.setVisible(not presenting)
        p.tools.setVisible(self.shows_tools or not presenting)
        p.lesson.buttons.setVisible(store.in_lesson)
        self.left.setVisible(sides)
        self.right.setVisible(studied)
        self._share_width()
        if focused is not None:  # a widget loses the focus when it is moved
            (focused if focused.isVisible() else p.canvas).setFocus()

    def _float_notices(self) -> None:
        """While presenting, a notice covers the foot of the stage, and moves nothing."""
        notices, box = self._panels.notices, self._middle_box
        if self._store.presenting:
            self._middle.removeWidget(notices)
            notices.setGeometry(0, box.height() - notices.height(), box.width(), notices.height())
            notices.raise_()
        else:
            _put(self._middle, notices, 2)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._float_notices()
        return False

    def _share_width(self) -> None:
        scale, width = self._store.look.scale, self.width()
        left, right = (
            min(max(round(share * width), least), round(most * scale))
            for share, least, most in (_STORY if self._store.in_lesson else _LEFT, _RIGHT)
        )
        middle = width - left * self.left.isVisibleTo(self) - right * self.right.isVisibleTo(self)
        self._body.setSizes([left, middle - 2 * self._body.handleWidth(), right])
        self._upper.setMaximumHeight(round((2.2 if self._store.presenting else 1.6) * right))


def _put(layout: QBoxLayout, widget: QWidget, index: int = 0, stretch: int = 0) -> None:
    if layout.indexOf(widget) < 0:
        hidden = widget.isHidden() and widget.testAttribute(_WAS_SET)
        layout.insertWidget(index, widget, stretch)
        widget.setHidden(hidden)


_WAS_SET = Qt.WidgetAttribute.WA_WState_ExplicitShowHide


def _splitter(way: Qt.Orientation, *parts: QWidget) -> QSplitter:
    splitter = QSplitter(way, childrenCollapsible=False, handleWidth=1)
    for widget in parts:
        splitter.addWidget(widget)
    return splitter
