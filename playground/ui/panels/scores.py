"""The errors, in large type."""

import re
from dataclasses import astuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QFont, QFontMetrics, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.engine.headlines import Headline, headlines, validation_headline
from playground.engine.validation.cross_validation import validate
from playground.ui.state.store import Store
from playground.ui.widgets.basic import column, configured, row, set_icon, tip, tool_button
from playground.ui.workers.fitter import Fitter
from playground.ui.workers.studies import StudyRunner

# Each line's size in pixels, and its top and height as shares of the tile.
_LINES = (13, 0.0, 0.22), (29, 0.19, 0.43), (11.5, 0.61, 0.2), (11.5, 0.8, 0.2)


class Tile(QWidget):
    """A title, a figure and a footnote. Tiles side by side shrink alike, so none is cut off."""

    def __init__(self, store: Store, role: str, tiles: dict[str, "Tile"]) -> None:
        super().__init__()
        self._store, self._role, self._tiles = store, role, tiles
        self.headline, self._stale = Headline("", "", ""), False
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_headline(self, headline: Headline, stale: bool = False) -> None:
        self.setFixedHeight(round(84 * self._store.look.scale))
        if (headline, stale) != (self.headline, self._stale):
            # Digits are all of one width, so most changes leave the other tiles' type as it is.
            shapes = {re.sub(r"\d", "0", repr(each)) for each in (headline, self.headline)}
            self.headline, self._stale = headline, stale
            self.setAccessibleName(f"{headline.title} {headline.value}")
            for tile in self._tiles.values() if len(shapes) > 1 else [self]:
                tile.update()

    def lettering(self, line: int) -> tuple[str, QFont]:
        scale, size, font = self._store.look.scale, _LINES[line][0], self.font()
        font.setBold(size > 20)
        font.setPixelSize(round(size * scale))
        shown = {
            role: tile for role, tile in self._tiles.items() if tile.isVisible() or tile is self
        }
        room = max(1, min(tile.width() for tile in shown.values()) - 9 * scale)
        width = QFontMetrics(font).horizontalAdvance
        texts = {role: astuple(tile.headline)[line] for role, tile in shown.items()}
        excess = max(1.0, max(map(width, texts.values())) / room)
        font.setPixelSize(max(1, int(font.pixelSize() / excess)))
        return texts[self._role], font

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setOpacity(0.4 if self._stale else 1.0)
            for line, colour in enumerate((self._role, self._role, "muted", "muted")):
                text, font = self.lettering(line)
                top, height = (round(share * self.height()) for share in _LINES[line][1:])
                painter.setFont(font)
                painter.setPen(self._store.look.colour(colour))
                painter.drawText(0, top, self.width(), height, Qt.AlignmentFlag.AlignCenter, text)


class ScorePanel(QFrame):
    def __init__(self, store: Store, fitter: Fitter, validator: StudyRunner) -> None:
        super().__init__()
        configured(self, objectName="card")
        self._store, self._fitter, self._validator = store, fitter, validator
        self.tiles: dict[str, Tile] = {}
        for role in ("train", "validation", "test"):
            self.tiles[role] = Tile(store, role, self.tiles)
        self.hide_test = QAction("Hide the test error", self, checkable=True)
        self.hide_test.setShortcut(QKeySequence("Ctrl+T"))
        self.hide_test.triggered.connect(
            lambda on: store.apply(lambda e: edits.set_display(e, hide_test=on, cell=None))
        )
        eye = tool_button(self.hide_test)
        eye.setIconSize(QSize(16, 16))
        eye.setObjectName("tight")
        self.setLayout(row(*self.tiles.values(), column(eye, None), spacing=0, margin=5))
        for signal in (store.look_changed, fitter.slow_changed, validator.updated):
            signal.connect(self._refresh)
        store.look_changed.connect(self._show_eye)
        store.changed.connect(self._follow)
        store.reported.connect(self._ask)
        self._show_eye()
        self._follow()
        self._refresh()

    @property
    def _validates(self) -> bool:
        return self._store.offers("validation", "chart")

    def _question(self) -> Experiment | None:
        """None where the fit on show has its own held-out points."""
        experiment = self._store.experiment
        if experiment.fold is not None or experiment.validation.method == "holdout":
            return None
        question = experiment.fit_key()
        return question if experiment.task.validated and self._validates else None

    def _follow(self) -> None:
        experiment, question = self._store.experiment, self._question()
        self._validator.expect((experiment.task, experiment.origin, question is None), question)
        self.tiles["validation"].setVisible(experiment.task.validated and self._validates)
        if experiment.display.hide_test != self._eye_shut:
            self._show_eye()

    def _show_eye(self) -> None:
        self._eye_shut = self._store.experiment.display.hide_test
        self.hide_test.setChecked(self._eye_shut)
        self.hide_test.setToolTip(
            f"{'Reveal' if self._eye_shut else 'Hide'} the test error (Ctrl+T)"
        )
        set_icon(
            self.hide_test, "eye-off-outline" if self._eye_shut else "eye-outline", self._store
        )

    def _ask(self) -> None:
        report = self._store.report
        if report and report.cancelled:
            self._validator.give_up()
        elif (question := self._question()) is not None and report and not report.draft:
            self._validator.ask(lambda: [validate(question)])
        self._refresh()

    def _refresh(self) -> None:
        report, validator = self._store.report, self._validator
        for role, headline in headlines(report).items():
            stale = self._fitter.slow
            if role == "validation" and report and report.trained and self._question():
                headline = validation_headline(report.experiment, validator.answer)
                stale |= validator.stale
                notes = validator.answer.notes if validator.answer else ()
                self.tiles[role].setToolTip(tip(" ".join(notes)))
            self.tiles[role].show_headline(headline, stale)
