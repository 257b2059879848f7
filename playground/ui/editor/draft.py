"""The lesson being written, the step in hand, and the history of both."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, trn
from playground.files.work import Copy, Work, dated_name, stamp_of
from playground.lessons.lesson import MAX_STEPS, SUFFIX, Lesson, Step
from playground.lessons.lesson_files import open_lesson, save_lesson
from playground.ui.state.history import History
from playground.ui.state.recovery import Keeper, kept_work


class LessonWork(Work[Lesson]):
    def write(self, value: Lesson, path: Path) -> None:
        save_lesson(value, path)

    def backup_name(self, value: Lesson) -> str:
        size, name = len(value.steps), value.title[:36]
        text = trn("lesson {name}, {count} step", "lesson {name}, {count} steps", size, name=name)
        return dated_name(text, SUFFIX)

    def is_saved(self, value: Lesson) -> bool:
        return not value.steps or super().is_saved(value)


def blank() -> LessonWork:
    return LessonWork(Lesson(title=tr("My lesson"), steps=()))


class Draft(QObject):
    """It is kept as it is typed, and is there again at the next start."""

    changed = Signal()
    replaced = Signal()  # the step in hand, by anything but an edit of its fields
    moved = Signal()  # to another step, whose state the window should show
    said = Signal(str)

    def __init__(self, keeper: Keeper) -> None:
        super().__init__()
        self._keeper = keeper
        self.history = History[tuple[LessonWork, Lesson, int]]()
        self.work = blank()
        self.index = 0

    @property
    def lesson(self) -> Lesson:
        return self.work.value

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index] if self.lesson.steps else Step()

    def resume(self) -> None:
        """With the newest draft that was kept, if there is one."""
        for path in (path for path in kept_work() if path.suffix == SUFFIX):
            try:
                stamp, lesson = stamp_of(path), open_lesson(path)
            except PlaygroundError as failure:
                self.said.emit(tr("{cause} It is kept as {path}.", cause=failure, path=path))
            else:
                self.work = LessonWork(lesson, backup=Copy(path, stamp, lesson))
                break
        self._show(self.work, 0, moved=False)

    def take_over(self, old: "Draft") -> None:
        self._keeper, self.history = old._keeper, old.history
        self._show(old.work, old.index, moved=False)

    def take(self, work: LessonWork, index: int = 0) -> None:
        if not self.work.is_saved(self.lesson):
            self.said.emit(tr("The earlier draft is kept, under File ▸ Open recent."))
        self.history.record(self._state())
        self._show(work, index)

    def select(self, index: int) -> None:
        self._show(self.work, index)

    def move_history(self, back: bool) -> None:
        if self.history.past if back else self.history.future:
            place = self.work, self.index, len(self.lesson.steps)
            work, lesson, index = self.history.move(self._state(), back)
            work.value = lesson
            self._show(work, index, moved=place != (work, index, len(lesson.steps)))

    def change(self, run: object | None = None, **changes: object) -> None:
        if self._record(run, **changes):
            self.changed.emit()

    def change_step(self, typed_in: object | None = None, **changes: object) -> None:
        """Typing in one field undoes as one."""
        if steps := list(self.lesson.steps):
            steps[self.index] = replace(self.step, **changes)
            self.change(typed_in and (self.index, typed_in), steps=tuple(steps))

    def insert(self, step: Step, index: int) -> None:
        steps = self.lesson.steps
        if len(steps) >= MAX_STEPS:
            self.said.emit(tr("A lesson has up to {most} steps.", most=MAX_STEPS))
        else:
            self._set_steps([*steps[:index], step, *steps[index:]], index)

    def move(self, by: int) -> None:
        steps = list(self.lesson.steps)
        if 0 <= self.index + by < len(steps):
            steps.insert(self.index + by, steps.pop(self.index))
            self._set_steps(steps, self.index + by)

    def delete(self) -> None:
        steps = self.lesson.steps
        self._set_steps(steps[: self.index] + steps[self.index + 1 :], self.index, moved=True)

    def _state(self) -> tuple[LessonWork, Lesson, int]:
        return self.work, self.lesson, self.index

    def _record(self, run: object | None = None, **changes: object) -> bool:
        lesson = replace(self.lesson, **changes)
        if differs := lesson != self.lesson:
            self.history.record(self._state(), run)
            self.work.value = lesson
        return differs

    def _set_steps(self, steps: Sequence[Step], index: int, moved: bool = False) -> None:
        self._record(steps=tuple(steps))
        self._show(self.work, index, moved)

    def _show(self, work: LessonWork, index: int, moved: bool = True) -> None:
        self.work = work
        self.index = max(min(index, len(self.lesson.steps) - 1), 0)
        self._keeper.hold("draft", work)
        self.replaced.emit()
        self.changed.emit()
        if moved:
            self.moved.emit()
