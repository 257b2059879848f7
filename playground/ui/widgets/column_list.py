"""A list of columns to tick, and a popup that offers one."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QPalette
from PySide6.QtWidgets import QFrame, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from playground.core.data.names import shown_column
from playground.core.messages import tr
from playground.ui.state.store import Store
from playground.ui.widgets.basic import column, configured, label, push_button, row, tip

_TICKED, _CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_MOST_ROWS, _WIDTH, _WIDTH_OF_REASONS = 10, 250, 160


class _Rows(QTreeWidget):
    """A click on a row ticks it, as Space does, unless it is in the row's `button` section."""

    button_pressed = Signal(str)  # the row's name

    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName=tr("Inputs"), uniformRowHeights=True, headerHidden=True)
        configured(self, rootIsDecorated=False, allColumnsShowFocus=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.button: int | None = None
        self.itemPressed.connect(self._press)
        self.itemDoubleClicked.connect(self._press)

    def _press(self, item: QTreeWidgetItem, section: int) -> None:
        if section == self.button:
            self.button_pressed.emit(item.text(0))
        else:
            item.setCheckState(0, _CLEAR if item.checkState(0) == _TICKED else _TICKED)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and (item := self.currentItem()):
            self._press(item, 0)
        else:
            super().keyPressEvent(event)


class ColumnList(QWidget):
    """A long one can be searched. All and None act on the columns that the search leaves."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows = _Rows()
        self.rows.itemChanged.connect(self.changed)
        self.items: dict[str, QTreeWidgetItem] = {}
        self.search = configured(
            QLineEdit(placeholderText=tr("Find a column")), accessibleName=tr("Find a column")
        )
        self.search.textChanged.connect(self._narrow)
        self.setLayout(column(self.search, self.rows, spacing=4))

    def offer(
        self, names: Sequence[str], ticked: Collection[str], shown: Callable[[str], str] = str
    ) -> None:
        self.items = {name: QTreeWidgetItem([shown(name)]) for name in names}
        for name, item in self.items.items():
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            item.setToolTip(0, tip(name))
        self.show_ticks(ticked)
        self.rows.clear()
        self.rows.addTopLevelItems(list(self.items.values()))
        self.rows.setCurrentIndex(self.rows.model().index(0, 0))
        self.search.clear()
        self.search.setVisible(len(names) > _MOST_ROWS)

    def show_ticks(self, ticked: Collection[str]) -> None:
        chosen = set(ticked)
        with QSignalBlocker(self.rows):
            for name, item in self.items.items():
                item.setCheckState(0, _TICKED if name in chosen else _CLEAR)

    def describe(self, name: str, section: int, text: str, faint: bool = True) -> None:
        """Words beside a column's name."""
        item = self.items[name]
        # Not that of the present state, which would stay pale after the list is enabled again.
        pale = self.palette().brush(QPalette.ColorGroup.Active, QPalette.ColorRole.PlaceholderText)
        with QSignalBlocker(self.rows):
            item.setText(section, text)
            item.setToolTip(section, tip(text))
            item.setData(section, Qt.ItemDataRole.ForegroundRole, pale if faint else None)

    def _narrow(self, text: str) -> None:
        for item in self.items.values():
            item.setHidden(text.casefold() not in item.text(0).casefold())

    def ticked(self) -> list[str]:
        return [name for name, item in self.items.items() if item.checkState(0) == _TICKED]

    def tick_shown(self, wanted: Callable[[str], bool]) -> None:
        hidden = [name for name in self.ticked() if self.items[name].isHidden()]
        shown = [name for name, item in self.items.items() if not item.isHidden()]
        self.show_ticks([*hidden, *filter(wanted, shown)])
        self.changed.emit()


class ColumnPopup(QFrame):
    """Its ticks are one edit, made when it shuts. Esc drops them."""

    def __init__(
        self, store: Store, prompt: str, chosen: Callable[[list[str]], object], spare: bool = False
    ) -> None:
        """With `spare`, some column must stay unticked."""
        super().__init__(None, Qt.WindowType.Popup)
        configured(self, objectName="card", accessibleName=prompt)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self._store = store
        self._chosen = chosen
        self._spare = spare
        self._space = store.experiment.space
        self._wanted = False
        self.list = ColumnList()
        self.list.changed.connect(self._count)
        self._tally = label(name="help", wrap=True)
        self._done = configured(push_button(tr("Done"), self._finish), objectName="primary")
        every = push_button(tr("All"), lambda: self.list.tick_shown(lambda _: True))
        none = push_button(tr("None"), lambda: self.list.tick_shown(lambda _: False))
        parts = label(prompt, wrap=True), self.list, self._tally, row(every, none, None, self._done)
        self.setLayout(column(*parts, margin=10))

    def open_at(
        self,
        anchor: QWidget,
        names: Sequence[str],
        ticked: Collection[str],
        reasons: Mapping[str, str] | None = None,
    ) -> None:
        """`reasons` say why some columns are not inputs by default."""
        self.setParent(anchor.window(), Qt.WindowType.Popup)
        self.list.offer(names, ticked, partial(shown_column, self._store.experiment.data))
        self._count()
        self._wanted = False
        self.ensurePolished()
        rows, room = self.list.rows, anchor.window().geometry()
        rows.setFixedHeight(min(len(names), _MOST_ROWS) * max(rows.sizeHintForRow(0), 0) + 6)
        scale = self._store.look.scale
        self.setFixedWidth(round((_WIDTH + _WIDTH_OF_REASONS * bool(reasons)) * scale))
        if reasons:
            rows.setColumnCount(2)
            rows.setColumnWidth(0, min(rows.sizeHintForColumn(0) + 12, self.width() // 2))
            for name, reason in reasons.items():
                self.list.describe(name, 1, reason)
        self.resize(self.width(), self.heightForWidth(self.width()))
        corner = anchor.mapToGlobal(QPoint(0, anchor.height()))
        self.move(corner.x(), max(min(corner.y(), room.bottom() - self.height()), room.top()))
        self.show()
        rows.setFocus()

    def _count(self) -> None:
        count, total = len(self.list.ticked()), len(self.list.items)
        text = tr("{count:,} of {total:,} ticked.", count=count, total=total)
        if too_many := self._spare and count == total:
            text = tr("Leave at least one for the other view.")
        self._tally.setText(text if count else tr("Tick at least one input."))
        self._done.setEnabled(count > 0 and not too_many)
        self._wanted = True

    def _finish(self) -> None:
        self._wanted = True
        self.close()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._wanted = False
            self.close()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._done.click()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.deleteLater()
        # A file that was still being read may have replaced the data meanwhile.
        if self._wanted and self._done.isEnabled() and self._store.experiment.space == self._space:
            self._wanted = False
            self._chosen(self.list.ticked())
