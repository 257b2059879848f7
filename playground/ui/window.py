"""The main window. It only arranges the panels."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QScrollArea, QSplitter

from playground.engine.experiment import Experiment
from playground.ui.analyst import Analyst
from playground.ui.commands import Commands
from playground.ui.fitter import Fitter
from playground.ui.panels.chart import ChartPanel
from playground.ui.panels.classes import ClassBar, LayerBar
from playground.ui.panels.data import DataPanel
from playground.ui.panels.details import InsidePanel
from playground.ui.panels.model import ModelPanel
from playground.ui.panels.notices import NoticeBar
from playground.ui.panels.player import Player
from playground.ui.panels.scores import ScorePanel
from playground.ui.panels.toolbar import Toolbar
from playground.ui.panels.validation import ValidationPanel
from playground.ui.resamples import Resamples
from playground.ui.stage import Stage
from playground.ui.store import Store
from playground.ui.theme import palette, style_sheet, system_theme
from playground.ui.viewport import Viewport
from playground.ui.widgets import boxed, column, configured, row

_LEFT_WIDTH, _RIGHT_WIDTH, _TEXT_SIZE = 272, 345, 13


class Window(QMainWindow):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        configured(self, windowTitle="ML Playground")
        store = self.store = Store(experiment)
        store.look_changed.connect(self._restyle)
        store.set_look(theme=system_theme())
        self.fitter, self.viewport = Fitter(store), Viewport(store)
        self.analyst, self.validator = Analyst(self.fitter.worker), Analyst(self.fitter.worker)
        self.resamples = Resamples(store, self.fitter)
        self._workers = [
            each.worker for each in (self.analyst, self.validator, self.resamples, self.fitter)
        ]
        self.commands = Commands(self, store, self.viewport)

        self.toolbar = Toolbar(store, self.commands.pin, self.commands.on_toolbar)
        self.data = DataPanel(store, self.commands.choose_file)
        self.model = ModelPanel(store)
        self.classes, self.layers = ClassBar(store), LayerBar(store)
        self.validation = ValidationPanel(store)
        self.stage = Stage(store, self.fitter, self.viewport)
        self.canvas = self.stage.panes[0].canvas
        self.resamples.updated.connect(lambda: self.canvas.show_overlay(self.resamples.marks))
        self.player = Player(store)
        self.notices = NoticeBar(store, self.fitter)
        self.scores = ScorePanel(store, self.fitter, self.validator)
        self.chart = ChartPanel(store, self.analyst)
        self.inside = InsidePanel(store)
        self._arrange()
        self.resize(1280, 720)
        self.canvas.setFocus()

    def _arrange(self) -> None:
        settings = column(self.data, self.model, self.validation)
        settings.setStretch(1, 1)
        left = configured(QScrollArea(widgetResizable=True), focusPolicy=Qt.FocusPolicy.NoFocus)
        left.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        left.setWidget(boxed(settings))
        left.setFixedWidth(_LEFT_WIDTH)

        above = row(self.classes, self.layers)
        above.setStretch(0, 1)
        above.setContentsMargins(6, 3, 8, 0)
        above.addStrut(30)
        stage = column(above, self.stage, self.player, spacing=0, margin=2)
        stage.setStretch(1, 1)

        studies = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=6)
        studies.addWidget(self.chart)
        studies.addWidget(self.inside)
        studies.setSizes([600, 400])
        right = column(self.scores, studies)
        right.setStretch(1, 1)

        body = QSplitter(childrenCollapsible=False, handleWidth=6)
        body.addWidget(boxed(column(boxed(stage, "card"), self.notices)))
        body.addWidget(boxed(right))
        body.setSizes([1280 - _LEFT_WIDTH - _RIGHT_WIDTH - 24, _RIGHT_WIDTH])
        whole = column(self.toolbar, row(left, body), spacing=4)
        whole.setContentsMargins(6, 2, 6, 6)
        whole.setStretch(1, 1)
        self.setCentralWidget(boxed(whole))

    def _restyle(self) -> None:
        look = self.store.look
        QApplication.setPalette(palette(look.theme))
        self.setStyleSheet(style_sheet(look.theme, round(_TEXT_SIZE * look.scale)))

    @property
    def idle(self) -> bool:
        """Whether all that is on show is up to date."""
        return self.fitter.idle and not any(worker.busy for worker in self._workers)

    def stop(self) -> None:
        self.player.pause()
        for worker in self._workers:
            worker.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.stop()
