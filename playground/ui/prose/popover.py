"""A term of the glossary, opened beside the word that names it."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QFrame, QWidget

from playground.core.messages import tr
from playground.lessons.glossary import glossary, taught_in
from playground.ui.prose.typesetter import typesetter
from playground.ui.prose.view import ProseView
from playground.ui.state.store import Store
from playground.ui.widgets.basic import column, configured, icon_button, label, row

_WIDTH = 23  # in sizes of type


class TermCard(QFrame):
    """A term's entry. The terms in it open in its place, and a button leads back."""

    def __init__(self, store: Store, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        configured(self, objectName="card")
        self.trail: list[str] = []  # the last is on show
        back = icon_button(store, tr("Back"), "arrow-left", self._go_back)
        self.back = configured(back, iconSize=QSize(16, 16), objectName="tight")
        self.title, self.lesson = label(name="strong", wrap=True), label(name="help", wrap=True)
        self.prose = ProseView(store, "", terms="signal")
        self.prose.term_chosen.connect(self._follow)
        top = row(self.back, self.title)
        top.setStretch(1, 1)
        self.setLayout(column(top, self.prose, self.lesson, None, margin=12))

    def show_term(self, term: str) -> None:
        self.trail = [term]
        self.refresh()

    def _follow(self, term: str) -> None:
        self.trail.append(term)
        self.refresh()

    def _go_back(self) -> None:
        self.trail.pop()
        self.refresh()

    def refresh(self) -> None:
        term = glossary()[self.trail[-1]]
        self.back.setVisible(len(self.trail) > 1)
        self.title.setText(term.title)
        self.prose.show_text(term.text)
        self.lesson.setText(taught_in(term.lesson))
        self.setAccessibleName(term.title)
        self.setAccessibleDescription(self.prose.text())


class TermPopover(TermCard):
    """Esc or a click elsewhere closes it."""

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(store, parent.window())
        self.setWindowFlags(Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        # Or a click that only meant to close it would put a point on the canvas.
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self.setStyleSheet(f"#card {{ border-color: {store.look.theme.muted}; border-radius: 0; }}")
        self._word = QRect()
        typesetter().done.connect(self._place)

    def open(self, term: str, word: QRect) -> None:
        """`word` is on the screen."""
        self._word = word
        self.show_term(term)
        self.show()
        self.setFocus()

    def refresh(self) -> None:
        super().refresh()
        self._place()

    def _place(self) -> None:
        """Under the word, or else over it, and within the window."""
        self.ensurePolished()
        owner, layout = self.parentWidget(), self.layout()
        assert owner and layout
        layout.invalidate()
        width = _WIDTH * self.fontInfo().pixelSize()
        height = layout.totalHeightForWidth(width)
        self.setFixedSize(width, height)
        room = QRect(owner.mapToGlobal(QPoint()), owner.size())
        left = max(room.left() + 4, min(self._word.left() - 12, room.right() - width - 4))
        below, above = self._word.bottom() + 4, self._word.top() - height - 4
        self.move(left, below if below + height < room.bottom() or above < room.top() else above)
