"""The one chart area, and its chooser."""

from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QApplication, QFrame, QProgressBar

from playground.core.marks import Formula
from playground.core.messages import tr
from playground.engine import edits
from playground.engine.charts import Plot, chart_of, charts_for
from playground.engine.charts.base import Place
from playground.engine.charts.layer import ChartLayer
from playground.ui.lessons.withheld import offered_plot
from playground.ui.plots.chart_view import ChartView
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    Chooser,
    FittedLabel,
    column,
    configured,
    keeping_place,
    push_button,
    row,
    tip,
)
from playground.ui.widgets.details_view import DetailsView
from playground.ui.widgets.staging import StageAction
from playground.ui.widgets.terms import TermButton
from playground.ui.workers.studies import StudyRunner
from playground.ui.workers.worker import Worker, single_shot

_MOST_OPTIONS = 2
_MOST_ACTIONS = 3
_MOST_KEPT = 100_000  # numbers in the data, which a kept answer holds on to
_FRAME_WAIT_MS = 30
_NOTE_HEIGHTS = 2.5, 9  # the least and the most, in heights of its type


class ChartPanel(QFrame):
    pick_asked = Signal(object)  # an edit, to be made unless it raises the validation error

    def __init__(self, store: Store, runner: StudyRunner, typesetter: Worker) -> None:
        super().__init__()
        configured(self, objectName="panel")
        self._store, self._runner = store, runner
        self.plot = Plot()
        self._drawn: object = None
        self._answer: object = None
        self._plotted_topic: object = None
        self._most_keys = 0
        self._held = False  # whether the plot keeps the axis of an earlier one
        self._pointed_at = False
        self._place: Place | None = None  # in the chart, under the mouse
        self._after_frame = single_shot(self, 0)
        self._after_frame.timeout.connect(self._refresh)
        self.chooser = Chooser(tr("Chart"), partial(self._set_display, "chart"))
        self._options = [Chooser("", partial(self._choose, i)) for i in range(_MOST_OPTIONS)]
        self.view = ChartView(store, self._pick, self._hover)
        self.page = DetailsView(store, tr("Table"), typesetter=typesetter)
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.progress.setAccessibleName(tr("Progress of the chart"))
        keeping_place(self.progress)
        self.note = FittedLabel("help")
        self._note_fitted_for: object = None
        self.buttons = [push_button("", partial(self._act, i)) for i in range(_MOST_ACTIONS)]

        self.enlarge = StageAction(store, "chart", tr("Enlarge the chart"), "F6")
        self.cue = configured(push_button("", self.enlarge.trigger), objectName="corner")
        self.about = TermButton(store, self, lambda: [f"chart.{self._chart.name}"])
        top = row(self.chooser, self.about, self.enlarge.button(), spacing=2)
        top.setStretch(0, 1)
        buttons = row(None, *self.buttons[:0:-1], keeping_place(self.buttons[0]), spacing=4)
        bottom = self._bottom = row(row(*self._options, None, spacing=4), buttons, spacing=4)
        layout = column(top, self.view, self.page, self.progress, self.note, bottom, spacing=1)
        layout.insertWidget(layout.count() - 1, self.cue, alignment=Qt.AlignmentFlag.AlignLeft)
        layout.setStretchFactor(self.view, 5)
        layout.setStretchFactor(self.page, 2)
        layout.setContentsMargins(8, 6, 6, 6)
        self.setLayout(layout)

        store.adjusted.connect(self._offer_choices)
        store.changed.connect(self._follow)
        store.reported.connect(self._ask)
        store.gesture_ended.connect(self._refresh)
        store.pointed_changed.connect(self._show_plot)
        store.look_changed.connect(self._fit_note)
        store.pointer_moved.connect(self._follow_pointer)
        runner.updated.connect(self._take_answer)
        runner.worker.progressed.connect(lambda done: self.progress.setValue(round(1000 * done)))
        self._offer_choices()
        self._follow()

    def enterEvent(self, event: QEvent) -> None:
        self._pointed_at = True
        self._offer_choices()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed_at = QApplication.activePopupWidget() is not None  # one of its choosers
        self._place = None
        self._show_plot()
        self._offer_choices()

    def resizeEvent(self, event: QEvent) -> None:
        self._fit_note()
        self._fit_bottom()

    def _fit_bottom(self) -> None:
        """The options go above the buttons, if one row is too narrow for them all."""
        shown = [each for each in (*self._options, *self.buttons) if not each.isHidden()]
        wide = sum(each.sizeHint().width() + 4 for each in shown) - 4 > self.width() - 14
        ways = self._bottom.Direction
        self._bottom.setDirection(ways.TopToBottom if wide else ways.LeftToRight)

    def _fit_note(self) -> None:
        """It grows to hold its text, and stays so while the chart does, to keep the plot still."""
        store, note = self._store, self.note
        name = "" if store.presenting or store.experiment.display.stage == "chart" else "help"
        if name != note.objectName():
            configured(note, objectName=name).style().polish(note)
        note.ensurePolished()
        size, width = note.fontInfo().pixelSize(), self.width() - 14
        least, most = (round(size * each) for each in _NOTE_HEIGHTS)
        if self._note_fitted_for == (self._plotted_topic, size, width):
            least = note.minimumHeight()
        self._note_fitted_for = self._plotted_topic, size, width
        text = f"{self.plot.note} {self.plot.hint}" if self.plot.figure or self.plot.details else ""
        needed = note.fontMetrics().boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, text)
        note.setFixedHeight(max(least, min(needed.height(), most)))

    def _set_display(self, field: str, value: Any) -> None:
        self._store.apply(
            lambda e: edits.set_display(e, **{"cell": None, "chart_step": None, field: value})
        )

    def _choose(self, index: int, value: Any) -> None:
        experiment = self._store.experiment
        self._set_display(self._chart.options(experiment)[index].field, value)

    def _pick(self, x: float, y: float) -> None:
        if self._runner.answer is not None:
            self._store.apply(self._chart.pick, self._runner.answer, x, y)

    def _hover(self, x: float, y: float) -> None:
        if self._runner.answer is not None:
            self._place = x, y
            rows = self._chart.rows_at(self._runner.answer, x, y)
            if rows != self._store.pointed:
                self._store.point_at(rows)
            elif self._chart.styles:
                self._show_plot()

    def _follow_pointer(self) -> None:
        if self._chart.styles:
            self._show_plot()

    def _show_plot(self) -> None:
        """The plot, with whatever it has to say about the points under the mouse."""
        # The mouse may leave in the middle of an edit, while the answer is still another chart's.
        plot, answer = (
            self.plot,
            self._runner.answer if self._topic == self._plotted_topic else None,
        )
        figure, note = plot.figure, f"{plot.note} {plot.hint}".strip()
        store, chart = self._store, self._chart
        if figure is not None and answer is not None:
            marks, text = chart.following(answer, store.pointer) if store.pointer else ([], "")
            if not marks and (store.pointed or self._place):
                marks, text = chart.pointing(answer, store.pointed, self._place)
            figure, note = replace(figure, marks=(*figure.marks, *marks)), text or note
        if chart.styles and answer is not None and not self._runner.stale:
            layer = ChartLayer.of(chart, answer, store.experiment, store.pointed, self._place)
            store.show_chart_layer(layer)
        else:
            store.show_chart_layer(ChartLayer())
        self.view.show_figure(figure, note, self._runner.stale, self._topic)
        self.note.setText(note if plot.figure or plot.details else "")
        self.note.setToolTip(tip(self.note.text()))

    def _act(self, index: int) -> None:
        action = self.plot.actions[-1 - index]
        if action.edit and action.unless_worse:
            self.pick_asked.emit(action.edit)
        elif action.edit:
            self._store.apply(action.edit)

    def step(self, way: int) -> bool:
        """Takes a step, if the chart goes in steps. The result says whether it does."""
        for action in self.plot.actions:
            if action.way == way and action.edit and not self._runner.stale:
                self._store.apply(action.edit)
        return any(action.way for action in self.plot.actions)

    def _offer_choices(self) -> None:
        experiment = self._store.experiment
        chart = self._chart = chart_of(experiment)
        data = experiment.data
        options = chart.options(experiment)
        withheld = self._store.in_challenge
        choosable = self._store.offers("chart")
        self.chooser.setEnabled(choosable)
        charts = [
            c for c in charts_for(experiment) if c is chart or not (withheld and c.uses_truth)
        ]
        self.chooser.offer(((c.name, c.title_for(experiment)) for c in charts), chart.name)
        # The chart that nobody has asked about keeps its further controls out of the way.
        display = experiment.display
        detailed = bool(display.chart) or display.stage == "chart" or self._pointed_at
        self.view.offer_log(detailed or bool(display.log_scale))
        for index, chooser in enumerate(self._options):
            chooser.setVisible(
                choosable and detailed and index < len(options) and len(options[index].choices) > 1
            )
            if index < len(options):
                title = options[index].title
                configured(chooser, accessibleName=title, toolTip=title)
                chooser.offer(options[index].choices, options[index].current)
        self._fit_bottom()
        # An old answer stays up, dimmed, only while it can still be drawn on the same axes.
        chosen = [(option.current, option.choices) for option in options]
        axes = None if data.recipe else data.used
        self._topic = chart, type(experiment.model), chosen, experiment.origin, data.classes, axes

    def _follow(self) -> None:
        self._question = self._chart.question(self._store.experiment)
        self._runner.expect(self._topic, self._question)
        if not (self._store.in_gesture and self._after_frame.isActive()):
            self._refresh()

    def _ask(self) -> None:
        report, display = self._store.report, self._store.experiment.display
        # A step may leave the chart out of sight, and still want what it draws on the canvas.
        shows = display.stage == "chart" or bool(display.chart and self._chart.styles)
        if report is not None and (report.cancelled or report.plugin_failure):
            self._runner.give_up(report.plugin_failure)
        elif report is not None and (shows or self._store.offers("chart")):
            self._runner.expect(self._topic, self._question)
            study = partial(self._chart.study, self._question)
            keep = self._chart.many_fits and self._question.data.values.size <= _MOST_KEPT
            self._runner.ask(study if report.draft else partial(study, report), study, keep)
        if self._after_frame.isActive():
            self._after_frame.start(0)

    def _take_answer(self) -> None:
        """During a drag it waits for the gap after the next frame, so as not to lengthen one."""
        if not self._store.in_gesture:
            self._refresh()
        elif not self._after_frame.isActive():
            self._after_frame.start(_FRAME_WAIT_MS)

    def _refresh(self) -> None:
        runner, experiment = self._runner, self._store.experiment
        self.progress.setVisible(runner.slow)
        # Moving a point changes nothing here until a new answer comes.
        settings = experiment.model, experiment.step, experiment.display, experiment.data.recipe
        holds = self._store.in_gesture and self._topic == self._plotted_topic
        state = runner.notice, runner.stale, settings, self._store.in_challenge
        if state == self._drawn and runner.answer is self._answer and (holds or not self._held):
            return
        self._held = holds
        if self._topic != self._plotted_topic:
            self._plotted_topic = self._topic
            self._most_keys = 0
            for button in self.buttons:
                button.setMinimumWidth(0)
        self._drawn, self._answer = state, runner.answer
        if runner.answer is None:
            self.plot = Plot(note=runner.notice.text if runner.notice else "")
        elif holds and self.plot.figure is not None:
            self.plot = self._chart.plot_in_drag(runner.answer, experiment, self.plot.figure.y)
        else:
            self.plot = self._chart.plot(runner.answer, experiment)
        self.plot = offered_plot(self._store, self.plot)
        plot = self.plot
        if plot.figure is not None and not holds and len(plot.figure.legend) > self._most_keys:
            self._most_keys = len(plot.figure.legend)
            self.view.plot.legend_rows = None  # a longer legend may need another row
        has_room = plot.figure is None or experiment.display.stage == "chart"
        paged = bool(plot.details) and has_room and not (runner.stale and plot.figure is None)
        self.page.setVisible(paged)
        self.view.setVisible(plot.figure is not None or not paged)
        self.page.show_details(plot.details if has_room else ())
        self.cue.setVisible(bool(plot.details) and not has_room)
        worked = any(isinstance(detail, Formula) for detail in plot.details)
        self.cue.setText(tr("Enlarge for the formulas") if worked else tr("Enlarge to read more"))
        if not holds:
            self._fit_note()
        self._show_plot()
        for button, action in zip_longest(self.buttons, reversed(plot.actions)):
            button.setVisible(action is not None)
            if action is not None:
                configured(button, text=action.title, toolTip=tip(action.hint))
                # A shorter title would take the button from under the pointer.
                button.setMinimumWidth(max(button.minimumWidth(), button.sizeHint().width()))
                button.setEnabled(action.edit is not None and not runner.stale)
        self._fit_bottom()
