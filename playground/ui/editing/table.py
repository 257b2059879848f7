"""A small window with the table of the points, and the buttons that act on its rows."""

from functools import partial
from operator import call

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QCloseEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from playground.core.messages import tr, trn
from playground.engine.notices import Notice
from playground.ui.canvas.interaction import Canvas
from playground.ui.editing import group_keys
from playground.ui.editing.names import AxisNameBox
from playground.ui.editing.pasting import read_block
from playground.ui.editing.table_model import PointsModel
from playground.ui.editing.table_view import PointsView
from playground.ui.keys import DELETES
from playground.ui.state.store import Store
from playground.ui.widgets.basic import column, icon_button, label, row
from playground.ui.workers.file_tasks import FileTasks
from playground.ui.workers.worker import single_shot

_DRAG_MS = 100  # between looks at the points, while they are being dragged
# More than this is copied or pasted in the background.
_MOST_CELLS, _MOST_CHARACTERS = 20_000, 100_000
_KEYS = QKeySequence.StandardKey


class TableWindow(QWidget):
    """It listens to the store only while it is open."""

    def __init__(self, window: QWidget, store: Store, canvas: Canvas, tasks: FileTasks) -> None:
        super().__init__(window, Qt.WindowType.Tool)
        self.setWindowTitle(tr("Points"))
        self._store = store
        self._canvas = canvas
        self._tasks = tasks
        self.points = PointsModel(store)
        self.view = PointsView(store, self.points)
        self.message = label(name="mistake", wrap=True)
        self.count = label(name="help", wrap=True)
        self._name = AxisNameBox(store, self, self.view)
        self._soon = single_shot(self, _DRAG_MS)
        self._soon.timeout.connect(self._refresh)
        self._add = icon_button(store, tr("New row"), "plus", self._start_row)
        self._delete = icon_button(store, tr("Delete rows"), "delete-outline", self._delete_rows)
        copy = icon_button(store, tr("Copy"), "content-copy", self.copy, text=True)
        paste = icon_button(store, tr("Paste"), "content-paste", self.paste, text=True)
        for button in (self._add, self._delete, copy, paste):
            button.setIconSize(QSize(16, 16))
        buttons = row(self._add, self._delete, None, copy, paste, spacing=2)
        self.setLayout(column(buttons, self.view, self.message, self.count, spacing=4, margin=6))
        self.setFocusProxy(self.view)
        self.view.horizontalHeader().sectionDoubleClicked.connect(self._rename)
        self.points.refused.connect(self._say)
        self.points.written.connect(self._show_written)
        self._listeners = (
            (store.changed, self._follow),
            (store.gesture_ended, self._refresh),
            (store.selection_changed, self._follow),
            (store.pointed_changed, self.view.show_pointed),
            (store.notice_posted, self._repeat),
        )
        self._listening = False

    def set_open(self, on: bool) -> None:
        if on != self._listening:
            self._listening = on
            for signal, slot in self._listeners:
                (signal.connect if on else signal.disconnect)(slot)
        self.setVisible(on)
        if on:
            self._follow()
            self.activateWindow()
            self.view.setFocus()
        elif self._store.brush.tool != "lasso":
            self._store.select(())

    def closeEvent(self, event: QCloseEvent) -> None:
        self._store.show_table(False)

    def _follow(self) -> None:
        self._say("")
        if not self._store.in_gesture:
            self._refresh()
        elif not self._soon.isActive():
            self._soon.start()

    def _refresh(self) -> None:
        self._soon.stop()
        self.view.follow()
        total, chosen = len(self.points.sheet.rows), len(self._store.selection)
        parts = [trn("{count:,} point.", "{count:,} points.", total)]
        if chosen:
            parts.append(trn("{count:,} is selected.", "{count:,} are selected.", chosen))
        elif self.points.sheet.numbers:
            parts.append(tr("Type or paste in the last row to add more."))
        self.count.setText(" ".join(parts))
        self._delete.defaultAction().setEnabled(chosen > 0)
        self._add.defaultAction().setEnabled(self.points.sheet.numbers > 0)

    def _say(self, mistake: str) -> None:
        self.message.setText(mistake and tr("{cause} Nothing was changed.", cause=mistake))
        self.message.setVisible(bool(mistake))

    def _repeat(self, notice: Notice) -> None:
        if notice.kind == "error" and self.focusWidget() is QGuiApplication.focusObject():
            self._say(notice.text)

    def _show_written(self, first: int, count: int) -> None:
        sheet = self.points.sheet
        self._say("")
        if count > 1:
            self._store.select(sheet.ids[first : first + count])
        else:  # the row that was selected while it was empty may now be a point
            self.view.share_selection()
        if sheet.data.is_plane:
            self._canvas.bring_into_view(sheet.data.points[sheet.rows[first : first + count]])

    def _start_row(self) -> None:
        cell = self.points.index(len(self.points.sheet.rows), 0)
        self.view.setFocus()
        self.view.setCurrentIndex(cell)
        self.view.edit(cell)

    def _delete_rows(self) -> None:
        scrolled = self.view.verticalScrollBar().value()
        group_keys.delete(self._store)
        self.view.verticalScrollBar().setValue(scrolled)

    def _rename(self, section: int) -> None:
        if section < self.points.sheet.numbers:
            header = self.view.horizontalHeader()
            across = header.sectionViewportPosition(section) + header.sectionSize(section) // 2
            axis = self.points.sheet.variables[section].places[0]
            self._name.open_at(axis, header.mapTo(self, QPoint(across, header.height() // 2)))

    def copy(self) -> None:
        """The selected cells, or else all. The whole table goes with its headings."""
        sheet, rows, columns = (
            self.points.sheet,
            self.view.chosen_rows(),
            self.view.chosen_columns(),
        )
        rows = rows[rows < len(sheet.rows)]
        if not len(rows):
            rows, columns = np.arange(len(sheet.rows)), range(len(sheet.titles))
        whole = len(rows) == len(sheet.rows) and len(columns) == len(sheet.titles)
        text = partial(sheet.copied, rows, columns, headed=whole)
        if len(rows) * len(columns) > _MOST_CELLS:
            self._tasks.run(tr("Copying…"), text, self._finish_copying)
        else:
            QGuiApplication.clipboard().setText(text())

    def _finish_copying(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self._store.notice_posted.emit(Notice("hint", tr("Copied to the clipboard.")))

    def paste(self) -> None:
        """From the first selected cell, or else as new rows."""
        sheet, rows, columns = (
            self.points.sheet,
            self.view.chosen_rows(),
            self.view.chosen_columns(),
        )
        first, left = (int(rows[0]), columns[0]) if len(rows) else (len(sheet.rows), 0)
        if len(rows) and rows[-1] - first >= len(rows):
            self._say(tr("The selected rows are not next to each other. Click one cell first."))
            return
        text = QGuiApplication.clipboard().text()
        read = partial(read_block, sheet, text, first, left)
        if len(text) > _MOST_CHARACTERS:
            self._tasks.run(tr("Reading…"), self.points.writing(first, read), call, self._say)
        else:
            self.points.write(first, read)

    def event(self, event: QEvent) -> bool:
        """The main window's Copy and Paste would take the picture, and replace the data."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(any(map(event.matches, (_KEYS.Copy, _KEYS.Paste))))
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(_KEYS.Copy):
            self.copy()
        elif event.matches(_KEYS.Paste):
            self.paste()
        elif event.key() in DELETES:
            self._delete_rows()
        elif event.key() == Qt.Key.Key_Escape:
            self.view.clearSelection()
