"""Another sample, at each press of its key, or again and again while the key is held."""

from typing import cast

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QWidget

from playground.engine import edits
from playground.ui.canvas.stage import Stage
from playground.ui.state.store import Store
from playground.ui.state.viewport import Viewport
from playground.ui.truth.actions import TruthActions
from playground.ui.truth.coach import Coach
from playground.ui.truth.framing import TruthFraming
from playground.ui.truth.overlay import TruthOverlay
from playground.ui.truth.traces import Traces
from playground.ui.workers.worker import single_shot

_SEEN_MS = 140  # for which each fit stays on show while the key is held


class AnotherSample(QObject):
    def __init__(self, window: QWidget, store: Store, stage: Stage, viewport: Viewport) -> None:
        super().__init__(window)
        actions = TruthActions.of(store)
        self.commands: list[QAction] = actions.commands  # for the menus
        self._store = store
        self._key = actions.another.shortcut()[0]  # type: ignore[index]
        self._traces = Traces(store, stage)
        self._overlay = TruthOverlay(store, stage)
        self._coach = Coach(store)
        self._framing = TruthFraming(store, viewport)
        self._repeated = False  # whether the key that is being handled is held down
        self._hold = object()  # its samples undo as one
        self._drawing = False
        self._awaited = False  # whether the last sample's fit has yet to come
        self._seen = single_shot(self, _SEEN_MS)
        actions.another.triggered.connect(self._draw)
        store.changed.connect(self._follow_edit)
        store.reported.connect(self._follow_fit)
        window.installEventFilter(self)
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._follow_focus)

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if isinstance(new, QAbstractSpinBox) and new.window() is self.parent():
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """An action is not told whether its key repeats, but the window is, just before."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_ours = event.keyCombination() == self._key
            self._repeated = is_ours and event.isAutoRepeat()
            # A box for a number has no use for the letter, but would keep it.
            return is_ours and isinstance(watched, QAbstractSpinBox)
        return False

    def _draw(self) -> None:
        held, self._repeated = self._repeated, False
        if held and (self._awaited or self._seen.isActive()):
            return
        if not held:
            self._hold = object()
        self._traces.keep()
        self._drawing = True
        try:
            self._store.apply(edits.another_sample, run=self._hold)
        finally:
            self._drawing = False

    def _follow_edit(self) -> None:
        self._awaited = self._drawing
        if not self._drawing:
            self._traces.clear()

    def _follow_fit(self) -> None:
        report = self._store.report
        if self._awaited and report and report.experiment.data is self._store.experiment.data:
            self._awaited = False
            self._seen.start()
            self._traces.show()
