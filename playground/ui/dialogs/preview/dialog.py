"""Shows how a table was understood, and lets the user correct that and choose its columns."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from playground.core.data.dataset import Dataset
from playground.core.messages import tr
from playground.core.task import Task
from playground.files.tables.table import Reading, Table
from playground.ui.dialogs.preview.choice import Choice, Outcome, first_choice, outcome_of, reworded
from playground.ui.dialogs.preview.columns import ColumnUses
from playground.ui.dialogs.preview.options import ReadingOptions
from playground.ui.dialogs.preview.plot import ScatterView, scatter_of
from playground.ui.dialogs.preview.rows import FirstRows, LeftOutLines, lines_left_out
from playground.ui.dialogs.sizing import resize_for_text
from playground.ui.state.store import Store
from playground.ui.widgets.basic import Chooser, boxed, column, configured, label, push_button, row
from playground.ui.workers.file_tasks import FileTasks


class Preview(QDialog):
    """All that takes longer with more rows runs in `file_tasks`, where the latest request wins."""

    def __init__(
        self,
        parent: QWidget,
        store: Store,
        file_tasks: FileTasks,
        read: Callable[[Reading], Table],
        load: Callable[[Dataset, Task], None],
    ) -> None:
        super().__init__(parent)
        self._window = parent.window()
        self._store = store
        self._file_tasks = file_tasks
        self._read = read
        self._load = load
        self._wanted = Reading()
        self._choice: Choice | None = None
        self._data: Dataset | None = None
        self.options = ReadingOptions(self._reread, self._order_dates)
        self.readings = self.options.choosers
        self.task = Chooser(tr("Task"), self._set_task)
        self.target = Chooser(tr("Target"), self._set_target)
        self.target.setPlaceholderText(tr("Choose…"))
        self.columns = ColumnUses(store)
        self.columns.changed.connect(self._set_inputs)
        self.columns.rows.button_pressed.connect(self._set_target)
        self.scatter = ScatterView(store)
        self.cells = FirstRows()
        self.left_out = LeftOutLines()
        self.status = label(wrap=True)
        self._progress = configured(
            QProgressBar(textVisible=False, maximum=0), accessibleName=tr("Progress"), visible=False
        )
        self._arrange()
        file_tasks.slow_changed.connect(self._show_waiting)
        self.finished.connect(file_tasks.cancel)

    def _arrange(self) -> None:
        hint = tr("Use every measurement as an input")
        every = push_button(tr("All measurements"), self._tick_measurements, hint)
        none = push_button(tr("None"), lambda: self.columns.tick_shown(lambda _: False))
        goal = row(label(tr("Task")), self.task, label(tr("Target")), self.target)
        goal.setStretch(1, 2)
        goal.setStretch(3, 3)
        choices = column(goal, self.columns, row(every, none, None))
        plot = column(self.scatter, self.scatter.caption, spacing=0, margin=5)
        plot.setStretch(0, 1)
        top = row(choices, boxed(plot, "card"), spacing=12)
        top.setStretch(0, 4)
        top.setStretch(1, 3)
        self._uses = boxed(top)
        rows = row(self.cells, self.left_out, spacing=12)
        rows.setStretch(0, 4)
        rows.setStretch(1, 3)
        self.accept_button = push_button(tr("Open"), self._finish)
        configured(self.accept_button, default=True, enabled=False)
        bottom = row(self.status, push_button(tr("Cancel"), self.reject), self.accept_button)
        bottom.setStretch(0, 1)
        whole = column(self._uses, self.options, rows, self._progress, bottom, spacing=8, margin=12)
        whole.setStretch(0, 5)
        whole.setStretch(2, 2)
        self.setLayout(whole)

    def _show_waiting(self) -> None:
        self._progress.setVisible(self._file_tasks.slow)

    def ask_for_encoding(self, name: str) -> None:
        """For a file that could not be read as text."""
        self.setWindowTitle(tr("Open {name}", name=name))
        self._uses.hide()
        self.cells.hide()
        text = tr(
            "The encoding of {name} is not known. Choose the one for its language.", name=name
        )
        self._say(text)
        self.resize(36 * self.fontInfo().pixelSize(), self.sizeHint().height())

    def take(self, choice: Choice) -> None:
        """A table that has just been read."""
        if self._choice is None:
            self._grow()
        self._choice, table = choice, choice.table
        self.setWindowTitle(tr("Open {name}", name=table.name))
        self.options.show_reading(table, self._wanted)
        self.columns.show_profiles(choice.profiles)
        self.cells.show_table(table)
        self._choose(choice)

    def _grow(self) -> None:
        self._uses.show()
        self.cells.show()
        resize_for_text(self, 74, 48)
        if self.isVisible():
            middle = self._window.geometry().center()
            self.move(self.pos() + middle - self.geometry().center())
        else:
            self.columns.rows.setFocus()

    def _run(self, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        self.accept_button.setEnabled(False)
        self._file_tasks.run(tr("Reading…"), work, done, self._refuse)

    def _reread(self, name: str, value: Any) -> None:
        wanted = replace(Reading() if name == "sheet" else self._wanted, **{name: value})
        self._wanted, earlier = wanted, self._choice
        # They are about the table as it was, and using them would stop the reading.
        self._uses.setEnabled(False)
        self.readings["dates"].setEnabled(False)
        self._run(lambda: first_choice(self._read(wanted), earlier), self.take)

    @property
    def choice(self) -> Choice:
        assert self._choice is not None
        return self._choice

    def _set_task(self, task: Task) -> None:
        self._run(partial(self.choice.guessed, task), self._choose)

    def _set_target(self, name: str) -> None:
        self._choose(self.choice.with_target(name))

    def _set_inputs(self) -> None:
        self._choose(self.choice.with_inputs(self.columns.ticked()))

    def _tick_measurements(self) -> None:
        self.columns.tick_shown(set(self.choice.measurements).__contains__)

    def _order_dates(self, day_first: bool) -> None:
        self._choose(replace(self.choice, day_first=day_first))

    def _choose(self, choice: Choice) -> None:
        self._choice = choice
        self._uses.setEnabled(True)
        self.readings["dates"].setEnabled(True)
        self.task.offer(((each, each.label) for each in Task), choice.task)
        none = [] if choice.task.supervised else [("", tr("None"))]
        self.target.offer([*none, *((name, name) for name in choice.profiles)], choice.target)
        self.columns.show_uses(choice.inputs, choice.target, choice.reasons)
        self.options.show_dates(choice.has_ambiguous_dates, choice.day_first)
        self._run(partial(outcome_of, choice), self._offer)

    def _say(self, text: str, style: str = "") -> None:
        configured(self.status, text=reworded(text), objectName=style)
        self.style().polish(self.status)

    def _refuse(self, why: str) -> None:
        self.left_out.show_lines(lines_left_out(self._choice.table) if self._choice else [])
        self.scatter.show_scatter(None)
        self._say(why, "mistake")

    def _offer(self, outcome: Outcome) -> None:
        self._data = outcome.data
        self.left_out.show_lines(outcome.lines_left_out)
        self._say(outcome.summary)
        self.accept_button.setEnabled(True)
        draw = partial(scatter_of, self._store.experiment, outcome.data, self.choice.task)
        show = self.scatter.show_scatter
        self._file_tasks.run(tr("Reading…"), draw, show, lambda why: show(None))

    def _finish(self) -> None:
        if self._data is not None:
            self.accept()
            self._load(self._data, self.choice.task)
