"""The feature space beside the canvas. A drag, or an arrow key, turns it."""

from dataclasses import replace

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from playground.core.marks import Axis, Figure
from playground.core.messages import tr
from playground.engine.scene.canvas import shows
from playground.engine.scene.features import feature_figure, feature_space
from playground.ui.plots.view import PlotView
from playground.ui.state.store import Store
from playground.ui.widgets.basic import ARROWS, configured
from playground.ui.workers.studies import StudyRunner

_RADIANS_A_PIXEL, _PIXELS_A_KEY = 0.01, 15
_BLANK = Figure(Axis("", 0, 1, ()), Axis("", 0, 1, ()))


class FeatureView(PlotView):
    def __init__(self, store: Store, runner: StudyRunner) -> None:
        super().__init__(store)
        configured(self, accessibleName=tr("Feature space"), focusPolicy=Qt.FocusPolicy.StrongFocus)
        self._runner = runner
        self._yaw, self._pitch = 0.5, 0.12
        self._grabbed = QPointF()
        self.setMouseTracking(False)
        self.setCursor(Qt.CursorShape.SizeAllCursor)
        store.reported.connect(self._ask)
        runner.updated.connect(self.redraw)

    def _ask(self) -> None:
        report = self._store.report
        if report is None or report.trained is None or not shows(report.experiment, "features"):
            self._runner.expect(None, None)
            return
        self._runner.expect(report.experiment.origin, (report.experiment.fit_key(), report.draft))
        self._runner.ask(lambda: [feature_space(report)])

    def figure(self) -> Figure | None:
        space = self._runner.answer
        return None if space is None else feature_figure(space, self._yaw, self._pitch)

    def redraw(self) -> None:
        if not self.isVisible():
            return
        figure, notice = self.figure() or _BLANK, self._runner.notice
        title = f"{tr('Feature space (drag to turn)')}\n{figure.title}"
        if figure is _BLANK:
            title = notice.text if notice else tr("The feature space shows once there is a fit.")
        # Only a new space sets the range, so that a zoom lasts.
        box = None if figure.box == self.plot.figure.box != _BLANK.box else figure.box
        faded = figure.marks if self._runner.stale else ()
        self.draw(replace(figure, title=title, bare=False), box, 1.0, faded)

    def _turn(self, across: float, down: float) -> None:
        self._yaw += across * _RADIANS_A_PIXEL
        self._pitch = min(max(self._pitch + down * _RADIANS_A_PIXEL, -1.57), 1.57)
        self.redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._grabbed = event.position() - self._grabbed, event.position()
        self._turn(moved.x(), moved.y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            self._turn(*(_PIXELS_A_KEY * step for step in ARROWS[event.key()]))
        else:
            event.ignore()
