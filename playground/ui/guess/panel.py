"""The user's own fit, beside the model's."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QToolButton, QWidget

from playground.core.data.names import shown_classes
from playground.core.messages import tr, tr_later
from playground.core.text import listed_numbers, number, quoted, subscript
from playground.engine.edits import set_test_share
from playground.engine.experiment import Experiment
from playground.engine.guess import edits, rules
from playground.engine.guess.judging import Judged
from playground.engine.guess.state import Guess
from playground.engine.headlines import ERROR_NAMES, NO_FIGURE, headlines
from playground.engine.notices import Notice
from playground.models import LinearInWeights
from playground.ui.guess.door import Door
from playground.ui.guess.tools import TOOL_FOR
from playground.ui.keys import with_key
from playground.ui.panels.more import MorePanel
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    Chooser,
    FittedLabel,
    WrappedButton,
    column,
    configured,
    icon_button,
    keep_icon,
    label,
    row,
)
from playground.ui.widgets.fitted_text import unbroken
from playground.ui.workers.worker import single_shot

_STARTS: dict[str, Callable[[Experiment], Experiment]] = {
    "weights": edits.start_weights,
    "line": edits.start_line,
    "curve": edits.start_curve,
    "boundary": edits.start_boundary,
}
_hold_out = partial(set_test_share, share=0.3)
_NO_TEST_POINTS = tr_later(
    "There are no test points. Hold some out, or place some with Point and Test."
)
_MOST_WEIGHTS_SHOWN = 6


class GuessPanel(QFrame):
    """It is hidden, and takes no room, while there is no guess."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        configured(self, objectName="panel", visible=False)
        self._store = store
        self._kind = ""  # of the guess on show
        self._be = self._command(tr("Be the model"), "G", partial(self._toggle, False), True)
        self._be.setToolTip(with_key(tr("Fit the points by hand, and compare your errors"), "G"))
        keep_icon(self._be, "gesture-tap", store)
        self._draw = self._command(
            tr("Draw a fit freehand"), "Y", partial(self._toggle, True), True
        )
        self._reveal = self._command(tr("Show my test error"), "Shift+Y", self._show_test_error)
        swap = partial(store.apply, edits.swap_sides)
        self._swap = self._command(tr("Swap my line's sides"), "Shift+G", swap)
        self._hold_out = self._command(tr("Hold out 30 %"), "", partial(store.apply, _hold_out))
        self.commands = [self._be, self._draw, self._reveal, self._swap]  # for the menus

        self._hand = self._small(tr("Work on your fit"), "gesture-tap", self._take_tool)
        self._hand.defaultAction().setCheckable(True)
        again = self._small(tr("Start your fit again"), "restart", self._start_again)
        close = self._close = self._small(
            tr("Stop being the model"), "close", partial(store.apply, edits.stop)
        )
        top = row(
            label(tr("Be the model"), "strong", wrap=True), self._hand, again, close, spacing=1
        )
        top.setStretch(0, 1)
        self._way = Chooser(tr("What you fit"), self._start)
        self._rival = label(name="help")
        self.cells = {
            (who, role): label(name="strong" if who == "you" else "")
            for who in ("you", "model")
            for role in ("train", "test")
        }
        self.note = FittedLabel("help")
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._buttons = {
            action: WrappedButton(action.trigger)
            for action in (self._swap, self._reveal, self._hold_out)
        }
        for action, button in self._buttons.items():
            button.show_text(action.text())
        buttons = self._buttons.values()
        self.setLayout(column(top, self._way, self._table(), self.note, *buttons, margin=10))

        store.adjusted.connect(self._follow)
        store.reported.connect(self._show_errors)
        store.brush_changed.connect(self._show_tool)
        store.gesture_ended.connect(self._offer_test_error)
        placed = single_shot(self, 0)  # by then the window has been laid out
        placed.timeout.connect(self._make_door)
        placed.start()
        self._follow()

    def _command(
        self, title: str, key: str, act: Callable[[], object], checkable: bool = False
    ) -> QAction:
        action = QAction(title, self, checkable=checkable, shortcut=QKeySequence(key))
        action.triggered.connect(lambda: act())
        return action

    def _small(self, title: str, icon: str, act: Callable[[], object]) -> QToolButton:
        button = icon_button(self._store, title, icon, act)
        return configured(button, iconSize=QSize(16, 16), objectName="tight")

    def _table(self) -> QGridLayout:
        """Its columns keep their widths, whatever the figures."""
        grid = QGridLayout()
        self._names: dict[str, QWidget] = {}
        grid.setVerticalSpacing(2)
        heads = {"you": label(tr("You"), "help"), "model": self._rival}
        for line, role in enumerate(("train", "test"), 1):
            self._names[role] = label(tr(ERROR_NAMES[role]))
            grid.addWidget(self._names[role], line, 0)
        for place, (who, head) in enumerate(heads.items(), 1):
            grid.setColumnStretch(place, 1)
            for line, cell in enumerate((head, self.cells[who, "train"], self.cells[who, "test"])):
                cell.setAlignment(Qt.AlignmentFlag.AlignRight)
                cell.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                grid.addWidget(cell, line, place)
        return grid

    def _make_door(self) -> None:
        if (more := self.window().findChild(MorePanel)) is not None:
            Door(self._store, self._be, more)

    @property
    def _in_hand(self) -> bool:
        return bool(self._kind) and self._store.brush.tool == TOOL_FOR[self._kind].name

    def _toggle(self, freehand: bool) -> None:
        """A key starts its kind of guess, goes back to it from another tool, or else ends it."""
        self._store.end_gesture()
        if not self._kind or (self._kind == "curve") != freehand:
            self._store.apply(edits.start_curve if freehand else edits.start)
        elif self._in_hand:
            self._store.apply(edits.stop)
        else:
            self._take_tool()
        self._follow()  # which also takes the tick off a command that was refused

    def _start(self, way: str) -> None:
        if way != self._current_way():
            self._store.apply(_STARTS[way])
        self._take_tool()
        self._follow()

    def _start_again(self) -> None:
        self._store.apply(_STARTS[self._kind])
        self._take_tool()

    def _take_tool(self) -> None:
        if self._kind:
            self._store.set_brush(tool=TOOL_FOR[self._kind].name)

    def _show_tool(self) -> None:
        self._hand.defaultAction().setChecked(self._in_hand)

    def _current_way(self) -> str:
        is_line = self._kind == "weights" and edits.is_line(self._store.experiment)
        return "line" if is_line else self._kind

    def _follow(self) -> None:
        experiment = self._store.experiment
        guess = rules.active_guess(experiment)
        kind = guess.kind if guess else ""
        if kind != self._kind:
            self._kind = kind
            self._take_tool()
        self._draw.setEnabled(rules.takes_curve(experiment))
        self._draw.setChecked(kind == "curve")
        self._be.setEnabled(rules.takes_curve(experiment) or rules.takes_boundary(experiment))
        self._be.setChecked(kind in ("weights", "boundary"))
        self._swap.setEnabled(kind == "boundary")
        secret = bool(guess and rules.is_secret(guess) and guess.points)
        self._reveal.setEnabled(secret and not self._store.in_challenge)
        self.setVisible(guess is not None)
        if guess is None:
            return
        ways = {"line": tr("A straight line"), "curve": tr("A freehand curve")}
        if rules.weight_count(experiment) and not edits.is_line(experiment):
            ways = {"weights": tr("The model's weights"), **ways}
        self._way.offer(ways.items(), self._current_way())
        self._way.setVisible(kind != "boundary" and self._store.focus is None)
        self._close.setVisible(self._store.focus is None)
        model = experiment.model
        best = kind == "weights" and isinstance(model, LinearInWeights) and not model.penalised
        self._rival.setText(tr("Best fit") if best else tr("Model"))
        self.note.setFixedHeight(3 * self.note.fontMetrics().lineSpacing() + 2)
        self.note.setText(_note(experiment, guess))
        # A lesson may come before weights are taught, and names them only beside their chart.
        unnamed = kind == "weights" and experiment.display.stage != "chart"
        self.note.setVisible(not (unnamed and self._store.focus is not None))
        store = self._store  # a lesson's step leaves out a score that it has not brought in
        untold = store.focus is not None and store.rules is None and experiment.display.hide_test
        for cell in (self._names["test"], self.cells["you", "test"], self.cells["model", "test"]):
            cell.setVisible(not untold)
        self._offer_buttons(experiment)
        self._show_errors()

    def _offer_buttons(self, experiment: Experiment) -> None:
        tested = experiment.has_test_points
        self._buttons[self._hold_out].setVisible(not tested and self._store.offers("data"))
        self._buttons[self._swap].setVisible(self._kind == "boundary")
        self._buttons[self._reveal].setVisible(
            self._kind == "curve" and tested and self._store.rules is None
        )
        self._buttons[self._reveal].setEnabled(self._reveal.isEnabled())

    def _offer_test_error(self) -> None:
        """Under the canvas, since in a small window the panel's button is out of sight."""
        if self._reveal.isEnabled() and self._store.experiment.has_test_points:
            text = tr("Draw over a part to change it, or see how it does on new points.")
            self._store.notice_posted.emit(Notice("hint", text, self._reveal.text(), edits.reveal))

    def _show_test_error(self) -> None:
        if self._store.experiment.has_test_points:
            self._store.apply(edits.reveal)
        else:
            notice = Notice("hint", tr(_NO_TEST_POINTS), self._hold_out.text(), _hold_out)
            self._store.notice_posted.emit(notice)

    def _show_errors(self) -> None:
        if not self._kind:
            return
        pictures = self._store.pictures
        judged: Judged | None = pictures[0].guess.judged if pictures and pictures[0].guess else None
        lines = {"you": judged.headlines(), "model": headlines(judged.report)} if judged else {}
        for (who, role), cell in self.cells.items():
            cell.setText(lines[who][role].value if lines else NO_FIGURE)
            cell.setToolTip(lines[who][role].footnote if lines else "")


