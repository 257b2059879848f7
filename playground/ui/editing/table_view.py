"""The grid of the points. Its selection and the row under the mouse are the canvas's too."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QItemSelectionRange,
    QRect,
    Qt,
)
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionHeader,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from playground.core.arrays import Ints
from playground.core.messages import tr
from playground.ui.editing.table_model import Index, PointsModel
from playground.ui.keys import DELETES, ENTERS
from playground.ui.state.store import Store
from playground.ui.widgets.basic import configured, literal

_PAD = 9  # pixels
_MOST_RANGES = 50  # Qt takes quadratic time over a selection in many pieces
_SELECT = QItemSelectionModel.SelectionFlag
_ACROSS, _ELIDE = Qt.Orientation.Horizontal, Qt.TextElideMode.ElideRight
_OWN_KEYS = Qt.Key.Key_F2, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown


class _Editors(QStyledItemDelegate):
    """A line for a number, and a list for a class or a role."""

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        model = index.model()
        assert isinstance(model, PointsModel)
        if not (options := model.sheet.options(index.column())):
            return super().createEditor(parent, option, index)
        box = QComboBox(parent)
        box.addItems(options)
        box.activated.connect(partial(self._choose, box))
        return box

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        view = self.parent()
        if isinstance(view, PointsView) and view.scattered[index.row() :][:1].any():
            option.state |= QStyle.StateFlag.State_Selected

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        """A list needs room for its arrow too."""
        place = QRect(option.rect)
        if isinstance(editor, QComboBox):
            place.setLeft(max(min(place.left(), place.right() - editor.sizeHint().width()), 0))
        editor.setGeometry(place)

    def _choose(self, box: QComboBox, _: int) -> None:
        self.commitData.emit(box)
        self.closeEditor.emit(box)


class _Heading(QHeaderView):
    """Qt's own asks about every selected cell whenever it paints."""

    def initStyleOptionForIndex(self, option: QStyleOptionHeader, section: int) -> None:
        option.section = section
        title = self.model().headerData(section, self.orientation())
        room = self.sectionSize(section) if self.orientation() is _ACROSS else self.width()
        option.text = literal(self.fontMetrics().elidedText(title, _ELIDE, room - 4))
        option.textAlignment = Qt.AlignmentFlag.AlignCenter


