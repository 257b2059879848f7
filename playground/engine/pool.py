"""Shares folds, cells and resamples with other processes.

They are only ever a shortcut: whatever they cannot do, or are late with, the caller does itself.
"""

import atexit
import io
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from contextvars import ContextVar
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import numpy as np

from playground.core import messages
from playground.core.processes import start_module
from playground.core.progress import Cancelled, add_work_time, part, until, watched_by
from playground.models import Model
from playground.plugins import source_of

Item = TypeVar("Item")
Result = TypeVar("Result")
Study = Callable[[], Iterable[Any]]

_MOST_CORES = 4
_WORTH_SENDING, _WORTH_STARTING = 0.01, 1.0  # seconds that the work has gone on for
_MOST_BYTES = 4_000_000  # of an array. Each process would hold it, and its folds
_ASKING_INTERVAL = 0.1  # how often a process asks whether its work is still wanted
# To unpickle anything else would import the user's own code, and so run it again.
_PACKAGES = {"playground", "numpy", "scipy", "sklearn", "msgspec", *sys.stdlib_module_names}
_FAILED = Exception  # whichever it is, the caller meets it again in doing the work itself

_sharing = ContextVar("sharing", default=False)  # whether an outer loop has the other cores


class _Pickler(pickle.Pickler):
    """Leaves out what records have cached, which may be large or hold functions."""

    def reducer_override(self, value: Any) -> Any:
        module = getattr(value, "__module__", None) or "builtins"
        if module.partition(".")[0] not in _PACKAGES:
            raise pickle.PicklingError("the user's code runs only where it was loaded")
        if isinstance(value, np.ndarray) and value.nbytes > _MOST_BYTES:
            raise pickle.PicklingError("too large to send")
        if isinstance(value, Model) and source_of(type(value)):
            raise pickle.PicklingError("a plug-in runs only where it was loaded")
        has_own_way = type(value).__reduce_ex__ is not object.__reduce_ex__
        if not is_dataclass(value) or isinstance(value, type) or has_own_way:
            return NotImplemented
        state = {field.name: getattr(value, field.name) for field in fields(value)}
        return object.__new__, (type(value),), state


def _pickled(value: object) -> bytes:
    file = io.BytesIO()
    _Pickler(file, pickle.HIGHEST_PROTOCOL).dump(value)
    return file.getvalue()


class Process:
    """It is given a function, and then items for it. Hold `turn` while talking to it."""

    def __init__(self) -> None:
        self.turn = threading.Lock()
        self.ready = False
        self._process: subprocess.Popen[bytes] | None = None
        atexit.register(self.close)

    def start(self) -> None:
        if not self.ready:
            self.close()
            self._process = start_module(__name__, stderr=subprocess.DEVNULL)
            self._exchange(("load", _pickled((tuple, messages._catalogue))))
            self.ready = True

    def load(self, work: bytes) -> None:
        self.start()
        if not self._exchange(("load", work))[0]:
            raise pickle.UnpicklingError

    def call(self, item: object, wanted: Callable[[float], bool]) -> tuple[list[Any], float]:
        """A list of the result, or an empty one; and the seconds taken, which `wanted` gets too."""
        result, seconds = self._exchange(("call", _pickled(item)))
        while result is None:
            result, seconds = self._exchange(wanted(seconds))
        return [pickle.loads(result)] if result else [], seconds

    def _exchange(self, request: object) -> Any:
        process = self._process
        try:
            assert process and process.stdin and process.stdout
            if process.poll() is not None:  # also in a fork, which must leave the pipes alone
                raise EOFError
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except _FAILED:
            self.close()
            raise

    def close(self) -> None:
        process, self._process, self.ready = self._process, None, False
        if process is not None:
            with suppress(OSError, ValueError), process:
                process.kill()


# The first stays once it has started. The others end with their work, to save memory.
_processes = [Process() for _ in range(_MOST_CORES - 1)]


def _usable() -> list[Process]:
    chosen = os.environ.get("PLAYGROUND_CORES", "")
    cores = int(chosen) if chosen.isdecimal() else os.cpu_count() or 1
    return _processes[: max(cores - 1, 0)]


def _in_background(work: Callable[..., Result], *arguments: Any) -> Future[Result]:
    """Unlike an executor's thread, this one does not keep the program from ending."""
    future = Future[Result]()

    def run() -> None:
        try:
            future.set_result(work(*arguments))
        except _FAILED as failure:
            future.set_exception(failure)

    threading.Thread(target=run, daemon=True).start()
    return future


_warming: list[Future[None]] = []


def warm() -> None:
    """Starts one process ahead of need, once."""

    def start(process: Process) -> None:
        with process.turn:
            process.start()

    if not _warming:
        _warming.extend(_in_background(start, process) for process in _usable()[:1])


