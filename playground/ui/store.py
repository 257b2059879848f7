"""The one place that holds the experiment, its history, and what the hand is set to do."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from playground.core.errors import PlaygroundError
from playground.engine.evaluate import Notice, Report
from playground.engine.experiment import Experiment
from playground.ui.drawing.look import Look

_MOST_STEPS = 500
_MOST_BYTES = 300_000_000


@dataclass(frozen=True)
class Brush:
    """What a press on the canvas does. It is no part of the experiment."""

    tool: str = "point"
    label: int = 0
    test: bool = False


class Store(QObject):
    changed = Signal()  # the experiment
    reported = Signal()  # the report
    brush_changed = Signal()
    look_changed = Signal()
    said = Signal(object)  # a Notice about something that the user just tried
    gesture_ended = Signal()
    travelled = Signal()  # by undo or redo

    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.experiment = experiment
        self.report: Report | None = None
        self.brush = Brush()
        self.look = Look()
        self._past: list[Experiment] = []
        self._future: list[Experiment] = []
        self._gesture: object | None = None
        self._recorded: object | None = None  # the gesture that made the last undo step

    def apply(self, edit: Callable[..., Experiment], *args: Any, run: object | None = None) -> bool:
        """Make an edit. Those of one gesture, or in a row with the same `run`, undo as one."""
        try:
            edited = edit(self.experiment, *args)
        except PlaygroundError as refusal:
            self.refuse(str(refusal))
            return False
        if edited != self.experiment:
            gesture = run or self._gesture
            if gesture is None or gesture is not self._recorded:
                self._remember(self.experiment)
            self._recorded = gesture
            self._future.clear()
            self._become(edited)
        return True

    def refuse(self, why: str) -> None:
        self.said.emit(Notice("error", why))

    @property
    def in_gesture(self) -> bool:
        return self._gesture is not None

    def begin_gesture(self) -> None:
        self._gesture = object()

    def end_gesture(self) -> None:
        self._gesture = None
        self.gesture_ended.emit()

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def set_brush(self, **changes: Any) -> None:
        self.brush = replace(self.brush, **changes)
        self.brush_changed.emit()

    def set_look(self, **changes: Any) -> None:
        self.look = replace(self.look, **changes)
        self.look_changed.emit()

    def publish(self, report: Report) -> None:
        self.report = report
        self.reported.emit()

    def _travel(self, source: list[Experiment], destination: list[Experiment]) -> None:
        if source:
            destination.append(self.experiment)
            self._recorded = None
            self.travelled.emit()
            self._become(source.pop())

    def _become(self, experiment: Experiment) -> None:
        self.experiment = experiment
        if self.brush.label >= len(experiment.data.classes):
            self.set_brush(label=0)
        self.changed.emit()

    def _remember(self, experiment: Experiment) -> None:
        self._past.append(experiment)
        tables = {id(e.data.values): e.data.values.nbytes for e in self._past}
        # A few steps are kept whatever they weigh.
        heavy = sum(tables.values()) > _MOST_BYTES and len(self._past) > 5
        if heavy or len(self._past) > _MOST_STEPS:
            del self._past[: 2 if heavy else 1]
