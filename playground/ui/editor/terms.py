"""Finds a term of the glossary, to insert in a text."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QWidget

from playground.core.messages import tr
from playground.lessons import markup
from playground.lessons.glossary import glossary
from playground.ui.widgets.basic import column, configured, tip


class TermPopup(QFrame):
    def __init__(self, parent: QWidget, chosen: Callable[[str], object]) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        configured(self, objectName="card")
        self._chosen = chosen
        self._names: list[str] = []
        self.search = QLineEdit(placeholderText=tr("Find a term"))
        self.search.setAccessibleName(tr("Find a term"))
        self.list = configured(QListWidget(), accessibleName=tr("Terms"))
        self.setLayout(column(self.search, self.list, margin=6))
        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(self._choose)
        for signal in (self.list.itemClicked, self.list.itemActivated):
            signal.connect(self._choose)

    def drop_from(self, button: QWidget) -> None:
        self.search.clear()
        self._fill()
        self.adjustSize()
        self.move(button.mapToGlobal(button.rect().bottomRight()) - self.rect().topRight())
        self.show()
        self.search.setFocus()

    def _fill(self) -> None:
        terms, wanted = glossary(), self.search.text().strip().casefold()
        titles = {name: term.title.casefold() for name, term in terms.items()}
        found = (n for n, term in terms.items() if wanted in " ".join([titles[n], *term.forms]))
        self._names = sorted(found, key=lambda n: (not titles[n].startswith(wanted), titles[n]))
        self.list.clear()
        for name in self._names:
            item = QListWidgetItem(terms[name].title, self.list)
            item.setToolTip(tip(markup.plain(terms[name].text)))
        self.list.setCurrentRow(0)

    def _choose(self) -> None:
        if self._names and self.isVisible():
            self.hide()
            self._chosen(self._names[self.list.currentRow()])
