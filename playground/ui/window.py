"""The main window. It only makes the panels and arranges them."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QMainWindow,
    QScrollArea,
    QSplitter,
    QToolButton,
    QWidget,
)

from playground.engine.experiment import Experiment
from playground.files.resources import ASSETS
from playground.files.work import Copy
from playground.ui.canvas.feature_view import FeatureView
from playground.ui.canvas.stage import Stage
from playground.ui.commands import Commands
from playground.ui.dialogs.export import Exporter
from playground.ui.dialogs.lesson_editor import LessonEditor
from playground.ui.panels.chart import ChartPanel
from playground.ui.panels.classes import ClassBar
from playground.ui.panels.data import DataPanel
from playground.ui.panels.inside import InsidePanel
from playground.ui.panels.inspector import Inspector
from playground.ui.panels.layers import LayerBar
from playground.ui.panels.lesson import LessonBar
from playground.ui.panels.model import ModelPanel
from playground.ui.panels.notices import NoticeBar
from playground.ui.panels.player import Player
from playground.ui.panels.scores import ScorePanel
from playground.ui.panels.toolbar import Toolbar
from playground.ui.panels.validation import ValidationPanel
from playground.ui.state.document import Document
from playground.ui.state.store import Store
from playground.ui.state.viewport import Viewport
from playground.ui.theme import palette, style_sheet, system_theme
from playground.ui.widgets.basic import boxed, column, configured, row
from playground.ui.workers.file_tasks import FileTasks
from playground.ui.workers.fitter import Fitter
from playground.ui.workers.resamples import Resamples
from playground.ui.workers.studies import StudyRunner

_LEFT_WIDTH, _RIGHT_WIDTH, _TEXT_SIZE = 272, 345, 13
# Presenting enlarges the window as if the screen were this small, and its marks further still.
_SLIDE, _LEAST_ENLARGED, _BOLDER = QSize(1024, 576), 1.15, 1.3


class Window(QMainWindow):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        configured(self, windowIcon=QIcon(str(ASSETS / "icon.svg")), acceptDrops=True)
        store = self.store = Store(experiment)
        store.look_changed.connect(self._restyle)
        store.set_look(theme=system_theme())
        self.editor: LessonEditor | None = None
        self.fitter = Fitter(store)
        self.viewport = Viewport(store)
        self.file_tasks = FileTasks(store)
        self.exporter = Exporter(self, store, self.viewport)
        self.exporter.file_tasks.must_finish = True
        self.document = Document(self, store, self.file_tasks)
        self.resamples = Resamples(store, self.fitter)
        file_tasks = self.file_tasks, self.exporter.file_tasks
        self._workers = [
            each.worker for each in (*file_tasks, self.exporter.previews, self.resamples)
        ]

        self.lesson = LessonBar(store, self.file_tasks, self._runner())
        self.data = DataPanel(store, self.file_tasks, self.document.choose_file)
        self.model, self.validation = ModelPanel(store), ValidationPanel(store)
        self.classes, self.layers = ClassBar(store), LayerBar(store)
        self.features = FeatureView(store, self._runner())
        self.stage = Stage(store, self.fitter, self.viewport, self.features)
        self.canvas = self.stage.panes[0].canvas
        self.inspector, self.player = Inspector(store, self._runner()), Player(store)
        self.notices = NoticeBar(store, self.fitter, file_tasks)
        self.scores = ScorePanel(store, self.fitter, self._runner())
        self.chart = ChartPanel(store, self._runner())
        self.inside = InsidePanel(store, self._runner().worker)
        self.commands = Commands(self, self)
        self.toolbar = Toolbar(store, self.commands.pin, self.commands.on_toolbar)
        self._arrange()

        self.resamples.updated.connect(
            lambda: self.canvas.show_overlay("resamples", self.resamples.marks)
        )
        self.inspector.marks_changed.connect(partial(self.canvas.show_overlay, "gallery"))
        self.inspector.enlarge.toggled.connect(self.stage.setHidden)
        self.lesson.play_wanted.connect(self.player.start)
        self.document.lesson_opened.connect(self.lesson.start)
        self.document.draft_opened.connect(self.edit_draft)
        self.document.replacing.connect(self.lesson.leave)
        for signal in (store.focus_changed, store.look_changed):
            signal.connect(self._share_width)
        self.resize(1280, 720)
        self._share_width()
        self.canvas.setFocus()

    def _runner(self) -> StudyRunner:
        runner = StudyRunner(self.fitter.gate)
        self._workers.append(runner.worker)
        return runner

    def _arrange(self) -> None:
        settings = self._settings = column(self.data, self.model, self.validation)
        settings.setStretch(1, 1000)
        settings.addStretch(1)
        self._left = configured(
            QScrollArea(widgetResizable=True), focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self._left.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._left.setWidget(boxed(settings))

        above = row(self.classes, self.layers)
        above.setStretch(0, 1)
        above.setContentsMargins(6, 3, 8, 0)
        above.addStrut(30)
        views = _splitter(Qt.Orientation.Vertical, (self.stage, 520), (self.inspector, 480))
        stage = column(above, views, self.player, spacing=0, margin=2)
        stage.setStretch(1, 1)

        studies = _splitter(Qt.Orientation.Vertical, (self.chart, 600), (self.inside, 400))
        right = self._results = column(self.scores, studies)
        right.setStretch(1, 1000)
        right.addStretch(1)
        self._right = boxed(right)
        middle = boxed(column(boxed(stage, "card"), self.notices))
        self._body = _splitter(Qt.Orientation.Horizontal, (middle, 2), (self._right, 1))
        self._body.setStretchFactor(0, 1)
        whole = column(self.toolbar, self.lesson, row(self._left, self._body), spacing=4)
        whole.setContentsMargins(6, 2, 6, 6)
        whole.setStretch(2, 1)
        self.setCentralWidget(boxed(whole))

    def _share_width(self) -> None:
        store, scale = self.store, self.store.look.scale
        self.chart.setVisible(store.offers("chart"))
        self.inside.setVisible(store.offers("inside"))
        # With no chart, the errors join the controls, and the canvas gets their column.
        studied = store.offers("chart", "inside")
        home = self._results if studied else self._settings
        if home.indexOf(self.scores) < 0:
            home.insertWidget(0, self.scores)
            self.scores.show()
        self._right.setVisible(studied)
        panels = self.data, self.model, self.validation
        wanted = not studied or any(not panel.isHidden() for panel in panels)
        self._left.setVisible(wanted)
        self._left.setFixedWidth(
            round(_LEFT_WIDTH * min(scale, max(0.93 * scale, self.width() / 1100)))
        )
        right = round(min(_RIGHT_WIDTH * scale, 0.29 * self.width()))
        self._body.setSizes([self.width() - self._left.width() * wanted - right - 24, right])

    def _restyle(self) -> None:
        look = self.store.look
        QApplication.setPalette(palette(look.theme))
        self.setStyleSheet(style_sheet(look.theme, round(_TEXT_SIZE * look.scale)))
        for button in self.findChildren(QToolButton):
            usual = button.property("usualIconSize") or button.iconSize()
            configured(button, usualIconSize=usual, iconSize=usual * look.scale)

    def present(self, on: bool) -> None:
        self.store.presenting = on
        self.menuBar().setVisible(not on)
        state, full = self.windowState(), Qt.WindowState.WindowFullScreen
        self.setWindowState(state | full if on else state & ~full)
        self._enlarge()

    def _enlarge(self) -> None:
        fits = min(self.width() / _SLIDE.width(), self.height() / _SLIDE.height())
        scale = round(max(fits, _LEAST_ENLARGED), 2) if self.store.presenting else 1.0
        bolder = _BOLDER if self.store.presenting else 1.0
        if (scale, bolder) != (self.store.look.scale, self.store.look.lines):
            self.store.set_look(scale=scale, lines=bolder, dots=bolder**0.5)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._enlarge()
        if self.store.presenting or self.width() < 1200:
            self._share_width()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.store.presenting:
            self.present(False)

    def edit_draft(self, draft: Copy | None = None) -> LessonEditor:
        self.editor = self.editor or LessonEditor(self, self.document, self.lesson.start)
        self.editor.start(draft)
        return self.editor

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(self.document.accepts(event.mimeData()))

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.document.take(event.mimeData())

    @property
    def idle(self) -> bool:
        """Whether all that is on show is up to date."""
        busy = self.document.keeper.busy or any(worker.busy for worker in self._workers)
        return self.fitter.idle and not busy

    def stop(self) -> None:
        self.player.pause()
        self.document.keeper.stop()
        for worker in (*self._workers, self.fitter.worker):
            worker.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.exporter.file_tasks.may_interrupt() and self.document.close())
        if event.isAccepted():
            self.stop()


def _splitter(way: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    splitter = QSplitter(way, childrenCollapsible=False, handleWidth=6)
    for widget, _ in parts:
        splitter.addWidget(widget)
    splitter.setSizes([size for _, size in parts])
    return splitter
