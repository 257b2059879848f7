"""The way through a lesson, and from one lesson to the next. It has no widgets."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from time import monotonic

from PySide6.QtCore import QObject, Signal

from playground.core.messages import tr
from playground.engine.experiment import Experiment
from playground.lessons.course import shipped_lessons, translated
from playground.lessons.lesson import Lesson
from playground.ui.homework.notebook import Notebook
from playground.ui.lessons.page import Page, Words
from playground.ui.lessons.step import OpenStep
from playground.ui.lessons.strides import Place, Track, beyond
from playground.ui.state.store import Store
from playground.ui.workers.file_tasks import FileTasks

# Presses made during a longer wait, in seconds, were impatience, and would give answers away.
LONG_WAIT = 1.0


@dataclass(frozen=True)
class _Move:
    """A move forward."""

    kind: str  # "stride", "reveal" or "turn"
    undo: Callable[[], object]


class Story(QObject):
    changed = Signal()
    stepping = Signal()  # the clicker is about to move the run

    def __init__(self, store: Store, file_tasks: FileTasks, notebook: Notebook) -> None:
        super().__init__()
        self._store = store
        self._file_tasks = file_tasks
        self.notebook = notebook
        self.lesson: Lesson | None = None
        self.step: OpenStep | None = None
        self.ended = False  # whether the last step is behind, and no lesson follows
        self.busy = False  # whether a press is being carried out
        self._presses = deque[Callable[[], object]]()  # those that came meanwhile
        self._waiting_since: float | None = None
        self._trail: list[_Move] = []
        self._pages: dict[int, tuple[Page, Words]] = {}
        self._stops: tuple[object, list[Place]] = None, []
        store.changed.connect(self._keep)
        store.gesture_ended.connect(self._keep)
        file_tasks.worker.settled.connect(self._go_on)
        notebook.opened.connect(self._begin)

    @property
    def index(self) -> int:
        return self.step.index if self.step else 0

    @property
    def following(self) -> Lesson | None:
        course = shipped_lessons().values()
        return next((after for own, after in pairwise(course) if own is self.lesson), None)

    @property
    def would_reveal(self) -> bool:
        return self.step is not None and self.step.asking and not self.step.is_marked

    @property
    def can_go_back(self) -> bool:
        return bool(self._trail) or self.index > 0 or self._can_ask_again

    @property
    def _can_ask_again(self) -> bool:
        return self.step is not None and self.step.notes.revealed and not self.step.is_marked

    def start(self, lesson: Lesson, index: int = 0) -> None:
        self._open(lesson, True, lambda own, _: self._begin(own, index))

    def resume(self, lesson: Lesson) -> None:
        self._open(lesson, False, self._begin)

    def revisit(self, lesson: Lesson) -> None:
        """A finished lesson asks its questions anew. Commits and written answers stay."""
        self._open(lesson, False, lambda own, _: self._begin(self._asking_anew(own), 0))

    def take_over(self, old: "Story") -> None:
        """The step stays as it is, and gets its new words once their figures are worked out."""
        if old.lesson is None or old.step is None:
            return
        self.lesson, self.ended, index = translated(old.lesson), old.ended, old.index
        self.step = old.step
        page = replace(old.step.page, step=self.lesson.steps[index])

        def show(words: Words) -> None:
            if (before := self.step) is not None and before.index == index:
                self.step = step = OpenStep(self._store, self.notebook, index, page, words)
                step.choice, step.phase = before.choice, before.phase
                step.changed.connect(self.changed)
                self.changed.emit()

        show(old.step.words)
        self._file_tasks.run(tr("Setting up the step…"), page.words, show)

    def _asking_anew(self, lesson: Lesson) -> Lesson:
        for index in range(len(lesson.steps)):
            notes = self.notebook.step(index)
            if (notes.revealed or notes.left) and not notes.commits:
                self.notebook.note(index, revealed=False, left=None)
        return lesson

    def leave(self) -> None:
        self._presses.clear()
        if self.lesson is not None:
            self._file_tasks.cancel()
            answers = self.notebook.answers
            if answers and self.index == len(self.lesson.steps) - 1 and not answers.unanswered():
                self.notebook.finish()
            self._shut()
            self.notebook.close()
            self._store.come_back()
            self.changed.emit()

    def advance(self, by: int) -> None:
        """A press of the clicker, which also steps through a run."""
        self._press(partial(self._forward if by > 0 else self._back, striding=True))

    def turn(self, by: int) -> None:
        """A press of Back or Next, which leave a run to the player."""
        self._press(partial(self._forward if by > 0 else self._back, striding=False))

    def jump(self, index: int) -> None:
        index = min([index, *self.notebook.open_choices])
        if self.lesson is not None and (index != self.index or self.ended):
            self._presses.clear()
            self._go(self.lesson, index, self._trail.clear)

    def answer(self, choice: int | None = None) -> None:
        if (step := self.step) and step.asking and not self.notebook.reviewing:
            if step.is_marked:
                self._forget("stride")
            else:
                self._trail.append(
                    _Move("reveal", partial(self._ask_again, self._store.experiment))
                )
            step.reveal(choice)

    def reset(self) -> None:
        if self.step is not None:
            self._forget("stride", "reveal")
            self.step.reset()

    def _keep(self) -> None:
        if self.step is not None:
            self.step.keep()

    def _shut(self) -> None:
        self.lesson = self.step = None
        self.ended = False
        self._pages, self._trail, self._stops = {}, [], (None, [])

    def _forget(self, *kinds: str) -> None:
        while self._trail and self._trail[-1].kind in kinds:
            self._trail.pop()

    def _press(self, act: Callable[[], object]) -> None:
        if not self._file_tasks.worker.busy and not self._presses:
            self._waiting_since = None  # that of a cancelled load
        self._presses.append(act)
        self._go_on()

    def _go_on(self) -> None:
        if self.step is None and not self._file_tasks.worker.busy:
            self.leave()  # the first step of another lesson failed, or was cancelled
        if not self._file_tasks.worker.busy and self._waiting_since is not None:
            if monotonic() - self._waiting_since > LONG_WAIT:
                self._presses.clear()
            self._waiting_since = None
        while self._presses and not self._file_tasks.worker.busy:
            self._presses.popleft()()
        self.busy &= self._file_tasks.worker.busy
        self._note_wait()

    def _note_wait(self) -> None:
        if self._file_tasks.worker.busy and self._waiting_since is None:
            self._waiting_since = monotonic()

    def _forward(self, striding: bool) -> None:
        if self.would_reveal:
            self.answer()
        elif self._store.awaits_choice:
            self._store.refuse(tr("Answer the question first."))
        elif not self.ended:
            self._stride(1, self._turn_forward) if striding else self._turn_forward()

    def _back(self, striding: bool) -> None:
        if not striding:
            self._forget("stride")
        if self._trail:
            self._trail.pop().undo()
        else:
            self._stride(-1, self._turn_back) if striding else self._turn_back()

    def _stride(self, way: int, otherwise: Callable[[], None]) -> None:
        step, now = self.step, self._store.experiment
        track = Track.of(step.page.step, step.opening) if step and not step.asking else None
        if track is None or (way > 0 and track.place(now) is None):
            otherwise()
            return

        def take(stops: list[Place]) -> None:
            self._stops, place = (key, stops), track.place(self._store.experiment)
            if not (onward := beyond(stops, place, way)):
                otherwise()
                return
            if way > 0:
                self._trail.append(_Move("stride", partial(self._move, track, place)))
            self._move(track, onward[0])

        if (key := track.key(now)) == self._stops[0]:
            take(self._stops[1])
        else:
            self.busy = True
            stops = partial(track.stops, now, self._store.report)
            self._file_tasks.run(tr("Fitting…"), stops, take, lambda _: otherwise())

    def _move(self, track: Track, to: Place) -> None:
        self.stepping.emit()
        self._store.apply(track.moved, to)
        self.changed.emit()

    def _ask_again(self, before: Experiment) -> None:
        if self.step is not None:
            self.step.ask_again(before)

    def _turn_back(self) -> None:
        if self.step and self._can_ask_again:
            self.step.ask_again(self.step.page.start)
        elif self.lesson and self.index > 0:
            self._go(self.lesson, self.index - 1)

    def _turn_forward(self) -> None:
        if self.lesson is None or self.step is None:
            return
        lesson, following = self.lesson, self.following
        back = _Move("turn", partial(self._return, lesson, self.step, self._store.experiment))
        remember = partial(self._trail.append, back)
        if self.index + 1 < len(lesson.steps):
            self._go(lesson, self.index + 1, remember)
            return
        self.notebook.finish()
        if following is None:
            remember()
            self.ended = True
            self.changed.emit()
        else:
            again = self.notebook.progress_in(following) == len(following.steps)

            def begin(own: Lesson, _: int) -> None:
                self._go(self._asking_anew(own) if again else own, 0, remember)

            self._open(following, False, begin)

    def _return(self, lesson: Lesson, step: OpenStep, experiment: Experiment) -> None:
        if lesson is self.lesson:
            self._show(lesson, step, experiment)
        else:
            self._open(lesson, False, lambda own, _: self._show(own, step, experiment))

    def _open(self, lesson: Lesson, afresh: bool, then: Callable[[Lesson, int], object]) -> None:
        def opened(own: Lesson, index: int) -> None:
            self.step = None  # the notebook is the new lesson's now
            then(own, index)

        self.notebook.open(lesson, afresh, opened)
        self.busy = self._file_tasks.worker.busy
        self._note_wait()

    def _begin(self, lesson: Lesson, index: int) -> None:
        self.step, self._pages, self._trail = None, {}, []
        self._go(lesson, index)

    def _go(self, lesson: Lesson, index: int, arrived: Callable[[], object] = str) -> None:
        def prepare() -> tuple[Page, Words]:
            page = Page.of(lesson, index)
            return page, page.words()

        def show(prepared: tuple[Page, Words]) -> None:
            arrived()
            step = OpenStep(self._store, self.notebook, index, *prepared)
            step.changed.connect(self.changed)
            self._show(lesson, step, step.as_left())

        def failed(why: str) -> None:
            self._presses.clear()
            text = tr("Step {number} of the lesson cannot be shown.", number=index + 1)
            self._store.refuse(f"{text} {why}")

        if lesson is self.lesson and index in self._pages:
            show(self._pages[index])
        else:
            self.busy = True
            self._file_tasks.run(tr("Setting up the step…"), prepare, show, failed)
            self._note_wait()

    def _show(self, lesson: Lesson, step: OpenStep, experiment: Experiment) -> None:
        self._store.end_gesture()
        if lesson is not self.lesson:
            self._pages = {}
        self._pages[step.index] = step.page, step.words
        self.lesson, self.step, self.ended = lesson, step, False
        self.notebook.turn_to(step.index)
        step.show(experiment)
