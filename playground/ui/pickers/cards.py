"""Cards to choose from, and the popup that holds them."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QAbstractButton,
    QFrame,
    QGridLayout,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from playground.ui.pickers.thumbnails import Sketch, Thumbnail
from playground.ui.plots.look import Look
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    ARROWS,
    Item,
    boxed,
    column,
    configured,
    keep_icon,
    label,
    push_button,
    row,
)

ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter
_MARGIN, _GAP, _SCROLL_BAR = 10, 4, 10


class Card(QAbstractButton):
    """A picture, with a title and a line under it or beside it."""

    beside = 0  # the width for words beside the picture, at ordinary size

    def __init__(
        self,
        store: Store,
        sketch: Sketch,
        title: str,
        line: str,
        chosen: Callable[[], object],
        *more: Item,
    ) -> None:
        super().__init__()
        configured(self, accessibleName=title, accessibleDescription=line)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self._store = store
        self.current = False
        self.picture = Thumbnail(store, sketch)
        self.title = label(title, "strong", wrap=True)
        words = column(self.title, label(line, "help", wrap=True), None, *more, spacing=1)
        parts = self.picture, words
        self.setLayout(
            row(*parts, spacing=8, margin=6) if self.beside else column(*parts, spacing=4, margin=6)
        )
        self.clicked.connect(lambda: self.window().close())
        self.clicked.connect(lambda: chosen())

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._store.look.theme
        strength = 0.16 if self.current or self.isDown() else 0.08 * self.underMouse()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.tint(theme.accent, 1 if self.hasFocus() else strength), 1.5))
            painter.setBrush(theme.tint(theme.accent, strength))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 7, 7)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            super().keyPressEvent(event)
        else:
            event.ignore()


Group = tuple[str, Sequence[Card]]  # a heading, and its cards


def _style_sheet(look: Look) -> str:
    theme = look.theme
    return f"""
    #popup {{ background: {theme.paper}; border: 1px solid {theme.muted}; }}
    #group {{ color: {theme.accent}; font-weight: 600; padding: 2px 6px; }}
    #credit {{ color: {theme.muted}; font-size: {round(10 * look.scale)}px; font-style: italic; }}
    #action {{ color: {theme.accent}; font-weight: 600; font-size: {round(11 * look.scale)}px; }}
    """


def _placed(width: int, height: int, room: QRect, button: QWidget | None) -> QRect:
    """Under its button or else beside it, if it has one."""
    place = QRect(0, 0, width, min(height, room.height()))
    place.moveCenter(room.center())
    if button is not None:
        under = button.mapToGlobal(QPoint(0, button.height() + 3))
        beside = button.mapToGlobal(QPoint(button.width() + 3, 0))
        if under.y() + height > room.bottom() and beside.x() + width <= room.right():
            place.moveTopLeft(beside)
        else:
            place.moveTopLeft(under)
            if height > room.height():  # it scrolls anyway, so it need not cover its button
                place.setBottom(max(room.bottom(), under.y() + room.height() * 3 // 4))
    place.moveRight(min(place.right(), room.right()))
    place.moveBottom(min(place.bottom(), room.bottom()))
    return place


class _Scroll(QScrollArea):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # the keys move the focus, and the view follows that


class CardPopup(QFrame):
    """Groups of cards, which scroll, over a row of buttons, which stays."""

    def __init__(self, window: QWidget, store: Store, name: str, packed: bool = False) -> None:
        """If `packed`, a small group takes the places that the one before it has left free."""
        super().__init__(window, Qt.WindowType.Popup)
        configured(self, objectName="popup", accessibleName=name)
        # A click on the button that opened it then shuts it, and does not open it again.
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self._window, self._packed = window, packed
        self._store = store
        self._arranged: object = None
        self._scroll = _Scroll(widgetResizable=True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._buttons = row(None, margin=_MARGIN)
        self._footer = boxed(self._buttons, "pager")
        self.setLayout(column(self._scroll, self._footer, spacing=0))
        self._footer.hide()
        self.cards: list[Card] = []

    def add_button(self, title: str, icon: str, chosen: Callable[[], object]) -> None:
        button = push_button(title, self.close)
        button.clicked.connect(lambda: chosen())
        keep_icon(button, icon, self._store)
        self._buttons.insertWidget(self._buttons.count() - 1, button)
        self._footer.show()
        button.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A button would take an arrow for Tab, and so Down would lead back to the top."""
        pressed = event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent) and event.key() in ARROWS:
            self.keyPressEvent(event)
            return True
        return False

    def offer(
        self, groups: Sequence[Group], size: tuple[int, int], most: int, beside: QWidget | None
    ) -> None:
        """Opens with up to `most` cards in a row, and pictures of this size."""
        look, window = self._store.look, self._window
        whole = QRect(window.mapToGlobal(QPoint()), window.size())
        room = whole.intersected(window.screen().availableGeometry()).adjusted(8, 8, -8, -8)
        width, height = (round(side * look.scale) for side in size)
        whole_card = width + 12 + round(groups[0][1][0].beside * look.scale)
        pitch, around = whole_card + _GAP, 2 * _MARGIN + _SCROLL_BAR + 2 - _GAP
        fitting = max(1, (room.width() - around) // pitch)
        columns = min(most, fitting, max(len(cards) for _, cards in groups))
        if (groups, columns, look) != self._arranged:
            self._arranged = groups, columns, look
            self._arrange(groups, columns, QSize(width, height), whole_card)
        self.ensurePolished()
        footer = self._footer.sizeHint() * self._footer.isVisibleTo(self)
        across = max(columns * pitch + around, footer.width() + 2)
        self._page.setFixedHeight(self._page.heightForWidth(across - _SCROLL_BAR - 2))
        down, bars = self._page.height() + footer.height() + 2, Qt.ScrollBarPolicy
        scrolls = down > room.height()
        self._scroll.setVerticalScrollBarPolicy(
            bars.ScrollBarAlwaysOn if scrolls else bars.ScrollBarAlwaysOff
        )
        self.setGeometry(_placed(across - _SCROLL_BAR * (not scrolls), down, room, beside))
        self.show()
        self._scroll.verticalScrollBar().setValue(0)
        self._focus(next((card for card in self.cards if card.current), self.cards[0]))

    def _arrange(self, groups: Sequence[Group], columns: int, picture: QSize, width: int) -> None:
        self.setStyleSheet(_style_sheet(self._store.look))
        for card in self.cards:  # the old page would take them with it
            card.setParent(None)
        self.cards = [card for _, cards in groups for card in cards]
        grid, place = QGridLayout(), 0  # each row of cards has one for headings above it
        grid.setSpacing(_GAP)
        grid.setColumnStretch(columns, 1)
        for heading, cards in groups:
            room = -place % columns
            place += 0 if self._packed and len(cards) <= room else room
            down, across = divmod(place, columns)
            grid.addWidget(label(heading, "group"), 2 * down, across, 1, min(len(cards), columns))
            for card in cards:
                card.picture.setFixedSize(picture)
                card.setFixedWidth(width)
                grid.addWidget(card, 2 * (place // columns) + 1, place % columns)
                place += 1
        page = column(grid, margin=_MARGIN)
        page.addStretch(1)
        self._page = boxed(page, "paper")
        self._scroll.setWidget(self._page)

    def _focus(self, button: QWidget) -> None:
        button.setFocus()
        self._scroll.ensureWidgetVisible(button, 0, 30)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrows go to the nearest card that way, and a letter to the next that starts with it."""
        key, now, letter = event.key(), self.focusWidget(), event.text().casefold()
        if key in ENTER and isinstance(now, QAbstractButton):
            now.click()
        elif key in ARROWS and now is not None:
            self._focus(self._neighbour(now, *ARROWS[key]))
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self._focus(self.cards[0 if key in (Qt.Key.Key_Home, Qt.Key.Key_PageUp) else -1])
        elif letter.isalnum():
            after = self.cards.index(now) + 1 if isinstance(now, Card) else 0
            turn = self.cards[after:] + self.cards[:after]
            if found := [card for card in turn if card.accessibleName()[:1].casefold() == letter]:
                self._focus(found[0])
        else:
            super().keyPressEvent(event)

    def _neighbour(self, now: QWidget, right: int, down: int) -> QWidget:
        buttons: list[QWidget] = [*self.cards, *self._footer.findChildren(QAbstractButton)]
        while now not in buttons:  # a button on a card
            now = now.parentWidget() or buttons[0]
        if right:
            return buttons[min(max(buttons.index(now) + right, 0), len(buttons) - 1)]

        def place(button: QWidget) -> tuple[int, int]:
            on_card = isinstance(button, Card)
            return (button.y() if on_card else self._page.height()), button.x()

        y, x = place(now)
        onward = [each for each in buttons if (place(each)[0] - y) * down > 0]
        return min(onward, key=lambda b: (abs(place(b)[0] - y), abs(b.x() - x)), default=now)
