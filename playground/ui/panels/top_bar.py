"""The bar along the top: the menus, a tab for each task, and the commands used most."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QFrame, QMenuBar, QSizePolicy, QToolButton

from playground.core.messages import tr
from playground.core.task import Task
from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.engine.notices import Notice
from playground.ui.state.store import Store
from playground.ui.widgets.basic import configured, keeping_place, option, row, tool_button


def _is_own(experiment: Experiment) -> bool:
    return bool(experiment.data.hand_made.any())


class TopBar(QFrame):
    def __init__(
        self, store: Store, menus: QMenuBar, doors: Sequence[QAction], history: Sequence[QAction]
    ) -> None:
        super().__init__()
        configured(self, objectName="top")
        self._store = store
        self._waiting: dict[Task, Experiment] = {}  # what each tab last showed
        self.tasks: dict[Task, QToolButton] = {}
        group = QActionGroup(self)
        for index, task in enumerate(Task, start=1):
            action = option(group, task.label, f"Ctrl+{index}")
            action.triggered.connect(partial(self._switch, task))
            self.tasks[task] = configured(tool_button(action), objectName="task")
        self._history = [keeping_place(tool_button(action)) for action in history]
        doors_ = [tool_button(action, text=True) for action in doors]
        menus.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        layout = row(menus, None, *self.tasks.values(), None, *self._history, *doors_, spacing=2)
        layout.setContentsMargins(2, 2, 8, 2)
        self.setLayout(layout)
        store.adjusted.connect(self._refresh)
        store.changed.connect(self._follow)
        self._refresh()
        self._follow()

    def _switch(self, task: Task) -> None:
        store, left = self._store, self._store.experiment
        waiting = self._waiting.get(task)
        promised = (
            waiting if waiting and waiting.origin != left.origin and _is_own(waiting) else None
        )
        if store.in_lesson:
            store.apply(edits.choose_task, task)
        elif promised and _is_own(left):  # one drawing does not push out another
            store.apply(lambda _: edits.choose_task(promised, task))
        else:
            store.apply(edits.switch_task, task, waiting)
        self._refresh()
        if promised and store.experiment.origin == left.origin and not store.in_lesson:
            text = tr("These points came along. Your earlier ones are under File ▸ Open recent.")
            show = partial(edits.choose_task, promised, task)
            store.notice_posted.emit(Notice("hint", text, tr("Show mine"), lambda _: show()))
        elif store.experiment.origin != left.origin and _is_own(left):
            text = tr("Your points are waiting under {task}.", task=left.task.label)
            store.notice_posted.emit(Notice("hint", text))

    def _follow(self) -> None:
        store, now = self._store, self._store.experiment
        for button in self._history:
            button.setVisible(store.can_undo or store.can_redo)
        if not store.in_lesson:
            # Tabs that showed this piece of work must not bring back an older state of it.
            shown = [task for task, last in self._waiting.items() if last.origin == now.origin]
            self._waiting |= dict.fromkeys([*shown, now.task], now)

    def _refresh(self) -> None:
        current = self._store.experiment.task
        self.tasks[current].defaultAction().setChecked(True)
        for task, button in self.tasks.items():
            button.defaultAction().setEnabled(task is current or self._store.offers("tasks"))
