"""Steps through an iterative model's run."""

from collections.abc import Callable

from PySide6.QtCore import QElapsedTimer, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QBoxLayout, QFrame

from playground.core.messages import tr, tr_later
from playground.engine.experiment import Experiment
from playground.engine.scene.timeline import Timeline, has_timeline
from playground.ui.keys import bindings, with_key
from playground.ui.lessons.withheld import withholds
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    FittedLabel,
    Slider,
    boxed,
    column,
    configured,
    keep_icon,
    label,
    row,
    set_icon,
    tip,
    tool_button,
)
from playground.ui.widgets.visibility import set_shown

_SLOWEST_MS, _FASTEST_MS, _WHOLE_RUN_MS = 700, 40, 20_000
# A run of more steps plays by the clock, and skips those that there is no time to draw.
_MANY_STEPS, _LONGEST_SKIP_MS = 200, 250
_GAP_MS = 25  # after each of its pictures, or charts would get no time to follow


def _place(experiment: Experiment) -> tuple[object, ...]:
    """Which run is on show, and where in it, whatever the points."""
    return experiment.model, experiment.step, experiment.fold


class Player(QFrame):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.playing = False
        self._timeline = Timeline()
        self._known = store.experiment
        self._held = False  # whether the hand has hold of the run itself, and not of its points
        self._since_step = QElapsedTimer()
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        add = self._action
        self.first = add(tr("To the start"), "skip-backward", "Home", lambda: self._go(0))
        self.back = add(tr("Step back"), "step-backward", ",", lambda: self.step(-1))
        self.play = add(tr("Play or pause"), "", "Space", self._toggle)
        self.forward = add(tr("Step forward"), "step-forward", ".", lambda: self.step(1))
        self.last = add(tr("To the end"), "skip-forward", "End", lambda: self._go(self._end))
        self.scrubber = Slider(tr(tr_later("Step", "of a run")), store, self._go)
        self.position = label(name="help")
        self.caption = FittedLabel()
        buttons = row(None, *map(tool_button, self.actions()), None, spacing=2)
        self._controls = boxed(column(buttons, self.scrubber, spacing=0))
        self.words = column(self.position, self.caption, spacing=0)
        self._layout = column(self._controls, self.words)
        self._layout.setStretch(1, 1)
        self.setLayout(self._layout)
        self.stack(True)

        store.adjusted.connect(self._follow)
        store.changed.connect(self._notice_hand)
        store.gesture_ended.connect(self._let_go)
        store.reported.connect(self._refresh)
        store.look_changed.connect(self._show_play_icon)
        store.history_moved.connect(self.pause)
        self._show_play_icon()
        self._follow()

    def stack(self, stacked: bool, captioned: bool = True) -> None:
        """The caption under the buttons, or beside them, unless it has been put elsewhere."""
        ways = QBoxLayout.Direction
        self._layout.setDirection(ways.TopToBottom if stacked else ways.LeftToRight)
        self._layout.setSpacing(0 if stacked else 10)
        self._layout.setContentsMargins(10, 6 * stacked, 10, 6 * stacked)
        self.position.setVisible(stacked)
        under, align = stacked and captioned, Qt.AlignmentFlag
        self.caption.setAlignment(align.AlignTop if under else align.AlignVCenter)
        self.caption.setFixedHeight(round((62 if under else 47) * self._store.look.scale))
        configured(self, objectName="panel" if stacked else "bare").style().polish(self)

    def _action(self, title: str, icon: str, key: str, act: Callable[[], None]) -> QAction:
        action = QAction(title, self, toolTip=with_key(title, key))
        action.setShortcuts(bindings(key))
        action.triggered.connect(act)
        if icon:
            keep_icon(action, icon, self._store)
        self.addAction(action)
        return action

    @property
    def _end(self) -> int:
        return self._timeline.last

    @property
    def _now(self) -> int:
        return self._timeline.now(self._store.experiment)

    def _show(self, step: int, by_clock: bool = False) -> None:
        # The clock's steps undo with what the user did last: pressing Play, or an edit since.
        change = self._store.amend if by_clock else self._store.apply
        change(self._go_unnoticed, step)
        if step >= self._end:
            self.pause()

    def _go_unnoticed(self, experiment: Experiment, step: int) -> Experiment:
        self._known = self._timeline.go(experiment, step)
        return self._known

    def _notice_hand(self) -> None:
        """Dragging a centre, or along a chart of steps, says where the run is to be."""
        before, now = self._known, self._store.experiment
        self._known = now
        moved = _place(before) != _place(now)
        self._held |= self._store.in_gesture and moved and before.data is now.data

    def _let_go(self) -> None:
        self._held = False

    def _go(self, step: int) -> None:
        self.pause()
        self._show(step)

    def step(self, by: int) -> None:
        self._go(self._now + by)

    def _toggle(self) -> None:
        if self.playing:
            self.pause()
        elif self._end > 0:
            self.playing = True
            each = min(_WHOLE_RUN_MS // self._end, _SLOWEST_MS)
            self._timer.start(_FASTEST_MS if self._end > _MANY_STEPS else each)
            self._since_step.start()
            self._show_play_icon()
            self._show(0 if self._now == self._end else self._now + 1)

    def pause(self) -> None:
        if self.playing:
            self.playing = False
            self._timer.stop()
            self._show_play_icon()

    def _tick(self) -> None:
        """It waits for the last step to be on show, though the points may have moved since."""
        report, now = self._store.report, self._store.experiment
        if report is None or self._held:
            return
        shown = report.experiment
        if shown is now or (self._store.in_gesture and _place(shown) == _place(now)):
            self._show(self._now + self._steps_due(), by_clock=True)

    def _steps_due(self) -> int:
        passed = min(self._since_step.restart(), _LONGEST_SKIP_MS)
        each = min(_WHOLE_RUN_MS / max(self._end, 1), _FASTEST_MS)
        return max(round(passed / each), 1) if self._end > _MANY_STEPS else 1

    def _follow(self) -> None:
        experiment = self._store.experiment
        midway = experiment.step is not None or experiment.fold is not None
        wanted = has_timeline(experiment) and (midway or self._store.offers("player"))
        wanted = wanted and not withholds(self._store, "player")
        set_shown(self, wanted)
        self.caption.setVisible(wanted)
        if experiment.step is None and experiment.fold is None:
            self.pause()

    def _show_play_icon(self) -> None:
        set_icon(self.play, "pause" if self.playing else "play", self._store)

    def _refresh(self) -> None:
        if self._store.report is not None and self._store.report.draft:  # it has no steps
            self.caption.setText("")
            return
        self._timeline = Timeline.of(self._store.report)
        now, end = self._now, self._end
        if self.playing and end > _MANY_STEPS and not self._store.in_gesture:
            self._timer.start(_GAP_MS)
        self.scrubber.show_position(now, end)
        self.scrubber.setEnabled(end > 0)
        self.play.setEnabled(end > 0)
        for action in (self.first, self.back):
            action.setEnabled(now > 0)
        for action in (self.forward, self.last):
            action.setEnabled(now < end)
        self.position.setText(self._timeline.position)
        self.caption.setText(self._timeline.caption)
        self.caption.setToolTip(tip(self.caption.text()))
