"""Runs a study in the background, whenever its question changes. It gives way to the main fit."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from playground.core.messages import tr
from playground.core.progress import Cancelled, work_time
from playground.engine import pool
from playground.engine.notices import Notice
from playground.engine.pool import Study
from playground.ui.faults import notice_of
from playground.ui.workers.worker import Gate, Job, Worker, single_shot

# A study this short is finished and shown, even if its question has changed.
_PATIENCE = 0.15
# During a drag, so is one of this length. A longer one waits for the hand to rest.
_ALLOWANCE = 1.5
_SPACING = 0.09  # from one answer to the next, during a drag
_MOST_SHARE = 0.25  # of the time, if the frames leave no gaps
_LATE_IN_DRAG = 3.0  # an answer is not dimmed before it is this old
_WORTH_SENDING = 0.008  # a study this long goes to another process, during a drag
# A quick study must not blink, so dimming waits this long, and so does replacing a whole answer.
_QUICK = 0.25
_FIRST_MS, _PARTIAL_MS, _RETRY_MS = 50, 100, 10  # until a partial answer is shown
_WORTH_KEEPING, _MOST_KEPT = 0.05, 12  # seconds, and answers


class StudyRunner(QObject):
    updated = Signal()

    def __init__(self, gate: Gate) -> None:
        super().__init__()
        self._gate = gate
        self._cost = _WORTH_SENDING  # in seconds, of a study on this topic, as far as is known
        self._travels = True  # whether another process can answer on this topic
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
        self._kept = deque[tuple[object, list[Any], float]](maxlen=_MOST_KEPT)  # with their cost
        self._partial = deque[Callable[[], None]](maxlen=1)  # shows the latest partial answer
        self._partial_due = single_shot(self, 0)
        self._partial_due.timeout.connect(self._show_partial)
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

    def ask(self, study: Study, portable: Study | None = None, keep: bool = False) -> None:
        """Start on the expected question, unless that is under way or answered.

        `portable` gives the same answers and can be pickled, so that another core may run it.
        With `keep`, an answer that took a while is there at once if the user comes back to it.
        """
        topic, question = self._topic, self._wanted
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

        def take_partial(answer: Any) -> None:
            if not job.dropped:
                take(answer)

        def work() -> Iterator[Any]:
            pool.warm()  # the gate has let this through, so the window is painted
            for asked, answers, cost in self._kept if keep else ():
                if asked == (topic, question):
                    self._cost = cost
                    yield from answers
                    return
            answers = self._sent(portable, question) if portable else []
            answers = answers or self._run(study, take_partial)
            if keep and self._cost > _WORTH_KEEPING and not self._gate.dragging:
                self._kept.append(((topic, question), answers, self._cost))
            yield from answers

        job = Job(work, take, lambda e: take(None, notice_of(e)), _PATIENCE)
        self._partial_due.start(_FIRST_MS if self.answer is None else round(1000 * _QUICK))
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
        """The last answer, from another process. There is none if that is of no use now."""
        if not (self._follows_drag and self._travels and self._cost > _WORTH_SENDING):
            return []
        if (reply := pool.send(study, _ALLOWANCE)) is None:
            return []
        while not wait([reply], 0.02).done:
            if not self._gate.dragging and self._asked is not question:
                raise Cancelled
        answers, self._cost = ([], self._cost) if reply.exception() else reply.result()
        self._travels = bool(answers) or self._cost >= _ALLOWANCE
        return answers

    def _run(self, study: Study, take_partial: Callable[[Any], None]) -> list[Any]:
        """The last answer, in a list. Those before it are left for `_show_partial`."""
        started, last = work_time(), []
        try:
            for answer in study():
                last = [answer]
                self._partial.append(partial(take_partial, answer))
            self._cost = 0.0
        finally:  # one that was stopped shows only that it takes at least so long
            self._partial.clear()
            self._cost = max(self._cost, work_time() - started)
        return last

    def _show_partial(self) -> None:
        # Under the hand, a whole curve must not give way to the start of the next.
        shown = self._follows_drag
        with suppress(IndexError):
            if not shown:
                self._partial.pop()()
                shown = True
        if self.worker.busy:
            self._partial_due.start(_PARTIAL_MS if shown else _RETRY_MS)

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
