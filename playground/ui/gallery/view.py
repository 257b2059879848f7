"""A page of cards. A click picks one, and a graph in front can be edited in place."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.core.messages import tr
from playground.core.structures.graphs import Graph
from playground.engine import edits
from playground.engine.gallery.cards import Card
from playground.engine.gallery.pair import pick_for_pair, picks_pair
from playground.ui.gallery.cards import graph_frame, paint_card
from playground.ui.gallery.cursor import tell_keys
from playground.ui.gallery.graph_editor import KEYS, GraphEditor, keys_line
from playground.ui.gallery.layout import has_subject, placed_cards
from playground.ui.keys import ENTERS, key_text
from playground.ui.plots.frame import Frame, as_array
from playground.ui.plots.look import Look
from playground.ui.state.store import Store
from playground.ui.widgets.basic import ARROWS, configured

_USUAL = QSize(560, 380)
_MOST_ENLARGED = 1.8
_NOTCH = 120  # of a mouse wheel, in eighths of a degree


@lru_cache(maxsize=4)
def _enlarged(look: Look, scale: float) -> Look:
    return replace(look, scale=scale)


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
        if [card.id for card in cards[:1]] != [card.id for card in self.cards[:1]]:
            self.editor.cursor = None
        self.cards = cards
        self._starts = [start for start in self._starts if start < len(cards)] or [0]
        self.turned.emit()
        self._tell_keys()
        self.update()

    @property
    def look(self) -> Look:
        """Cards and their type grow with the gallery."""
        look = self._store.look
        fits = min(self.width() / _USUAL.width(), self.height() / _USUAL.height())
        return _enlarged(look, max(look.scale, round(min(fits, _MOST_ENLARGED), 1)))

    def page(self) -> list[tuple[Card, QRectF]]:
        return placed_cards(self.cards, self._starts[-1], self.width(), self.height(), self.look)

    def can_turn(self, pages: int) -> bool:
        more = self._starts[-1] + len(self.page()) < len(self.cards)
        return len(self._starts) > 1 if pages < 0 else more

    def turn(self, pages: int) -> None:
        if self.can_turn(pages):
            onward = self._starts[-1] + max(1, len(self.page()) - has_subject(self.cards))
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
                    self.editor.paint(painter, graph_frame(rect, look), self.hasFocus())
                if self.hasFocus() and index == self._focused and self.editor.cursor is None:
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
            compares = experiment.data.objects is not None and has_subject(self.cards)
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

    def _keyed_frame(self) -> Frame | None:
        """That of the graph in front, while the keys edit it."""
        rects = (rect for card, rect in self.page() if self._is_editable(card))
        rect = None if self.editor.cursor is None else next(rects, None)
        return None if rect is None else graph_frame(rect, self.look)

    def _tell_keys(self) -> None:
        if self.hasFocus() and self._keyed_frame():
            tell_keys(self, self._store, keys_line())
        elif self.hasFocus() and self.editor.graph is not None:
            line = tr("Press {key} on the first graph to edit it.", key=key_text("Enter"))
            tell_keys(self, self._store, line)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self._tell_keys()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            plain = not event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if plain and event.key() in KEYS and self._keyed_frame():
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        page = self.page()
        if event.key() in KEYS and (frame := self._keyed_frame()):
            self._tell_keys()  # first, so that a refusal stays on show
            self.editor.press_key(frame, event)
            if self.editor.cursor is None:
                self._tell_keys()
            self.update()
        elif page and event.key() in ARROWS:
            self._focused += sum(ARROWS[event.key()])
            if not 0 <= self._focused < len(page):
                self.turn(-1 if self._focused < 0 else 1)
                self._focused = min(max(self._focused, 0), len(page) - 1)
            self.update()
        elif page and event.key() in ENTERS:
            card = page[min(self._focused, len(page) - 1)][0]
            if self._is_editable(card):
                self.editor.start_keys()
                self._tell_keys()
                self.update()
            else:
                self._pick(card)
        else:
            event.ignore()
