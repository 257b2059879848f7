"""Runs a plug-in's code on a thread of its own, which can be given up if it never returns."""

import atexit
import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass
from itertools import takewhile
from types import FrameType
from typing import Any, TypeVar

import numpy as np

from playground.core.errors import NeedsPoints, NeverReturned, PlaygroundError, TooManyPoints
from playground.core.messages import tr
from playground.core.progress import Cancelled, add_work_time, checkpoint, watched_by
from playground.core.text import number, shortened, valid_text
from playground.models.estimators.fits import WrongAnswer
from playground.plugins.source import Place, Source

T = TypeVar("T")

TIME_LIMIT = 10.0  # seconds for one call, unless the plug-in sets its own
_IMPORT_LIMIT = 60.0  # a large library may take this long
_NUMBERS_A_SECOND = 2000  # a call on more data gets more time
_POLL, _GRACE, _MOST_TRIES = 0.02, 0.1, 600


class _Call(threading.Thread):
    def __init__(self, work: Callable[[], Any], source: Source) -> None:
        super().__init__(daemon=True)  # so that the app can quit without it
        self._work, self._source = work, source
        self.result: Any = None
        self.failure: BaseException | None = None
        self.done: float | None = None  # the share of the work, if the code reports it

    def run(self) -> None:
        try:
            with np.errstate(all="ignore"), watched_by(lambda done: setattr(self, "done", done)):
                self.result = self._work()
        except BaseException as failure:  # sys.exit() too
            self.failure = failure

    def frames(self) -> list[tuple[FrameType, int]]:
        """Innermost first."""
        frame = sys._current_frames().get(self.ident or 0)
        return list(traceback.walk_stack(frame)) if frame else []

    @property
    def importing(self) -> bool:
        """Whether the plug-in is waiting for a library to load."""
        beyond = takewhile(lambda frame: not self._source.own_place([frame]), self.frames())
        return any("importlib._bootstrap" in frame.f_code.co_filename for frame, _ in beyond)

    def interrupt(self) -> None:
        """Ends a loop. A sleep ends only when it wakes, but costs nothing meanwhile."""
        for _ in range(_MOST_TRIES):
            self.join(_GRACE)
            if not self.is_alive():
                return
            if not self.importing:  # half a library would stay behind
                ident, error = ctypes.c_ulong(self.ident or 0), ctypes.py_object(Cancelled)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, error)


@atexit.register
def _let_calls_end() -> None:
    """Python aborts if it shuts down while a thread is printing."""
    deadline = time.monotonic() + 5 * _GRACE
    for thread in threading.enumerate():
        if isinstance(thread, _Call):
            thread.join(max(deadline - time.monotonic(), 0))


@dataclass(frozen=True)
class Guard:
    source: Source
    place: Place | None = None  # the line to name if none of the plug-in's is running
    limit: float | None = None

    def run(self, work: Callable[[], T], size: int = 0) -> T:
        """What `work` returns. Whatever else it does becomes an error that names the line."""
        if isinstance(threading.current_thread(), _Call):
            return work()
        call = _Call(work, self.source)
        # What a plug-in prints must not get into a command's JSON.
        is_command = threading.current_thread() is threading.main_thread()
        try:
            with redirect_stdout(sys.stderr) if is_command else nullcontext():
                call.start()
                self._await(call, (self.limit or TIME_LIMIT) + size // _NUMBERS_A_SECOND)
        finally:
            if call.is_alive():
                threading.Thread(target=call.interrupt, daemon=True).start()
        if call.failure is not None:
            raise self._error(call.failure) from call.failure
        return call.result

    def _await(self, call: _Call, limit: float) -> None:
        waited = 0.0
        while True:
            began = time.monotonic()
            call.join(_POLL)
            # A computer that was suspended has not been waiting.
            spent = min(time.monotonic() - began, 10 * _POLL)
            add_work_time(spent)
            waited += spent
            if not call.is_alive():
                return
            checkpoint(call.done)
            if waited > limit and not (waited < _IMPORT_LIMIT and call.importing):
                problem = tr(
                    "Still running after {seconds} s, so it was stopped. "
                    "Is there an endless loop? If it needs longer, set TIME_LIMIT.",
                    seconds=number(limit, 3),
                )
                place = self.source.own_place(call.frames()) or self.place
                raise NeverReturned(self.source.message(place, problem))

    def mistake(self, problem: str, place: Place | None = None) -> PlaygroundError:
        return _Located(self.source.message(place or self.place, problem))

    def _error(self, failure: BaseException) -> PlaygroundError:
        place, cause = self._place_of(failure), failure.__cause__
        if isinstance(failure, _Located | NeedsPoints | TooManyPoints):
            return failure
        if isinstance(failure, PlaygroundError) and not place and cause and self._place_of(cause):
            return self._error(cause)  # the app has only put it in other words
        if isinstance(failure, SystemExit):
            return self.mistake(tr("It tried to exit the program."), place)
        text = failure.msg if isinstance(failure, SyntaxError) else _text_of(failure)
        parts = [text] if isinstance(failure, PlaygroundError) else [type(failure).__name__, text]
        line = " ".join(valid_text(": ".join(filter(None, parts))).split())
        return self.mistake(shortened(line, 300), place)

    def _place_of(self, failure: BaseException) -> Place | None:
        if isinstance(failure, WrongAnswer):
            return self.source.result_of(failure.function)
        if isinstance(failure, SyntaxError) and failure.filename == str(self.source.path):
            return failure.filename, failure.lineno or 1
        return self.source.own_place(list(traceback.walk_tb(failure.__traceback__))[::-1])


class _Located(PlaygroundError):
    """Its message names the file and the line already."""


def _text_of(failure: BaseException) -> str:
    try:
        return str(failure)
    except Exception:  # a plug-in's own exception may have a faulty __str__
        return ""
