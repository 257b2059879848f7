"""The errors, in large type."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QFont,
    QFontMetrics,
    QGuiApplication,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy, QWidget

from playground.core.messages import tr
from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.engine.headlines import ERROR_NAMES, Headline, headlines, validation_headline
from playground.engine.training import is_validated
from playground.engine.validation.cross_validation import validation_study
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    column,
    configured,
    push_button,
    row,
    set_icon,
    tip,
    tool_button,
)
from playground.ui.widgets.terms import Cue
from playground.ui.workers.fitter import Fitter
from playground.ui.workers.studies import StudyRunner

_HEIGHT, _TITLE, _FIGURE, _FOOTNOTE = 47, 13, 28, 11  # in pixels, at ordinary size
_UPRIGHT_HEIGHT = 58
_LEAST = 11  # a title that would be smaller with its source goes without it
_USUAL_TEST_SHARE, _FEWEST_TO_SPLIT = 0.3, 6
# Figures are set for this one's width, so that their type keeps its size during a drag.
_WIDEST = "88.8 %"


class Tile(QWidget):
    """A title with its footnotes, and beside them a large figure. It is painted, for speed."""

    def __init__(self, store: Store, role: str) -> None:
        super().__init__()
        self._store = store
        self._role = role
        self._stale = False
        self.upright = False  # whether the title stands over the figure, and not beside it
        self.headline = Headline("", "")
        self.eye: QWidget | None = None  # a button that stands after the title
        self.cue = Cue(store, self, self._labels)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def _labels(self) -> tuple[str, ...]:
        return (f"score.{self._role}",)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.cue.take(event)

    mouseMoveEvent = mousePressEvent

    def show_headline(self, headline: Headline, stale: bool = False) -> None:
        self.setFixedHeight(
            round((_UPRIGHT_HEIGHT if self.upright else _HEIGHT) * self._store.look.scale)
        )
        if (headline, stale) != (self.headline, self._stale):
            self.headline = headline
            self._stale = stale
            self.setAccessibleName(f"{headline.title} {headline.value}")
            self.update()

    def lettering(self) -> list[tuple[str, QFont, int]]:
        """The figure, then the lines beside it, with their fonts and heights."""
        line, look = self.headline, self._store.look
        texts = [text for text in (line.value, line.title, line.footnote, line.source) if text]
        eye = self.eye.width() + 2 if self.eye and self.eye.isVisibleTo(self) else 0
        sizes = self.width(), eye, look.scale, self.upright
        if self.upright:
            whole = " · ".join(filter(None, [line.title, line.source]))
            size = _fonts(("", whole), *sizes)[1][0].pixelSize()
            texts = [line.value, whole if size >= _LEAST * look.scale else line.title]
        # Digits are all of one width, so a drag seldom needs new fonts.
        shapes = tuple(re.sub(r"\d", "8", text) for text in texts)
        fonts = _fonts(shapes, *sizes) if line.value else []
        return [(text, *font) for text, font in zip(texts, fonts, strict=False)]

    def place_eye(self) -> None:
        if self.eye and self.eye.isVisibleTo(self) and (lines := self.lettering()[1:]):
            title, font, height = lines[0]
            top = 0 if self.upright else (self.height() - sum(line[2] for line in lines)) // 2
            left = QFontMetrics(font).horizontalAdvance(title) + 2
            self.eye.move(left, max(top + (height - self.eye.height()) // 2, 0))

    def resizeEvent(self, event: QEvent) -> None:
        self.place_eye()

    def paintEvent(self, event: QPaintEvent) -> None:
        lettering, look, align = self.lettering(), self._store.look, Qt.AlignmentFlag
        top = (self.height() - sum(height for *_, height in lettering[1:])) // 2
        top, place = (
            (0, align.AlignBottom) if self.upright else (top, align.AlignRight | align.AlignVCenter)
        )
        with QPainter(self) as painter:
            painter.setOpacity(0.4 if self._stale else 1.0)
            for index, (text, font, height) in enumerate(lettering):
                painter.setPen(look.colour(self._role if index < 2 else "muted"))
                painter.setFont(font)
                if index == 0:
                    painter.drawText(self.rect(), place, text)
                else:
                    painter.drawText(0, top, self.width(), height, 0, text)
                    if index == 1 and self.cue.begin():
                        baseline = top + painter.fontMetrics().ascent()
                        self.cue.paint(painter, self.headline.title, baseline)
                    top += height


def _fitted(texts: Sequence[str], size: float, room: float, bold: bool = False) -> QFont:
    font = QGuiApplication.font()
    font.setBold(bold)
    font.setPixelSize(round(size))
    widest = max(map(QFontMetrics(font).horizontalAdvance, texts), default=0)
    font.setPixelSize(max(1, int(font.pixelSize() * min(1, room / max(widest, 1)))))
    return font


@lru_cache(maxsize=64)
def _fonts(
    texts: Sequence[str], width: int, eye: int, scale: float, upright: bool
) -> list[tuple[QFont, int]]:
    """For a figure, its title and its footnotes. Type shrinks sooner than be cut off."""
    value, title, *notes = texts
    size, share = (1.25 * _FIGURE, 1) if upright else (_FIGURE, 0.55)
    figure = _fitted([value, _WIDEST], size * scale, share * width, bold=True)
    room = width if upright else width - QFontMetrics(figure).horizontalAdvance(value) - 6
    note = _fitted(notes, _FOOTNOTE * scale, room)
    fonts = figure, _fitted([title], _TITLE * scale, room - eye), *[note] * len(notes)
    return [(font, QFontMetrics(font).height()) for font in fonts]


class ScorePanel(QFrame):
    def __init__(self, store: Store, fitter: Fitter, validator: StudyRunner) -> None:
        super().__init__()
        self._store = store
        self._fitter = fitter
        self._validator = validator
        self.tiles = {role: Tile(store, role) for role in ERROR_NAMES}
        self.hide_test = QAction(tr("Hide the test error"), self, checkable=True)
        self.hide_test.setShortcut(QKeySequence("Ctrl+T"))
        self.hide_test.triggered.connect(
            lambda on: store.apply(lambda e: edits.set_display(e, hide_test=on, cell=None))
        )
        self.addAction(self.hide_test)
        self._eye = self.tiles["test"].eye = tool_button(self.hide_test)
        configured(self._eye, iconSize=QSize(16, 16), objectName="tight")
        self._eye.setParent(self.tiles["test"])
        self._eye.hide()
        self._hold_out = push_button(
            tr("Hold out 30 %"),
            partial(store.apply, edits.set_test_share, _USUAL_TEST_SHARE),
            tr("Set some of the points aside, to test the fit on them"),
        )
        self.tiles["test"].setLayout(row(None, self._hold_out, spacing=0))
        self._layout = column(*self.tiles.values(), spacing=0)
        self.setLayout(self._layout)

        for signal in (store.look_changed, fitter.slow_changed, validator.updated):
            signal.connect(self._refresh)
        store.look_changed.connect(self._show_eye)
        store.changed.connect(self._follow)
        store.focus_changed.connect(self._follow)
        store.focus_changed.connect(self._refresh)
        store.reported.connect(self._ask)
        store.published.connect(self._refresh)
        self._show_eye()
        self._follow()
        self.stack(True)

    def stack(self, stacked: bool) -> None:
        """One above another, or side by side."""
        ways = QBoxLayout.Direction
        self._layout.setDirection(ways.TopToBottom if stacked else ways.LeftToRight)
        self._layout.setSpacing(0 if stacked else 12)
        for tile in self.tiles.values():
            tile.upright = not stacked
        self._layout.setContentsMargins(12, 4 * stacked, 12, 4 * stacked)
        configured(self, objectName="panel" if stacked else "bare").style().polish(self)
        self._refresh()

    def enterEvent(self, event: QEvent) -> None:
        self._refresh()

    def leaveEvent(self, event: QEvent) -> None:
        self._refresh()

    @property
    def _validates(self) -> bool:
        store, experiment = self._store, self._store.experiment
        holds_out = experiment.fold is not None or experiment.validation.method == "holdout"
        offered = store.offers("validation", "validation-score", "chart")
        return holds_out or offered or store.rules is not None

    def _question(self) -> Experiment | None:
        """None where the fit on show has its own held-out points."""
        experiment = self._store.experiment
        if experiment.validation.method == "holdout":
            return None
        question = replace(experiment, fold=None).fit_key()
        return question if is_validated(experiment) and self._validates else None

    def _follow(self) -> None:
        experiment, question = self._store.experiment, self._question()
        self._validator.expect((experiment.task, experiment.origin, question is None), question)
        # A lesson's step leaves out the scores that it has not brought in.
        store, display = self._store, experiment.display
        taught, challenge = store.focus is not None, store.rules is not None
        applies = is_validated(experiment) or not (store.presenting or taught)
        withheld = taught and "validation" in display.hidden
        self.tiles["validation"].setVisible(applies and self._validates and not withheld)
        tested = experiment.has_test_points and (challenge or not display.hide_test)
        self.tiles["test"].setVisible(tested or not taught)
        self.hide_test.setEnabled(not challenge)
        if experiment.display.hide_test != self._eye_shut:
            self._show_eye()

    def _show_eye(self) -> None:
        self._eye_shut = self._store.experiment.display.hide_test
        self.hide_test.setChecked(self._eye_shut)
        self.hide_test.setToolTip(
            tr("Reveal the test error") if self._eye_shut else tr("Hide the test error")
        )
        set_icon(
            self.hide_test, "eye-off-outline" if self._eye_shut else "eye-outline", self._store
        )

    def _ask(self) -> None:
        report = self._store.report
        if report and (report.cancelled or report.timed_out):
            self._validator.give_up()
        elif (question := self._question()) is not None and report:
            study = partial(validation_study, question)
            self._validator.ask(study, portable=study)

    def _refresh(self) -> None:
        report, validator = self._store.report, self._validator
        for role, headline in headlines(report).items():
            stale = self._fitter.slow
            if role == "validation" and report and report.trained and self._question():
                pooled = validation_headline(report.experiment, validator.answer)
                in_all = replace(headline, source=tr("all folds: {error}", error=pooled.value))
                headline = pooled if report.experiment.fold is None else in_all
                stale |= validator.stale
                notes = validator.answer.notes if validator.answer else ()
                self.tiles[role].setToolTip(tip(" ".join(notes)))
            elif role == "validation" and not is_validated(self._store.experiment):
                headline = replace(headline, footnote=tr("needs a target"))
            elif role == "test" and self._store.in_challenge:
                headline = replace(headline, footnote=tr("after you commit"))
            self.tiles[role].show_headline(headline, stale)
        tested = report is not None and "test" in report.scores
        enough = report is not None and len(report.split.pool) >= _FEWEST_TO_SPLIT
        offered = self._store.offers("data") and not (self.tiles["test"].upright or self._eye_shut)
        self._hold_out.setVisible(
            offered and enough and not tested and bool(report and report.trained)
        )
        wanted = self._eye_shut or (tested and self.underMouse())
        if (wanted := wanted and self._store.rules is None) == self._eye.isHidden():
            self._eye.adjustSize()
            self._eye.setVisible(wanted)
            self.tiles["test"].update()
        self.tiles["test"].place_eye()
