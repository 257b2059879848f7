"""The errors, in large type."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QFontMetrics, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.engine.headlines import Headline, headlines, validation_headline
from playground.engine.validation import validate
from playground.ui.analyst import Analyst
from playground.ui.fitter import Fitter
from playground.ui.store import Store
from playground.ui.widgets import column, configured, row, set_icon, tip, tool_button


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
                room = max(1, self.width() - 9 * look.scale)
                if QFontMetrics(font).horizontalAdvance(text) > 1.2 * room:
                    text = text.removesuffix(" wrong").removeprefix("RMS, ")
                excess = QFontMetrics(font).horizontalAdvance(text) / room
                font.setPixelSize(max(1, int(font.pixelSize() / max(1.0, excess))))
                painter.setFont(font)
                painter.setPen(look.colour(colour))
                box = 0, round(top * self.height()), self.width(), round(height * self.height())
                painter.drawText(*box, Qt.AlignmentFlag.AlignCenter, text)


class ScorePanel(QFrame):
    def __init__(self, store: Store, fitter: Fitter, validator: Analyst) -> None:
        super().__init__()
        configured(self, objectName="card")
        self._store, self._fitter, self._validator = store, fitter, validator
        self.tiles = {role: Tile(store, role) for role in ("train", "validation", "test")}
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
        question = experiment.alone()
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
