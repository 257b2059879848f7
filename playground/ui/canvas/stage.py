"""The live canvas, and a linked one beside it for each other pane of a comparison."""

from dataclasses import replace

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from playground.core.messages import tr
from playground.engine.headlines import errors_line, title_of
from playground.engine.photos import compresses
from playground.engine.scene.canvas import shows
from playground.engine.scene.panes import grid, halves_of, on_show, shared_legend
from playground.ui.canvas.interaction import Canvas
from playground.ui.canvas.pane import Pane
from playground.ui.canvas.photo_view import PhotoView
from playground.ui.plots.layers import LegendView
from playground.ui.state.store import Store
from playground.ui.state.viewport import Viewport
from playground.ui.workers.fitter import Fitter
from playground.ui.workers.worker import single_shot

_MOST_FOR_HEADING = 0.4  # of a pane's height


class Stage(QWidget):
    def __init__(self, store: Store, fitter: Fitter, viewport: Viewport, beside: QWidget) -> None:
        super().__init__()
        self._store = store
        self._fitter = fitter
        self._viewport = viewport
        self._beside = beside
        self._order = [0]  # the panes on show, in reading order
        self._halves = 1
        self._headed = False
        self._split = False  # whether the feature space stands beside them
        self._redraws = False  # whether a redrawn picture stands in their place
        self.photo: PhotoView | None = None  # made when it is first needed
        beside.setParent(self)
        self.panes: list[Pane] = []  # in the order of the experiment's. They are made as needed
        self.legend = LegendView(store)
        self.legend.setParent(self)
        self._drawn = single_shot(self, 0)  # so that every canvas has drawn the new pictures
        self._drawn.timeout.connect(self._show_legend)
        self.setMinimumSize(170, 120)
        store.adjusted.connect(self._follow)
        store.gesture_ended.connect(self._follow)
        store.gesture_ended.connect(self._describe)
        store.published.connect(self._describe)
        store.look_changed.connect(self._arrange)
        store.focus_changed.connect(lambda: self._headed and self._drawn.start())
        self._follow()
        self._arrange()

    @property
    def shown(self) -> list[Pane]:
        return [self.panes[index] for index in self._order]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _follow(self) -> None:
        experiment = self._store.experiment
        redraws = compresses(experiment)
        aside = redraws or experiment.display.stage in ("chart", "inside")
        count = len(experiment.panes())
        order = [0] if aside else on_show(experiment)
        # Nothing moves under the hand, except that a slider may bring the live pane out.
        stays = len(order) <= len(self._order) or any(pane.canvas.in_stroke for pane in self.panes)
        if self._store.in_gesture and stays and max(self._order) < count:
            order = self._order
        halves = 1 if aside else halves_of(experiment)
        wanted = order, halves, count > 1 and not aside, shows(experiment, "features") and not aside
        now = self._order, self._halves, self._headed, self._split
        if wanted != now or redraws != self._redraws:
            self._redraws = redraws
            self._order, self._halves, self._headed, self._split = wanted
            self._arrange()

    def _arrange(self) -> None:
        for index in range(len(self.panes), max(self._order) + 1):
            canvas = Canvas(self._store, self._fitter, self._viewport, index)
            self.panes.append(Pane(self, self._store, canvas))
        widgets = [*self.shown, *[self._beside] * self._split]
        if self._redraws:
            self.photo = self.photo or PhotoView(self, self._store, self._fitter)
            widgets = [self.photo]
        self.setFocusProxy(widgets[0] if self._redraws else self.panes[0].canvas)
        header = 3 * self._store.look.em * self._headed
        halves = 1 if self._split else self._halves
        top = self.legend.height() * self._headed
        cells = grid(len(widgets), halves, self.width(), self.height() - top, header)
        self.legend.setGeometry(0, 0, self.width(), self.legend.height())
        self.legend.setVisible(self._headed)
        for widget, (across, down, width, height) in zip(widgets, cells, strict=True):
            widget.setGeometry(int(across), top + int(down), int(width), int(height))
        self._describe()
        for pane in self.panes:
            pane.heading.setVisible(self._headed)
        for widget in filter(None, (*self.panes, self._beside, self.photo)):
            widget.setVisible(widget in widgets)

    def _describe(self) -> None:
        if not self._headed:
            return
        panes, pictures = self._store.experiment.panes(), self._store.pictures
        if max(self._order) >= len(panes):
            return
        # Until its picture comes, a pane keeps the title of the fit that it shows.
        fitted = [*(picture.report.experiment for picture in pictures), *panes[len(pictures) :]]
        beside = [fitted[index] for index in self._order]
        for index, pane in zip(self._order, self.shown, strict=True):
            title = title_of(fitted[index], beside)
            title = title if index >= self._halves else tr("Live · {title}", title=title)
            errors = in_full = tr("Fitting…")
            if index < len(pictures):
                report, points = pictures[index].report, panes[index].display.points
                errors = errors_line(report, points, sources=False)
                in_full = f"{title_of(fitted[index])}. {errors_line(report, points)}"
            pane.heading.describe(title, errors, in_full)
        if not self._store.in_gesture:
            self._make_room()
            self._drawn.start()

    def _show_legend(self) -> None:
        figure = shared_legend([pane.canvas.plot.figure for pane in self.shown])
        # Set apart, each pane has its own kind of points, which no click can switch.
        fixed = ("train", "test") if self._halves > 1 else ()
        keys = (replace(key, layer="") if key.layer in fixed else key for key in figure.legend)
        self.legend.show_legend(replace(figure, legend=tuple(keys)))

    def _make_room(self) -> None:
        """All headings are as tall as the tallest, so that all canvases are the same."""
        needs = [pane.heading.lines_needed(pane.width()) for pane in self.shown]
        title_lines, error_lines = map(max, zip(*needs, strict=True))
        for pane in self.shown:
            pane.heading.make_room(
                title_lines, error_lines, round(_MOST_FOR_HEADING * pane.height())
            )
