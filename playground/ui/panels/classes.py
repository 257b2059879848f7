"""The classes to draw with, above the canvas."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QAction, QIcon, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QSizePolicy, QToolButton, QWidget

from playground.core.data.dataset import MAX_DRAWN_CLASSES
from playground.core.data.names import shown_classes
from playground.core.messages import tr
from playground.core.text import quoted
from playground.engine.edits import point_edits
from playground.engine.experiment import Experiment
from playground.engine.scene.canvas import grade_shades, shades_targets, styles
from playground.ui.plots.look import DOTS, Look, dot_style
from playground.ui.plots.symbols import sprite
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    Chooser,
    configured,
    icon_button,
    keep_icon,
    literal,
    row,
    tip,
    tool_button,
)

_MOST_CHIPS = 10
_BESIDE_NAME = 41  # pixels, for a chip's symbol and margins
_BESIDE_CHIPS = 30


def class_icon(experiment: Experiment, look: Look, label: int, size: float) -> QIcon:
    """The symbol that the class's points have. Of very many grades, none has its own."""
    if not shades_targets(experiment):
        return QIcon(sprite(look, DOTS["train"], label, size, 2.0))
    if (shades := grade_shades(experiment)) is None:
        return QIcon()
    style = dot_style("train", styles(experiment))
    return QIcon(sprite(look, style, int(shades[label]), size, 2.0))


def _room_for_each(wanted: list[int], whole: int) -> int:
    """The most that one may take, when the short ones leave what they can spare to the long."""
    for taken, width in enumerate(sorted(wanted)):
        if width > (share := whole // (len(wanted) - taken)):
            return share
        whole -= width
    return max(wanted, default=0)


class Chip(QToolButton):
    def __init__(self, bar: "ClassBar", store: Store, index: int) -> None:
        super().__init__()
        configured(self, checkable=True, focusPolicy=Qt.FocusPolicy.TabFocus)
        self._bar, self._store, self._index = bar, store, index
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_menu)
        # A button's own shortcut acts only after a pause, in which a point could be placed.
        key = QAction(bar, shortcut=QKeySequence(str((index + 1) % 10)))
        bar.addAction(key)
        for signal in (self.clicked, key.triggered):
            signal.connect(self._choose)

    def _choose(self) -> None:
        experiment = self._store.experiment
        data = experiment.data
        if data.learns_classes(experiment.task) and self._index < len(data.classes):
            self._store.set_brush(label=self._index)

    def show_class(self, name: str, room: int) -> None:
        look = self._store.look
        self.setIcon(class_icon(self._store.experiment, look, self._index, 12 * look.scale))
        self.setIconSize(QSize(18, 18) * look.scale)
        room = max(
            room - round(_BESIDE_NAME * look.scale), self.fontMetrics().horizontalAdvance("W")
        )
        self.setText(
            literal(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room))
        )
        self.setAccessibleName(tr("Class {name}", name=name))
        self.setToolTip(
            tip(
                tr(
                    "Draw {name} ({key}). Double-click to rename.",
                    name=quoted(name),
                    key=(self._index + 1) % 10,
                )
            )
        )
        self.setChecked(self._store.brush.label == self._index)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._bar.start_renaming(self._index)

    def _show_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(tr("Rename"), partial(self._bar.start_renaming, self._index))
        remove = partial(self._store.apply, point_edits.remove_class_points, self._index)
        menu.addAction(tr("Remove its points"), lambda: remove())
        menu.popup(self.mapToGlobal(at))


class ClassBar(QWidget):
    wanted_changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._renaming = store, 0
        self._shown: object = None
        self.wanted = 0  # the width that shows every name in full
        self.chips = [Chip(self, store, index) for index in range(_MOST_CHIPS)]
        self._many = Chooser(tr("Class to draw"), lambda index: store.set_brush(label=index))
        add = QAction(tr("Add a class"), self)
        keep_icon(add, "plus", store)
        add.triggered.connect(self._add)
        self.add = tool_button(add)
        self._rename = icon_button(
            store, tr("Rename the class"), "pencil-outline", self._rename_chosen
        )
        self.editor = configured(
            QLineEdit(self, maxLength=60), accessibleName=tr("Class name"), visible=False
        )
        self.editor.editingFinished.connect(self._finish_renaming)
        self.editor.installEventFilter(self)
        self.setLayout(row(*self.chips, self._many, self._rename, self.add, None, spacing=1))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for signal in (store.adjusted, store.look_changed):
            signal.connect(self._refresh)
        store.brush_changed.connect(self._redraw)
        self._refresh()

    def resizeEvent(self, event: QEvent) -> None:
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self.editor.setText("")
            self._finish_renaming()
        return False

    def _add(self) -> None:
        if self._store.apply(point_edits.add_class):
            self._store.set_brush(label=len(self._store.experiment.data.classes) - 1)

    def _rename_chosen(self) -> None:
        self.start_renaming(self._many.currentIndex())

    def start_renaming(self, index: int) -> None:
        shown = [part for part in (self._many, *self.chips[index : index + 1]) if part.isVisible()]
        if not shown:
            return
        self._renaming, place = index, shown[0].geometry()
        place.setWidth(max(place.width(), 150))
        place.moveRight(min(place.right(), self.width() - 1))
        self.editor.setGeometry(place)
        self.editor.setText(shown_classes(self._store.experiment.data)[index])
        self.editor.selectAll()
        self.editor.show()
        self.editor.raise_()
        self.editor.setFocus()

    def _finish_renaming(self) -> None:
        if self.editor.isVisible():
            self.editor.hide()
            if self._renaming < len(self._store.experiment.data.classes):
                self._store.apply(point_edits.rename_class, self._renaming, self.editor.text())

    def _refresh(self) -> None:
        store = self._store
        data, task = store.experiment.data, store.experiment.task
        state = shown_classes(data), task, data.learns_classes(task), store.look, self.width()
        if state != self._shown:
            self._shown = state
            self._redraw()

    def _redraw(self) -> None:
        experiment = self._store.experiment
        data = experiment.data
        classes = shown_classes(data) if data.learns_classes(experiment.task) else ()
        advance = self.fontMetrics().horizontalAdvance
        beside = round(_BESIDE_NAME * self._store.look.scale)
        widths = [advance(name) + 1 + beside for name in classes]
        room = _room_for_each(widths, self.width() - _BESIDE_CHIPS)
        least = max((advance(name[:5]) for name in classes), default=0)
        few = len(classes) <= _MOST_CHIPS and room >= least + beside
        for index, chip in enumerate(self.chips):
            chip.setVisible(few and index < len(classes))
            if few and index < len(classes):
                chip.show_class(classes[index], room)
        self._many.offer(() if few else enumerate(classes), self._store.brush.label)
        for part in (self._many, self._rename):
            part.setVisible(not few and bool(classes))
        self.add.setVisible(0 < len(classes) < MAX_DRAWN_CLASSES)
        if (wanted := sum(widths) + _BESIDE_CHIPS) != self.wanted:
            self.wanted = wanted
            self.wanted_changed.emit()
