"""The menus, and the commands in them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMainWindow, QMenu

from playground.core.errors import PlaygroundError
from playground.engine import edits, point_edits
from playground.engine.experiment import Experiment
from playground.files.importing import dataset_from, likely_task
from playground.files.reading import read_table
from playground.ui.store import Store
from playground.ui.theme import DARK, LIGHT, Theme, system_theme
from playground.ui.viewport import Viewport
from playground.ui.widgets import keep_icon

Keys = QKeySequence.StandardKey
_ZOOM = 1.4


class Commands(QObject):
    def __init__(self, window: QMainWindow, store: Store, viewport: Viewport) -> None:
        super().__init__(window)
        self._window, self._store = window, store
        self._theme: Theme | None = None
        file, edit, view = (window.menuBar().addMenu(name) for name in ("&File", "&Edit", "&View"))
        add = self._add
        add(file, "&Open…", self.choose_file, Keys.Open)
        add(file, "&Quit", window.close, "Ctrl+Q")
        self.undo = add(edit, "&Undo", store.undo, Keys.Undo, icon="undo")
        self.redo = add(edit, "&Redo", store.redo, Keys.Redo, "Ctrl+Shift+Z", "Ctrl+Y", icon="redo")
        edit.addSeparator()
        self.clear = add(
            edit,
            "&Clear all points",
            lambda: store.apply(point_edits.clear),
            "Ctrl+Shift+Del",
            icon="trash-can-outline",
        )
        self.zoom_in = add(
            view,
            "Zoom &in",
            lambda: viewport.zoom(_ZOOM),
            Keys.ZoomIn,
            "Ctrl+=",
            icon="magnify-plus-outline",
        )
        self.zoom_out = add(
            view,
            "Zoom &out",
            lambda: viewport.zoom(1 / _ZOOM),
            Keys.ZoomOut,
            icon="magnify-minus-outline",
        )
        self.fit = add(view, "&Fit to data", viewport.fit, "Ctrl+0", icon="fit-to-screen-outline")
        self.pin = add(
            view, "&Pin to compare", lambda: store.apply(edits.pin), "Ctrl+D", icon="pin-outline"
        )
        self.pin.setIconText("Compare")
        view.addSeparator()
        themes = QActionGroup(self)
        for title, theme in (("&System colours", None), ("&Light", LIGHT), ("&Dark", DARK)):
            action = add(view, title, partial(self._choose_theme, theme))
            action.setCheckable(True)
            action.setChecked(theme is None)
            themes.addAction(action)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        store.changed.connect(self._refresh)
        self._refresh()

    @property
    def on_toolbar(self) -> list[QAction]:
        return [self.zoom_out, self.zoom_in, self.fit, self.clear, self.undo, self.redo]

    def _add(
        self, menu: QMenu, title: str, act: Callable[[], object], *keys: Keys | str, icon: str = ""
    ) -> QAction:
        action = menu.addAction(title)
        action.triggered.connect(lambda: act())
        sequences: list[QKeySequence] = []
        for key in keys:
            bound = [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
            # Bound twice, a key would be ambiguous and do nothing.
            sequences += [sequence for sequence in bound if sequence not in sequences]
        action.setShortcuts(sequences)
        if icon:
            keep_icon(action, icon, self._store)
            shown = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{action.iconText()} ({shown})")
        return action

    def _choose_theme(self, theme: Theme | None) -> None:
        self._theme = theme
        self._follow_system()

    def _follow_system(self) -> None:
        self._store.set_look(theme=self._theme or system_theme())

    def _refresh(self) -> None:
        self.undo.setEnabled(self._store.can_undo)
        self.redo.setEnabled(self._store.can_redo)

    def choose_file(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._window, "Open", "", "Tables (*.csv);;All (*)")
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        def load(experiment: Experiment) -> Experiment:
            table = read_table(path)
            task = likely_task(table)
            data = dataset_from(table, task)
            if len(data.used) < 2:
                raise PlaygroundError(f"{path.name} needs two columns of numbers to be plotted.")
            used = data.used[:2] if task.is_spatial else (data.used[0], data.used[-1])
            return edits.load(experiment, replace(data, used=used), task)

        self._store.apply(load)
