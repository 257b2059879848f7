"""The cues by which the panels open a term of the glossary."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QMenu, QToolButton, QWidget

from playground.core.messages import tr
from playground.lessons.glossary import glossary, is_read, term_labelled
from playground.ui.state.store import Store
from playground.ui.widgets.basic import configured, keep_icon, literal
from playground.ui.widgets.fitted_text import lines_of, underline

Labels = Callable[[], Sequence[str]]  # as in `Term.labels`, the most particular first

_AFTER_LAUNCH_MS = 500


def open_term(store: Store, term: str, widget: QWidget, word: QRect) -> None:
    """`word` is its place in the widget."""
    from playground.ui.prose.popover import TermPopover  # which is made of widgets with terms

    TermPopover(store, widget).open(term, word.translated(widget.mapToGlobal(QPoint())))


class Cue:
    """Underlines some words of a widget, and opens their term at a click."""

    def __init__(self, store: Store, widget: QWidget, labels: Labels) -> None:
        self._store, self._widget, self._labels = store, widget, labels
        self.words = QRect()  # empty unless they have a term
        widget.setMouseTracking(True)

    @property
    def term(self) -> str:
        return term_labelled(*self._labels())

    def paint(self, painter: QPainter, text: str, baseline: int) -> None:
        """Under a line of text at the left edge. Call `begin` before the first."""
        metrics = painter.fontMetrics()
        width, muted = metrics.horizontalAdvance(text), self._store.look.theme.muted
        underline(painter, QPointF(0, baseline), width, painter.font(), muted)
        self.words |= QRect(0, baseline - metrics.ascent(), width, metrics.height() + 1)

    def begin(self) -> bool:
        """Whether there is anything to paint. The first screen does not wait for the glossary."""
        self.words = QRect()
        if not is_read():
            QTimer.singleShot(_AFTER_LAUNCH_MS, self._widget, self._read)
        return is_read() and bool(self.term) and self._widget.isEnabled()

    def _read(self) -> None:
        glossary()
        self._widget.update()

    def take(self, event: QMouseEvent) -> None:
        """A move or a press."""
        over, shapes = self.words.contains(event.position().toPoint()), Qt.CursorShape
        self._widget.setCursor(shapes.PointingHandCursor if over else shapes.ArrowCursor)
        event.setAccepted(over and event.button() == Qt.MouseButton.LeftButton)
        if event.isAccepted() and self.term:
            open_term(self._store, self.term, self._widget, self.words)


class TermLabel(QLabel):
    """Plain text, which opens a term once it has a `cue`."""

    cue: Cue | None = None

    def __init__(self, text: str, wrap: bool = False) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.cue and self.cue.begin():
            metrics, lines = (
                self.fontMetrics(),
                lines_of(self.text(), self.font(), self.width() + 1),
            )
            first = (self.height() - len(lines) * metrics.lineSpacing()) // 2 + metrics.ascent()
            with QPainter(self) as painter:
                for index, line in enumerate(lines):
                    self.cue.paint(painter, line, first + index * metrics.lineSpacing())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.cue:
            self.cue.take(event)
        else:
            event.ignore()

    mouseMoveEvent = mousePressEvent


class TermButton(QToolButton):
    """For a title whose click does something else. It shows while the mouse is on its `owner`."""

    def __init__(self, store: Store, owner: QWidget, labels: Labels) -> None:
        super().__init__(owner)
        title = tr("What is this?")
        configured(self, objectName="tight", iconSize=QSize(16, 16), visible=False)
        configured(self, toolTip=title, accessibleName=title, focusPolicy=Qt.FocusPolicy.NoFocus)
        self._store, self._labels, self.owner = store, labels, owner
        keep_icon(self, "help-circle-outline", store)
        self.clicked.connect(self._open)
        owner.installEventFilter(self)

    @property
    def term(self) -> str:
        return term_labelled(*self._labels())

    def _open(self) -> None:
        if self.term:
            open_term(self._store, self.term, self, self.rect())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            entered = event.type() == QEvent.Type.Enter
            self.setVisible(entered and bool(self.term))
        return False


def _terms_on_show(window: QWidget) -> Iterator[tuple[str, QWidget]]:
    for widget in window.findChildren(QWidget):
        if isinstance(widget, TermButton):
            yield widget.term, widget.owner
        elif isinstance(cue := getattr(widget, "cue", None), Cue):
            yield cue.term, widget


def offer_terms(store: Store, window: QWidget) -> None:
    """For the keyboard: a menu of the panels' terms, which starts at the focused control's."""
    found = [(term, at) for term, at in _terms_on_show(window) if term and at.isVisible()]
    found.sort(key=lambda pair: pair[1].mapTo(window, QPoint()).y())
    near = window.focusWidget() or window
    while near is not window and not any(near is at or near.isAncestorOf(at) for _, at in found):
        near = near.parentWidget() or window
    own = next((pair for pair in found if near is pair[1] or near.isAncestorOf(pair[1])), None)
    menu = configured(QMenu(window), accessibleName=tr("Terms"))
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    actions = {}
    for term, at in dict([*found, *filter(None, [own])]).items():
        # Under the title, which is in a widget's first line.
        place = QRect(at.mapTo(window, QPoint()), QSize(1, at.fontMetrics().height()))
        show = partial(open_term, store, term, window, place)
        actions[term] = menu.addAction(literal(glossary()[term].title), show)
    if own is None:
        menu.addAction(tr("No term is on show.")).setEnabled(False)
    anchor = own[1] if own else window
    menu.popup(anchor.mapToGlobal(QPoint()))
    if own:
        menu.setActiveAction(actions[own[0]])
