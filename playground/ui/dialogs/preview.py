"""Shows how a table was understood, and lets the user correct that and choose its columns."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QPlainTextEdit,
    QProgressBar,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from playground.core.data.dataset import Dataset
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, trn
from playground.core.task import Task
from playground.core.text import exact
from playground.engine.edits import suited
from playground.files.importing.choosing import suggestion, table_dataset
from playground.files.tables.table import SEPARATORS, Reading, Table
from playground.ui.dialogs.sizing import resize_for_text
from playground.ui.widgets.basic import Chooser, column, configured, label, push_button, row
from playground.ui.widgets.column_list import ColumnList
from playground.ui.workers.file_tasks import FileTasks

_ROWS, _COLUMNS, _LISTED = 100, 40, 200
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_STYLE = "QTableView::item { padding: 0 5px; }"


class Preview(QDialog):
    def __init__(
        self,
        parent: QWidget,
        file_tasks: FileTasks,
        table: Table,
        read: Callable[[Reading], Table],
        load: Callable[[Dataset, Task], None],
    ) -> None:
        super().__init__(parent)
        self._file_tasks, self._read, self._load = file_tasks, read, load
        self._table, self._wanted, self._readable = table, Reading(), True
        self._task, self._target = Task.REGRESSION, ""
        self._data: Dataset | None = None
        titles = tr("Sheet"), tr("Separator"), tr("Decimal mark"), tr("Header")
        self.readings = {
            field.name: Chooser(title, partial(self._reread, field.name))
            for field, title in zip(fields(Reading)[:4], titles, strict=True)
        }
        self.task = Chooser(tr("Task"), self._suggest)
        self.target = Chooser(tr("Target"), self._set_target)
        self.inputs = ColumnList()
        self.inputs.changed.connect(self._build)
        self.cells = configured(QTableWidget(), accessibleName=tr("Rows as understood"))
        self.cells.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.cells.setTabKeyNavigation(False)
        self.left_out = configured(
            QPlainTextEdit(readOnly=True), accessibleName=tr("Rows left out"), visible=False
        )
        self.left_out.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.status = label(wrap=True)
        self._progress = configured(
            QProgressBar(textVisible=False), accessibleName=tr("Progress"), visible=False
        )
        self.accept_button = push_button(tr("Open"), self._finish)
        self.accept_button.setDefault(True)
        self._arrange()
        file_tasks.slow_changed.connect(self._show_waiting)
        self._take(table)

    def _arrange(self) -> None:
        self._form = QFormLayout()
        for chooser in (*self.readings.values(), self.task, self.target):
            self._form.addRow(chooser.accessibleName(), chooser)
        self.readings["header"].setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        every = push_button(
            tr("All numbers"), self._tick_numbers, tr("Use every column of numbers")
        )
        none = push_button(tr("None"), lambda: self.inputs.tick_shown(lambda _: False))
        choices = column(self._form, row(label(tr("Inputs")), None, every, none), self.inputs)
        body = row(choices, column(self.cells, self.left_out), spacing=12)
        body.setStretch(0, 3)
        body.setStretch(1, 7)
        bottom = row(self.status, push_button(tr("Cancel"), self.reject), self.accept_button)
        bottom.setStretch(0, 1)
        self.setLayout(column(body, self._progress, bottom, spacing=8, margin=12))
        self.setStyleSheet(_STYLE)
        resize_for_text(self, 71, 42)
        line = self.fontMetrics().lineSpacing()
        self.cells.verticalHeader().setDefaultSectionSize(line + 6)
        self.left_out.setMaximumHeight(5 * line + 10)

    def _show_waiting(self) -> None:
        self._progress.setRange(0, 0)
        self._progress.setVisible(self._file_tasks.slow)

    def _reread(self, name: str, value: Any) -> None:
        wanted = self._wanted = replace(
            Reading() if name == "sheet" else self._wanted, **{name: value}
        )
        self._readable = False
        self.accept_button.setEnabled(False)
        self._file_tasks.run(tr("Reading…"), lambda: self._read(wanted), self._take, self._refuse)

    def _take(self, table: Table) -> None:
        self._table, self._readable = table, True
        self.setWindowTitle(tr("Open {name}", name=table.name))
        separators = tr("Comma"), tr("Semicolon"), tr("Tab"), tr("Bar"), tr("Spaces")
        options: dict[str, dict[Any, str]] = {
            "sheet": {sheet: sheet for sheet in table.sheets},
            "separator": dict(zip(SEPARATORS, separators, strict=True)),
            "decimal": {".": tr("Point: 1.5"), ",": tr("Comma: 1,5")},
            "header": {True: tr("Names the columns"), False: tr("None")},
        }
        for name, chooser in self.readings.items():
            chooser.setPlaceholderText(tr("Choose…") if table.doubtful else tr("Not needed"))
            chooser.offer(options[name].items(), getattr(table.reading, name))
            applies = {"sheet": bool(table.sheets), "separator": not table.sheets}.get(name, True)
            self._form.setRowVisible(chooser, applies)
        self._show_cells()
        self._suggest(None)

    def _show_cells(self) -> None:
        table = self._table
        shown = (*table.columns[:-1][: _COLUMNS - 1], table.columns[-1])
        self.cells.setRowCount(min(len(table), _ROWS))
        self.cells.setColumnCount(len(shown))
        kinds = (tr("text") if each.numbers is None else tr("numbers") for each in shown)
        self.cells.setHorizontalHeaderLabels(
            [f"{c.name[:30]}\n({kind})" for c, kind in zip(shown, kinds, strict=True)]
        )
        self.cells.setVerticalHeaderLabels([str(line) for line in table.lines[:_ROWS]])
        for across, each in enumerate(shown):
            for down in range(self.cells.rowCount()):
                text = each.texts[down][:60]
                if each.numbers is not None and text:
                    text = exact(float(each.numbers[down]))
                item = QTableWidgetItem(text or tr("missing"))
                item.setFlags(item.flags() if text else Qt.ItemFlag.NoItemFlags)
                if each.numbers is not None:
                    item.setTextAlignment(_RIGHT)
                self.cells.setItem(down, across, item)
        self.cells.resizeColumnsToContents()

    def _suggest(self, task: Task | None) -> None:
        try:
            self._task, inputs, target = suggestion(self._table, task)
        except PlaygroundError:
            self._task, inputs, target = task or self._task, [], None
        self._target = target or ""
        self.task.offer(((each, each.label) for each in Task), self._task)
        self._tick(inputs)

    def _set_target(self, name: str) -> None:
        self._target = name
        self._tick(self.inputs.ticked())

    def _tick_numbers(self) -> None:
        columns = [c for c in self._table.columns if c.numbers is not None and not c.is_empty]
        self.inputs.tick_shown({c.name for c in columns}.__contains__)

    def _tick(self, inputs: list[str]) -> None:
        names = [each.name for each in self._table.columns]
        none = [] if self._task.supervised else [("", tr("None"))]
        self.target.offer([*none, *((name, name) for name in names)], self._target)
        self.inputs.offer([name for name in names if name != self._target], inputs)
        self._build()

    def _build(self) -> None:
        if not self._readable:
            return
        table, task, inputs, target = self._table, self._task, self.inputs.ticked(), self._target

        def build() -> Dataset:
            if not inputs:
                why = next((c.complaint for c in table.columns if c.name in table.doubtful), "")
                raise PlaygroundError(" ".join([tr("Tick at least one input."), why]).strip())
            data = table_dataset(table, task, inputs, target or None)
            if not suited(data, task):
                raise PlaygroundError(tr("No model does this task on such inputs. Choose another."))
            return data

        self.accept_button.setEnabled(False)
        self._file_tasks.run(tr("Reading…"), build, self._offer, self._refuse)

    def _refuse(self, why: str) -> None:
        self._list_left_out([])
        self._say(why, "mistake")

    def _say(self, text: str, style: str) -> None:
        configured(self.status, text=text, objectName=style)
        self.style().polish(self.status)

    def _offer(self, data: Dataset) -> None:
        self._data, lacking = data, self._table.lines[~data.complete(self._task)]
        self._list_left_out(lacking.tolist())
        used = len(data) - len(lacking)
        texts = [trn("{count:,} row will be used.", "{count:,} rows will be used.", used)]
        if count := len(lacking) + len(self._table.left_out):
            texts.append(
                trn(
                    "{count:,} line left out, listed above.",
                    "{count:,} lines left out, listed above.",
                    count,
                )
            )
        shown = self._table.notes if self._table.left_out else ()
        self._say(" ".join([*texts, *(note for note in data.notes if note not in shown)]), "")
        self.accept_button.setEnabled(True)

    def _list_left_out(self, lacking: list[int]) -> None:
        entries = [
            (each.line, f"{tr(each.why)}: {each.text[:200]}") for each in self._table.left_out
        ]
        entries = sorted(entries + [(line, tr("a missing value")) for line in lacking])
        lines = [
            tr("Line {line:,} left out, {why}", line=n, why=why) for n, why in entries[:_LISTED]
        ]
        if (rest := len(entries) - _LISTED) > 0:
            lines.append(trn("… and {count:,} more", "… and {count:,} more", rest))
        self.left_out.setPlainText("\n".join(lines))
        self.left_out.setVisible(bool(entries))

    def _finish(self) -> None:
        if self._data is not None:
            self.accept()
            self._load(self._data, self._task)