def close() -> None:
    for process in _processes:
        process.close()
    _warming.clear()


def _last_answer(study: Study) -> Any:
    return deque(study(), maxlen=1).pop()


def send(study: Study, most: float) -> Future[tuple[list[Any], float]] | None:
    """Runs a whole study in another process, if one is ready.

    It gives the last answer in a list, and the seconds taken. Past `most`, there is no answer.
    """

    def run(process: Process) -> tuple[list[Any], float]:
        with process.turn:
            process.load(_pickled((_last_answer, messages._catalogue)))
            return process.call(study, lambda seconds: seconds < most)

    return next((_in_background(run, each) for each in _usable()[:1] if each.ready), None)


class _Loop:
    """What the caller's thread shares with those that serve the processes."""

    def __init__(self, work: Callable[[Any], Any], items: Sequence[Any]) -> None:
        self.work, self.items = work, items
        self.untaken = deque(range(len(items)))
        self.arrived: dict[int, tuple[Any, float]] = {}
        self.over = threading.Event()
        self.joined = False  # whether another process is at work on it

    def serve(self, process: Process) -> None:
        if self.over.wait(_WORTH_SENDING if process.ready else _WORTH_STARTING):
            return
        work = _pickled((self.work, messages._catalogue))
        with process.turn, ExitStack() as afterwards:
            if process is not _processes[0]:
                afterwards.callback(process.close)
            if self.untaken:
                process.load(work)
            while self.untaken:
                index, self.joined = self.untaken.popleft(), True
                found, seconds = process.call(self.items[index], lambda _: not self.over.is_set())
                if not found:
                    return
                self.arrived[index] = found[0], seconds

    def next_of(self, unfinished: dict[int, None]) -> int:
        """When none is left untaken, the caller races a process for one that it took."""
        for index in list(self.arrived):
            if index in unfinished:
                return index
            del self.arrived[index]
        with suppress(IndexError):
            return self.untaken.popleft()
        return next(reversed(unfinished))

    def result(self, index: int) -> Any:
        token = _sharing.set(True)
        try:
            with until(lambda: index in self.arrived):
                if index not in self.arrived:
                    return self.work(self.items[index])
        finally:
            _sharing.reset(token)
        result, seconds = self.arrived.pop(index)
        add_work_time(seconds)
        return result


def shared_out(
    work: Callable[[Item], Result], items: Sequence[Item]
) -> Iterator[tuple[int, Result]]:
    """Each item's index and its result, roughly in their order.

    To go to another process, `work` and the items must pickle.
    """
    count = len(items)
    if count < 2 or _sharing.get() or not (processes := _usable()):
        for index, item in enumerate(items):
            with part(index, count):
                result = work(item)
            yield index, result
        return
    loop, unfinished = _Loop(work, items), dict.fromkeys(range(count))
    # The window has one BLAS thread already. A command or a script has one for each core.
    must_limit = threading.current_thread() is threading.main_thread()
    with ExitStack() as afterwards:
        afterwards.callback(loop.over.set)
        afterwards.callback(loop.untaken.clear)
        for process in processes[: count - 1]:
            _in_background(loop.serve, process)
        while unfinished:
            if must_limit and loop.joined:
                from threadpoolctl import threadpool_limits

                afterwards.enter_context(threadpool_limits(1, "blas"))
                must_limit = False
            with part(count - len(unfinished), count):
                result = loop.result(index := loop.next_of(unfinished))
            del unfinished[index]
            yield index, result


def _serve() -> None:
    """Until the caller's process closes the pipe, or dies."""
    if hasattr(os, "nice"):
        os.nice(5)  # where cores are short, the frames come first
    os.environ["PLAYGROUND_CORES"] = "1"
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the replies
    import playground.engine.charts
    import playground.models

    playground.models.all_models()

    asked = time.monotonic()

    def exchange(result: bytes | None) -> Any:
        nonlocal asked
        try:
            pickle.dump((result, time.process_time() - started), replies)
            replies.flush()
            return pickle.load(requests)
        except (EOFError, OSError):
            os._exit(0)
        finally:
            asked = time.monotonic()

    def watch(done: float | None) -> None:
        if time.monotonic() - asked > _ASKING_INTERVAL and not exchange(None):
            raise Cancelled

    verb, request = pickle.load(requests)
    while True:
        started, result = time.process_time(), b""
        with suppress(_FAILED, Cancelled), np.errstate(all="ignore"):
            if verb == "load":
                work, language = pickle.loads(request)
                messages.use_catalogue(language)
                result = b"loaded"
            else:
                with watched_by(watch):
                    result = _pickled(work(pickle.loads(request)))
        verb, request = exchange(result)


if __name__ == "__main__":
    _serve()
