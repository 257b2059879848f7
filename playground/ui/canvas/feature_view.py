"""The feature space beside the canvas. A drag, or an arrow key, turns it."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.core.marks import Figure
from playground.engine.scene.canvas import shows
from playground.engine.scene.features import feature_figure, feature_space
from playground.ui.plots.figure import paint_figure
from playground.ui.plots.frame import Frame
from playground.ui.state.store import Store
from playground.ui.widgets.basic import ARROWS, configured
from playground.ui.workers.studies import StudyRunner

_RADIANS_A_PIXEL, _PIXELS_A_KEY = 0.01, 15


class FeatureView(QWidget):
    def __init__(self, store: Store, runner: StudyRunner) -> None:
        super().__init__()
        configured(self, accessibleName="Feature space", focusPolicy=Qt.FocusPolicy.StrongFocus)
        self._store, self._runner = store, runner
        self._yaw, self._pitch, self._grabbed = 0.5, 0.12, QPointF()
        self.setCursor(Qt.CursorShape.SizeAllCursor)
        store.reported.connect(self._ask)
        runner.updated.connect(self.update)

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

    def paintEvent(self, event: QPaintEvent) -> None:
        look, figure, notice = self._store.look, self.figure(), self._runner.notice
        side = min(self.width() - 8, self.height() - 6 * look.metrics.height())
        square = QRectF(0, 0, side, side)
        square.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), look.colour("paper"))
            text = notice.text if notice else "The feature space shows once there is a fit."
            if figure is not None:
                painter.setOpacity(0.4 if self._runner.stale else 1.0)
                paint_figure(
                    painter, replace(figure, title=""), square, look, Frame(figure.box, square)
                )
                text = f"Feature space (drag to turn)\n{figure.title}"
            painter.setFont(look.font)
            painter.setPen(look.colour("ink"))
            flags = (
                Qt.AlignmentFlag.AlignHCenter
                | Qt.AlignmentFlag.AlignBottom
                | Qt.TextFlag.TextWordWrap
            )
            painter.drawText(QRectF(4, 0, self.width() - 8, square.top() - 4), flags, text)

    def _turn(self, across: float, down: float) -> None:
        self._yaw += across * _RADIANS_A_PIXEL
        self._pitch = min(max(self._pitch + down * _RADIANS_A_PIXEL, -1.57), 1.57)
        self.update()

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
