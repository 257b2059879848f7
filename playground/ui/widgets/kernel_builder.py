"""Chooses a kernel. One click further, it builds one from parts, or takes it typed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLineEdit, QMenu, QToolButton, QWidget

from playground.core.data.kinds import Kind
from playground.core.errors import PlaygroundError
from playground.core.text import subscript
from playground.kernels import (
    USUAL_KERNELS,
    ExpressionError,
    Kernel,
    KernelParam,
    Scaled,
    building,
    default_kernel,
    kernels_for,
    parse_kernel,
)
from playground.kernels.algebra import Place, is_outer, part_at, tags, walk
from playground.ui.state.store import Store
from playground.ui.widgets.basic import Chooser, boxed, column, configured, icon_button, label, row
from playground.ui.widgets.controls import Control, Setter

_BUILT, _INDENT = "built", 12


class KernelControl(Control):
    def __init__(self, param: KernelParam, store: Store, setter: Setter) -> None:
        super().__init__()
        self._store, self._set = store, setter
        self._kernel = USUAL_KERNELS[Kind.VECTORS]
        self._main: Place = ()  # what the chooser shows: the one basic kernel, or else the whole
        self._shape: object = None
        self.chooser = Chooser(param.label, lambda name: self._choose(self._main, name))
        self.build = configured(QToolButton(), text="Build", checkable=True, objectName="framed")
        self.build.setToolTip("Add, scale, multiply, normalise or compose kernels, or type one")
        self.expression = configured(QLineEdit(), accessibleName="Kernel expression")
        self.expression.editingFinished.connect(self._take_typed)
        self.mistake = configured(label(name="mistake", wrap=True), visible=False)
        self._tree: QWidget = QWidget()
        self._parts = column(self.expression, self.mistake, self._tree, spacing=3)
        self._builder = configured(boxed(self._parts), visible=False)
        self.build.toggled.connect(self._builder.setVisible)
        line = row(label(param.label), self.chooser, self.build, spacing=4)
        line.setStretch(1, 1)
        self.setLayout(column(line, label(param.help, "help", wrap=True), self._builder, spacing=2))

    def _options(self, kind: Kind) -> list[tuple[str, str]]:
        return [(kernel.name, kernel.title) for kernel in kernels_for(kind)]

    def show_value(self, value: Kernel) -> None:
        self._kernel = value
        basic = [place for place, part in walk(value) if not part.parts]
        self._main = basic[0] if len(basic) == 1 else ()
        main = part_at(value, self._main)
        built = [(_BUILT, main.title)] if main.parts else []
        self.chooser.offer(self._options(value.takes) + built, _BUILT if built else main.name)
        self.expression.setText(str(value))
        self.expression.setCursorPosition(0)
        self.mistake.hide()
        shape = [(place, type(part)) for place, part in walk(value)]
        if shape != self._shape:
            self._shape, old = shape, self._tree
            self._tree = boxed(column(*(self._line(place) for place, _ in shape), spacing=1))
            self._parts.replaceWidget(old, self._tree)
            old.hide()
            old.deleteLater()

    def _line(self, place: Place) -> QWidget:
        part, number = part_at(self._kernel, place), tags(self._kernel).get(place, 0)
        if part.parts:
            name = f"Times a{subscript(number)}" if isinstance(part, Scaled) else part.title
            line = row(label(name), None, spacing=2)
        else:
            name = f"k{subscript(number)}"
            chooser = Chooser(f"Kernel {name}", partial(self._choose, place))
            chooser.offer(self._options(part.takes), part.name)
            line = row(label(name), chooser, spacing=2)
            line.setStretch(1, 1)
        grow = icon_button(self._store, f"Build on {name}", "plus", lambda: None)
        menu = QMenu(grow)
        for move, title in building.MOVES.items():
            menu.addAction(title, partial(self._grow, place, move))
        grow.setMenu(menu)
        grow.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        remove = icon_button(self._store, f"Remove {name}", "close", partial(self._remove, place))
        remove.defaultAction().setEnabled(building.can_remove(self._kernel, place))
        for button in (grow, remove):
            button.setIconSize(QSize(14, 14))
            line.addWidget(button)
        line.setContentsMargins(_INDENT * min(len(place), 5), 0, 0, 0)
        return boxed(line)

    def _attempt(self, make: Callable[[], Kernel]) -> None:
        """After a mistake, the last good kernel stays."""
        try:
            kernel, kind = make(), self._store.experiment.data.kind
            if kernel.takes is not kind:
                raise PlaygroundError(f"That kernel is for {kernel.takes}, but these are {kind}.")
        except PlaygroundError as mistake:
            self.mistake.setText(str(mistake))
            self.mistake.show()
            if isinstance(mistake, ExpressionError):
                self.expression.setSelection(mistake.start, mistake.end - mistake.start)
        else:
            self._set(kernel)
            self.show_value(self._kernel)

    def _choose(self, place: Place, name: str) -> None:
        if name in (_BUILT, part_at(self._kernel, place).name):
            return
        scale = None if is_outer(self._kernel, place) else self._store.experiment.scale
        new = default_kernel(name, scale)
        self._attempt(lambda: building.replaced(self._kernel, place, new))

    def _grow(self, place: Place, move: str) -> None:
        self._attempt(
            lambda: building.built_on(self._kernel, place, move, self._store.experiment.scale)
        )

    def _remove(self, place: Place) -> None:
        self._attempt(lambda: building.without(self._kernel, place))

    def _take_typed(self) -> None:
        if self.expression.text() != str(self._kernel):
            self._attempt(
                lambda: parse_kernel(self.expression.text(), self._store.experiment.scale)
            )
