"""A page of cards. A click picks one, and a graph in front can be edited in place."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.core.messages import tr
from playground.core.structures.graphs import Graph
from playground.core.structures.trees import Tree
from playground.engine import edits
from playground.engine.gallery.cards import Card
from playground.engine.gallery.pair import pick_for_pair, picks_pair
from playground.ui.gallery.cards import graph_frame, paint_card, text_height
from playground.ui.gallery.graph_editor import GraphEditor
from playground.ui.plots.frame import as_array
from playground.ui.plots.look import Look
from playground.ui.state.store import Store
from playground.ui.widgets.basic import ARROWS, configured

_GAP, _THUMBNAIL, _LARGEST, _STRUCTURE = 3, 43, 150, 190  # pixels; the last three are heights
_USUAL = QSize(560, 380)
_MOST_ENLARGED = 1.8
_NOTCH = 120  # of a mouse wheel, in eighths of a degree


@lru_cache(maxsize=4)
def _enlarged(look: Look, scale: float) -> Look:
    return replace(look, scale=scale)


def _grid(count: int, width: float, height: float) -> tuple[int, int]:
    """The columns and rows in which so many squares are largest."""
    grids = ((-(-count // rows), rows) for rows in range(1, min(count, 12) + 1))
    return max(grids, key=lambda grid: min(width / grid[0], height / grid[1]))


class GalleryView(QWidget):
    turned = Signal()

    def __init__(self, store: Store, node_label: Callable[[], str]) -> None:
        super().__init__()
        configured(self, mouseTracking=True, focusPolicy=Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(tr("Examples"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._store, self.editor = store, GraphEditor(self, store, node_label)
        self.cards: Sequence[Card] = ()
        self._starts, self._focused, self._editing = [0], 0, False
        self._scrolled = 0  # towards the next turn of a page
        self._swiped = False

    def show_cards(self, cards: Sequence[Card]) -> None:
        if [card.id for card in cards[:2]] != [card.id for card in self.cards[:2]]:
            self._starts, self._focused = [0], 0
        self.cards = cards
        self._starts = [start for start in self._starts if start < len(cards)] or [0]
        self.turned.emit()
        self.update()

    @property
    def _has_subject(self) -> bool:
        """Whether the first card is what the others are about, and so stays on every page."""
        return [card.leading for card in self.cards[:2]] in ([True], [True, False])

    @property
    def _has_pairs(self) -> bool:
        """Whether a centre recurs, each time beside an example."""
        return len(set(self.cards)) < len(self.cards)

    @property
    def look(self) -> Look:
        """Cards and their type grow with the gallery."""
        look = self._store.look
        fits = min(self.width() / _USUAL.width(), self.height() / _USUAL.height())
        return _enlarged(look, max(look.scale, round(min(fits, _MOST_ENLARGED), 1)))

    def page(self) -> list[tuple[Card, QRectF]]:
        kept = int(self._has_subject)
        cards = [*self.cards[:kept], *self.cards[kept + self._starts[-1] :]]
        if not cards:
            return []
        look = self.look
        width, height = max(self.width() - 2, 1), max(self.height() - 2, 1)
        placed: list[tuple[Card, QRectF]] = []
        if isinstance(cards[0].thing, str):
            top = 1.0
            for card in cards:
                rect = QRectF(1, top, width, text_height(card, width, look))
                if placed and rect.bottom() > height + 1:
                    break
                placed.append((card, rect))
                top = rect.bottom() + card.leading * 2
            return placed
        caption = look.em
        if isinstance(cards[0].thing, Tree | Graph):
            shape = 2.0 if isinstance(cards[0].thing, Tree) else 0.95
            # Whichever grid gives the largest cards, with as many as stay legible.
            count = int(width * height / shape / (_STRUCTURE * look.scale) ** 2)
            columns, rows = _grid(max(2, min(len(self.cards), count)), width / shape, height)
            cell = (width + _GAP) / columns, (height + _GAP) / rows
        else:
            side = _THUMBNAIL * look.scale
            if not self._has_pairs:
                columns, rows = _grid(len(self.cards), width, height / 1.2)
                fits = min((width + _GAP) / columns, (height + _GAP) / rows - caption) - _GAP
                in_a_row = min((width + _GAP) / len(self.cards) - _GAP, height - caption)
                fits = in_a_row if in_a_row >= max(side, 0.8 * fits) else fits
                side = max(side, min(fits, _LARGEST * look.scale))
            cell = side + _GAP, side + caption + _GAP
            # An even number keeps pairs together.
            columns = max(2, int((width + _GAP + 0.01) / cell[0]))
            columns -= columns % 2 * self._has_pairs
            rows = -(-len(self.cards) // columns)
            if not self._has_pairs and rows * cell[1] <= height + _GAP + 0.01:
                columns = -(-len(self.cards) // rows)  # even rows leave no card alone on the last
        place = 0
        for index, card in enumerate(cards):
            if self._has_pairs and index and cards[index - 1].leading and not card.leading:
                place += -place % columns
            down, across = divmod(place, columns)
            if down and (down + 1) * cell[1] > height + _GAP + 0.01:
                break
            corner = 1 + across * cell[0], 1 + down * cell[1]
            placed.append((card, QRectF(*corner, cell[0] - _GAP, cell[1] - _GAP)))
            place += 1
        return placed

    def can_turn(self, pages: int) -> bool:
        more = self._starts[-1] + len(self.page()) < len(self.cards)
        return len(self._starts) > 1 if pages < 0 else more

    def turn(self, pages: int) -> None:
        if self.can_turn(pages):
            onward = self._starts[-1] + max(1, len(self.page()) - self._has_subject)
            self._starts = self._starts[:-1] if pages < 0 else [*self._starts, onward]
            self._focused = 0
            self.turned.emit()
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        look = self.look
        with QPainter(self) as painter:
            for index, (card, rect) in enumerate(self.page()):
                paint_card(painter, card, rect, look)
                if self._is_editable(card):
                    self.editor.paint(painter, graph_frame(rect, look))
                if self.hasFocus() and index == self._focused:
                    painter.fillRect(rect, look.colour("accent", alpha=0.15))

    def _is_editable(self, card: Card) -> bool:
        chosen = self._store.experiment.display.selected == (card.id,)
        return chosen and isinstance(card.thing, Graph) and self.editor.graph is not None

    def _under(self, at: QPointF) -> tuple[Card, QRectF] | None:
        return next(((card, rect) for card, rect in self.page() if rect.contains(at)), None)

    def _pick(self, card: Card) -> None:
        """Beside a chosen string, tree or graph, picking another compares the two."""
        if card.id is not None and picks_pair(self._store.experiment):
            self._store.apply(pick_for_pair, card.id)
        elif card.id is not None:
            experiment = self._store.experiment
            compares = experiment.data.objects is not None and self._has_subject
            self._store.apply(edits.select, *experiment.display.selected[:compares], card.id)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # On macOS a click with Control arrives as a right click, which would delete.
        if event.modifiers() and event.button() == Qt.MouseButton.RightButton:
            return
        if found := self._under(event.position()):
            card, rect = found
            self._editing = self._is_editable(card)
            if self._editing:
                frame = graph_frame(rect, self.look)
                self.editor.press(frame, as_array(event.position()), event.button())
            else:
                self._pick(card)
            self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (found := self._under(event.position())) and self._is_editable(found[0]):
            self.editor.relabel(graph_frame(found[1], self.look), as_array(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._editing and self._store.in_gesture:
            self.editor.move(as_array(event.position()))
        else:
            found = self._under(event.position())
            self._store.point_at(() if not found or found[0].id is None else (found[0].id,))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._editing:
            self._editing = False
            self.editor.release()
            self.update()

    def resizeEvent(self, event: QEvent) -> None:
        self.turned.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self._store.point_at(())

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A notch of a wheel turns one page, and so does a whole swipe on a trackpad."""
        if event.phase() == Qt.ScrollPhase.ScrollBegin:
            self._scrolled, self._swiped = 0, False
        if self._swiped and event.phase() != Qt.ScrollPhase.NoScrollPhase:
            return
        self._scrolled += event.angleDelta().y()
        if abs(self._scrolled) >= _NOTCH:
            self.turn(-1 if self._scrolled > 0 else 1)
            self._scrolled = 0
            self._swiped = True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        page = self.page()
        if page and event.key() in ARROWS:
            self._focused += sum(ARROWS[event.key()])
            if not 0 <= self._focused < len(page):
                self.turn(-1 if self._focused < 0 else 1)
                self._focused = min(max(self._focused, 0), len(page) - 1)
            self.update()
        elif page and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pick(page[min(self._focused, len(page) - 1)][0])
        else:
            event.ignore()
