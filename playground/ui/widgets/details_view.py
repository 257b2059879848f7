"""Formulas, notes, tables and bars as a page. It is painted directly, to keep up with a drag."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QAction, QFont, QFontMetrics, QGuiApplication, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from playground.core.marks import Bars, Detail, Formula, Note, Table
from playground.ui.state.store import Store
from playground.ui.widgets.basic import configured
from playground.ui.widgets.formulas import formula_image

_GAP, _SCROLL_BAR, _SMALLEST_TYPE = 5, 12, 0.75
_RIGHT = Qt.AlignmentFlag.AlignRight

# Its height, and how to paint it between two heights of its own.
Block = tuple[int, Callable[[QPainter, int, int], object]]


@lru_cache(maxsize=2048)
def _advance(text: str, font: str) -> int:
    return _metrics(font).horizontalAdvance(text)


@lru_cache(maxsize=8)
def _metrics(description: str) -> QFontMetrics:
    font = QFont()
    font.fromString(description)
    return QFontMetrics(font)


class _Page(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.blocks: list[Block] = []
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def paintEvent(self, event: QPaintEvent) -> None:
        look, top, dirty = self._store.look, 0, event.rect()
        with QPainter(self) as painter:
            painter.fillRect(dirty, look.colour("paper"))
            for height, paint in self.blocks:
                if top <= dirty.bottom() and top + height >= dirty.top():
                    painter.setPen(look.colour("ink"))
                    paint(painter, dirty.top() - top, dirty.bottom() - top)
                painter.translate(0, height + _GAP)
                top += height + _GAP


class DetailsView(QScrollArea):
    def __init__(self, store: Store, name: str) -> None:
        super().__init__(widgetResizable=True)
        configured(self, accessibleName=name, minimumHeight=40, focusPolicy=Qt.FocusPolicy.TabFocus)
        self._store, self._page = store, _Page(store)
        self.details: Sequence[Detail] = ()
        self.setWidget(self._page)
        copy = QAction("Copy as text", self)
        copy.triggered.connect(lambda: QGuiApplication.clipboard().setText(self.plain_text()))
        self.addAction(copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        store.look_changed.connect(self.lay_out)

    def show_details(self, details: Sequence[Detail]) -> None:
        if details != self.details:
            self.details = details
            self.lay_out()

    def plain_text(self) -> str:
        lines: list[str] = []
        for detail in self.details:
            match detail:
                case Formula(text) | Note(text):
                    lines.append(text)
                case Table(header, rows):
                    lines += map("\t".join, (header, *rows))
                case Bars(bars):
                    lines += (f"{name}\t{share}" for name, share in bars)
        return "\n".join(lines)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange) and self.widget():
            self.lay_out()
        return handled

    def lay_out(self) -> None:
        # The scroll bar's room is always kept, or its coming and going would rewrap the text.
        width = self._widest = max(60, self.width() - _SCROLL_BAR)
        self._page.blocks = [self._block(detail, width) for detail in self.details]
        self._page.setMinimumSize(
            self._widest, sum(height + _GAP for height, _ in self._page.blocks)
        )
        self._page.update()

    def _block(self, detail: Detail, width: int) -> Block:
        look, metrics = self._store.look, self._page.fontMetrics()
        match detail:
            case Formula(latex):
                image = formula_image(
                    latex, look.theme.ink, look.scale, width, self.devicePixelRatioF()
                )
                if image is None:
                    return round(24 * look.scale), lambda *_: None
                height = round(image.deviceIndependentSize().height())
                return height, lambda painter, *_: painter.drawImage(QPoint(), image)
            case Note(text):
                box = metrics.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, text)
                box.setWidth(width)
                return box.height(), lambda painter, *_: painter.drawText(
                    box, Qt.TextFlag.TextWordWrap, text
                )
            case Table():
                return self._table(detail, width)
            case Bars():
                return self._bars(detail, width)

    def _table(self, table: Table, width: int) -> Block:
        """The first column is flush left, and the others flush right."""
        rows, line = (table.header, *table.rows), self._page.fontMetrics().height() + 1
        plain, bold = self._page.font(), self._page.font()
        bold.setWeight(QFont.Weight.DemiBold)
        fonts = plain.toString(), bold.toString()
        widths = [
            max(
                _advance(text, fonts[index == table.emphasis])
                for text in sorted(cells, key=len)[-3:]
            )
            + round(0.6 * line)
            for index, cells in enumerate(zip(*rows, strict=True))
        ]
        shrink = min(1.0, max(width / sum(widths), _SMALLEST_TYPE))
        self._widest = max(self._widest, round(shrink * sum(widths)))
        spare = max(0, width - sum(widths)) // max(1, len(widths) - 1)

        def paint(painter: QPainter, top: int, bottom: int) -> None:
            first, last, end = max(0, int(top / shrink / line)), int(bottom / shrink / line) + 1, 0
            painter.save()
            painter.scale(shrink, shrink)
            for index, cells in enumerate(zip(*rows[first:last], strict=True)):
                end += widths[index] + spare * bool(index)
                painter.setFont(bold if index == table.emphasis else plain)
                for row, text in enumerate(cells, start=first):
                    if row < 2:
                        painter.setPen(self._store.look.colour("ink" if row else "muted"))
                    box = QRect(0, row * line, end if index else width, line)
                    painter.drawText(box, _RIGHT if index else Qt.AlignmentFlag.AlignLeft, text)
            painter.restore()

        return round(len(rows) * line * shrink), paint

    def _bars(self, bars: Bars, width: int) -> Block:
        look, metrics = self._store.look, self._page.fontMetrics()
        line, font = metrics.height() + 3, self._page.font().toString()
        left = min(max((_advance(name, font) for name, _ in bars.rows), default=0), width // 2) + 6
        length = width - left - _advance(" 0.0000", font)

        def paint(painter: QPainter, top: int, bottom: int) -> None:
            for row, (name, share) in enumerate(bars.rows):
                box = QRect(0, row * line, width, line - 3)
                painter.drawText(
                    box, 0, metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, left - 4)
                )
                painter.drawText(box, _RIGHT, f"{share:.3f}")
                for colour, part in (("grid", 1.0), ("accent", min(max(share, 0), 1))):
                    painter.fillRect(
                        left, box.top() + 1, round(part * length), line - 4, look.colour(colour)
                    )

        return len(bars.rows) * line, paint
