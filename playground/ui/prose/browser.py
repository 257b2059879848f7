"""The whole glossary, with a search."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QWidget

from playground.core.messages import tr
from playground.lessons.glossary import glossary, search
from playground.ui.dialogs.sizing import resize_for_text
from playground.ui.prose.popover import TermCard
from playground.ui.state.store import Store
from playground.ui.widgets.basic import column, configured, label, push_button, row

_LIST_KEYS = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown


class GlossaryDialog(QDialog):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Glossary"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.found: list[str] = []
        self.search = QLineEdit(placeholderText=tr("Search"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Search"))
        self.titles = configured(QListWidget(), accessibleName=tr("Terms"))
        self.titles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.card = TermCard(store)
        self.none = label(tr("No term has these words."), "card")
        self.none.setAlignment(Qt.AlignmentFlag.AlignCenter)
        body = row(column(self.search, self.titles), self.card, self.none, spacing=10)
        for index, stretch in enumerate((2, 3, 3)):
            body.setStretch(index, stretch)
        self.setLayout(column(body, row(None, push_button(tr("Close"), self.close)), margin=14))
        self.search.textChanged.connect(self._list)
        self.titles.currentRowChanged.connect(self._show)
        self._list("")
        resize_for_text(self, 52, 32)

    def _list(self, words: str) -> None:
        self.titles.clear()
        self.found = search(words)
        self.titles.addItems([glossary()[term].title for term in self.found])
        self.titles.setCurrentRow(0)
        self.card.setVisible(bool(self.found))
        self.none.setVisible(not self.found)

    def _show(self, index: int) -> None:
        if index >= 0:
            self.card.show_term(self.found[index])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows move through the list while the search has the keyboard."""
        if event.key() in _LIST_KEYS:
            self.titles.keyPressEvent(event)
        else:
            super().keyPressEvent(event)


def show_glossary(window: QWidget, store: Store) -> None:
    GlossaryDialog(window, store).show()
