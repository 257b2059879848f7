"""What each column of a table holds, and how it is used."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHeaderView

from playground.core.messages import tr
from playground.files.importing.roles import Profile
from playground.ui.state.store import Store
from playground.ui.widgets.basic import set_icon
from playground.ui.widgets.column_list import ColumnList

_NAME, _TARGET, _ROLE, _USE = range(4)


class ColumnUses(ColumnList):
    """A click on a row makes it an input or leaves it out. Its circle makes it the target."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._circles = QAction(self), QAction(self)  # they hold the icons for off and on
        for circle, name in zip(self._circles, ("radiobox-blank", "radiobox-marked"), strict=True):
            set_icon(circle, name, store)
        self._shown: dict[str, tuple[bool, str]] = {}
        self.rows.button = _TARGET
        self.rows.setHeaderLabels([tr("Input"), tr("Target"), tr("Holds"), tr("Use")])
        self.rows.setHeaderHidden(False)
        self.rows.header().setSectionsMovable(False)
        self.rows.header().setSectionResizeMode(_USE, QHeaderView.ResizeMode.Stretch)

    def show_profiles(self, profiles: Mapping[str, Profile]) -> None:
        self.offer(list(profiles), ())
        self._shown = {}
        for name, profile in profiles.items():
            self.describe(name, _ROLE, profile.role.label, faint=False)
        for section in (_NAME, _TARGET, _ROLE):
            self.rows.resizeColumnToContents(section)
            widest = 14 * self.fontInfo().pixelSize()
            self.rows.setColumnWidth(section, min(self.rows.columnWidth(section) + 8, widest))

    def show_uses(self, inputs: Sequence[str], target: str, reasons: Mapping[str, str]) -> None:
        self.show_ticks(inputs)
        uses = dict.fromkeys(inputs, tr("Input")) | {target: tr("Target")}
        for name, item in self.items.items():
            left_out = tr("Left out: {reason}", reason=reasons.get(name) or tr("not ticked"))
            state = name == target, uses.get(name, left_out)
            if self._shown.get(name) != state:
                self._shown[name] = state
                self.describe(name, _USE, state[1], faint=name not in uses)
                with QSignalBlocker(self.rows):
                    item.setIcon(_TARGET, self._circles[name == target].icon())
