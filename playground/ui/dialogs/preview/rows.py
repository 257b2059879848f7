"""A table's first rows as they were understood, and the lines that were left out."""

import heapq

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QTableWidget, QTableWidgetItem

from playground.core.arrays import Ints
from playground.core.messages import tr, trn
from playground.core.text import exact, local, shortened
from playground.files.tables.table import Table
from playground.ui.widgets.basic import configured

_ROWS, _COLUMNS, _LISTED = 100, 40, 200
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class FirstRows(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName=tr("Rows as understood"), tabKeyNavigation=False)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setStyleSheet("QTableView::item { padding: 0 5px; }")

    def show_table(self, table: Table) -> None:
        shown = (*table.columns[:-1][: _COLUMNS - 1], table.columns[-1])
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().lineSpacing() + 6)
        self.setRowCount(min(len(table), _ROWS))
        self.setColumnCount(len(shown))
        self.setHorizontalHeaderLabels([shortened(each.name, 30) for each in shown])
        self.setVerticalHeaderLabels([str(line) for line in table.lines[:_ROWS]])
        for across, each in enumerate(shown):
            for down, text in enumerate(each.texts_at(slice(_ROWS))):
                if each.numbers is not None and text:
                    text = local(exact(float(each.numbers[down])))
                item = QTableWidgetItem(shortened(text, 60) or tr("missing"))
                item.setFlags(item.flags() if text else Qt.ItemFlag.NoItemFlags)
                if each.numbers is not None:
                    item.setTextAlignment(_RIGHT)
                self.setItem(down, across, item)
        self.resizeColumnsToContents()


def lines_left_out(table: Table, lacking: Ints | None = None) -> list[str]:
    """`lacking` are the lines that miss a value that is needed."""
    missing = [] if lacking is None else lacking[:_LISTED].tolist()
    entries = [(each.line, f"{tr(each.why)}: {each.text[:200]}") for each in table.left_out]
    entries += [(line, tr("a missing value")) for line in missing]
    first = heapq.nsmallest(_LISTED, entries)
    lines = [tr("Line {line:,} left out, {why}", line=line, why=why) for line, why in first]
    if (rest := len(table.left_out) + (0 if lacking is None else len(lacking)) - _LISTED) > 0:
        lines.append(trn("… and {count:,} more", "… and {count:,} more", rest))
    return lines


class LeftOutLines(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        configured(self, accessibleName=tr("Rows left out"), visible=False)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)

    def show_lines(self, lines: list[str]) -> None:
        self.setPlainText("\n".join(lines))
        self.setVisible(bool(lines))
