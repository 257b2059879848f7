"""The one place that holds the experiment, its history, and the chosen tool."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal

from playground.core.arrays import Ints
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.text import valid_text
from playground.engine.charts.base import Place
from playground.engine.charts.layer import ChartLayer
from playground.engine.edits.comparing import with_counterpart_following
from playground.engine.edits.point_edits import carried_on
from playground.engine.edits.renewing import renewed
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.notices import Notice, about_change
from playground.engine.scene.maps import Map
from playground.engine.scene.picture import Picture
from playground.lessons.rules import Rules
from playground.ui.plots.look import Look
from playground.ui.state.changes import (
    only_moved,
    only_selects,
    only_tuned,
    still_of_use,
    still_selected,
)
from playground.ui.state.history import History, trim

_HELD_MS = 25  # the longest that the panels wait for a picture


@dataclass(frozen=True)
class Brush:
    """What a press on the canvas does. It is no part of the experiment."""

    tool: str = "point"
    label: int = 0
    test: bool = False
    radius: float = 26.0  # of every round brush, in pixels at ordinary size
    rate: int = 60  # points that the spray lays down in a second


class Store(QObject):
    """While the hand moves points or a setting, the picture goes first.

    `edited` and `published` always come at once. `adjusted`, `changed` and `reported` then wait
    until the picture is painted, and come in that order.
    """

    edited = Signal()  # the experiment
    published = Signal()  # the pictures
    paint_wanted = Signal()  # now, and not in the next round of events
    changed = Signal()  # the experiment
    # The experiment, in more than where its points lie. Most panels can sit out a drag.
    adjusted = Signal()
    reported = Signal()  # the report
    brush_changed = Signal()
    look_changed = Signal()
    notice_posted = Signal(object)  # a Notice about something that the user just tried
    pointed_changed = Signal()
    pointer_moved = Signal()
    chart_layer_changed = Signal()
    selection_changed = Signal()
    table_changed = Signal()  # whether it is open
    focus_changed = Signal()
    maths_changed = Signal()
    gesture_ended = Signal()
    history_moved = Signal()  # by undo or redo, or into or out of a lesson

    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.experiment = experiment
        self.pictures: list[Picture] = []  # of the experiment's panes, as far as they are fitted
        self.pointed: tuple[int, ...] = ()  # the ids of the points that the mouse is on, anywhere
        self.selection: Ints = np.empty(0, int)  # ascending ids, from the lasso or the table
        self.pointer: Place | None = None  # where the mouse is on the live canvas
        self.chart_layer = ChartLayer()
        self.shows_table = False
        self.brush = Brush()
        self.look = Look()
        self.presenting = False
        self.shows_maths = (
            False  # whether the user has asked for it, by opening the model's insides
        )
        self.focus: frozenset[str] | None = None  # the controls that a lesson shows; None: all
        self.rules: Rules | None = None  # of the challenge on show
        self.in_homework = False
        self.awaits_choice = False  # whether the step on show has a marked question still open
        self._history = History[Experiment]()
        self._aside: tuple[Experiment, History[Experiment]] | None = None  # during a lesson
        self._gesture: object | None = None
        self._holder: QObject | None = None  # the widget that has the gesture
        self._holds = False  # whether the last edit was one that the panels may hear of later
        self._held: set[str] = set()  # the names of the signals that wait
        self._held_until = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._held_until.timeout.connect(self._catch_up)

    @property
    def report(self) -> Report | None:
        return self.pictures[0].report if self.pictures else None

    @property
    def map(self) -> Map | None:
        """Where the report's rows are drawn, if not on a plane."""
        return self.pictures[0].map if self.pictures else None

    def apply(self, edit: Callable[..., Experiment], *args: Any, run: object | None = None) -> bool:
        """Make an edit. Those of one gesture, or in a row with the same `run`, undo as one."""
        try:
            edited = with_counterpart_following(self.experiment, edit(self.experiment, *args))
            if self.awaits_choice and not only_selects(self.experiment, edited):
                raise PlaygroundError(tr("Answer the question first."))
            if self.rules is not None:
                self.rules.check(self.experiment, edited)
        except PlaygroundError as refusal:
            self.refuse(str(refusal))
            return False
        if edited.origin != self.experiment.origin or edited != self.experiment:
            steps = len(self._history.past)
            self._history.record(self.experiment, run or self._gesture)
            if len(self._history.past) > steps:
                trim(self._history.past)
            notice = about_change(self.experiment, edited)
            self._become(edited)
            if notice is not None:
                self._catch_up()  # a later `changed` would take the notice down
                self.notice_posted.emit(notice)
        return True

    def amend(self, edit: Callable[..., Experiment], *args: Any) -> None:
        """Make a change that the user did not ask for just now. It undoes with their last edit."""
        if (edited := edit(self.experiment, *args)) != self.experiment:
            self._become(edited)

    def edit_points(
        self, edit: Callable[..., Experiment], *args: Any, run: object | None = None
    ) -> bool:
        """Like `apply`, but a run that is on show goes on from its step."""

        def carrying_on(experiment: Experiment) -> Experiment:
            edited = edit(experiment, *args)
            return edited if edited is experiment else carried_on(edited, self.report)

        return self.apply(carrying_on, run=run)

    def renew_models(self) -> None:
        """After a plug-in was loaded. This is no edit, so there is nothing to undo."""
        if (experiment := renewed(self.experiment)) is not self.experiment:
            self._become(experiment)

    def refuse(self, why: str) -> None:
        self._catch_up()
        self.notice_posted.emit(Notice("error", valid_text(why)))

    @property
    def in_gesture(self) -> bool:
        return self._gesture is not None

    def begin_gesture(self, widget: QObject) -> None:
        self.end_gesture()
        self._gesture, self._holder = object(), widget
        widget.installEventFilter(self)

    def end_gesture(self) -> None:
        self._holds = False
        self._catch_up()
        if self._holder is not None:
            self._holder.removeEventFilter(self)
            self._gesture = self._holder = None
            self.gesture_ended.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """After any of these, the release of the button may never come."""
        kinds = QEvent.Type
        if event.type() in (kinds.Hide, kinds.WindowDeactivate, kinds.EnabledChange):
            self.end_gesture()
        return False

    @property
    def can_undo(self) -> bool:
        return bool(self._history.past) and not self._committed

    @property
    def can_redo(self) -> bool:
        return bool(self._history.future) and not self._committed

    @property
    def _committed(self) -> bool:
        return self.rules is not None and self.rules.committed

    def undo(self) -> None:
        if self.can_undo:
            self._move_history(back=True)

    def redo(self) -> None:
        if self.can_redo:
            self._move_history(back=False)

    @property
    def in_lesson(self) -> bool:
        return self._aside is not None

    @property
    def in_challenge(self) -> bool:
        """Whether a challenge is on show, and its answer is not yet committed."""
        return self.rules is not None and not self.rules.committed

    @property
    def withholds_test(self) -> bool:
        """Whether the test points must not leave the step. Homework may have further attempts."""
        return self.in_challenge or (self.in_homework and self.rules is not None)

    def allows(self, name: str, panel: str = "") -> bool:
        """Whether no challenge has locked this setting or panel."""
        return self.rules is None or self.rules.allows(name, panel)

    def allows_setting(self, path: str, panel: str) -> bool:
        return self.rules is None or self.rules.allows_setting(path, panel)

    @property
    def own_work(self) -> Experiment:
        """The user's own experiment, also while a lesson has the window."""
        return self._aside[0] if self._aside else self.experiment

    @property
    def history(self) -> list[Experiment]:
        """Every experiment that can still be reached."""
        places = filter(None, [self._aside, (self.experiment, self._history)])
        return [each for now, steps in places for each in (now, *steps.past, *steps.future)]

    def visit(
        self, experiment: Experiment, focus: Iterable[str] | None, rules: Rules | None = None
    ) -> None:
        """Show a lesson's step. The user's own work waits, with its history, for `come_back`."""
        self._aside = self._aside or (self.experiment, self._history)
        self.rules = rules
        self._switch(experiment, History(), focus)

    def come_back(self) -> None:
        if self._aside is not None:
            aside, self._aside = self._aside, None
            self.rules = None
            self._switch(*aside, None)

    def take_over(self, old: "Store") -> None:
        """From a window that this one replaces."""
        self._aside, self.rules = old._aside, old.rules
        self.in_homework, self.awaits_choice = old.in_homework, old.awaits_choice
        self._switch(old.experiment, old._history, old.focus)
        self.set_brush(**vars(old.brush))
        self.select(old.selection)
        self.show_table(old.shows_table)

    def _switch(self, to: Experiment, history: History, focus: Iterable[str] | None) -> None:
        self.history_moved.emit()
        self._history = history
        self.set_focus(focus, to)

    def set_focus(self, focus: Iterable[str] | None, experiment: Experiment | None = None) -> None:
        self.focus = None if focus is None else frozenset(focus)
        self._become(experiment or self.experiment)
        self.focus_changed.emit()

    def offers(self, *names: str) -> bool:
        return self.focus is None or not self.focus.isdisjoint(names)

    def set_brush(self, **changes: Any) -> None:
        before, self.brush = self.brush, replace(self.brush, **changes)
        if before.tool == "lasso" != self.brush.tool:
            self.select(())
        self.brush_changed.emit()

    def set_look(self, **changes: Any) -> None:
        self.look = replace(self.look, **changes)
        self.look_changed.emit()

    def show_maths(self, on: bool) -> None:
        self.shows_maths = on
        self.maths_changed.emit()

    def point_at(self, ids: tuple[int, ...]) -> None:
        if ids != self.pointed:
            self.pointed = ids
            self.pointed_changed.emit()

    def move_pointer(self, xy: Place | None) -> None:
        if xy != self.pointer:
            self.pointer = xy
            self.pointer_moved.emit()

    def show_chart_layer(self, layer: ChartLayer) -> None:
        before, self.chart_layer = self.chart_layer, layer
        if before.marks or layer.marks:
            self.chart_layer_changed.emit()

    def select(self, ids: Ints | tuple[int, ...]) -> None:
        chosen = np.sort(np.asarray(ids, int))
        chosen = chosen[np.diff(chosen, prepend=-1) > 0]  # np.unique takes 30 times as long
        if not np.array_equal(chosen, self.selection):
            self.selection = chosen
            self.selection_changed.emit()

    def show_table(self, on: bool) -> None:
        if on != self.shows_table:
            self.shows_table = on
            self.table_changed.emit()

    def publish(self, pictures: list[Picture]) -> None:
        self.pictures = pictures
        self.published.emit()
        self._tell("reported")
        if self._holds:
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            self.paint_wanted.emit()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)  # the rest
            self._held_until.start(1)

    @property
    def is_behind(self) -> bool:
        return bool(self._held)

    def _tell(self, signal: str) -> None:
        self._held.add(signal)
        if not self._holds:
            self._catch_up()
        elif not self._held_until.isActive():
            self._held_until.start(_HELD_MS)

    def _catch_up(self) -> None:
        self._held_until.stop()
        held, self._held = self._held, set()
        for name in ("adjusted", "changed", "reported"):
            if name in held:
                getattr(self, name).emit()

    def _move_history(self, back: bool) -> None:
        self.history_moved.emit()
        self._become(self._history.move(self.experiment, back))

    def _become(self, experiment: Experiment) -> None:
        experiment = renewed(experiment)  # one from the history may be older than a plug-in
        before, self.experiment = self.experiment, experiment
        self.pictures = still_of_use(self.pictures, before, experiment)
        if len(self.selection):
            self.select(still_selected(self.selection, before, experiment))
        if self.brush.label >= len(experiment.data.classes):
            self.set_brush(label=0)
        moved = self.in_gesture and only_moved(before, experiment)
        self._holds = moved or (self.in_gesture and only_tuned(before, experiment))
        if not moved:
            self._tell("adjusted")
        self.edited.emit()
        self._tell("changed")
