"""Formulas, notes and tables as a page of text."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QResizeEvent, QTextDocument
from PySide6.QtWidgets import QFrame, QTextBrowser

from playground.core.marks import Detail, Formula, Note, Table
from playground.ui.formulas import typeset
from playground.ui.store import Store
from playground.ui.widgets import column, configured, label


class DetailsView(QTextBrowser):
    def __init__(self, store: Store, name: str) -> None:
        super().__init__(openLinks=False)
        configured(self, accessibleName=name)
        self._store = store
        self.details: Sequence[Detail] = ()
        self.document().setDocumentMargin(1)
        self.setMinimumHeight(40)
        store.look_changed.connect(self._render)

    def show_details(self, details: Sequence[Detail]) -> None:
        if details != self.details:
            self.details = details
            self._render()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            QTimer.singleShot(0, self, self._render)

    def _render(self) -> None:
        scrolled = self.verticalScrollBar().value(), self.horizontalScrollBar().value()
        self.setHtml("".join(self._html(i, detail) for i, detail in enumerate(self.details)))
        self.verticalScrollBar().setValue(scrolled[0])
        self.horizontalScrollBar().setValue(scrolled[1])

    def _html(self, index: int, detail: Detail) -> str:
        look = self._store.look
        match detail:
            case Formula(latex):
                widest = max(60, self.width() - self.verticalScrollBar().sizeHint().width() - 8)
                image = typeset(latex, look.theme.ink, look.scale, widest, self.devicePixelRatioF())
                name = f"formula{index}"
                self.document().addResource(
                    QTextDocument.ResourceType.ImageResource, QUrl(name), image
                )
                size = image.deviceIndependentSize()
                picture = f'<img src="{name}" width="{size.width()}" height="{size.height()}">'
                return f'<p style="margin: 0 0 4px 0">{picture}</p>'
            case Note(text):
                return f'<p style="margin: 0 0 5px 0">{escape(text)}</p>'
            case Table(header, rows):
                titles = _cells(header, f"color: {look.theme.muted}")
                body = "".join(_cells(cells, "") for cells in rows)
                return f'<table width="98%" cellspacing="0" cellpadding="1">{titles}{body}</table>'


def _cells(texts: Sequence[str], style: str) -> str:
    cells = (
        f'<td align="{"right" if index else "left"}" style="white-space: pre; {style}">'
        f"{'  ' if index else ''}{escape(text)}</td>"
        for index, text in enumerate(texts)
    )
    return f"<tr>{''.join(cells)}</tr>"


class InsidePanel(QFrame):
    """What the fit is made of."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        configured(self, objectName="card")
        self._store = store
        self.view = DetailsView(store, "Inside the model")
        self.setLayout(column(label("INSIDE THE MODEL", "heading"), self.view, spacing=4, margin=9))
        store.reported.connect(self._refresh)

    def _refresh(self) -> None:
        if self._store.report is not None:
            self.view.show_details(self._store.report.details)
