"""Runs a study in the background, whenever its question changes. It gives way to the main fit."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QObject, Signal

from playground.engine.evaluate import Notice
from playground.engine.experiment import Experiment
from playground.ui.faults import notice_of
from playground.ui.worker import Job, Worker

Study = Callable[[Experiment], Iterable[Any]]

# During a drag a study this short is finished and shown. A longer one waits for the hand to rest.
_PATIENCE = 0.15


class Analyst(QObject):
    updated = Signal()

    def __init__(self, gives_way_to: Worker) -> None:
        super().__init__()
        self.worker = Worker(gives_way_to)
        self.answer: Any = None
        self.notice: Notice | None = None
        self._asked: tuple[Study, Experiment] | None = None
        self._answered: tuple[Study, Experiment] | None = None
        self.worker.settled.connect(self.updated)

    @property
    def stale(self) -> bool:
        """Whether the answer on show is to an earlier question."""
        return self._answered != self._asked

    def ask(self, study: Study, question: Experiment, keep: bool) -> None:
        """With `keep`, the old answer stays on show until there is a new one."""
        asked = study, question
        if asked == self._asked:
            return
        if not keep or self._asked is None or self._asked[0] != study:
            self.drop()
        self._asked = asked

        def take(answer: Any, notice: Notice | None = None) -> None:
            self.answer, self.notice, self._answered = answer, notice, asked
            self.updated.emit()

        job = Job(lambda: study(question), take, lambda e: take(None, notice_of(e)), _PATIENCE)
        self.worker.submit(job)

    def drop(self) -> None:
        self.worker.cancel()
        self.answer = self.notice = self._asked = self._answered = None
