"""The choices of how a file is read. Each shows only where it applies."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from playground.core.messages import tr
from playground.files.tables.table import ENCODINGS, SEPARATORS, Reading, Table
from playground.ui.widgets.basic import Chooser, boxed, column, label, row

_WIDEST = 200


class ReadingOptions(QWidget):
    def __init__(self, reread: Callable[[str, Any], None], order: Callable[[bool], None]) -> None:
        """`reread` takes a field of Reading and its value, and `order` whether days come first."""
        super().__init__()
        titles = {
            "sheet": tr("Sheet"),
            "encoding": tr("Encoding"),
            "separator": tr("Separator"),
            "decimal": tr("Decimal mark"),
            "header": tr("Header"),
        }
        self.choosers = {key: Chooser(title, partial(reread, key)) for key, title in titles.items()}
        self.choosers["dates"] = Chooser(tr("Dates"), order)
        self._boxes = {}
        for key, chooser in self.choosers.items():
            chooser.setPlaceholderText(tr("Choose…"))
            chooser.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
            chooser.setMaximumWidth(_WIDEST)
            title = label(chooser.accessibleName(), "help")
            self._boxes[key] = boxed(column(title, chooser, spacing=2))
        self.setLayout(row(*self._boxes.values(), None, spacing=10))
        self.show_reading(None, Reading())
        self.show_dates(False, None)

    def show_reading(self, table: Table | None, wanted: Reading) -> None:
        """With no table, the file is not yet readable as text."""
        separators = tr("Comma"), tr("Semicolon"), tr("Tab"), tr("Bar"), tr("Spaces")
        options: dict[str, dict[Any, str]] = {
            "sheet": {sheet: sheet for sheet in table.sheets} if table else {},
            "encoding": {codec: tr(title) for codec, title in ENCODINGS.items()},
            "separator": dict(zip(SEPARATORS, separators, strict=True)),
            "decimal": {".": tr("Point: 1.5"), ",": tr("Comma: 1,5")},
            "header": {True: tr("Names the columns"), False: tr("None")},
        }
        found = wanted if table is None else table.reading
        is_grid = found.header is not None  # other formats declare their names and numbers
        needed = {
            "encoding": table is None,
            "separator": found.encoding is not None and is_grid,
            "decimal": table is not None and bool(table.doubtful) and is_grid,
        }
        for key, offered in options.items():
            value = getattr(found, key)
            self.choosers[key].offer(offered.items(), value)
            self._boxes[key].setVisible(
                bool(offered) and (value is not None or needed.get(key, False))
            )

    def show_dates(self, ambiguous: bool, day_first: bool | None) -> None:
        options = (True, tr("Day first: 31/12")), (False, tr("Month first: 12/31"))
        self.choosers["dates"].offer(options, day_first)
        self._boxes["dates"].setVisible(ambiguous)
