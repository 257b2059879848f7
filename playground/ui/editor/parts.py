"""The widgets that several parts of the editor's form use."""

from collections.abc import Callable, Collection, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QGridLayout, QLabel, QMenu, QSizePolicy, QWidget

from playground.core.messages import tr
from playground.core.text import shortened
from playground.ui.editor.states import Part, States
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    Disclosure,
    Item,
    boxed,
    column,
    configured,
    icon_button,
    label,
    literal,
    push_button,
    row,
    tip,
)

_HALF_LINE = 20  # the letters that fit beside a box, in one of two columns


def say(line: QLabel, text: str) -> None:
    """A line takes no room while it has nothing to say."""
    line.setText(text)
    line.setVisible(bool(text))


def note(name: str = "help") -> QLabel:
    return configured(label(name=name, wrap=True), visible=False)


def drop_down(menu: QMenu, button: QWidget) -> None:
    menu.popup(button.mapToGlobal(button.rect().bottomLeft()))


class Fold(QFrame):
    """A part of the form that stays shut until it is wanted."""

    def __init__(self, store: Store, title: str) -> None:
        super().__init__()
        configured(self, objectName="panel")
        self.toggle = Disclosure(store, title)
        self.summary = label(name="help")
        self._items = column(spacing=6)
        self._items.setContentsMargins(0, 0, 0, 8)
        self.body = boxed(self._items)
        self.setLayout(column(row(self.toggle, self.summary), self.body, spacing=0))
        self.body.hide()
        self.toggle.toggled.connect(self.body.setVisible)

    def hold(self, *items: Item) -> None:
        self._items.addLayout(column(*items))


class CheckList(QWidget):
    """Boxes in two columns. A box changes its own name in the choice, and leaves the rest."""

    def __init__(self, spoken: str, changed: Callable[[tuple[str, ...]], object]) -> None:
        """`spoken` is each box's accessible name, with a place for its {name}."""
        super().__init__()
        self._spoken, self._changed = spoken, changed
        self._options: dict[str, str] = {}
        self._chosen: tuple[str, ...] = ()
        self.boxes: dict[str, QCheckBox] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(3)

    def offer(self, options: Mapping[str, str], chosen: Collection[str]) -> None:
        self._chosen = tuple(chosen)
        if options != self._options:
            self._options = dict(options)
            self._make_boxes()
        for name, box in self.boxes.items():
            box.setChecked(name in chosen)

    def _make_boxes(self) -> None:
        for box in self.boxes.values():
            self._grid.removeWidget(box)
            box.hide()
            box.deleteLater()
        self.boxes, place = {}, 0
        for name, title in self._options.items():
            box = self.boxes[name] = QCheckBox(literal(shortened(title, 2 * _HALF_LINE)))
            configured(box, accessibleName=tr(self._spoken, name=title), toolTip=tip(title))
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.clicked.connect(partial(self._toggle, name))
            span = 1 if len(title) <= _HALF_LINE else 2
            place += place % span
            self._grid.addWidget(box, *divmod(place, 2), 1, span)
            place += span
        for index in (0, 1):
            self._grid.setColumnStretch(index, 1)

    def _toggle(self, name: str) -> None:
        others = tuple(each for each in self._chosen if each != name)
        self._changed((*others, name) if self.boxes[name].isChecked() else others)


class StateRow(QWidget):
    """A further state of the step, which is taken from the window."""

    def __init__(
        self, store: Store, states: States, part: Part, take: str, keep: Callable[..., object]
    ) -> None:
        """`keep` gets the window's state, or None."""
        super().__init__()
        self._take = push_button(take, lambda: keep(states.window()))
        self._show = push_button(tr("Show it"), partial(states.show, part))
        self._drop = icon_button(store, tr("Remove this state"), "close", partial(keep, None))
        self.setLayout(row(self._take, self._show, self._drop, None, spacing=4))

    def show_kept(self, kept: bool) -> None:
        self._show.setVisible(kept)
        self._drop.setVisible(kept)
