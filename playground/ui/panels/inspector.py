"""Under a map: the things themselves, and a way to try a new one."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QSize, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QSizePolicy, QWidget

from playground.core.arrays import Array
from playground.core.data.digits import as_mnist
from playground.core.data.kinds import Kind
from playground.core.data.names import shown_classes
from playground.core.messages import tr, tr_later
from playground.core.structures.objects import parse_object
from playground.core.text import quoted
from playground.engine import edits
from playground.engine.charts import chart_of
from playground.engine.charts.search.examples import ExamplesChart
from playground.engine.edits import point_edits
from playground.engine.evaluate import unfitted
from playground.engine.experiment import Experiment
from playground.engine.gallery.cards import Gallery, before_the_fit, gallery_of
from playground.engine.notices import Notice
from playground.engine.photos import compresses
from playground.ui.gallery import graph_editor
from playground.ui.gallery.pad import Pad
from playground.ui.gallery.value_box import ValueBox
from playground.ui.gallery.view import GalleryView
from playground.ui.lessons.withheld import withholds
from playground.ui.plots.verdict_card import VerdictCard
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    FittedLabel,
    boxed,
    column,
    configured,
    icon_button,
    literal,
    push_button,
    row,
    tip,
)
from playground.ui.widgets.staging import StageAction
from playground.ui.widgets.visibility import set_shown
from playground.ui.workers.studies import StudyRunner

_PROMPTS = {
    Kind.STRINGS: tr_later("Type a string, and see what the model says"),
    Kind.TREES: tr_later("Type a tree, such as (S (NP cats) (VP sleep))"),
    Kind.GRAPHS: tr_later("Type a graph, such as C C O; 1-2 2-3"),
}
_DIGIT_SHAPE = 28, 28
_CARD_WIDTH = 240


class Inspector(QWidget):
    marks_changed = Signal(object)

    def __init__(self, store: Store, runner: StudyRunner) -> None:
        super().__init__()
        self._store, self._runner, self._seen = store, runner, store.experiment
        self.text = FittedLabel("caption")
        self.node_label = configured(
            QComboBox(editable=True),
            accessibleName=tr("Label of new nodes"),
            toolTip=tr("Label of new nodes"),
        )
        self.view = GalleryView(store, lambda: self.node_label.currentText().strip() or "C")
        self.pad = Pad(store)
        self.card = VerdictCard(store)
        self.entry = configured(QLineEdit(), accessibleName=tr("New input"))
        self.add = push_button(
            "", self._add, tr("Make it a point of the class chosen above the map")
        )
        self._back = push_button(tr("Clear"), self._clear, tr("Back to the examples"))
        self._neighbours = push_button(
            tr("Neighbours"),
            partial(store.apply, _with_examples_chart),
            tr("Several examples at once, each beside its nearest neighbours"),
        )
        self._pagers = {
            -1: icon_button(
                store, tr("Earlier examples"), "chevron-left", partial(self.view.turn, -1)
            ),
            1: icon_button(
                store, tr("Further examples"), "chevron-right", partial(self.view.turn, 1)
            ),
        }
        self.enlarge = StageAction(store, "gallery", tr("Enlarge the examples"), "F8")
        buttons = self._back, self._neighbours, *self._pagers.values(), self.enlarge.button()
        top = row(self.text, *buttons, spacing=2)
        top.setStretch(0, 1)
        self.value = ValueBox()
        self.value.returnPressed.connect(self._add)
        self._typing = boxed(row(self.entry, self.node_label, self.value, self.add))
        self._drawing = boxed(column(self.pad, None))
        # The card takes the height that there is, and never asks for more.
        self._answer = boxed(column(self.card, None))
        self._answer.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self._answer.hide()
        self.setLayout(
            column(top, row(self._drawing, self._answer, self.view), self._typing, spacing=3)
        )
        self.layout().setContentsMargins(8, 0, 6, 5)  # type: ignore[union-attr]
        self.entry.returnPressed.connect(self._add)
        for signal in (store.reported, self.pad.drawn, self.entry.textChanged):
            signal.connect(self._ask)
        for signal in (store.adjusted, store.brush_changed):
            signal.connect(self._follow)
        runner.updated.connect(self._show)
        for signal in (store.maths_changed, store.look_changed):
            signal.connect(self._show_verdict)
        self.view.turned.connect(self._enable_pagers)
        self._follow()

    def _forget_query(self) -> None:
        self.pad.clear()
        self.entry.clear()

    def _clear(self) -> None:
        self._forget_query()
        self._store.apply(lambda e: edits.set_display(e, selected=(), cell=None))

    def _follow(self) -> None:
        before, now = self._seen, self._store.experiment
        self._seen, data = now, now.data
        # That chart is a page of examples itself, and needs the room.
        replaced = now.display.stage == "chart" and isinstance(chart_of(now), ExamplesChart)
        applies = not (data.is_plane or compresses(now))
        set_shown(self, applies and not replaced and not withholds(self._store, "gallery"))
        self._neighbours.setVisible(self._store.offers("chart") and ExamplesChart().applies(now))
        chosen = [(each.origin, each.display.selected, each.display.cell) for each in (before, now)]
        self.enlarge.setEnabled(applies)
        if chosen[0] != chosen[1]:
            self._forget_query()
        if before.origin != now.origin:
            self._ask()
            self._show()
        self._drawing.setVisible(
            data.shows_images and data.image_shape == _DIGIT_SHAPE and now.task.is_spatial
        )
        self._typing.setVisible(data.objects is not None)
        self.entry.setClearButtonEnabled(data.objects is not None)  # its icon takes 60 ms to load
        self.value.follow(now)
        self.node_label.setVisible(data.kind is Kind.GRAPHS)
        self.entry.setPlaceholderText(tr(_PROMPTS.get(data.kind, "")))
        name = shown_classes(data)[self._store.brush.label][:14]
        self.add.setText(
            literal(tr("Add as {name}", name=quoted(name)))
            if data.learns_classes(now.task)
            else tr("Add")
        )
        if data.kind is Kind.GRAPHS and data.objects is not None and before.origin != now.origin:
            labels = Counter(text for graph in data.objects for text in graph.labels)
            self.node_label.clear()
            self.node_label.addItems([text for text, _ in labels.most_common(50)] or ["C"])

    def _add(self) -> None:
        def added(experiment: Experiment) -> Experiment:
            brush, text = self._store.brush, self.entry.text()
            if experiment.data.kind is Kind.GRAPHS and not text.strip():
                text = f"{self.node_label.currentText().strip() or 'C'};"
            new = _parsed(experiment.data.kind, text)
            grown = point_edits.add_points(experiment, new, brush.label, brush.test)
            return edits.select(self.value.filled_in(grown), int(grown.data.ids[-1]))

        self._store.apply(added)

    def _ask(self) -> None:
        report, map_ = self._store.report, self._store.map
        if report is None or map_ is None or report.experiment.origin != self._seen.origin:
            self._runner.expect(None, None)
            return
        data, strokes, text = report.experiment.data, self.pad.strokes, self.entry.text()

        def study() -> Iterator[Gallery]:
            query = None
            if strokes and data.shows_images:
                low, high = data.brightness
                query = low + as_mnist(strokes)[None] * ((high - low) / 255)
            elif text.strip() and data.objects is not None:
                query = _parsed(data.kind, text)
            yield gallery_of(report, map_, query)

        self._runner.expect(report.experiment.origin, (report, text, sum(map(len, strokes))))
        self._runner.ask(study)

    def _meanwhile(self) -> Gallery:
        """Pictures need not wait for the first fit, which may take seconds."""
        experiment = self._store.experiment
        if self._runner.notice or not experiment.data.shows_images:
            return Gallery()
        return before_the_fit(unfitted(experiment, Notice("hint", tr("Fitting…"))))

    def _show(self) -> None:
        notice, gallery = self._runner.notice, self._runner.answer or self._meanwhile()
        display, text = self._store.experiment.display, notice.text if notice else gallery.text
        tried = bool(self.pad.strokes or self.entry.text())
        if self.view.editor.graph is not None and not tried:
            text = tr(graph_editor.HINT)
        self.text.setText(text)
        self.text.setToolTip(tip(text))
        self._back.setVisible(bool(tried or display.selected or display.cell))
        self._show_verdict()
        self.view.show_cards(gallery.cards)
        self.marks_changed.emit(gallery.marks)

    def _show_verdict(self) -> None:
        verdict = (self._runner.answer or Gallery()).verdict
        # Its place has a fixed width, so that the examples stay still while a digit is drawn.
        width = self.width() // 3 if self._store.presenting else min(self.width() // 3, _CARD_WIDTH)
        self._answer.setFixedWidth(width)
        room = QSize(width, self.view.height())
        self.card.show_verdict(verdict, room, self._store.shows_maths)
        self._answer.setVisible(verdict is not None)

    def resizeEvent(self, event: QEvent) -> None:
        self._show_verdict()

    def _enable_pagers(self) -> None:
        for pages, button in self._pagers.items():
            button.defaultAction().setEnabled(self.view.can_turn(pages))


def _with_examples_chart(experiment: Experiment) -> Experiment:
    return edits.set_display(experiment, chart=ExamplesChart.name, stage="chart", chart_step=None)


def _parsed(kind: Kind, text: str) -> Array:
    return np.fromiter([parse_object(kind, text)], object, 1)
