"""The one chart area, and its chooser."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from playground.core.marks import Figure
from playground.engine import edits
from playground.engine.charts import chart_of, charts_for
from playground.ui.analyst import Analyst
from playground.ui.drawing.figure import frame_of, paint_figure
from playground.ui.drawing.frame import Frame, as_array
from playground.ui.store import Store
from playground.ui.widgets import Chooser, column, configured, label


class ChartView(QWidget):
    """Shows a figure or a message, and tells where it is clicked or dragged over."""

    def __init__(self, store: Store, pick: Callable[[float, float], None]) -> None:
        super().__init__()
        configured(self, accessibleName="Chart")
        self._store, self._pick = store, pick
        self.figure: Figure | None = None
        self.message, self.stale = "", False
        self._held: Frame | None = None
        self.setMinimumHeight(130)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_figure(self, figure: Figure | None, message: str, stale: bool) -> None:
        self.figure, self.message, self.stale = figure, message, stale
        self.update()

    def frame(self) -> Frame:
        assert self.figure is not None
        return frame_of(self.figure, QRectF(self.rect()), self._store.look)

    def paintEvent(self, event: QPaintEvent) -> None:
        look = self._store.look
        with QPainter(self) as painter:
            if self.figure is not None:
                paint_figure(painter, self.figure, QRectF(self.rect()), look)
                if self.stale:
                    painter.fillRect(self.rect(), look.colour("paper", alpha=0.55))
            else:
                painter.setPen(look.colour("muted"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(8, 0, -8, 0), flags, self.message)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.figure is not None and event.button() == Qt.MouseButton.LeftButton:
            # The axes may change under the drag, and the value must not run away with them.
            self._held = self.frame()
            self._store.begin_gesture()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            self._pick(*self._held.to_data(as_array(event.position())).tolist())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._held is not None and event.button() == Qt.MouseButton.LeftButton:
            self._held = None
            self._store.end_gesture()


class ChartPanel(QFrame):
    def __init__(self, store: Store, analyst: Analyst) -> None:
        super().__init__()
        configured(self, objectName="card")
        self._store, self._analyst = store, analyst
        self.chooser = Chooser("Chart", self._choose)
        self.view = ChartView(store, self._pick)
        self.note = label(name="help", wrap=True)
        self.setLayout(column(self.chooser, self.view, self.note, spacing=3, margin=7))
        store.changed.connect(self._ask)
        store.look_changed.connect(self._refresh)
        analyst.updated.connect(self._refresh)
        self._ask()

    def _choose(self, name: str) -> None:
        self._store.apply(lambda experiment: edits.set_display(experiment, chart=name))

    def _pick(self, x: float, y: float) -> None:
        chart, answer = chart_of(self._store.experiment), self._analyst.answer
        if chart is not None and answer is not None:
            self._store.apply(chart.pick, answer, x, y)

    def _ask(self) -> None:
        experiment = self._store.experiment
        chart = chart_of(experiment)
        self.setVisible(chart is not None)
        if chart is not None:
            self.chooser.offer(((c.name, c.title) for c in charts_for(experiment)), chart.name)
            self._analyst.ask(chart.study, chart.question(experiment), keep=True)
            self._refresh()

    def _refresh(self) -> None:
        analyst, experiment = self._analyst, self._store.experiment
        chart = chart_of(experiment)
        plot = (
            chart.plot(analyst.answer, experiment) if chart and analyst.answer is not None else None
        )
        message = analyst.notice.text if analyst.notice else "Working…"
        self.view.show_figure(plot.figure if plot else None, message, analyst.stale)
        self.note.setText(plot.note if plot else "")
