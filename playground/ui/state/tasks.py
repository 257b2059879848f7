"""Changes of task, and the work that waits under each."""

from functools import partial

from PySide6.QtCore import QObject

from playground.core.messages import tr
from playground.core.task import Task
from playground.engine import edits
from playground.engine.edits.renewing import renewed
from playground.engine.experiment import Experiment
from playground.engine.notices import Notice
from playground.models import Model
from playground.ui.state.store import Store


def _is_own(experiment: Experiment) -> bool:
    return bool(experiment.data.hand_made.any())


class Tasks(QObject):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self._waiting: dict[Task, Experiment] = {}  # what each task last showed
        store.changed.connect(self._follow)
        self._follow()

    @classmethod
    def of(cls, store: Store) -> "Tasks":
        return store.findChild(cls) or cls(store)

    def take_over(self, old: "Tasks") -> None:
        self._waiting = dict(old._waiting)

    def choose(self, kind: type[Model]) -> None:
        """The model, and its task if that is another."""
        if kind.task is self._store.experiment.task:
            self._store.apply(edits.choose_model, kind)
        else:
            self.switch(kind.task, kind)

    def switch(self, task: Task, kind: type[Model] | None = None) -> None:
        """`kind` is the model to use, if it suits the points that the task then shows."""
        store, left = self._store, self._store.experiment
        waiting = renewed(self._waiting[task]) if task in self._waiting else None
        promised = (
            waiting if waiting and waiting.origin != left.origin and _is_own(waiting) else None
        )

        def switched(now: Experiment) -> Experiment:
            if store.in_lesson:
                now = edits.choose_task(now, task)
            elif promised and _is_own(left):  # one drawing does not push out another
                now = edits.choose_task(promised, task)
            else:
                now = edits.change_task(now, task, waiting)
            suits = kind is not None and kind in edits.suited(now.data, task)
            return edits.choose_model(now, kind) if kind and suits else now

        store.apply(switched)
        if promised and store.experiment.origin == left.origin and not store.in_lesson:
            text = tr("These points came along. Your earlier ones are under File ▸ Open recent.")
            show = partial(edits.choose_task, promised, task)
            store.notice_posted.emit(Notice("hint", text, tr("Show mine"), lambda _: show()))
        elif store.experiment.origin != left.origin and _is_own(left):
            text = tr("Your points are waiting under {task}.", task=left.task.label)
            store.notice_posted.emit(Notice("hint", text))

    def _follow(self) -> None:
        now = self._store.experiment
        if not self._store.in_lesson:
            # Tasks that showed this piece of work must not bring back an older state of it.
            shown = [task for task, last in self._waiting.items() if last.origin == now.origin]
            self._waiting |= dict.fromkeys([*shown, now.task], now)
