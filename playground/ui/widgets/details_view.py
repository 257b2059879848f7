"""Formulas, notes, tables and bars as a page. It is painted directly, to keep up with a drag."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QAction, QGuiApplication, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from playground.core.marks import Bars, Detail, Formula, Note, Table
from playground.core.messages import tr
from playground.core.text import local
from playground.ui.faults import notice_of
from playground.ui.state.store import Store
from playground.ui.widgets.basic import configured
from playground.ui.widgets.detail_blocks import Block, Column
from playground.ui.widgets.formulas import is_set, set_formulas
from playground.ui.workers.worker import Job, Worker

_SCROLL_BAR = 10
# Widths, in heights of the type: of a page that has room to grow, and of a column of it.
_ROOMY, _NARROWEST, _WIDEST, _GUTTER = 33, 17, 28, 2
_TWO_COLUMNS = 2 * _NARROWEST + _GUTTER
# A roomy page's height, likewise. With more to show it scrolls, and its type stays large.
_FEWEST_LINES, _MOST_LINES = 14, 26


@dataclass(frozen=True)
class _Format:
    size: int  # of the type, in pixels
    columns: int = 1
    split: int = 0  # how many details the first of two columns holds
    uneven: bool = False  # whether the first is as narrow as can be, for a wide table in the second


class _Page(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.blocks: list[tuple[QRect, Block]] = []
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def paintEvent(self, event: QPaintEvent) -> None:
        look, dirty = self._store.look, event.rect()
        with QPainter(self) as painter:
            painter.fillRect(dirty, look.colour("paper"))
            for place, block in self.blocks:
                if place.intersects(dirty):
                    painter.resetTransform()
                    painter.translate(place.topLeft())
                    painter.setPen(look.colour("ink"))
                    block.paint(painter, dirty.top() - place.top(), dirty.bottom() - place.top())


class DetailsView(QScrollArea):
    """Given room, it has one or two centred columns, and the largest type that shows it all."""

    def __init__(
        self, store: Store, name: str, grows: bool = True, typesetter: Worker | None = None
    ) -> None:
        super().__init__(widgetResizable=True)
        configured(self, accessibleName=name, minimumHeight=40, focusPolicy=Qt.FocusPolicy.TabFocus)
        self._store = store
        self._grows = grows
        self._typesetter = typesetter
        self.page = _Page(store)
        self.details: Sequence[Detail] = ()
        self.format = _Format(1)
        self._formatted_for: tuple[object, object] = None, None
        self.setWidget(self.page)
        copy = QAction(tr("Copy as text"), self)
        copy.triggered.connect(lambda: QGuiApplication.clipboard().setText(self.plain_text()))
        self.addAction(copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        store.look_changed.connect(self.lay_out)
        store.gesture_ended.connect(self.lay_out)

    def show_details(self, details: Sequence[Detail]) -> None:
        if details != self.details:
            self.details = details
            self.lay_out()
        formulas = [detail.latex for detail in details if isinstance(detail, Formula)]
        if self._typesetter is not None and not all(map(is_set, formulas)):
            job = Job(partial(set_formulas, formulas), lambda _: self.lay_out(), self._fail)
            self._typesetter.submit(job)

    def _fail(self, failure: Exception) -> None:
        self._store.notice_posted.emit(notice_of(failure))

    def plain_text(self) -> str:
        lines: list[str] = []
        for detail in self.details:
            match detail:
                case Formula(text) | Note(text):
                    lines.append(text)
                case Table(header, rows):
                    lines += map("\t".join, (header, *rows))
                case Bars(bars):
                    lines += (f"{name}\t{local(str(share))}" for name, share in bars)
        return "\n".join(lines)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange) and self.widget():
            self.lay_out()
        return handled

    def lay_out(self) -> None:
        """The format outlasts a drag, and any change of the figures alone."""
        usual = self.fontInfo().pixelSize()
        # The scroll bar's room is always kept, or its coming and going would rewrap the text.
        self._width = max(60, self.width() - _SCROLL_BAR)
        self._is_roomy = self._width >= _ROOMY * usual
        room = self.size(), usual
        outline = [_outline(detail) for detail in self.details]
        last_room, last_outline = self._formatted_for
        if room != last_room or (outline != last_outline and not self._store.in_gesture):
            self._formatted_for = room, outline
            self.format = self._best_format(usual)
        self.page.blocks = self._placed(self.format)
        self.page.setMinimumSize(_extent(self.page.blocks))
        self.page.update()

    def _best_format(self, usual: int) -> _Format:
        width = self._width
        if not self._is_roomy:
            return _Format(usual)
        least = max(usual, self._grows * min(self.height() // _MOST_LINES, width // _TWO_COLUMNS))
        most = max(least, self._grows * min(self.height() // _FEWEST_LINES, width // _NARROWEST))
        for size in range(most, least - 1, -1):
            formats = [_Format(size)]
            if len(self.details) > 1 and width >= _TWO_COLUMNS * size:
                even = self._in_two_columns(size)
                formats += even, replace(even, uneven=True)
            for each in formats:
                placed = self._placed(each)
                fits = QRect(0, 0, width, self.height()).contains(QRect(QPoint(), _extent(placed)))
                if fits and not any(block.squeezed for _, block in placed):
                    return each
        return min(formats, key=self._faults)

    def _faults(self, format_: _Format) -> tuple[int, int]:
        """How far it scrolls, and then how much of it is squeezed."""
        placed = self._placed(format_)
        return max(_extent(placed).height(), self.height()), sum(b.squeezed for _, b in placed)

    def _column(self, size: int, count: int) -> Column:
        room = (self._width - (count - 1) * _GUTTER * size - self._is_roomy * size) // count
        width = min(room, _WIDEST * size) if self._is_roomy else room
        return Column(self._store.look, self.font().family(), size, width, room)

    def _in_two_columns(self, size: int) -> _Format:
        """As even as they can be."""
        column = self._column(size, 2)
        ends = list(
            accumulate(sum(b.height + size for b in column.blocks(d)) for d in self.details)
        )
        split = min(range(1, len(ends)), key=lambda n: abs(2 * ends[n - 1] - ends[-1]))
        return _Format(size, 2, split)

    def _placed(self, format_: _Format) -> list[tuple[QRect, Block]]:
        size, split = format_.size, format_.split
        column = self._column(size, format_.columns)
        groups = [self.details[:split], self.details[split:]] if split else [self.details]
        shapes = [column] * len(groups)
        if format_.uneven:
            narrow = min(_NARROWEST * size, column.room)
            shapes = [
                replace(column, width=narrow, room=narrow),
                replace(column, room=2 * column.room - narrow),
            ]
        columns, widths = [], []
        for shape, group in zip(shapes, groups, strict=True):
            columns.append([block for detail in group for block in shape.blocks(detail)])
            widths.append(max([shape.width, *(block.width for block in columns[-1])]))
        roomy = self._is_roomy
        gap = round(size * (0.7 if roomy else 0.5))
        x = max(0, self._width - sum(widths) - (len(widths) - 1) * _GUTTER * size) // 2
        placed = []
        for blocks, width in zip(columns, widths, strict=True):
            y = gap * roomy
            for block in blocks:
                placed.append((QRect(x, y, block.width, block.height), block))
                y += block.height + gap
            x += width + _GUTTER * size
        return placed


def _outline(detail: Detail) -> object:
    """What decides how much room it takes, apart from its figures."""
    match detail:
        case Formula(latex):
            return Formula, is_set(latex)
        case Table(header, rows):
            return len(header), len(rows)
        case Bars(rows):
            return len(rows)
    return Note


def _extent(placed: Sequence[tuple[QRect, Block]]) -> QSize:
    right = max((place.right() for place, _ in placed), default=0)
    return QSize(right + 1, max((place.bottom() for place, _ in placed), default=0) + 1)
