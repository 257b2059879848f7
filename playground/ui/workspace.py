"""Where each panel stands: around the stage, in a lesson, and while presenting."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QFrame,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QWidget,
)

from playground.engine.charts import chart_of
from playground.engine.photos import compresses
from playground.ui.lessons.column import StoryColumn
from playground.ui.lessons.withheld import withholds
from playground.ui.panels.inside import InsidePanel
from playground.ui.panels.notices import NoticeBar
from playground.ui.panels.player import Player
from playground.ui.panels.scores import ScorePanel
from playground.ui.panels.strip import Strip
from playground.ui.state.store import Store
from playground.ui.widgets.basic import boxed, column, configured

# Each column's share of the window's width, and its least and greatest width in pixels.
_LEFT, _RIGHT = (0.16, 204, 300), (0.197, 236, 420)
_STORY, _BESIDE = (0.29, 280, 400), (0.22, 236, 460)  # in a lesson
_EDITOR = 0.29, 360, 460
_ROOM_FOR_ALL = 1560  # in a narrower window, the right column gives way to the lesson editor
_STRIP_HEIGHT, _SCORE_WIDTH = 64, 176  # in a lesson
_NARROWEST, _UNLIMITED = 180, 2**24 - 1


@dataclass(frozen=True)
class Panels:
    top: QWidget
    story: StoryColumn
    data: QWidget
    model: QWidget
    player: Player
    guess: QWidget
    more: QWidget
    tools: QWidget
    canvas: QWidget
    gallery: QWidget
    notices: NoticeBar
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
        self._editor: QWidget | None = None
        self._wanted: QWidget | None = None  # what is kept in view while the column settles
        self.shows_sides = True
        self.shows_tools = False  # while presenting

        self._controls = column(
            p.story.page, p.data, p.model, p.player, p.guess, p.more, p.story.notes, None, spacing=0
        )
        scroll = configured(QScrollArea(widgetResizable=True), focusPolicy=Qt.FocusPolicy.NoFocus)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll, self._kind = scroll, type(store.experiment.model)
        self._column = boxed(self._controls, "side")
        scroll.setWidget(self._column)
        self.left = boxed(column(p.story.head, scroll, p.story.foot, spacing=0), "side")

        # The stage, and the two places beside it. The views trade these places.
        self._places = {name: column(spacing=0) for name in ("canvas", "chart", "inside")}
        self._stage, self._upper, self._lower = (boxed(place) for place in self._places.values())
        self._views = _splitter(Qt.Orientation.Vertical, self._stage, p.gallery)
        self._middle = column(p.tools, self._views, p.story.picture, p.notices, spacing=0)
        for view in (self._views, p.story.picture):
            self._middle.setStretchFactor(view, 1)
        self._results = column(p.scores, self._upper, self._lower, None, spacing=0)
        self.right = boxed(self._results, "paper")
        self._middle_box = boxed(self._middle, "paper")
        self._middle_box.installEventFilter(self)
        self._body = _splitter(Qt.Orientation.Horizontal, self.left, self._middle_box, self.right)
        self._body.setStretchFactor(1, 1)
        self._body.setCollapsible(2, True)
        self.right.setMinimumWidth(_NARROWEST)
        self._whole = column(p.top, self._body, p.strip, spacing=0)
        self._whole.setStretch(1, 1)
        self.setLayout(self._whole)

        for signal in (store.adjusted, store.look_changed, store.maths_changed):
            signal.connect(self.arrange)
        store.adjusted.connect(self._show_new_model)
        p.story.turned.connect(self._show_new_step)
        p.story.grown.connect(self._fit_column)
        p.story.grown.connect(self._bring_into_view)
        scroll.verticalScrollBar().rangeChanged.connect(self._keep_in_view)
        scroll.verticalScrollBar().actionTriggered.connect(lambda: self._bring_into_view(None))
        self.arrange()

    def dock(self, editor: QWidget, banner: QWidget) -> None:
        """Gives the lesson editor its places. Both show and hide themselves."""
        self._editor = editor
        self._body.addWidget(editor)
        self._whole.insertWidget(1, banner)
        editor.installEventFilter(self)
        self.arrange()

    def _show_new_step(self) -> None:
        self._wanted = None
        self.arrange()
        self._fit_column()
        self._scroll.verticalScrollBar().setValue(0)

    def _fit_column(self) -> None:
        """Qt would take a turn of its loop for each box, and a fit makes those turns slow."""
        story = self._panels.story
        for box in (story.question, story.page, story.notes, self._column, self.left, self._scroll):
            QApplication.sendEvent(box, QEvent(QEvent.Type.LayoutRequest))

    def _bring_into_view(self, widget: QWidget | None) -> None:
        self._wanted = widget
        self._keep_in_view()

    def _keep_in_view(self) -> None:
        """Text gets its height later than it is shown. Of a long one, the start is shown."""

        def scroll() -> None:
            if self._wanted is not None and self._wanted.isVisible():
                top = self._wanted.mapTo(self._column, QPoint()).y()
                for y in (top + self._wanted.height(), top):
                    self._scroll.ensureVisible(0, y, 0, 6)

        QTimer.singleShot(0, self, scroll)

    def _show_new_model(self) -> None:
        """Qt scrolls after the focus when the old model's controls go, so this waits for that."""
        before, self._kind = self._kind, type(self._store.experiment.model)
        if before is not self._kind and not self._store.in_lesson:
            QTimer.singleShot(0, self, lambda: self._scroll.verticalScrollBar().setValue(0))

    def resizeEvent(self, event: QEvent) -> None:
        self.arrange()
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
        editing = self._editor is not None and self._editor.isVisibleTo(self)
        crowded = editing and self.width() < _ROOM_FOR_ALL
        pictured = store.in_lesson and p.story.shows_picture
        scored = not (photo or withholds(store, "scores"))
        alone = staged == "chart" and withholds(store, "canvas")
        shown = staged, photo, keeps_chart, editing, crowded, pictured, scored, store.rules is None
        state = shown, alone, modes, store.focus, store.shows_maths, store.look.scale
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
        upper = (store.offers("chart") or staged == "chart") and not alone
        lower = (store.offers("inside") and not keeps_chart) or staged == "inside"
        self._stage.setVisible(staged != "gallery")
        self._upper.setVisible(upper)
        self._lower.setVisible(lower)
        opened = lower and store.shows_maths
        policies = QSizePolicy.Policy
        self._lower.setSizePolicy(
            policies.Preferred, policies.Preferred if opened else policies.Fixed
        )
        self._results.setStretchFactor(self._upper, 6600)
        self._results.setStretchFactor(self._lower, 4400 * opened)

        # While presenting, the side columns hold only what a lesson's step is about.
        sides = self.shows_sides and (store.in_lesson or not presenting)
        studied = (upper or lower) and sides and not (presenting and store.focus is None)
        # A redrawn picture has its own figures, and takes the room of that column.
        studied = (studied or keeps_chart) and not (photo and staged == "canvas")
        studied = studied and not (crowded or pictured)
        p.scores.setVisible(scored)
        self._place_scores(sides, studied, crowded)
        self._views.setVisible(not pictured)
        p.story.picture.setVisible(pictured)
        p.strip.setVisible((presenting or store.in_lesson or not sides) and not pictured)
        p.strip.refresh()
        draws = not store.in_lesson or (staged == "canvas" and store.rules is None)
        p.notices.restrict(advises=draws and not pictured, of_fit=not pictured)
        self._float_notices()
        p.top.setVisible(not presenting)
        p.tools.setVisible((self.shows_tools or not presenting) and not pictured)
        for part in (p.story.head, p.story.page, p.story.notes, p.story.foot):
            part.setVisible(store.in_lesson)
        self.left.setVisible(sides)
        self.right.setVisible(studied)
        self._share_width()
        if focused is not None:  # a widget loses the focus when it is moved
            (focused if focused.isVisible() else p.canvas).setFocus()

    def _place_scores(self, sides: bool, studied: bool, crowded: bool) -> None:
        """And the player. A lesson has the scores and the player's caption under its stage."""
        p, scale = self._panels, self._store.look.scale
        told = self._store.in_lesson and sides
        in_strip = self._store.presenting or not sides or told
        p.scores.stack(not in_strip)
        p.player.stack(told or not in_strip, captioned=not told)
        for tile in p.scores.tiles.values():  # so that a new score moves no other
            _fix_width(tile, round(_SCORE_WIDTH * scale) if told else None)
        p.scores.layout().setAlignment(Qt.AlignmentFlag.AlignLeft if told else Qt.AlignmentFlag(0))  # type: ignore[union-attr]
        if in_strip and not told:
            _put(p.strip.row, p.player, 0, stretch=5)
        else:
            _put(self._controls, p.player, self._controls.indexOf(p.model) + 1)
        if in_strip:
            _put(p.strip.row, p.scores, 0)
            p.strip.row.setStretchFactor(p.scores, 0 if told else 6)
        elif studied:
            _put(self._results, p.scores)
        else:  # with no chart, the errors join the controls, and the stage gets their column
            _put(self._controls, p.scores, self._controls.indexOf(p.guess) if crowded else 1)
        if told:
            _put(p.strip.row, p.player.caption, 1, stretch=6)
            _put(self._middle, p.strip, self._middle.indexOf(p.story.picture) + 1)
        else:
            _put(p.player.words, p.player.caption, 1)
            _put(self._whole, p.strip, self._whole.count())
        p.strip.setMinimumHeight(round(_STRIP_HEIGHT * scale) * told)
        for panel in (p.data, p.model, p.player, p.guess):
            if bool(panel.property("told")) != told:
                configured(panel, told=told).style().polish(panel)

    def _float_notices(self) -> None:
        """While presenting, a notice covers the foot of the stage, and moves nothing."""
        notices, box = self._panels.notices, self._middle_box
        if self._store.presenting:
            self._middle.removeWidget(notices)
            strip = self._panels.strip
            foot = box.height() - strip.height() * (strip.parent() is box and not strip.isHidden())
            notices.setGeometry(0, foot - notices.height(), box.width(), notices.height())
            notices.raise_()
        else:
            _put(self._middle, notices, self._middle.count())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kinds = QEvent.Type
        if watched is self._middle_box and event.type() == kinds.Resize:
            self._float_notices()
        elif watched is self._editor and event.type() in (kinds.ShowToParent, kinds.HideToParent):
            self.arrange()
        return False

    def _share_width(self) -> None:
        scale, width = self._store.look.scale, self.width()
        told = self._store.in_lesson
        left, right, editor = (
            min(max(round(share * width), least), round(most * scale))
            for share, least, most in (*((_STORY, _BESIDE) if told else (_LEFT, _RIGHT)), _EDITOR)
        )
        # The story keeps its width, whatever a step has beside it.
        _fix_width(self.left, left if told else None, _NARROWEST)
        self._body.setCollapsible(0, not told)
        sides = zip((self.left, self.right, self._editor), (left, right, editor), strict=True)
        taken = sum(size for side, size in sides if side and side.isVisibleTo(self))
        self._body.setSizes([left, width - taken - 2 * self._body.handleWidth(), right, editor])
        tallest = 2.2 if self._store.presenting else 1.8 if told else 1.6
        for place, most in ((self._upper, round(tallest * right)), (self._lower, _UNLIMITED)):
            holds_canvas = self._panels.canvas.parent() is place  # a tall one squeezes its picture
            place.setMaximumHeight(round(1.3 * right) if holds_canvas else most)


def _fix_width(widget: QWidget, width: int | None, least: int = 0) -> None:
    widget.setMinimumWidth(width or least)
    widget.setMaximumWidth(width or _UNLIMITED)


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
