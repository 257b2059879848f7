"""Runs a long study on another core during a drag, when the frames leave it no time on this one.

It is only ever a shortcut: whatever goes wrong here, the study runs on its own thread instead.
"""

import atexit
import io
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

import numpy as np

from playground.core import messages
from playground.core.processes import start_module
from playground.core.progress import Cancelled, watched_by
from playground.models import Model
from playground.plugins import source_of

Study = Callable[[], Iterable[Any]]

_MOST_BYTES = 50_000_000  # of an array. Sending more would cost more than it saves


class _FieldsOnly(pickle.Pickler):
    """Leaves out what records have cached, which may be large or hold functions."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) and value.nbytes > _MOST_BYTES:
            raise pickle.PicklingError("too large to send")
        if isinstance(value, Model) and source_of(type(value)):
            raise pickle.PicklingError("a plug-in runs only where it was loaded")
        if not is_dataclass(value) or isinstance(value, type):
            return NotImplemented
        state = {field.name: getattr(value, field.name) for field in fields(value)}
        return object.__new__, (type(value),), state


def _pickled(value: object) -> bytes:
    file = io.BytesIO()
    _FieldsOnly(file, pickle.HIGHEST_PROTOCOL).dump(value)
    return file.getvalue()


class SecondProcess:
    """Requests and replies are pickled, over its standard input and output."""

    def __init__(self) -> None:
        self._process = start_module(__name__, stderr=subprocess.DEVNULL)
        self._in_turn = ThreadPoolExecutor(1)
        self._started = self.submit(tuple, 1.0)
        atexit.register(self.close)

    @property
    def ready(self) -> bool:
        return self._started.done() and self._process.poll() is None

    def submit(self, study: Study, most: float) -> Future[tuple[list[Any], float]]:
        """Gives the last answer in a list, and the seconds taken. Past `most`, there is none."""
        return self._in_turn.submit(self._call, study, most)

    def _call(self, study: Study, most: float) -> Any:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        # Pickled twice, so that a request that cannot be read leaves the next one whole.
        pickle.dump((_pickled((study, messages._catalogue)), most), requests)
        requests.flush()
        return pickle.load(replies)

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


@cache
def second_process() -> SecondProcess | None:
    """All windows share one, which starts when it is first wanted."""
    with suppress(OSError):
        return SecondProcess() if sys.executable and (os.cpu_count() or 1) > 1 else None
    return None


def _answer(request: bytes, most: float) -> bytes:
    started = time.process_time()

    def watch(done: float | None) -> None:
        if time.process_time() - started > most:
            raise Cancelled

    with suppress(Exception, Cancelled), watched_by(watch), np.errstate(all="ignore"):
        study, language = pickle.loads(request)
        messages.use_catalogue(language)
        return _pickled((list(study())[-1:], time.process_time() - started))
    return _pickled(([], time.process_time() - started))


def _serve() -> None:
    """Until the window's process closes the pipe, or dies."""
    if hasattr(os, "nice"):
        os.nice(5)  # where cores are short, the frames come first
    replies = sys.stdout.buffer
    sys.stdout = sys.stderr
    with suppress(EOFError):
        while True:
            replies.write(_answer(*pickle.load(sys.stdin.buffer)))
            replies.flush()


if __name__ == "__main__":
    _serve()
