"""A thread that always works on the latest request."""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from playground.core.progress import Cancelled, watched_by, work_time

_PROGRESS_INTERVAL = 0.05
_POLL = 0.05


def single_shot(parent: QObject, milliseconds: int) -> QTimer:
    return QTimer(parent, singleShot=True, interval=milliseconds)


class Gate(threading.Event):
    """Shut from an edit until its picture is painted.

    Python runs one thread at a time, so any other work would slow both.
    """

    dragging = False


@dataclass(eq=False)
class Job:
    work: Callable[[], Iterable[Any]]
    on_result: Callable[[Any], object]
    on_failure: Callable[[Exception], None]
    # Once a newer job waits, this one may still run for so many seconds in all. Stopping short
    # jobs at every mouse move would freeze the picture.
    patience: float = 0.0
    # A drag may leave no gaps between its frames. The job then takes this share of the time
    # whatever the gate says, and is not stopped for a newer one, until it has used `allowance`.
    share: float = 0.0
    allowance: float = 0.0
    spacing: float = 0.0  # in a drag, the least time from its start to that of the next job
    dropped: bool = field(default=False, init=False)


class Worker(QObject):
    """Callbacks and signals arrive on the GUI thread."""

    progressed = Signal(float)
    settled = Signal()  # nothing is left to do
    _delivered = Signal(object, object)

    def __init__(self, gate: Gate | None = None) -> None:
        """Its work waits, at every checkpoint, while the `gate` is shut."""
        super().__init__()
        self._gate = gate
        self._waiting = SimpleQueue[Job | None]()  # the latest job, or None to end the thread
        self._unfinished: list[Job] = []  # as the GUI thread sees it
        self._delivered.connect(self._deliver)
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        return bool(self._unfinished)

    def submit(self, job: Job) -> None:
        if self._thread.is_alive():
            with suppress(Empty):
                if replaced := self._waiting.get_nowait():
                    self._forget(replaced)
            self._unfinished.append(job)
            self._waiting.put(job)

    def _forget(self, job: Job) -> None:
        self._unfinished.remove(job)
        # They often refer to the job, and that cycle would keep their data until a full collection.
        del job.work, job.on_result, job.on_failure

    def cancel(self) -> None:
        """Stop what is running or waiting, and drop whatever it has yet to deliver."""
        for job in self._unfinished:
            job.dropped = True

    def close(self) -> None:
        self.cancel()
        self._waiting.put(None)
        self._thread.join()

    def _serve(self) -> None:
        while job := self._waiting.get():
            began = time.monotonic()
            self._run(job)
            if self._gate and self._gate.dragging and not job.dropped:
                time.sleep(max(0, began + job.spacing - time.monotonic()))
            del job  # or its data would stay in memory until the next one comes

    def _run(self, job: Job) -> None:
        gate = self._gate
        started = work_time()
        began = last_told = time.monotonic()

        def follows_drag(spent: float) -> bool:
            return gate is not None and gate.dragging and spent < job.allowance

        def lead(spent: float) -> float:
            """How long it may wait before it falls behind its share."""
            return began + spent / job.share - time.monotonic() if follows_drag(spent) else _POLL

        def watch(done: float | None) -> None:
            nonlocal last_told
            spent = work_time() - started
            while gate and not gate.is_set() and not job.dropped and (wait := lead(spent)) > 0:
                gate.wait(min(wait, _POLL))
            superseded = not self._waiting.empty() and not follows_drag(spent)
            if job.dropped or (superseded and spent >= job.patience):
                raise Cancelled
            if done is not None and time.monotonic() - last_told > _PROGRESS_INTERVAL:
                last_told = time.monotonic()
                self.progressed.emit(done)

        try:
            with watched_by(watch), np.errstate(all="ignore"):
                watch(None)
                for result in job.work():
                    self._delivered.emit(job, (job.on_result, result))
        except Cancelled:
            pass
        except Exception as failure:
            self._delivered.emit(job, (job.on_failure, failure))
        self._delivered.emit(job, None)

    def _deliver(self, job: Job, call: tuple[Callable[[Any], None], Any] | None) -> None:
        if call is None:
            self._forget(job)
            if not self._unfinished:
                self.settled.emit()
        elif not job.dropped:
            call[0](call[1])