def _note(experiment: Experiment, guess: Guess) -> str:
    if guess.kind == "boundary":
        return _sides(experiment, guess)
    if guess.kind == "weights":
        shown = enumerate(guess.weights[:_MOST_WEIGHTS_SHOWN])
        terms = [unbroken(f"w{subscript(j)} = {number(weight, 3)}") for j, weight in shown]
        return listed_numbers(terms + ["…"] * (len(guess.weights) > len(terms)))
    if not experiment.has_test_points:
        return tr(_NO_TEST_POINTS)
    if rules.is_secret(guess):
        return tr("The test points, the truth and the model's fit are hidden while you draw.")
    if experiment.display.hide_test:
        return tr("Test errors are hidden.")
    return tr("Your curve is now judged on points that you did not see.")


def _sides(experiment: Experiment, guess: Guess) -> str:
    (x0, y0), (x1, y1) = guess.points
    # Looking rightwards, the left side is above. Looking upwards, it is to the left.
    sides = guess.sides if (x0, y0) < (x1, y1) else guess.sides[::-1]
    first, second = (quoted(shown_classes(experiment.data)[side], 16) for side in sides)
    if x0 == x1:
        return tr("Left of your line is {first}, and right {second}.", first=first, second=second)
    return tr("Above your line is {first}, and below it {second}.", first=first, second=second)
