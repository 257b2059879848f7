"""Puts the table, the axes' names and the floating bars in the window and its menus."""

from functools import partial

from PySide6.QtCore import QObject, QPoint, QRect
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from playground.core.caching import cached_property
from playground.core.messages import tr
from playground.ui.canvas.stage import Stage
from playground.ui.canvas.tools import TOOLS
from playground.ui.editing.bars import BrushBar, GroupBar
from playground.ui.editing.names import AxisNameBox
from playground.ui.editing.table import TableWindow
from playground.ui.keys import bindings
from playground.ui.state.store import Store
from playground.ui.workers.file_tasks import FileTasks

_TABLE_WIDTH = 300  # pixels
_ABOVE_TABLE = 0.28  # of the window's height, which leaves the errors in sight


class PreciseEditing(QObject):
    def __init__(self, window: QWidget, store: Store, stage: Stage, tasks: FileTasks) -> None:
        super().__init__(window)
        self._window = window
        self._store = store
        self._stage = stage
        self._tasks = tasks
        self._canvas = stage.panes[0].canvas
        self.brush_bar = BrushBar(store, stage)
        self.group_bar = GroupBar(store, stage)
        self._name = AxisNameBox(store, stage, self._canvas)

        # The tool row has the lasso's key. After a tab, a menu only shows it.
        lasso = QAction("\t".join([tr("Lass&o"), TOOLS["lasso"].key]), self)
        lasso.triggered.connect(lambda: store.set_brush(tool="lasso"))
        self._show_table = QAction(tr("&Table of the points"), self, checkable=True)
        self._show_table.setShortcut(QKeySequence("Ctrl+Shift+T"))
        self._show_table.triggered.connect(store.show_table)
        self._namers = [
            QAction(tr("Name the horizontal a&xis"), self),
            QAction(tr("Name the &vertical axis"), self),
        ]
        for axis, action in enumerate(self._namers):
            action.setShortcuts(bindings(("Shift+F2", "Ctrl+Shift+F2")[axis]))
            action.triggered.connect(partial(self._name_axis, axis))
        self.commands = [lasso, self._show_table, *self._namers]  # for the menus
        self._canvas.axis_double_clicked.connect(self._name_axis)
        store.table_changed.connect(self._follow_table)
        store.adjusted.connect(self._refresh)
        self._refresh()

    @cached_property
    def table(self) -> TableWindow:
        """Made on first use, beside the plot as far as the screen allows."""
        window, stage = self._window, self._stage
        table = TableWindow(window, self._store, self._canvas, self._tasks)
        top = round(_ABOVE_TABLE * window.height())
        left = stage.mapTo(window, stage.rect().topRight()).x() + 2
        place = QRect(left, top, max(window.width() - left, _TABLE_WIDTH), window.height() - top)
        place.setWidth(min(place.width(), 2 * _TABLE_WIDTH))
        place.translate(window.mapToGlobal(QPoint()))
        place.moveRight(min(place.right(), window.screen().availableGeometry().right()))
        table.setGeometry(place)
        return table

    def _follow_table(self) -> None:
        self._show_table.setChecked(self._store.shows_table)
        self.table.set_open(self._store.shows_table)

    def _refresh(self) -> None:
        for action in self._namers:
            action.setEnabled(self._store.experiment.data.is_plane)

    def _name_axis(self, axis: int, *_: object) -> None:
        canvas = self._canvas if self._canvas.isVisible() else self._stage.shown[0].canvas
        centre = canvas.frame().area.center().toPoint()
        title = QPoint(0, centre.y()) if axis else QPoint(centre.x(), canvas.height())
        self._window.activateWindow()
        self._name.open_at(axis, canvas.mapTo(self._stage, title))
