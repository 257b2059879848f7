"""Formulas, notes and tables as a page of text."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QResizeEvent, QTextDocument
from PySide6.QtWidgets import QFrame, QTextBrowser

from playground.core.marks import Bars, Detail, Formula, Note, Table
from playground.core.text import shortened
from playground.ui.formulas import typeset
from playground.ui.store import Store
from playground.ui.widgets import column, configured, label


class DetailsView(QTextBrowser):
    def __init__(self, store: Store, name: str) -> None:
        super().__init__(openLinks=False)
        configured(self, accessibleName=name)
        self._store = store
        self.details: Sequence[Detail] = ()
        self._rendered_width = 0
        self.document().setDocumentMargin(1)
        self.setMinimumHeight(40)
        store.look_changed.connect(self._render)

    def show_details(self, details: Sequence[Detail]) -> None:
        if details != self.details:
            self.details = details
            self._render()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        # The event's width is the viewport's, which a scroll bar changes as the text is replaced.
        if self.width() != self._rendered_width:
            self._rendered_width = self.width()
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
            case Bars(bars):
                return "".join(self._bar(name, share) for name, share in bars)
            case Note(text):
                return f'<p style="margin: 0 0 5px 0">{escape(text)}</p>'
            case Table(header, rows, emphasis):
                titles = _cells(header, f"color: {look.theme.muted};", emphasis)
                body = "".join(_cells(cells, "", emphasis) for cells in rows)
                return f'<table width="98%" cellspacing="0" cellpadding="1">{titles}{body}</table>'

    def _bar(self, name: str, share: float) -> str:
        theme, filled = self._store.look.theme, round(45 * min(max(share, 0), 1))
        cells = [
            f'<td width="37%" style="white-space: pre">{escape(shortened(name, 15))}</td>',
            f'<td width="{filled}%" bgcolor="{theme.accent}"></td>' * (filled > 0),
            f'<td width="{45 - filled}%" bgcolor="{theme.grid}"></td>' * (filled < 45),
            f'<td width="18%" align="right" style="white-space: pre">{share:.3f}</td>',
        ]
        row = "".join(cells)
        return (
            f'<table width="98%" cellspacing="0" style="margin: 0 0 3px 0"><tr>{row}</tr></table>'
        )


def _cells(texts: Sequence[str], style: str, emphasis: int) -> str:
    cells = ""
    for index, text in enumerate(texts):
        own = f"white-space: pre; {style}{'font-weight: 600' if index == emphasis else ''}"
        side, gap = ("right", "  ") if index else ("left", "")
        cells += f'<td align="{side}" style="{own}">{gap}{escape(text)}</td>'
    return f"<tr>{cells}</tr>"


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
