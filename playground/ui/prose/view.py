"""Marked-up text in the window, and a button that bears some."""

import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QFont,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
)
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy

from playground.lessons import markup
from playground.ui.prose.layout import Layout, laid_out
from playground.ui.prose.typesetter import typesetter, unset
from playground.ui.state.store import Store
from playground.ui.widgets.basic import column, configured
from playground.ui.widgets.terms import open_term

_FIGURE = re.compile(r"[-−]?\d[\d.,]*(?:e[-−+]?\d+)?")
_OPENING_KEYS = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space


class ProseView(QLabel):
    """It has the font and the colour that the style sheet gives a label of its `name`.

    As a label, it gives screen readers its plain text. It paints itself.
    """

    term_chosen = Signal(str, QRect)  # its id, and its place in the view

    def __init__(self, store: Store, name: str = "prose", terms: str = "open") -> None:
        """`terms` is "open" for a popover, "signal" to leave that to the owner, or "plain"."""
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        configured(self, objectName=name, mouseTracking=True)
        self._store, self._linked = store, terms != "plain"
        self.source = ""
        self.ready = True  # whether its formulas are set
        self._layouts: dict[int, Layout] = {}  # by width
        self._held: Layout | None = None  # whose lines stay as they are, during a drag
        self._current = 0  # the link that has the keyboard
        typesetter().done.connect(self._take_formulas)
        store.gesture_ended.connect(self._let_go)
        store.look_changed.connect(self.update)
        if terms == "open":
            self.term_chosen.connect(self._open)

    def show_text(self, text: str) -> None:
        if text == self.source:
            return
        same_words = _FIGURE.sub("", text) == _FIGURE.sub("", self.source)
        holds = same_words and self.ready and self._store.in_gesture
        self._held = (self._held or self.layout_at(self.width())) if holds else None
        self.source = text
        self._current *= same_words
        linked = self._linked and markup.known_terms_in(text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if linked else Qt.FocusPolicy.NoFocus)
        typesetter().prepare([text])
        self._renew()

    def plain_text(self) -> str:
        return markup.plain(self.source)

    def _take_formulas(self) -> None:
        if not (self.ready or unset(self.source)):
            self._renew()

    def _let_go(self) -> None:
        if self._held:
            self._held = None
            self._renew()

    def _renew(self) -> None:
        self.ready = not unset(self.source)
        self._layouts.clear()
        if not self._held:
            self.setText(self.plain_text() if self.ready else self.source)
            self.updateGeometry()
        self.update()

    def layout_at(self, width: int) -> Layout:
        if width not in self._layouts:
            if len(self._layouts) > 8:
                self._layouts.clear()
            font = QFont(self.font())
            font.setPixelSize(self.fontInfo().pixelSize())
            self._layouts[width] = laid_out(self.source, font, width, self._held, self._linked)
        return self._layouts[width]

    def heightForWidth(self, width: int) -> int:
        self.ensurePolished()
        return self.layout_at(width).height

    def sizeHint(self) -> QSize:
        # Each width that a layout asks about costs a layout of the text.
        placed = self.testAttribute(Qt.WidgetAttribute.WA_Resized) and self.window().isVisible()
        width = self.width() if placed else 18 * self.fontInfo().pixelSize()
        return QSize(width, self.heightForWidth(width))

    def minimumSizeHint(self) -> QSize:
        return QSize(4 * self.fontInfo().pixelSize(), 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.ready:  # its words would move when the formulas came
            return
        accent = self._store.look.theme.accent
        ink = self.palette().color(QPalette.ColorRole.WindowText).name()
        with QPainter(self) as painter:
            if self.hasFocus():
                for _, boxes in self.links()[self._current :][:1]:
                    for box in boxes:
                        painter.fillRect(box, self._store.look.colour("accent", alpha=0.18))
            for line in self.layout_at(self.width()).lines:
                line.paint(painter, ink, accent if self._linked else None)

    def links(self) -> list[tuple[str, list[QRectF]]]:
        return self.layout_at(self.width()).links() if self._linked else []

    def _link_at(self, place: QPointF) -> int | None:
        links = enumerate(self.links())
        return next((n for n, (_, boxes) in links if any(b.contains(place) for b in boxes)), None)

    def _choose(self, link: int) -> None:
        term, boxes = self.links()[link]
        self.term_chosen.emit(term, boxes[-1].toRect())

    def _open(self, term: str, place: QRect) -> None:
        open_term(self._store, term, self, place)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._link_at(event.position()) is None:
            self.unsetCursor()
        else:
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        link = self._link_at(event.position())
        if link is not None and event.button() == Qt.MouseButton.LeftButton:
            self._choose(link)
        else:
            event.ignore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() == Qt.FocusReason.TabFocusReason:
            self._current = 0
        elif event.reason() == Qt.FocusReason.BacktabFocusReason:
            self._current = len(self.links()) - 1
        self.update()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab stops at each term."""
        onward = self._current + (1 if forward else -1)
        if not 0 <= onward < len(self.links()):
            return super().focusNextPrevChild(forward)
        self._current = onward
        self.update()
        return True

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FontChange:
            self._layouts = {}
        elif _opens_term(event) and self.links():
            if event.type() == QEvent.Type.KeyPress:
                self._choose(self._current)
            event.accept()
            return True
        return super().event(event)


def _opens_term(event: QEvent) -> bool:
    """Whether it is a key that opens the term in focus, or the offer of that key to shortcuts."""
    pressed = isinstance(event, QKeyEvent) and event.key() in _OPENING_KEYS
    return pressed and event.type() != QEvent.Type.KeyRelease


class ProseButton(QPushButton):
    """A button whose marked-up text runs over as many lines as it needs."""

    def __init__(self, store: Store, clicked: Callable[[], object]) -> None:
        super().__init__()
        configured(self, focusPolicy=Qt.FocusPolicy.TabFocus, objectName="wrapped")
        self.label = ProseView(store, "", terms="plain")
        self.label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(column(self.label, margin=6))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.clicked.connect(lambda: clicked())

    def show_text(self, text: str) -> None:
        self.label.show_text(text)
        self.setAccessibleName(self.label.plain_text())
