"""The sheet of points, as Qt's views want it. Only the cells on show are ever worked out."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from playground.core.arrays import Array
from playground.core.data.names import shown_column
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.text import number
from playground.engine.experiment import Experiment
from playground.ui.editing import cells
from playground.ui.panels.classes import class_icon
from playground.ui.state.store import Store
from playground.ui.widgets.basic import tip
from playground.ui.widgets.typed_numbers import with_point

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ROLES, _ALIGN = Qt.ItemDataRole, Qt.AlignmentFlag
_DIGITS = 4


class PointsModel(QAbstractTableModel):
    """Its last row is empty, and becomes a point once it has all its coordinates."""

    refused = Signal(str)
    written = Signal(int, int)  # the first row, and how many

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.sheet = cells.Sheet(store.experiment, store.withholds_test)
        self._shape = self._shape_of(self.sheet)
        self._draft: dict[int, Any] = {}  # what has been typed into the last row

    @staticmethod
    def _shape_of(sheet: cells.Sheet) -> tuple[int, int]:
        return len(sheet.rows) + bool(sheet.numbers), len(sheet.titles)

    def follow(self) -> None:
        """Shows the experiment as it is now."""
        old, new = self.sheet, cells.Sheet(self._store.experiment, self._store.withholds_test)
        same_rows = old.data is new.data and old.only_training == new.only_training
        if same_rows and old.experiment.task is new.experiment.task:
            return
        same_axes = old.experiment.space == new.experiment.space
        (rows, columns), shape = self._shape, self._shape_of(new)
        if not same_axes or shape[1] != columns:
            self._draft = {}
        alike = same_axes and shape[1] == columns
        if alike and np.array_equal(old.ids, new.ids):
            self.sheet = new
        elif alike and np.array_equal(old.ids, new.ids[: len(old.ids)]):
            # The row being typed in keeps its place, and another empty one comes under it.
            self.beginInsertRows(_ROOT, rows, shape[0] - 1)
            self.sheet, self._shape = new, shape
            self.endInsertRows()
        else:
            self.beginResetModel()
            self.sheet, self._shape = new, shape
            self.endResetModel()
        self.dataChanged.emit(self.index(0, 0), self.index(shape[0] - 1, shape[1] - 1))
        if old.titles != new.titles:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, shape[1] - 1)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._shape[0]

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._shape[1]

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self.sheet.numbers or index.column() else flags

    def headerData(self, section: int, way: Qt.Orientation, role: int = _ROLES.DisplayRole) -> Any:
        across = way == Qt.Orientation.Horizontal
        if role == _ROLES.DisplayRole and across:
            return shown_column(self.sheet.data, self.sheet.titles[section])
        if role == _ROLES.DisplayRole:
            return str(section + 1) if section < len(self.sheet.rows) else "+"
        if role == _ROLES.ToolTipRole and across and section < self.sheet.numbers:
            return tip(tr("Double-click to rename {name}.", name=self.sheet.titles[section]))
        return None

    def data(self, index: Index, role: int = _ROLES.DisplayRole) -> Any:
        sheet, look, row, column = self.sheet, self._store.look, index.row(), index.column()
        listed, numeric = row < len(sheet.rows), sheet.is_plain(column)
        if role in (_ROLES.DisplayRole, _ROLES.EditRole):
            text = sheet.texts(np.array([row]), column)[0] if listed else self._drafted(column)
            rounded = numeric and text and role == _ROLES.DisplayRole
            return number(float(with_point(text)), _DIGITS) if rounded else text
        if role == _ROLES.TextAlignmentRole and numeric:
            return _ALIGN.AlignRight | _ALIGN.AlignVCenter
        if role == _ROLES.BackgroundRole and listed and sheet.ids[row] in self._store.pointed:
            return look.theme.tint(look.theme.ink, 0.14)
        if role == _ROLES.DecorationRole and listed and column == sheet.class_column:
            label = int(sheet.data.labels[sheet.rows[row]])
            return class_icon(sheet.experiment, look, label, 10) if label >= 0 else None
        return None

    def _drafted(self, column: int) -> str:
        if column < self.sheet.numbers:
            value = np.array([self._draft.get(column, np.nan)], float)
            return self.sheet.written(column, value)[0]
        return str(self._draft.get(column, ""))

    def setData(self, index: Index, value: Any, role: int = _ROLES.EditRole) -> bool:
        row, column = index.row(), index.column()
        if value == self.data(index, _ROLES.EditRole):
            return True

        def typed() -> Mapping[int, Array]:
            numeric = column < self.sheet.numbers
            given = {column: self.sheet.read(column, value) if numeric else value}
            if row == len(self.sheet.rows):
                self._draft |= given
                if not set(self._draft) >= set(range(self.sheet.numbers)):
                    self.dataChanged.emit(index, index)
                    return {}
                given, self._draft = self._draft, {}
            return {at: np.array([each]) for at, each in given.items()}

        return self.write(row, typed)

    def write(self, row: int, read: Callable[[], Mapping[int, Array]]) -> bool:
        """All of the block as one edit, or else none of it."""
        try:
            finish = self.writing(row, read)()
        except PlaygroundError as refusal:
            self.refused.emit(str(refusal))
            return False
        finish()
        return True

    def writing(
        self, row: int, read: Callable[[], Mapping[int, Array]]
    ) -> Callable[[], Callable[[], None]]:
        """The slow part of `write`, which any thread may do. It returns the rest."""
        store, before, brush = self._store, self._store.experiment, self._store.brush
        withheld = store.withholds_test

        def prepare() -> Callable[[], None]:
            if not (block := read()):
                return lambda: None
            edited = cells.write(before, row, block, brush.label, brush.test, withheld)
            return partial(finish, edited, len(next(iter(block.values()))))

        def finish(edited: Experiment, count: int) -> None:
            if store.experiment is not before:
                self.refused.emit(tr("You made another change while the text was being read."))
                return
            store.edit_points(lambda _: edited)
            self.written.emit(row, count)

        return prepare
