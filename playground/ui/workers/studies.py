"""Runs a study in the background, whenever its question changes. It gives way to the main fit."""

import time
from collections.abc import Callable, Iterable, Iterator
from threading import Event
from typing import Any

from PySide6.QtCore import QObject, Signal

from playground.core.messages import tr
from playground.engine.notices import Notice
from playground.ui.faults import notice_of
from playground.ui.workers.worker import Job, Worker, single_shot

# During a drag a study this short is finished and shown. A longer one waits for the hand to rest.
_PATIENCE = 0.15
# A quick study must not blink, so partial answers and dimming wait this long.
_QUICK = 0.25
_PARTIAL_INTERVAL = 0.1


class StudyRunner(QObject):
    updated = Signal()

    def __init__(self, gate: Event) -> None:
        super().__init__()
        self.worker = Worker(gate)
        self.answer: Any = None
        self.notice: Notice | None = None
        self.slow = False  # whether the work has gone on long enough to say so
        self._topic: object = None
        self._wanted: object = None
        self._asked: object = None
        self._answered: object = None
        self._overdue = single_shot(self, round(1000 * _QUICK))
        self._overdue.timeout.connect(self._become_slow)
        self.worker.settled.connect(self._settle)

    @property
    def stale(self) -> bool:
        """Whether the answer on show is to an earlier question, and has been for a while."""
        return self.slow and self._answered != self._wanted

    def expect(self, topic: object, question: object) -> None:
        """Say what will be asked next. An answer on another topic is dropped at once."""
        if topic != self._topic:
            self.worker.cancel()
            self._topic = topic
            self.answer = self.notice = self._asked = self._answered = None
            self._overdue.stop()
            self.slow = False
            self.updated.emit()
        self._wanted = question
        if not self.slow and not self._overdue.isActive() and question != self._answered:
            self._overdue.start()

    def ask(self, study: Callable[[], Iterable[Any]]) -> None:
        """Start on the expected question, unless that is under way or answered."""
        question = self._wanted
        if question == self._asked:
            self._settle()
            return
        self._asked = question

        def take(answer: Any, notice: Notice | None = None) -> None:
            self.answer, self.notice, self._answered = answer, notice, question
            if not self.slow:
                self._overdue.start()
            self.updated.emit()

        job = Job(lambda: _paced(study()), take, lambda e: take(None, notice_of(e)), _PATIENCE)
        self.worker.submit(job)

    def give_up(self) -> None:
        """Stop, and show nothing until the question is asked again."""
        self.worker.cancel()
        self._overdue.stop()
        self.answer = self._asked = self._answered = None
        self.notice, self.slow = Notice("hint", tr("Cancelled with the fit.")), False
        self.updated.emit()

    def _become_slow(self) -> None:
        self.slow = True
        self.updated.emit()

    def _settle(self) -> None:
        if not self.worker.busy and self._answered == self._wanted:
            self._overdue.stop()
            if self.slow:
                self.slow = False
                self.updated.emit()


def _paced(answers: Iterable[Any]) -> Iterator[Any]:
    """The last answer, and before it only as many as are worth drawing."""
    due, held = time.monotonic() + _QUICK, []
    for answer in answers:
        held = [answer]
        if time.monotonic() > due:
            due = time.monotonic() + _PARTIAL_INTERVAL
            yield held.pop()
    yield from held
