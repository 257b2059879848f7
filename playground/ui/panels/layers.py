"""Switches for the layers of the canvas. Those that have no room go into a menu."""

from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QCheckBox, QMenu, QSizePolicy, QToolButton, QWidget

from playground.core.task import Task
from playground.engine import edits
from playground.engine.scene.canvas import layers
from playground.ui.state.store import Store
from playground.ui.widgets.basic import configured, row

_GAP = 10


class LayerBar(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._shown: object = None
        self._boxes: list[QCheckBox] = []
        self._roles: list[str] = []
        self._unwanted: frozenset[str] = frozenset()
        self.menu = QMenu(self)
        self._more = configured(QToolButton(), text="More ▾", accessibleName="More layers")
        self._more.setMenu(self.menu)
        self._more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._row = row(self._more, spacing=_GAP)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(1)
        store.adjusted.connect(self._refresh)
        store.look_changed.connect(self._refresh)
        store.focus_changed.connect(self._follow_focus)

    def showEvent(self, event: QEvent) -> None:
        if parent := self.parent():
            parent.installEventFilter(self)
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._refresh()
        return False

    def _follow_focus(self) -> None:
        self._unwanted = self._store.experiment.display.hidden - {"test"}
        self._refresh()

    def _toggle(self, role: str) -> None:
        self._store.apply(edits.show_layer, role, role in self._store.experiment.display.hidden)

    def _box(self, index: int) -> QCheckBox:
        if index == len(self._boxes):
            self._boxes.append(QCheckBox())
            self._boxes[index].clicked.connect(lambda: self._toggle(self._roles[index]))
            self._row.insertWidget(index, self._boxes[index])
        return self._boxes[index]

    def _room(self) -> float:
        """What the class buttons leave."""
        experiment, parent = self._store.experiment, self.parentWidget()
        names = experiment.data.classes if experiment.task is Task.CLASSIFICATION else ()
        advance, scale = self.fontMetrics().horizontalAdvance, self._store.look.scale
        chips = sum(advance(name[:12]) + 42 * scale for name in names[:10]) + 34 * bool(names)
        return (parent.width() if parent else 0) - 24 - chips

    def _refresh(self) -> None:
        experiment = self._store.experiment
        offered, hidden, room = layers(experiment), experiment.display.hidden, self._room()
        if self._store.focus is not None:  # a lesson shows the layers that it is about
            offered = [layer for layer in offered if layer[0] not in self._unwanted]
        if (offered, hidden, room, self._store.look) == self._shown:
            return
        self._shown = offered, hidden, room, self._store.look
        extra = self.fontMetrics().height() + 12 + _GAP
        widths = {
            role: self.fontMetrics().horizontalAdvance(text) + extra for role, text in offered
        }
        if sum(widths.values()) > room:
            room -= self._more.sizeHint().width() + _GAP
        for role in sorted(widths, key=lambda role: (role != "similarity", role == "features")):
            if sum(widths.values()) > room:
                del widths[role]
        self._roles, titles = list(widths), dict(offered)
        for index, role in enumerate(self._roles):
            configured(self._box(index), text=titles[role], checked=role not in hidden).show()
        for box in self._boxes[len(self._roles) :]:
            box.hide()
        self.menu.clear()
        for role in (role for role in titles if role not in widths):
            action = self.menu.addAction(titles[role], partial(self._toggle, role))
            action.setCheckable(True)
            action.setChecked(role not in hidden)
        self._more.setVisible(not self.menu.isEmpty())
