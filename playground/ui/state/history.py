"""Undo and redo, for any immutable value."""

from typing import Generic, TypeVar

T = TypeVar("T")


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
