"""The main window. It only makes the panels and arranges them."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QMainWindow,
    QMenuBar,
    QToolButton,
)

from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.files.resources import ASSETS
from playground.files.work import Copy
from playground.ui.canvas.feature_view import FeatureView
from playground.ui.canvas.stage import Stage
from playground.ui.commands import Commands
from playground.ui.dialogs.export import Exporter
from playground.ui.editing.precise import PreciseEditing
from playground.ui.guess.panel import GuessPanel
from playground.ui.homework.notebook import Notebook
from playground.ui.lessons.column import StoryColumn
from playground.ui.lessons.reading import Reading
from playground.ui.lessons.story import Story
from playground.ui.panels.chart import ChartPanel
from playground.ui.panels.classes import ClassBar
from playground.ui.panels.data import DataPanel
from playground.ui.panels.inside import InsidePanel
from playground.ui.panels.inspector import Inspector
from playground.ui.panels.model import ModelPanel
from playground.ui.panels.more import MorePanel
from playground.ui.panels.notices import NoticeBar
from playground.ui.panels.player import Player
from playground.ui.panels.scores import ScorePanel
from playground.ui.panels.strip import Strip
from playground.ui.panels.tools import ToolRow
from playground.ui.panels.top_bar import TopBar
from playground.ui.pickers.data import DataPicker
from playground.ui.pickers.lessons import LessonPicker
from playground.ui.pickers.models import ModelPicker
from playground.ui.pickers.thumbnails import Maker
from playground.ui.state.document import Document
from playground.ui.state.plugins import Plugins
from playground.ui.state.store import Store
from playground.ui.state.viewport import Viewport
from playground.ui.style import palette, style_sheet
from playground.ui.theme import system_theme
from playground.ui.truth.samples import AnotherSample
from playground.ui.widgets.basic import configured
from playground.ui.workers.file_tasks import FileTasks
from playground.ui.workers.fitter import Fitter
from playground.ui.workers.picking import pick_unless_worse
from playground.ui.workers.resamples import Resamples
from playground.ui.workers.studies import StudyRunner
from playground.ui.workspace import Panels, Workspace

if TYPE_CHECKING:
    from playground.ui.editor.panel import LessonEditor

_TEXT_SIZE = 13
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
        self.plugins = Plugins(self, store)
        picking = FileTasks(store)
        file_tasks = self.file_tasks, self.exporter.file_tasks, self.plugins.tasks, picking
        self._workers = [
            each.worker for each in (*file_tasks, self.exporter.previews, self.resamples)
        ]

        self._menus = QMenuBar()
        self.notebook = Notebook(self, store, self.file_tasks)
        self.lesson = Story(store, self.file_tasks, self.notebook)
        self.story = StoryColumn(store, self.lesson, Reading(store, self.lesson, self._runner()))
        self.lessons = LessonPicker(self, self, store, self.lesson)
        self.data = DataPanel(store, DataPicker(store, self.file_tasks, self.document.choose_file))
        self.model = ModelPanel(store, ModelPicker(store, self.plugins))
        self.player = Player(store)
        self.more = MorePanel(store)
        self.classes = ClassBar(store)
        self.features = FeatureView(store, self._runner())
        self.stage = Stage(store, self.fitter, self.viewport, self.features)
        self.canvas = self.stage.panes[0].canvas
        self.stage.setFocusProxy(self.canvas)
        self.inspector = Inspector(store, self._runner())
        self.notices = NoticeBar(store, self.fitter, file_tasks)
        self.scores = ScorePanel(store, self.fitter, self._runner())
        self.chart = ChartPanel(store, self._runner(), self._runner().worker)
        self.chart.pick_asked.connect(partial(pick_unless_worse, store, picking))
        self.inside = InsidePanel(store, self._runner().worker)
        self.guess = GuessPanel(store)
        self.editing = PreciseEditing(self, store, self.stage, self.file_tasks)
        self.sampling = AnotherSample(self, store, self.stage, self.viewport)
        self.commands = Commands(self, self)
        self.workspace = Workspace(store, self._panels())
        self.setCentralWidget(self.workspace)

        self.commands.sides.triggered.connect(lambda shut: self.workspace.show_sides(not shut))
        self.commands.tools.triggered.connect(self.workspace.show_tools)
        self.resamples.updated.connect(
            lambda: self.canvas.show_overlay("resamples", self.resamples.marks)
        )
        self.inspector.marks_changed.connect(partial(self.canvas.show_overlay, "gallery"))
        self.lesson.stepping.connect(self.player.pause)
        self.document.answers_opened.connect(self.notebook.open_answers)
        self.document.lesson_opened.connect(self.lesson.resume)
        self.document.draft_opened.connect(self.edit_draft)
        self.document.replacing.connect(self.lesson.leave)
        self.resize(1280, 720)
        self.canvas.setFocus()

    def _runner(self) -> StudyRunner:
        runner = StudyRunner(self.fitter.gate)
        self._workers.append(runner.worker)
        return runner

    def _panels(self) -> Panels:
        commands = self.commands
        doors, history = (commands.lessons, commands.present), (commands.undo, commands.redo)
        self.top = TopBar(self.store, self._menus, doors, history)
        self.tools = ToolRow(self.store, self.classes, commands.above_the_stage())
        strip = Strip(self.store, commands.in_the_strip())
        # Their keys must work while the panels are out of sight.
        tabs = [tab.defaultAction() for tab in self.top.tasks.values()]
        for panel in (self.tools, self.classes, self.player, self.scores):
            self.addActions(panel.actions())
        self.addActions(tabs)
        return Panels(
            top=self.top,
            story=self.story,
            data=self.data,
            model=self.model,
            player=self.player,
            guess=self.guess,
            more=self.more,
            tools=self.tools,
            canvas=self.stage,
            gallery=self.inspector,
            notices=self.notices,
            scores=self.scores,
            chart=self.chart,
            inside=self.inside,
            strip=strip,
        )

    def menuBar(self) -> QMenuBar:
        """It shares a row with the tasks, to leave the stage more room."""
        return self._menus

    def _restyle(self) -> None:
        look = self.store.look
        QApplication.setPalette(palette(look.theme))
        self.setStyleSheet(style_sheet(look.theme, round(_TEXT_SIZE * look.scale)))
        for button in self.findChildren(QToolButton):
            usual = button.property("usualIconSize") or button.iconSize()
            configured(button, usualIconSize=usual, iconSize=usual * look.scale)

    def present(self, on: bool) -> None:
        self.store.presenting = on
        self.commands.tools.setChecked(False)
        self.workspace.show_tools(False)
        self.canvas.setFocus()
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

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.store.presenting:
            self.present(False)
        elif event.key() == Qt.Key.Key_Escape:
            self.store.apply(partial(edits.set_display, stage="canvas"))

    def edit_draft(self, draft: Copy | None = None) -> "LessonEditor":
        if self.editor is None:
            from playground.ui.editor.panel import LessonEditor

            exports, gate = self.exporter.file_tasks, self.fitter.gate
            self.editor = LessonEditor(self.document, self.lesson.start, exports, gate)
            self._workers += self.editor.workers
            self.workspace.dock(self.editor, self.editor.banner)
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
        return self.fitter.idle and not (busy or self.notebook.busy)

    def stop(self) -> None:
        self.player.pause()
        self.plugins.stop()
        self.notebook.stop()
        Maker.of(self.store).close()
        self.document.keeper.stop()
        for worker in (*self._workers, self.fitter.worker, *self.fitter.hover_workers):
            worker.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.exporter.file_tasks.may_interrupt() and self.document.close())
        if event.isAccepted():
            self.stop()
