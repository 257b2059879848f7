"""Runs a study in the background, whenever its question changes. It gives way to the main fit."""

import time
from collections.abc import Iterator
from concurrent.futures import wait
from typing import Any

from PySide6.QtCore import QObject, Signal

from playground.core.messages import tr
from playground.core.progress import Cancelled, work_time
from playground.engine.notices import Notice
from playground.ui.faults import notice_of
from playground.ui.workers.second_process import Study, second_process
from playground.ui.workers.worker import Gate, Job, Worker, single_shot

# A study this short is finished and shown, even if its question has changed.
_PATIENCE = 0.15
# During a drag, so is one of this length. A longer one waits for the hand to rest.
_ALLOWANCE = 1.5
_SPACING = 0.09  # from one answer to the next, during a drag
_MOST_SHARE = 0.25  # of the time, if the frames leave no gaps
_LATE_IN_DRAG = 3.0  # an answer is not dimmed before it is this old
_WORTH_SENDING = 0.008  # a study this long goes to the second process, during a drag
# A quick study must not blink, so partial answers and dimming wait this long.
_QUICK = 0.25
_PARTIAL_INTERVAL = 0.1


class StudyRunner(QObject):
    updated = Signal()

    def __init__(self, gate: Gate) -> None:
        super().__init__()
        self._gate = gate
        self._cost = _WORTH_SENDING  # in seconds, of a study on this topic, as far as is known
        self._travels = True  # whether the second process can answer on this topic
        self.worker = Worker(gate)
        self.answer: Any = None
        self.notice: Notice | None = None
        self.slow = False  # whether the work has gone on long enough to say so
        self._topic: object = None
        self._wanted: object = None
        self._asked: object = None
        self._answered: object = None
        self._overdue = single_shot(self, 0)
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
            self._cost = _WORTH_SENDING
            self._travels = True
            self.answer = self.notice = self._asked = self._answered = None
            self._overdue.stop()
            self.slow = False
            self.updated.emit()
        self._wanted = question
        if not self.slow and not self._overdue.isActive() and question != self._answered:
            self._await_answer()

    def ask(self, study: Study, portable: Study | None = None) -> None:
        """Start on the expected question, unless that is under way or answered.

        `portable` gives the same answers and can be pickled, so that another core may run it.
        """
        question = self._wanted
        if question == self._asked:
            self._settle()
            return
        self._asked = question

        def take(answer: Any, notice: Notice | None = None) -> None:
            self.answer, self.notice, self._answered = answer, notice, question
            self.slow &= not self._follows_drag
            if not self.slow:
                self._await_answer()
            self.updated.emit()

        def work() -> Iterator[Any]:
            sent = self._sent(portable, question) if portable else []
            yield from sent or self._paced(study)

        job = Job(work, take, lambda e: take(None, notice_of(e)), _PATIENCE)
        if self._follows_drag:
            # Spread evenly over the frames, the work delays none of them by much.
            job.share = min(max(self._cost / _SPACING, 0.01), _MOST_SHARE)
            job.allowance = _ALLOWANCE
            job.spacing = _SPACING
        self.worker.submit(job)

    @property
    def _follows_drag(self) -> bool:
        return self._gate.dragging and self._cost < _ALLOWANCE

    def _await_answer(self) -> None:
        self._overdue.start(round(1000 * (_LATE_IN_DRAG if self._follows_drag else _QUICK)))

    def _sent(self, study: Study, question: object) -> list[Any]:
        """The last answer, from the second process. There is none if that is of no use now."""
        if not (self._follows_drag and self._travels and self._cost > _WORTH_SENDING):
            return []
        if (process := second_process()) is None or not process.ready:
            return []
        reply = process.submit(study, _ALLOWANCE)
        while not wait([reply], 0.02).done:
            if not self._gate.dragging and self._asked is not question:
                raise Cancelled
        answers, self._cost = ([], self._cost) if reply.exception() else reply.result()
        self._travels = bool(answers) or self._cost >= _ALLOWANCE
        return answers

    def _paced(self, study: Study) -> Iterator[Any]:
        """The last answer, and before it only as many as are worth drawing."""
        started = work_time()
        due, held = time.monotonic() + _QUICK, []
        try:
            for answer in study():
                held = [answer]
                # Under the hand, a whole curve must not give way to the start of the next.
                if time.monotonic() > due and not self._follows_drag:
                    due = time.monotonic() + _PARTIAL_INTERVAL
                    yield held.pop()
            self._cost = 0.0
        finally:  # one that was stopped shows only that it takes at least so long
            self._cost = max(self._cost, work_time() - started)
        yield from held

    def give_up(self, why: Notice | None = None) -> None:
        """Stop, and show nothing until the question is asked again."""
        self.worker.cancel()
        self._overdue.stop()
        self.answer = self._asked = self._answered = None
        self.notice, self.slow = why or Notice("hint", tr("Cancelled with the fit.")), False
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
