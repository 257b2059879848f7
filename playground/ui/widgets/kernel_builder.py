"""Chooses a kernel. One click further, it builds one from parts, or takes it typed."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from playground.core.data.kinds import Kind
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.params import Knob, Scale
from playground.core.text import listed, shortened
from playground.kernels import (
    USUAL_KERNELS,
    ExpressionError,
    Kernel,
    KernelParam,
    Scaled,
    View,
    building,
    default_kernel,
    kernels_for,
    parse_kernel,
)
from playground.kernels.algebra import Place, is_outer, part_at, walk
from playground.kernels.typesetting import outline, view_tag
from playground.kernels.views import views_in
from playground.models import KernelMixture
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    Chooser,
    WrappedButton,
    boxed,
    column,
    configured,
    icon_button,
    label,
    push_button,
    row,
)
from playground.ui.widgets.column_list import ColumnPopup
from playground.ui.widgets.controls import Control, Setter
from playground.ui.widgets.expression_box import ExpressionBox
from playground.ui.widgets.terms import TermLabel
from playground.ui.widgets.typed_numbers import with_points

if TYPE_CHECKING:
    from playground.ui.widgets.form import KnobForm

_BUILT = "built"
_INDENT, _DEEPEST = 6, 3  # the column has no room to indent further


def _options(kind: Kind) -> list[tuple[str, str]]:
    return [(kernel.name, tr(kernel.title)) for kernel in kernels_for(kind)]


def _view_labels(kernel: Kernel) -> list[list[str]]:
    return [view.labels for view in views_in(kernel).values()]


class _Part(Control):
    """A part of a built kernel, with its own sliders under it."""

    def __init__(self, store: Store, builder: "KernelControl", form: "KnobForm") -> None:
        super().__init__()
        self._store = store
        self._depth = 0
        self.place: Place = ()
        self.form = form
        self._title = label(name="strong")
        self._chooser = Chooser("", lambda name: builder.choose(self.place, name))
        self._grow = icon_button(store, "", "plus", lambda: None)
        self._remove = icon_button(store, "", "close", lambda: builder.remove(self.place))
        menu = QMenu(self._grow)
        for move, title in building.MOVES.items():
            menu.addAction(tr(title), partial(self._build_on, builder, move))
        self._view = menu.addAction(tr("View: on some inputs only…"))
        self._view.triggered.connect(lambda: builder.offer_view(self.place, self._grow))
        self._inputs: WrappedButton = WrappedButton(
            lambda: builder.offer_view(self.place, self._inputs)
        )
        self._inputs.setToolTip(tr("Choose the inputs of this view"))
        self._grow.setMenu(menu)
        self._grow.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        for button in (self._grow, self._remove):
            usual = QSize(14, 14)
            configured(button, usualIconSize=usual, iconSize=usual * store.look.scale)
        self._top = row(self._title, self._grow, self._remove, spacing=2)
        self._layout = column(self._top, self._chooser, self._inputs, form, spacing=2)
        self.setLayout(self._layout)

    def _build_on(self, builder: "KernelControl", move: str) -> None:
        builder.grow(self.place, move)

    def show_part(self, kernel: Kernel, place: Place, chosen_above: bool, editing: bool) -> None:
        self.place = place
        part, formula = part_at(kernel, place), outline(kernel, place)
        name = tr(part.title) if part.parts else formula
        if isinstance(part, Scaled):
            name = f"{formula.split()[0]} × (…)" if part.parts[0].parts else formula
        if isinstance(part, View):
            name = tr("View {tag}", tag=view_tag(kernel, place))
            self._inputs.show_text(listed((shortened(each, 20) for each in part.shown_labels), 4))
        self._inputs.setVisible(isinstance(part, View))
        self._view.setVisible(part.takes is Kind.VECTORS and not is_outer(kernel, place))
        own_chooser = not part.parts and not chosen_above
        beside = own_chooser and not editing
        text = tr(part.title) if chosen_above and not part.parts else name
        configured(self._title, text=text, toolTip=formula, wordWrap=not beside)
        configured(self._chooser, accessibleName=tr("Kernel {name}", name=name))
        self._chooser.offer(_options(part.takes), part.name)
        self._chooser.setVisible(own_chooser)
        # While building, the buttons take the chooser's place, and it goes on a line of its own.
        home = self._top if beside else self._layout
        if home.indexOf(self._chooser) < 0:
            (self._layout if beside else self._top).removeWidget(self._chooser)
            home.insertWidget(1, self._chooser, int(beside))
        self._top.setStretch(0, not beside)
        titles = tr("Build on {name}", name=name), tr("Remove {name}", name=name)
        for button, title in zip((self._grow, self._remove), titles, strict=True):
            button.defaultAction().setText(title)
            configured(button, accessibleName=title, visible=editing)
        self._remove.defaultAction().setEnabled(building.can_remove(kernel, place))
        self._depth = min(len(place), _DEEPEST) * editing
        self._layout.setContentsMargins(_INDENT * self._depth, 2 if editing else 5, 0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for level in range(self._depth):
                painter.fillRect(
                    _INDENT * level, 0, 2, self.height(), self._store.look.colour("line")
                )


class KernelControl(Control):
    def __init__(
        self, param: KernelParam, store: Store, setter: Setter, new_form: Callable[[], "KnobForm"]
    ) -> None:
        super().__init__()
        self._store = store
        self._set = setter
        self._new_form = new_form
        self._kernel = USUAL_KERNELS[Kind.VECTORS]
        self._main: Place = ()  # what the chooser shows: the one basic kernel, or else the whole
        self._shape: object = None
        self._parts: list[_Part] = []
        self.chooser = Chooser(tr(param.label), lambda name: self.choose(self._main, name))
        self.build = configured(
            QToolButton(), text=tr("Build"), checkable=True, objectName="framed"
        )
        self.build.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.build.setToolTip(tr("Add, scale, multiply, normalise or compose kernels, or type one"))
        self.build.toggled.connect(self._show_parts)
        self.views = push_button("", self._start_views)
        self.outline = label(wrap=True)
        self.expression = ExpressionBox(store)
        self.expression.entered.connect(self._take_typed)
        self.expression.abandoned.connect(self._show_expression)
        self.mistake = label(name="mistake", wrap=True)
        self._typing = boxed(column(self.expression, self.mistake, spacing=2))
        self._tree = column(spacing=0)
        self.title = TermLabel(tr(param.label))
        top = row(self.title, None, self.build)
        about = label(tr(param.help), "help", wrap=True)
        parts = top, self.chooser, about, self.views, self.outline, self._typing, self._tree
        self.setLayout(column(*parts, spacing=2))
        store.adjusted.connect(self._follow_inputs)

    def retire(self) -> None:
        self.expression.blockSignals(True)
        super().retire()

    @property
    def forms(self) -> list["KnobForm"]:
        return [part.form for part in self._parts]

    def show_value(self, value: Kernel) -> None:
        self._kernel = value
        basic = [place for place, part in walk(value) if not part.parts]
        self._main = basic[0] if len(basic) == 1 else ()
        main = part_at(value, self._main)
        built = [(_BUILT, tr(main.title))] if main.parts else []
        self.chooser.offer(_options(value.takes) + built, _BUILT if built else main.name)
        self._show_expression()
        self._offer_views()
        shape = [(place, type(part)) for place, part in walk(value)], _view_labels(value)
        if shape != self._shape:
            self._shape = shape
            self._show_parts()

    def _follow_inputs(self) -> None:
        """The same kernel may have come to other inputs, which the form does not pass on."""
        kernel = self._store.experiment.model.used_kernel
        if kernel == self._kernel and _view_labels(kernel) != _view_labels(self._kernel):
            self.show_value(kernel)
        self._offer_views()

    def _offer_views(self) -> None:
        experiment = self._store.experiment
        mixes = isinstance(experiment.model, KernelMixture)
        self.views.setText(tr("Weigh two views…") if mixes else tr("View some inputs…"))
        # In a plane it is seldom wanted, and waits behind Build.
        enough = len(experiment.scale.names) > (1 if self.build.isChecked() else 2)
        self.views.setVisible(enough and not self._kernel.has_views)

    def _start_views(self) -> None:
        store, scale = self._store, self._store.experiment.scale
        if not isinstance(store.experiment.model, KernelMixture):
            return self.offer_view((), self.views)

        def weigh(names: list[str]) -> None:
            self._attempt(partial(building.against_the_rest, tuple(names), scale))
            if len(scale.names) - len(names) > 1:  # once this popup has shut
                second = tr("Now the second view. Untick what it should not see.")
                QTimer.singleShot(0, self, partial(self.offer_view, (1,), self.chooser, second))

        prompt = tr("Tick the inputs of the first view. Each view gets an RBF.")
        ColumnPopup(store, prompt, weigh, spare=True).open_at(self.views, scale.names, ())

    def offer_view(self, place: Place, anchor: QWidget, prompt: str = "") -> None:
        kernel, scale = self._kernel, self._store.experiment.scale
        part, offered = (
            part_at(kernel, place),
            (building.scale_at(kernel, place, scale) or scale).names,
        )
        ticked = part.labels if isinstance(part, View) else []

        def choose(names: list[str]) -> None:
            if set(names) != set(ticked):
                inputs = tuple(names) if len(names) < len(offered) else ()
                self._attempt(partial(building.viewing, kernel, place, inputs, scale))

        prompt = prompt or tr("Tick the inputs that this kernel sees.")
        ColumnPopup(self._store, prompt, choose).open_at(anchor, offered, ticked)

    def take_knobs(self, knobs: Sequence[Knob], scale: Scale) -> list[Knob]:
        """Puts its own knobs under their parts. Those of a lone kernel it leaves to the form."""
        taken = []
        for part in self._parts:
            owner = [str(index + 1) for index in part.place]
            lone = part.place == self._main
            own = [k for k in knobs if k.path.split(".")[1:-1] == owner and not lone]
            part.form.show_knobs(own, scale)
            part.form.setVisible(bool(own))
            taken += own
        return taken

    def _show_expression(self) -> None:
        self.expression.setPlainText(str(self._kernel))
        self.mistake.hide()

    def _show_parts(self) -> None:
        kernel, editing = self._kernel, self.build.isChecked()
        nodes, several = list(walk(kernel)), bool(part_at(kernel, self._main).parts)
        while len(self._parts) > len(nodes):
            self._parts.pop().retire()
        while len(self._parts) < len(nodes):
            self._parts.append(_Part(self._store, self, self._new_form()))
            self._tree.addWidget(self._parts[-1])
        for part, (place, node) in zip(self._parts, nodes, strict=True):
            part.show_part(kernel, place, not several, editing)
            part.setVisible(
                editing or isinstance(node, Scaled | View) or (several and not node.parts)
            )
        self.outline.setText(f"k = {outline(kernel)}".replace("(", "(\N{ZERO WIDTH SPACE}"))
        self.outline.setVisible(several and not editing)
        self._typing.setVisible(editing)
        self._offer_views()

    def _attempt(self, make: Callable[[], Kernel]) -> None:
        """After a mistake, the last good kernel stays."""
        try:
            kernel, kind = make(), self._store.experiment.data.kind
            if kernel.takes is not kind:
                others = listed(each.name for each in kernels_for(kind))
                cure = tr("These data need one of: {kernels}.", kernels=others)
                raise PlaygroundError(f"{kernel.purpose()} {cure}")
        except PlaygroundError as mistake:
            self.mistake.setText(str(mistake))
            self.mistake.show()
            if isinstance(mistake, ExpressionError):
                self.mistake.setText(mistake.cause)
                self.expression.point_at(mistake.start, mistake.end)
        else:
            self._set(kernel)
            self.show_value(self._kernel)

    def choose(self, place: Place, name: str) -> None:
        if name in (_BUILT, part_at(self._kernel, place).name):
            return
        scale = building.scale_at(self._kernel, place, self._store.experiment.scale)
        self._attempt(partial(building.replaced, self._kernel, place, default_kernel(name, scale)))

    def grow(self, place: Place, move: str) -> None:
        scale = self._store.experiment.scale
        self._attempt(partial(building.built_on, self._kernel, place, move, scale))

    def remove(self, place: Place) -> None:
        if isinstance(part_at(self._kernel, place), View):
            scale = self._store.experiment.scale
            return self._attempt(partial(building.viewing, self._kernel, place, (), scale))
        self._attempt(partial(building.without, self._kernel, place))

    def _take_typed(self) -> None:
        if (text := self.expression.toPlainText()) == str(self._kernel):
            self.mistake.hide()
        else:
            self._attempt(lambda: parse_kernel(with_points(text), self._store.experiment.scale))
