"""Reading and writing in the background, with progress in the notice bar."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from playground.core.messages import tr
from playground.ui.faults import notice_of
from playground.ui.state.store import Store
from playground.ui.workers.worker import Job, Worker, single_shot

_SLOW_MS = 250


class FileTasks(QObject):
    """One at a time: a new task replaces the one under way, unless that `must_finish`."""

    slow_changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self.worker = store, Worker()
        self.title, self.slow = "", False
        self.must_finish = False
        self._overdue = single_shot(self, _SLOW_MS)
        self._overdue.timeout.connect(lambda: self._set_slow(self.worker.busy))
        self.worker.settled.connect(lambda: self._set_slow(False))

    def run(
        self,
        title: str,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        def fail(failure: Exception) -> None:
            (failed or self._store.refuse)(notice_of(failure).text)

        if not self.may_interrupt():
            return
        self.worker.cancel()
        self.title = title
        self.worker.submit(Job(lambda: [work()], done, fail))
        self._overdue.start()

    def may_interrupt(self) -> bool:
        """If not, the user is told why."""
        if blocked := self.must_finish and self.worker.busy:
            self._store.refuse(tr("An export is under way. Let it finish, or cancel it, first."))
        return not blocked

    def cancel(self) -> None:
        self.worker.cancel()
        self._set_slow(False)

    def _set_slow(self, slow: bool) -> None:
        if slow != self.slow:
            self.slow = slow
            self.slow_changed.emit()
