"""The live canvas, and a linked one beside it for each pinned setting."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.core.messages import tr
from playground.engine import edits
from playground.engine.experiment import Experiment, Pin
from playground.engine.headlines import errors_line, title_of
from playground.engine.scene.canvas import shows
from playground.ui.canvas.interaction import Canvas
from playground.ui.state.store import Store
from playground.ui.state.viewport import Viewport
from playground.ui.widgets.basic import boxed, column, icon_button, label, row, tip
from playground.ui.workers.fitter import Fitter


class Pane(QWidget):
    """A canvas which, in a comparison, has its settings and errors above it."""

    def __init__(self, stage: QWidget, store: Store, canvas: Canvas, index: int) -> None:
        super().__init__(stage)
        self._store, self.canvas, self._index = store, canvas, index
        self.title, self.errors = label(name="strong"), label(name="help")
        for text in (self.title, self.errors):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        buttons = []
        for name, icon, edit in (
            (tr("Edit these settings"), "tune", edits.recall),
            (tr("Unpin"), "close", edits.unpin),
        ):
            buttons.append(icon_button(store, name, icon, partial(self._apply, edit)))
            buttons[-1].setIconSize(QSize(14, 14))
        line = row(
            column(self.title, self.errors, spacing=0), *(buttons if index else ()), spacing=0
        )
        line.setStretch(0, 1)
        line.setContentsMargins(8, 2, 2, 0)
        self.header = boxed(line)
        self.setLayout(column(self.header, canvas, spacing=0))
        self.layout().setStretch(1, 1)  # type: ignore[union-attr]

    def _apply(self, edit: Callable[[Experiment, Pin], Experiment]) -> None:
        experiment = self._store.experiment
        pins = [pin for pin in experiment.pins if pin.model.task is experiment.task]
        self._store.apply(edit, pins[self._index - 1])


class Stage(QWidget):
    def __init__(self, store: Store, fitter: Fitter, viewport: Viewport, beside: QWidget) -> None:
        super().__init__()
        self._store, self._fitter, self._beside = store, fitter, beside
        self._count, self._split = 0, False
        beside.setParent(self)
        self.panes = [
            Pane(self, store, Canvas(store, fitter, viewport, index), index)
            for index in range(1 + edits.MAX_PINS)
        ]
        self.setMinimumSize(260, 150)
        self.setAttribute(Qt.WidgetAttribute.WA_NoSystemBackground)
        store.adjusted.connect(self._follow)
        store.reported.connect(self._describe)
        self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _follow(self) -> None:
        experiment = self._store.experiment
        wanted = len(experiment.panes()), shows(experiment, "features")
        if wanted != (self._count, self._split):
            self._count, self._split = wanted
            self._arrange()

    def _arrange(self) -> None:
        """All panes get the same size, because they share one view. The live one comes last."""
        cells = self._count + self._split
        # Whichever grid gives the largest squares.
        columns = max(
            range(1, cells + 1),
            key=lambda n: min(self.width() / n, self.height() / -(-cells // n) - 30),
        )
        size = QSize(self.width() // columns, self.height() // -(-cells // columns))
        down, across = divmod(self._count, columns)
        self._beside.setGeometry(across * size.width(), down * size.height(), *size.toTuple())
        self._beside.setVisible(self._split)
        for index, pane in enumerate(self.panes):
            down, across = divmod((index - 1) % self._count, columns)
            pane.header.setVisible(self._count > 1)
            pane.setGeometry(QRect(across * size.width(), down * size.height(), *size.toTuple()))
            pane.setVisible(index < self._count)

    def _describe(self) -> None:
        reports = [picture.report for picture in self._fitter.pictures]
        if len(reports) < 2:
            return
        experiments = [report.experiment for report in reports]
        for index, (pane, report) in enumerate(zip(self.panes, reports, strict=False)):
            title = title_of(report.experiment, experiments)
            errors = errors_line(report) or report.notices[0].text
            title = title if index else tr("Live: {title}", title=title)
            for text, shown in ((title, pane.title), (errors, pane.errors)):
                elide = shown.fontMetrics().elidedText
                shown.setText(elide(text, Qt.TextElideMode.ElideRight, shown.width()))
            pane.header.setToolTip(tip(f"{title_of(report.experiment)}. {errors}"))
