"""A list of columns to tick, and a popup that offers one."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QWidget

from playground.core.messages import tr
from playground.ui.state.store import Store
from playground.ui.widgets.basic import column, configured, label, push_button, row, tip

_TICKED, _CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_MOST_ROWS, _WIDTH = 10, 250


class _Rows(QListWidget):
    """A click anywhere on a row ticks it, as Space does."""

    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName=tr("Inputs"), uniformItemSizes=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.itemPressed.connect(self._toggle)
        self.itemDoubleClicked.connect(self._toggle)

    def _toggle(self, item: QListWidgetItem) -> None:
        item.setCheckState(_CLEAR if item.checkState() == _TICKED else _TICKED)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentItem():
            self._toggle(self.currentItem())
        else:
            super().keyPressEvent(event)


class ColumnList(QWidget):
    """A long one can be searched. All and None act on the columns that the search leaves."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows = _Rows()
        self.rows.itemChanged.connect(self.changed)
        self._search = configured(
            QLineEdit(placeholderText=tr("Find a column")), accessibleName=tr("Find a column")
        )
        self._search.textChanged.connect(self._narrow)
        self.setLayout(column(self._search, self.rows, spacing=4))

    def offer(self, names: Sequence[str], ticked: Collection[str]) -> None:
        chosen = set(ticked)
        with QSignalBlocker(self.rows):
            self.rows.clear()
            for name in names:
                item = QListWidgetItem(name, self.rows)
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                item.setToolTip(tip(name))
                item.setCheckState(_TICKED if name in chosen else _CLEAR)
        self.rows.setCurrentRow(0)
        self._search.clear()
        self._search.setVisible(len(names) > _MOST_ROWS)

    def _items(self) -> list[QListWidgetItem]:
        return [self.rows.item(index) for index in range(self.rows.count())]

    def _narrow(self, text: str) -> None:
        for item in self._items():
            item.setHidden(text.casefold() not in item.text().casefold())

    def ticked(self) -> list[str]:
        return [item.text() for item in self._items() if item.checkState() == _TICKED]

    def tick_shown(self, wanted: Callable[[str], bool]) -> None:
        with QSignalBlocker(self.rows):
            for item in (item for item in self._items() if not item.isHidden()):
                item.setCheckState(_TICKED if wanted(item.text()) else _CLEAR)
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

    def open_at(self, anchor: QWidget, names: Sequence[str], ticked: Collection[str]) -> None:
        self.setParent(anchor.window(), Qt.WindowType.Popup)
        self.list.offer(names, ticked)
        self._count()
        self._wanted = False
        self.ensurePolished()
        rows, room = self.list.rows, anchor.window().geometry()
        rows.setFixedHeight(min(len(names), _MOST_ROWS) * max(rows.sizeHintForRow(0), 0) + 6)
        self.setFixedWidth(round(_WIDTH * self._store.look.scale))
        self.resize(self.width(), self.heightForWidth(self.width()))
        corner = anchor.mapToGlobal(QPoint(0, anchor.height()))
        self.move(corner.x(), max(min(corner.y(), room.bottom() - self.height()), room.top()))
        self.show()
        rows.setFocus()

    def _count(self) -> None:
        count, total = len(self.list.ticked()), self.list.rows.count()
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
