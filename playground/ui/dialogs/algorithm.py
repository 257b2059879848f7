"""Shows the source of the current model's algorithm, and follows the model."""

import io
import keyword
import tokenize
from collections.abc import Iterator
from contextlib import suppress

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from playground.core.messages import tr
from playground.core.text import valid_text
from playground.models import Model, algorithm_source
from playground.plugins import MissingModel, source_of
from playground.ui.dialogs.sizing import resize_for_text
from playground.ui.state.store import Store
from playground.ui.widgets.basic import column, configured, label, push_button, row

_SMALLEST, _LARGEST = 11, 40  # the type, in pixels
_MARGIN, _SCROLL_BAR = 10, 12


def _coloured(source: str) -> Iterator[tuple[tokenize.TokenInfo, str]]:
    """The tokens that stand out, each with the name of its colour in the theme."""
    before = ""
    tokens: list[tokenize.TokenInfo] = []
    with suppress(tokenize.TokenError, SyntaxError):  # a plug-in may be half written
        tokens.extend(tokenize.generate_tokens(io.StringIO(source).readline))
    for token in tokens:
        if token.type == tokenize.COMMENT:
            yield token, "muted"
        elif "STRING" in tokenize.tok_name[token.type]:
            yield token, "validation"
        elif keyword.iskeyword(token.string):
            yield token, "accent"
        elif before in ("def", "class"):
            yield token, "test"
        before = token.string


def _source_of(kind: type[Model]) -> tuple[str, str]:
    """A line about the code, and the code."""
    if own := source_of(kind):
        name, text = valid_text(own.path.name), own.text
    elif issubclass(kind, MissingModel):
        return tr(kind.description), ""
    else:
        name, text = algorithm_source(kind)
    return tr("This is {file}, the very code that runs.", file=name), text


class AlgorithmViewer(QDialog):
    """Its type is the largest at which the longest line fits."""

    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self._store = store
        self.heading = label(name="help", wrap=True)
        self.page = configured(QPlainTextEdit(readOnly=True), accessibleName=tr("Source code"))
        self.page.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.page.setUndoRedoEnabled(False)
        self.page.document().setDocumentMargin(_MARGIN)
        bottom = row(self.heading, push_button(tr("Close"), self.close))
        bottom.setStretch(0, 1)
        self.setLayout(column(self.page, bottom, margin=12))
        store.adjusted.connect(self._follow)
        store.look_changed.connect(self._highlight)

    def start(self) -> None:
        resize_for_text(self, 80, 75)
        self.show()
        self._follow()
        self.raise_()

    def resizeEvent(self, event: QEvent) -> None:
        self._fit_type()

    def _follow(self) -> None:
        if self.isVisible():
            kind = type(self._store.experiment.model)
            heading, source = _source_of(kind)
            self.setWindowTitle(tr("The algorithm: {model}", model=tr(kind.title)))
            self.heading.setText(heading)
            if source != self.page.toPlainText():
                self.page.setPlainText(source)
                self._highlight()
                self._fit_type()

    def _fit_type(self) -> None:
        font = QFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family())
        room = self.page.contentsRect().width() - 2 * _MARGIN - _SCROLL_BAR
        # Symbols may come from another font, so the line with most letters need not be the widest.
        lines = sorted(self.page.toPlainText().splitlines(), key=len)[-10:]
        for size in range(_LARGEST, _SMALLEST - 1, -1):
            font.setPixelSize(size)
            if all(QFontMetricsF(font).horizontalAdvance(line) <= room for line in lines):
                break
        self.page.setStyleSheet(f'QPlainTextEdit {{ font: {size}px "{font.family()}"; }}')

    def _highlight(self) -> None:
        document = self.page.document()
        cursor = QTextCursor(document)

        def position(line: int, characters: int) -> int:
            block = document.findBlockByNumber(line - 1)
            return block.position() + len(block.text()[:characters].encode("utf-16-le")) // 2

        cursor.beginEditBlock()
        for token, colour in _coloured(self.page.toPlainText()):
            cursor.setPosition(position(*token.start))
            cursor.setPosition(position(*token.end), QTextCursor.MoveMode.KeepAnchor)
            style = QTextCharFormat()
            style.setForeground(self._store.look.colour(colour))
            cursor.setCharFormat(style)
        cursor.endEditBlock()
