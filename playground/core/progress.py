"""How long computations report progress and get cancelled, without knowing who runs them."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[float | None], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_delegated: ContextVar[float] = ContextVar("delegated", default=0.0)


class Cancelled(BaseException):
    """Raised by a watcher to stop the work. Not an Exception, so that nothing swallows it."""


def checkpoint(done: float | None = None) -> None:
    """Call this in every long loop, with the share of the work done where that is known."""
    if watcher := _watcher.get():
        watcher(done)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Send this thread's checkpoints to `watcher`, which may raise Cancelled."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def part(index: int, count: int) -> Iterator[None]:
    """Count the enclosed work as one of `count` equal parts of the whole."""
    outer = _watcher.get() or (lambda done: None)
    outer(index / count)
    with watched_by(lambda done: outer(None if done is None else (index + done) / count)):
        yield


@contextmanager
def until(condition: Callable[[], bool]) -> Iterator[None]:
    """Leave the enclosed work unfinished, at the first checkpoint where the condition holds."""
    outer, stop = _watcher.get() or (lambda done: None), Cancelled()

    def watch(done: float | None) -> None:
        outer(done)
        if condition():
            raise stop

    try:
        with watched_by(watch):
            yield
    except Cancelled as raised:
        if raised is not stop:
            raise


def work_time() -> float:
    """The seconds that this thread has worked, or has had another work for it."""
    return time.thread_time() + _delegated.get()


def add_work_time(seconds: float) -> None:
    _delegated.set(_delegated.get() + seconds)
