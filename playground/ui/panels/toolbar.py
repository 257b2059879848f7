"""The bar along the top: the task, the tools, and the commands used most."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from playground.core.task import Task
from playground.engine import edits
from playground.ui.canvas.tools import TOOLS
from playground.ui.state.store import Store
from playground.ui.widgets.basic import configured, keep_icon, row, tool_button


def _divider() -> QFrame:
    return configured(QFrame(frameShape=QFrame.Shape.VLine), objectName="divider")


class Toolbar(QWidget):
    def __init__(self, store: Store, pin: QAction, commands: Sequence[QAction]) -> None:
        super().__init__()
        self._store = store
        tasks, tools, roles = QActionGroup(self), QActionGroup(self), QActionGroup(self)
        self.tasks, self.tools, self.roles = {}, {}, {}
        for index, task in enumerate(Task, start=1):
            action = _option(tasks, task.value.capitalize(), f"Ctrl+{index}")
            action.triggered.connect(
                lambda _=False, task=task: store.apply(edits.choose_task, task)
            )
            self.tasks[task] = tool_button(action)
            self.tasks[task].setObjectName("task")
        for name, tool in TOOLS.items():
            action = _option(tools, tool.title, tool.key, tool.hint)
            keep_icon(action, tool.icon, store)
            action.triggered.connect(lambda _=False, name=name: store.set_brush(tool=name))
            self.tools[name] = tool_button(action, text=True)
        for test, title, key in ((False, "Train", "R"), (True, "Test", "T")):
            hint = f"New points are {'test' if test else 'training'} points"
            action = _option(roles, title, key, hint)
            keep_icon(action, "circle-outline" if test else "circle", store)
            action.triggered.connect(lambda _=False, test=test: store.set_brush(test=test))
            self.roles[test] = tool_button(action, text=True)
            self.roles[test].setIconSize(QSize(13, 13))
        self._pin = tool_button(pin, text=True)
        self._commands = [tool_button(action) for action in commands]
        self._fitted: object = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(
            row(
                *self.tasks.values(),
                _divider(),
                *self.tools.values(),
                _divider(),
                *self.roles.values(),
                None,
                self._pin,
                *self._commands,
                spacing=2,
            )
        )
        store.adjusted.connect(self._refresh)
        store.brush_changed.connect(self._refresh)
        store.look_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        experiment, brush = self._store.experiment, self._store.brush
        usable = [name for name, tool in TOOLS.items() if tool.applies(experiment)]
        if brush.tool not in usable:
            self._store.set_brush(tool=usable[0])
            return
        self.tasks[experiment.task].defaultAction().setChecked(True)
        for task, button in self.tasks.items():
            offered = self._store.offers("tasks")
            button.defaultAction().setEnabled(
                (offered or task is experiment.task) and bool(edits.suited(experiment.data, task))
            )
            button.setVisible(offered or task is experiment.task)
        self.tools[brush.tool].defaultAction().setChecked(True)
        self.roles[brush.test].defaultAction().setChecked(True)
        for name, button in self.tools.items():
            button.setVisible(name in usable)
        state = usable, brush.tool, self.width(), self._store.look, self._store.focus
        if state != self._fitted:
            self._fitted = state
            self._drop_words_until_it_fits()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _drop_words_until_it_fits(self) -> None:
        styles = Qt.ToolButtonStyle
        chosen = self.tools[self._store.brush.tool]
        others = [button for button in reversed(self.tools.values()) if button is not chosen]
        buttons = [*others, self._pin, chosen]
        for button in self._commands:
            button.show()
        for button in buttons:
            button.setToolButtonStyle(styles.ToolButtonTextBesideIcon)
        for button in buttons:
            if self.sizeHint().width() > self.width():
                button.setToolButtonStyle(styles.ToolButtonIconOnly)
        for button in self._commands:  # these are in the menus too
            if self.sizeHint().width() > self.width():
                button.hide()


def _option(group: QActionGroup, title: str, key: str, hint: str = "") -> QAction:
    action = QAction(title, group, checkable=True, shortcut=QKeySequence(key))
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setToolTip(f"{hint.removesuffix('.') or title} ({keys})")
    return action
