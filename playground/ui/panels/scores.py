"""The errors, in large type."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from playground.engine.headlines import Headline, headlines
from playground.ui.fitter import Fitter
from playground.ui.store import Store
from playground.ui.widgets import configured, row


class Tile(QWidget):
    """A title, a figure and a footnote, each shrunk if need be so that none is ever cut off."""

    def __init__(self, store: Store, role: str) -> None:
        super().__init__()
        self._store, self._role = store, role
        self.headline, self._stale = Headline("", "", ""), False
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_headline(self, headline: Headline, stale: bool = False) -> None:
        self.setFixedHeight(round(70 * self._store.look.scale))
        if (headline, stale) != (self.headline, self._stale):
            self.headline, self._stale = headline, stale
            self.setAccessibleName(f"{headline.title} {headline.value}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        look, headline = self._store.look, self.headline
        lines = (
            (headline.title, 13, self._role, 0.0, 0.26),
            (headline.value, 29, self._role, 0.24, 0.52),
            (headline.footnote, 11.5, "muted", 0.76, 0.24),
        )
        with QPainter(self) as painter:
            painter.setOpacity(0.4 if self._stale else 1.0)
            for text, size, colour, top, height in lines:
                font = self.font()
                font.setBold(size > 20)
                font.setPixelSize(round(size * look.scale))
                excess = QFontMetrics(font).horizontalAdvance(text) / max(1, self.width() - 6)
                font.setPixelSize(max(1, int(font.pixelSize() / max(1.0, excess))))
                painter.setFont(font)
                painter.setPen(look.colour(colour))
                box = 0, round(top * self.height()), self.width(), round(height * self.height())
                painter.drawText(*box, Qt.AlignmentFlag.AlignCenter, text)


class ScorePanel(QFrame):
    def __init__(self, store: Store, fitter: Fitter) -> None:
        super().__init__()
        configured(self, objectName="card")
        self._store, self._fitter = store, fitter
        self.tiles = {role: Tile(store, role) for role in ("train", "test")}
        self.setLayout(row(*self.tiles.values(), spacing=2, margin=6))
        for signal in (store.reported, store.look_changed, fitter.slow_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        for role, headline in headlines(self._store.report).items():
            self.tiles[role].show_headline(headline, stale=self._fitter.slow)
