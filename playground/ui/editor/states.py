"""The states that the step in hand keeps, and which of them the window shows."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from PySide6.QtCore import QObject, Signal

from playground.core.errors import PlaygroundError
from playground.engine.experiment import Experiment, new_origin
from playground.files.experiments.saving import SavedExperiment, restored, saved_form
from playground.lessons.lesson import Lesson, Question, revealed
from playground.lessons.setups import set_up
from playground.ui.editor.draft import Draft
from playground.ui.faults import notice_of
from playground.ui.state.store import Store
from playground.ui.workers.worker import Job, Worker

Part = Literal["start", "reveal", "solution"]


def _states_of(lesson: Lesson, index: int) -> dict[Part, Experiment]:
    step = lesson.steps[index]
    start = restored(step.experiment) if step.experiment and not step.setup else lesson.start(index)
    states: dict[Part, Experiment] = {"start": start}
    # A built-in lesson lists changes to the start, which may not suit a start that was updated.
    with suppress(PlaygroundError):
        if step.question and (step.question.then or step.question.after):
            states["reveal"] = revealed(step, start)
    with suppress(PlaygroundError):
        if step.challenge and step.challenge.solved:
            states["solution"] = restored(step.challenge.solved)
        elif step.challenge and step.challenge.solution:
            states["solution"] = set_up(start, step.challenge.solution)
    return states


class States(QObject):
    loaded = Signal()
    window_edited = Signal()  # by the user, and not by showing a state

    def __init__(self, store: Store, draft: Draft) -> None:
        super().__init__()
        self._store, self._draft, self.worker = store, draft, Worker()
        self.known: dict[Part, Experiment] = {}
        self.loading = False
        self._key: object = None
        self._wanted: Part | None = None
        draft.changed.connect(self._load)
        draft.moved.connect(self.show)
        store.changed.connect(self._follow_window)

    @property
    def on_show(self) -> Part | None:
        now = self._store.experiment
        return next((part for part, state in self.known.items() if state == now), None)

    def window(self) -> SavedExperiment:
        return saved_form(self._store.experiment)

    def show(self, part: Part = "start") -> None:
        self._wanted = part
        if not self.loading:
            state = self.known.get(part)
            if state is not None and state != self._store.experiment and not self._store.in_lesson:
                # As another piece of work, so that what the window held is kept.
                self._store.apply(lambda _: replace(state, origin=new_origin()))
            self._wanted = None

    def _follow_window(self) -> None:
        if self._wanted is None and not self._store.in_lesson:
            self.window_edited.emit()

    def _load(self) -> None:
        lesson, index, step = self._draft.lesson, self._draft.index, self._draft.step
        question, challenge = step.question or Question(""), step.challenge
        solutions = (challenge.solution, challenge.solved) if challenge else (None, None)
        start = step.experiment or (bool(lesson.steps), index)
        key = start, step.setup, question.then, question.after, solutions
        if key != self._key:
            self._key, self.loading = key, True
            self.worker.cancel()
            job = Job(
                lambda: [_states_of(lesson, index) if lesson.steps else {}], self._take, self._fail
            )
            self.worker.submit(job)

    def _take(self, states: dict[Part, Experiment]) -> None:
        self.known, self.loading = states, False
        if self._wanted is not None:
            self.show(self._wanted)
        self.loaded.emit()

    def _fail(self, failure: Exception) -> None:
        self._draft.said.emit(notice_of(failure).text)
        self._take({})