class PointsView(QTableView):
    def __init__(self, store: Store, points: PointsModel) -> None:
        super().__init__()
        configured(self, accessibleName=tr("Points"), mouseTracking=True, wordWrap=False)
        self._store = store
        self._points = points
        self._sized: object = None  # what the columns' widths were chosen for
        self._following = False  # whether the selection is on its way to or from the store
        self._shown: Ints | None = None  # the store's selection, as last shown or made here
        # The selected rows, if they are in too many pieces for Qt's own selection.
        self.scattered = np.empty(0, bool)
        self.setHorizontalHeader(_Heading(Qt.Orientation.Horizontal, sectionsClickable=True))
        self.setVerticalHeader(_Heading(Qt.Orientation.Vertical, sectionsClickable=True))
        self.setModel(points)
        self.setItemDelegate(_Editors(self))
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        store.look_changed.connect(self._restyle)
        self._restyle()
        self.selectionModel().selectionChanged.connect(self._select_anew)
        self.follow()

    def follow(self) -> None:
        if self._following:
            return
        self._following = True
        self._points.follow()
        self._following = False
        self._share_width()
        self.show_selection()

    def _share_width(self) -> None:
        """Words take what they need, and numbers the rest, but never less than they need."""
        sheet, measure = self._points.sheet, self.fontMetrics().horizontalAdvance
        digits = measure("0" * len(str(self._points.rowCount())))
        state = sheet.titles, sheet.data.axes, sheet.data.classes, self.viewport().width(), digits
        if state == self._sized:
            return
        self._sized = state
        self.verticalHeader().setFixedWidth(digits + _PAD)
        inputs = max(sheet.numbers, 1)
        widths = []
        for at, title in enumerate(sheet.titles):
            if options := sheet.options(at):
                symbol = 5 * _PAD // 2 * (at == sheet.class_column)
                widest = max(measure(title), max(map(measure, options)) + symbol)
                widths.append(min(widest, measure("0" * 15)) + _PAD)
            elif at < sheet.numbers and sheet.variables[at].dates:
                some = sheet.texts(np.arange(min(len(sheet.rows), 100)), at)
                widths.append(max(map(measure, ["0000-00-00", *some])) + _PAD)
            else:
                widths.append(measure("−0.00000") + _PAD)
        spare = max(self.viewport().width() - sum(widths), 0) // inputs
        for at, width in enumerate(widths):
            self.setColumnWidth(at, width + spare * (at < inputs))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _restyle(self) -> None:
        theme = self._store.look.theme
        chosen = theme.tint(theme.accent, 0.25).name()
        colours = f"selection-background-color: {chosen}; selection-color: {theme.ink}"
        self.setStyleSheet(f"QTableView {{ {colours}; gridline-color: {theme.grid}; }}")
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self._sized = None
        self._share_width()

    def reset(self) -> None:
        super().reset()
        self.scattered = np.empty(0, bool)
        self._shown = None

    def chosen_rows(self) -> Ints:
        """With the empty last one, if that is selected."""
        chosen = np.zeros(self._points.rowCount(), bool)
        chosen[: len(self.scattered)] = self.scattered
        for span in self._spans():
            chosen[span.top() : span.bottom() + 1] = True
        return np.flatnonzero(chosen)

    def chosen_columns(self) -> Sequence[int]:
        return sorted({at for span in self._spans() for at in range(span.left(), span.right() + 1)})

    def _spans(self) -> list[QItemSelectionRange]:
        return self.selectionModel().selection().toList()

    def _select_anew(self) -> None:
        if not self._following:
            self.scattered = self.scattered[:0]
            self.viewport().update()
            self.share_selection()

    def share_selection(self) -> None:
        if not self._following:
            ids, rows = self._points.sheet.ids, self.chosen_rows()
            self._following = True
            self._store.select(ids[rows[rows < len(ids)]])
            self._following = False
            self._shown = self._store.selection

    def show_selection(self) -> None:
        if self._following or self._store.in_gesture or self._shown is self._store.selection:
            return
        self._shown = self._store.selection
        points = self._points
        chosen = np.isin(points.sheet.ids, self._shown)
        rows = np.flatnonzero(chosen)
        starts = rows[np.diff(rows, prepend=-2) > 1].tolist()
        ends = rows[np.diff(rows, append=points.rowCount() + 1) > 1].tolist()
        self.scattered = chosen if len(starts) > _MOST_RANGES else chosen[:0]
        selection = QItemSelection()
        for start, end in list(zip(starts, ends, strict=True))[:_MOST_RANGES]:
            selection.select(points.index(start, 0), points.index(end, points.columnCount() - 1))
        self._following = True
        self.selectionModel().select(selection, _SELECT.ClearAndSelect)
        if starts:
            self.selectionModel().setCurrentIndex(points.index(starts[0], 0), _SELECT.NoUpdate)
        self._following = False
        self.viewport().update()

    def show_pointed(self) -> None:
        rows = np.flatnonzero(np.isin(self._points.sheet.ids, self._store.pointed))
        if len(rows) and not self.underMouse() and self.state() != self.State.EditingState:
            self.scrollTo(self._points.index(rows[0], max(self.columnAt(0), 0)))
        self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        row, ids = self.rowAt(round(event.position().y())), self._points.sheet.ids
        self._store.point_at((int(ids[row]),) if 0 <= row < len(ids) else ())

    def leaveEvent(self, event: QEvent) -> None:
        self._store.point_at(())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Copying, pasting and deleting are left to the window. Enter opens a cell."""
        keys, here = QKeySequence.StandardKey, self.currentIndex()
        if event.key() in DELETES or any(map(event.matches, (keys.Copy, keys.Paste))):
            event.ignore()
        elif event.key() in ENTERS and self.state() != self.State.EditingState and here.isValid():
            self.edit(here)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        """What is typed goes into a cell, and does not choose a tool or a class."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            typed = event.text().isprintable() and event.text() != ""
            plain = not event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if (typed and plain) or event.key() in _OWN_KEYS:
                event.accept()
                return True
        return super().event(event)
