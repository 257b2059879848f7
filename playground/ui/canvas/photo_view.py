"""The stage for a picture that a fit redraws. A drag, or an arrow key, turns its colour cube."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from playground.core.arrays import Floats
from playground.core.marks import Axis, Figure, View
from playground.core.messages import tr
from playground.engine.photos.cube import USUAL_YAW
from playground.engine.photos.figure import photo_figure
from playground.engine.scene.panes import on_show
from playground.ui.plots.view import PlotView
from playground.ui.state.store import Store
from playground.ui.widgets.basic import ARROWS, configured
from playground.ui.workers.fitter import Fitter

_RADIANS_A_PIXEL, _PIXELS_A_KEY = 0.01, 15
_USUAL = 1100, 640  # beyond this size its type grows
_BLANK = Figure(Axis("", 0, 1, ()), Axis("", 0, 1, ()), grid=False, framed=False)


class PhotoView(PlotView):
    def __init__(self, stage: QWidget, store: Store, fitter: Fitter) -> None:
        super().__init__(store)
        self.setParent(stage)
        configured(self, accessibleName=tr("Picture"), focusPolicy=Qt.FocusPolicy.StrongFocus)
        self._fitter = fitter
        self._yaw = USUAL_YAW
        self._grabbed = 0.0
        self.setMouseTracking(False)
        store.published.connect(self.redraw)
        fitter.slow_changed.connect(self.redraw)

    def _figure(self, scale: float) -> Figure:
        pictures = self._store.pictures
        if not pictures or (live := pictures[0].compression) is None:
            return _BLANK
        # A new pane's picture may be yet to come.
        order = (index for index in on_show(self._store.experiment) if index < len(pictures))
        panes = [pane for index in order if (pane := pictures[index].compression)]
        panes = panes if live in panes else [*panes, live]
        size = self.width() / scale, self.height() / scale
        pixels = pictures[0].report.experiment.data.points
        return photo_figure(panes, pixels, *size, panes.index(live), self._yaw)

    def redraw(self) -> None:
        if not self.isVisible():
            return
        if self._fitter.view is None:  # fits wait for one, and no canvas has been on show yet
            self._fitter.set_view(View(_BLANK.box, self.width(), self.height()))
        grown = round(min(self.width() / _USUAL[0], self.height() / _USUAL[1]), 1)
        scale = max(self._store.look.scale, grown)
        figure = self._figure(scale)
        faded = figure.marks if self._fitter.slow else ()
        self.draw(figure, figure.box, faded=faded, least_scale=scale)

    def move_view(self, shift: Floats, zoom: float = 1.0, around: Floats | None = None) -> None:
        """It always fills its place."""

    def _turn(self, pixels: float) -> None:
        self._yaw -= pixels * _RADIANS_A_PIXEL
        self.redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position().x()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        before, self._grabbed = self._grabbed, event.position().x()
        self._turn(self._grabbed - before)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            self._turn(_PIXELS_A_KEY * ARROWS[event.key()][0])
        else:
            event.ignore()
