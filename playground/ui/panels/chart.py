"""The one chart area, and its chooser."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy, QStackedWidget, QWidget

from playground.core.marks import Figure
from playground.engine import edits
from playground.engine.charts import Plot, chart_of, charts_for
from playground.ui.analyst import Analyst
from playground.ui.drawing.figure import frame_of, paint_figure
from playground.ui.drawing.frame import Frame, as_array
from playground.ui.panels.details import DetailsView
from playground.ui.store import Store
from playground.ui.widgets import Chooser, column, configured, label, push_button, row, tip

_MOST_OPTIONS = 2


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
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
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
            painter.fillRect(self.rect(), look.colour("paper"))
            if self.figure is not None:
                paint_figure(painter, self.figure, QRectF(self.rect()), look)
            if self.stale:
                painter.fillRect(self.rect(), look.colour("paper", alpha=0.65))
            if self.figure is None or self.stale:
                painter.setPen(look.colour("muted"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                text = "Updating…" if self.stale else self.message
                painter.drawText(self.rect().adjusted(8, 0, -8, 0), flags, text)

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
        self.plot = Plot()
        self._drawn: object = None
        self._answer: object = None
        self.chooser = Chooser("Chart", partial(self._set_display, "chart"))
        self._options = [Chooser("", partial(self._choose, i)) for i in range(_MOST_OPTIONS)]
        self.view, self.page = ChartView(store, self._pick), DetailsView(store, "Table")
        self._stack = QStackedWidget()
        self._stack.addWidget(self.view)
        self._stack.addWidget(self.page)
        self.progress = configured(
            QProgressBar(textVisible=False), accessibleName="Progress of the chart"
        )
        self.progress.setRange(0, 1000)
        policy = self.progress.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.progress.setSizePolicy(policy)
        self.note = label(name="footnote", wrap=True)
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.action = push_button("", self._act)

        top, bottom = row(self.chooser, *self._options, spacing=4), row(self.note, self.action)
        top.setStretch(0, 1)
        bottom.setStretch(0, 1)
        self.setLayout(column(top, self._stack, self.progress, bottom, spacing=1, margin=7))
        store.changed.connect(self._follow)
        store.reported.connect(self._ask)
        store.look_changed.connect(self.view.update)
        analyst.updated.connect(self._refresh)
        analyst.worker.progressed.connect(lambda done: self.progress.setValue(round(1000 * done)))
        self._follow()

    def _set_display(self, field: str, value: Any) -> None:
        self._store.apply(lambda e: edits.set_display(e, **{"cell": None, field: value}))

    def _choose(self, index: int, value: Any) -> None:
        experiment = self._store.experiment
        self._set_display(chart_of(experiment).options(experiment)[index].field, value)

    def _pick(self, x: float, y: float) -> None:
        if self._analyst.answer is not None:
            self._store.apply(chart_of(self._store.experiment).pick, self._analyst.answer, x, y)

    def _act(self) -> None:
        if self.plot.action and self.plot.action.edit:
            self._store.apply(self.plot.action.edit)

    def _follow(self) -> None:
        experiment = self._store.experiment
        chart, data = chart_of(experiment), experiment.data
        options = chart.options(experiment)
        self.chooser.offer(((c.name, c.title) for c in charts_for(experiment)), chart.name)
        for index, chooser in enumerate(self._options):
            chooser.setVisible(index < len(options) and len(options[index].choices) > 1)
            if index < len(options):
                title = options[index].title
                configured(chooser, accessibleName=title, toolTip=title)
                chooser.offer(options[index].choices, options[index].current)
        # An old answer stays up, dimmed, only while it can still be drawn on the same axes.
        chosen = [(option.current, option.choices) for option in options]
        topic = chart, type(experiment.model), chosen, data.name, data.axes, data.classes
        self._analyst.expect(topic, chart.question(experiment))
        self._refresh()

    def _ask(self) -> None:
        experiment, report = self._store.experiment, self._store.report
        chart = chart_of(experiment)
        self._analyst.ask(partial(chart.study, chart.question(experiment), report))

    def _refresh(self) -> None:
        analyst, experiment = self._analyst, self._store.experiment
        self.progress.setVisible(analyst.slow)
        # Moving a point changes nothing here until a new answer comes.
        state = analyst.notice, analyst.stale, experiment.model, experiment.step, experiment.display
        if state == self._drawn and analyst.answer is self._answer:
            return
        self._drawn, self._answer = state, analyst.answer
        if analyst.answer is None:
            self.plot = Plot(note=analyst.notice.text if analyst.notice else "")
        else:
            self.plot = chart_of(experiment).plot(analyst.answer, experiment)
        plot = self.plot
        self._stack.setCurrentWidget(self.page if plot.details and not analyst.stale else self.view)
        self.page.show_details(plot.details)
        self.view.show_figure(plot.figure, plot.note, analyst.stale)
        self.note.setText(plot.note if plot.figure or plot.details else "")
        self.note.setToolTip(tip(self.note.text()))
        self.action.setVisible(plot.action is not None)
        if plot.action is not None:
            self.action.setText(plot.action.title)
            self.action.setToolTip(tip(plot.action.hint))
            self.action.setEnabled(plot.action.edit is not None and not analyst.stale)
