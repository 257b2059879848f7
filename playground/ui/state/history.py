"""Undo and redo, for any immutable value, and how much of it is kept for experiments."""

from typing import Generic, TypeVar

from playground.engine.experiment import Experiment

T = TypeVar("T")
_MOST_STEPS = 500
_MOST_BYTES = 300_000_000


class History(Generic[T]):
    def __init__(self) -> None:
        self.past: list[T] = []
        self.future: list[T] = []
        self._run: object | None = None

    def record(self, before: T, run: object | None = None) -> None:
        """Changes in a row with the same `run` undo as one."""
        if run is None or run != self._run:
            self.past.append(before)
        self._run = run
        self.future.clear()

    def move(self, now: T, back: bool) -> T:
        """The value one step back or forward. There must be one."""
        source, destination = (self.past, self.future) if back else (self.future, self.past)
        destination.append(now)
        self._run = None
        return source.pop()


def trim(past: list[Experiment]) -> None:
    tables = {id(d.values): d.values.nbytes + 24 * len(d) for e in past for d in e.data_sets}
    # A few steps are kept whatever they weigh.
    heavy = sum(tables.values()) > _MOST_BYTES and len(past) > 5
    if heavy or len(past) > _MOST_STEPS:
        del past[: 2 if heavy else 1]
