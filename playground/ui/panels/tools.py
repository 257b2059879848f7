"""The row above the stage: what a press on the canvas does, and what is done to the whole."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QToolButton, QWidget

from playground.core.messages import tr
from playground.engine.photos import compresses
from playground.ui.canvas.tools import TOOLS
from playground.ui.keys import with_key
from playground.ui.panels.classes import ClassBar
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    boxed,
    configured,
    keep_icon,
    keeping_place,
    option,
    row,
    tool_button,
)

# Tools that never apply together share a place, so that no button moves between tasks.
_PLACES = ("point", "select"), ("spray",), ("erase",), ("relabel", "handle"), ("lasso",)
_ONLY_FOR_POINTS = "spray", "erase", "relabel", "lasso"
# The least widths in pixels that leave the classes' names room beside these words.
_WORDS_FOR_TOOLS, _WORDS_FOR_COMMANDS = 1000, 700


def _show_words(buttons: Sequence[QToolButton], on: bool) -> None:
    styles = Qt.ToolButtonStyle
    for button in buttons:
        button.setToolButtonStyle(
            styles.ToolButtonTextBesideIcon if on else styles.ToolButtonIconOnly
        )


class ToolRow(QFrame):
    def __init__(self, store: Store, classes: ClassBar, buttons: Sequence[QToolButton]) -> None:
        super().__init__()
        self._store = store
        self._classes = classes
        plain = Qt.ToolButtonStyle.ToolButtonIconOnly
        self._worded = [button for button in buttons if button.toolButtonStyle() != plain]
        self.tools: dict[str, QAction] = {}
        group = QActionGroup(self)
        for name, tool in TOOLS.items():
            action = self.tools[name] = option(group, tr(tool.title), tool.key, tool.hint)
            keep_icon(action, tool.icon, store)
            action.triggered.connect(lambda _=False, name=name: store.set_brush(tool=name))
        self._places = {names: QStackedWidget() for names in _PLACES}
        for names, place in self._places.items():
            place.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            for name in names:
                place.addWidget(tool_button(self.tools[name]))
            place.addWidget(QWidget())

        self.test = QAction(tr("Test"), self, checkable=True, shortcut=QKeySequence("T"))
        self.test.setToolTip(with_key(tr("Draw test points, which no fit ever sees"), "T"))
        self.test.triggered.connect(lambda on: store.set_brush(test=on))
        keep_icon(self.test, "circle-outline", store)
        train = QAction(self, shortcut=QKeySequence("R"))
        train.triggered.connect(lambda: store.set_brush(test=False))
        self.addActions([*self.tools.values(), self.test, train])
        test = configured(tool_button(self.test, text=True), iconSize=QSize(13, 13))

        self.table = QAction(tr("Table"), self, checkable=True)
        self.table.setToolTip(tr("The points as a table, to type in or paste into"))
        self.table.triggered.connect(store.show_table)
        keep_icon(self.table, "table", store)
        table = tool_button(self.table)
        # The first screen is kept plain: these come once there is something to edit.
        self._later = keeping_place(self._places["lasso",]), table
        self._first_data = store.experiment.data
        for widget in self._later:
            widget.hide()

        divider = configured(QFrame(frameShape=QFrame.Shape.VLine), objectName="divider")
        drawing = row(*self._places.values(), divider, test, classes, table, spacing=2)
        drawing.setStretchFactor(classes, 1)
        self._drawing = keeping_place(boxed(drawing))
        layout = row(self._drawing, *buttons, spacing=2)
        layout.setStretch(0, 1)
        layout.setContentsMargins(8, 3, 6, 0)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        classes.wanted_changed.connect(self._fit_words)
        store.adjusted.connect(self._refresh)
        store.brush_changed.connect(self._refresh)
        store.table_changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QEvent) -> None:
        self._fit_words()

    def _fit_words(self) -> None:
        """Words go where the row is narrow, or where that lets the classes' names show in full."""
        width = self.width() / self._store.look.scale
        tools = [b for place in self._places.values() for b in place.findChildren(QToolButton)]
        _show_words(tools, width >= _WORDS_FOR_TOOLS)
        _show_words(self._worded, width >= _WORDS_FOR_COMMANDS)
        if not self._has_room():
            _show_words(self._worded, False)
            _show_words(self._worded, width >= _WORDS_FOR_COMMANDS and not self._has_room())

    def _has_room(self) -> bool:
        return self.sizeHint().width() + self._classes.wanted <= self.width()

    def _refresh(self) -> None:
        experiment, brush = self._store.experiment, self._store.brush
        self._drawing.setVisible(not compresses(experiment))
        usable = [name for name, tool in TOOLS.items() if tool.applies(experiment)]
        rules = self._store.rules
        locked = rules is not None and rules.locks_points
        if locked:
            usable = [name for name in usable if name not in _ONLY_FOR_POINTS]
        self._classes.setEnabled(not locked)
        for action in (self.test, self.table):  # the table would show the test points
            action.setEnabled(rules is None)
        if rules is not None and (brush.test or self._store.shows_table):
            self._store.show_table(False)
            self._store.set_brush(test=False)
            return
        if brush.tool not in usable:
            self._store.set_brush(tool=usable[0])
            return
        for name, action in self.tools.items():
            action.setEnabled(name in usable)
        for names, place in self._places.items():
            place.setCurrentIndex(next((i for i, n in enumerate(names) if n in usable), len(names)))
        self.tools[brush.tool].setChecked(True)  # if it has no button, none looks chosen
        self.test.setChecked(brush.test)
        self.table.setChecked(self._store.shows_table)
        data, in_use = experiment.data, brush.tool == "lasso" or self._store.shows_table
        if in_use or data is not self._first_data or data.recipe is None or data.hand_made.any():
            hidden = [widget for widget in self._later if widget.isHidden()]
            for widget in hidden:
                widget.show()
            if hidden:
                self._fit_words()
