"""Shows the source of the current model's algorithm, and follows the model."""

import keyword
import re

from PySide6.QtGui import QFontDatabase, QSyntaxHighlighter
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from playground.core.messages import tr
from playground.models import algorithm_source
from playground.ui.state.store import Store
from playground.ui.widgets.basic import column, configured, label, push_button, row

# By the theme's colour that each kind of token takes.
_TOKENS = re.compile(
    r'(?P<validation>""".*?"""|"[^"\n]*")|(?P<muted>#[^\n]*)'
    rf"|(?P<accent>\b(?:{'|'.join(keyword.kwlist)})\b)|(?P<test>(?<=\bdef )\w+)",
    re.DOTALL,
)
_COLUMNS = 104


class _Highlighter(QSyntaxHighlighter):
    def __init__(self, page: QPlainTextEdit, store: Store) -> None:
        super().__init__(page.document())
        self._page, self._store = page, store

    def highlightBlock(self, text: str) -> None:
        start = self.currentBlock().position()
        for token in _TOKENS.finditer(self._page.toPlainText()):
            first = max(token.start() - start, 0)
            if token.lastgroup and (length := token.end() - start - first) > 0:
                self.setFormat(first, length, self._store.look.colour(token.lastgroup))


class AlgorithmViewer(QDialog):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent)
        self._store = store
        self.heading = label(name="help")
        self.page = configured(QPlainTextEdit(readOnly=True), accessibleName=tr("Source code"))
        self.page.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._highlighter = _Highlighter(self.page, store)
        bottom = row(self.heading, None, push_button(tr("Close"), self.close))
        self.setLayout(column(self.page, bottom, margin=12))
        store.adjusted.connect(self._follow)
        store.look_changed.connect(self._highlighter.rehighlight)

    def start(self) -> None:
        self.show()
        self._follow()
        room = self.screen().availableSize()
        width = _COLUMNS * self.page.fontMetrics().horizontalAdvance("0") + 50
        self.resize(min(width, room.width()), round(0.85 * room.height()))
        self.raise_()

    def _follow(self) -> None:
        if self.isVisible():
            kind = type(self._store.experiment.model)
            name, source = algorithm_source(kind)
            self.setWindowTitle(tr("The algorithm: {model}", model=tr(kind.title)))
            self.heading.setText(tr("This is {file}, the very code that runs.", file=name))
            if source != self.page.toPlainText():
                self.page.setPlainText(source)
