"""The bar along the top: the menus, a tab for each task, and the commands used most."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QFrame, QMenuBar, QSizePolicy, QToolButton

from playground.core.messages import tr
from playground.core.task import TABS, Task
from playground.ui.state.store import Store
from playground.ui.state.tasks import Tasks
from playground.ui.widgets.basic import configured, keeping_place, option, row, tool_button


class TopBar(QFrame):
    def __init__(
        self, store: Store, menus: QMenuBar, doors: Sequence[QAction], history: Sequence[QAction]
    ) -> None:
        super().__init__()
        configured(self, objectName="top")
        self._store = store
        self._tasks = Tasks.of(store)
        self.tasks: dict[Task, QToolButton] = {}
        group = QActionGroup(self)
        for index, task in enumerate(TABS, start=1):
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
        self._tasks.switch(task)
        self._refresh()

    def _follow(self) -> None:
        for button in self._history:
            button.setVisible(self._store.can_undo or self._store.can_redo)

    def _refresh(self) -> None:
        chosen = self._store.experiment.task
        current = chosen.tab
        self.tasks[current].defaultAction().setChecked(True)
        for task, button in self.tasks.items():
            button.defaultAction().setEnabled(task is current or self._store.offers("tasks"))
            text = task.label
            if task is current and task is not chosen:
                text = tr("Regression: Ranking")  # whole, so that a translation may be shorter
            button.defaultAction().setText(text)
