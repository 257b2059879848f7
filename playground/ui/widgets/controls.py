"""A control for each kind of declared parameter."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QCheckBox, QLineEdit, QToolButton, QWidget

from playground.core.data.names import shown_classes
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.params import Number, Param, Shares, Switch
from playground.core.text import local, number, quoted
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    Chooser,
    Slider,
    column,
    configured,
    icon_button,
    keeping_place,
    label,
    row,
    tip,
)
from playground.ui.widgets.spoken import report_values
from playground.ui.widgets.terms import Cue, Labels, TermButton, TermLabel
from playground.ui.widgets.typed_numbers import with_point

Setter = Callable[[Any], object]

_SLIDER_STOPS, _MOST_SHARES = 101, 12


class Control(QWidget):
    title: TermLabel

    def explain(self, store: Store, labels: Labels) -> None:
        """Lets it open its term of the glossary."""
        self.title.cue = Cue(store, self.title, labels)

    def show_value(self, value: Any) -> None:
        raise NotImplementedError

    def retire(self) -> None:
        # Hiding it would commit any half-typed value to a knob that is no longer there.
        for box in (*self.findChildren(QAbstractSpinBox), *self.findChildren(QLineEdit)):
            box.blockSignals(True)
        self.hide()
        self.deleteLater()


class _ValueBox(QAbstractSpinBox):
    """Takes any typed number, and steps along the slider."""

    def __init__(self, name: str, step: Callable[[int], None], sample: str) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight)
        self.setButtonSymbols(self.ButtonSymbols.NoButtons)
        configured(self, accessibleName=tr("{name} value", name=name))
        self._step = step
        self._sample = sample

    def stepBy(self, steps: int) -> None:
        self._step(steps)

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return self.StepEnabledFlag.StepUpEnabled | self.StepEnabledFlag.StepDownEnabled

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self._sample) + 10
        return QSize(width, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def event(self, event: QEvent) -> bool:
        # Undo belongs to the experiment, unless there is typing to undo.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if not self.lineEdit().isModified() and any(map(event.matches, (keys.Undo, keys.Redo))):
                event.ignore()
                return False
        return super().event(event)


class NumberControl(Control):
    """A slider and a box to type in. A `compact` one has its help as a tooltip only."""

    def __init__(self, param: Number, store: Store, setter: Setter, compact: bool = False) -> None:
        super().__init__()
        configured(self, toolTip=tip(tr(param.help)))
        self._param, self._store, self._set = param, store, setter
        self._stops, self._value = param.stops(_SLIDER_STOPS), param.low
        # The parts of a built kernel have the same labels, and differ only in their numbers.
        numbered = param.symbol[-1:] in tuple("₀₁₂₃₄₅₆₇₈₉")
        name = f"{tr(param.label)} {param.symbol}" if numbered else tr(param.label)
        self.slider = Slider(name, store, lambda index: setter(self._stops[index]))
        report_values(self.slider, list(map(param.as_shown, self._stops)), self._spoken)
        self.box = _ValueBox(name, self._step, "00000" if param.whole else "0.0e−00")
        self.box.editingFinished.connect(self._take_typed)
        symbol = (
            "" if param.symbol == param.label else param.symbol.replace(" ", "\N{NO-BREAK SPACE}")
        )
        self.title = TermLabel(f"{tr(param.label)} {symbol}".strip(), wrap=True)
        parts = [] if compact else [label(tr(param.help), "help", wrap=True)]
        top = row(self.title, self.box, spacing=0)
        top.setStretch(0, 1)
        self._slider_row = row(self.slider, spacing=2)
        self._spread: QToolButton | None = None
        self.setLayout(column(top, self._slider_row, *parts, spacing=0))

    def offer_spread(self, spread: Callable[[], object]) -> None:
        """A button beside the slider, which shows while the mouse is on the control."""
        if self._spread is None:
            title = tr("Compare four values of {name}", name=self.slider.accessibleName())
            button = icon_button(self._store, title, "view-grid-outline", spread)
            self._spread = configured(button, iconSize=QSize(14, 14), objectName="tight")
            self._slider_row.addWidget(keeping_place(button))
            button.hide()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave) and self._spread is not None:
            self._spread.setVisible(event.type() == QEvent.Type.Enter)
        return super().event(event)

    def show_value(self, value: float) -> None:
        self._value, param = value, self._param
        at = param.position(value)
        gaps = [abs(param.position(stop) - at) for stop in self._stops]
        self.slider.show_position(gaps.index(min(gaps)), len(gaps) - 1)
        self.box.lineEdit().setText(self._text())
        self.box.lineEdit().setCursorPosition(0)

    def _spoken(self) -> tuple[float, str]:
        return self._param.as_shown(self._value), self._param.show(self._value) + self._param.suffix

    def _text(self) -> str:
        """With fewer digits, if the box would cut off the rest, and with them an exponent."""
        suffix = local(self._param.suffix)
        texts = [self._param.show(self._value, digits) + suffix for digits in range(6, 0, -1)]
        room = self.box.sizeHint().width() - 10
        return next(
            (t for t in texts if self.box.fontMetrics().horizontalAdvance(t) <= room), texts[-1]
        )

    def _step(self, steps: int) -> None:
        above = [stop for stop in self._stops if stop > self._value]
        below = [stop for stop in reversed(self._stops) if stop < self._value]
        if onward := (above if steps > 0 else below)[: abs(steps)]:
            self._set(onward[-1])

    def _take_typed(self) -> None:
        param, typed = self._param, self.box.text()
        if typed == self._text():
            return
        try:
            self._set(_typed_value(param, typed))
        except PlaygroundError as mistake:
            self._store.refuse(str(mistake))
        self.show_value(self._value)
        self.box.selectAll()


def _typed_value(param: Number, typed: str) -> float:
    text = with_point(typed.rstrip().rstrip("%"), param.whole)
    if param.scale != "ln":
        try:
            return param.parse(text, tr(param.label))
        except PlaygroundError as mistake:  # it must quote what was typed
            raise PlaygroundError(str(mistake).replace(quoted(text), quoted(typed))) from None
    try:
        return param.parse(math.exp(float(text)))
    except (ValueError, OverflowError):
        most = number(math.floor(math.log(param.bounds[1])))
        facts = {"name": tr(param.label), "most": most, "given": quoted(typed)}
        raise PlaygroundError(
            tr("{name} must be a number up to {most}, or -inf for none, not {given}.", **facts)
        ) from None


class ChoiceControl(Control):
    def __init__(self, param: Param, options: dict[str, str], setter: Setter) -> None:
        super().__init__()
        self._options = {key: tr(text) for key, text in options.items()}
        self.chooser = Chooser(tr(param.label), setter)
        self.title = TermLabel(tr(param.label))
        line = column(self.title, self.chooser, spacing=2)
        self.setLayout(column(line, label(tr(param.help), "help", wrap=True), spacing=1))

    def show_value(self, value: str) -> None:
        self.chooser.offer(self._options.items(), value)


class TextControl(Control):
    """For a value that is typed."""

    def __init__(self, param: Param, store: Store, setter: Setter) -> None:
        super().__init__()
        self._param, self._store, self._set = param, store, setter
        self._shown = ""
        self.box = configured(QLineEdit(), accessibleName=tr(param.label))
        self.box.editingFinished.connect(self._take_typed)
        self.title = TermLabel(tr(param.label))
        line = row(self.title, self.box, spacing=8)
        self.setLayout(column(line, label(tr(param.help), "help", wrap=True), spacing=1))

    def show_value(self, value: Any) -> None:
        self._shown = self._param.show(value)
        self.box.setText(self._shown)

    def _take_typed(self) -> None:
        try:
            self._set(self._param.parse(self.box.text(), tr(self._param.label)))
        except PlaygroundError as mistake:
            self._store.refuse(str(mistake))
        self.box.setText(self._shown)
        self.box.clearFocus()  # or it would keep the keys for undo and the player


class _TickedControl(Control):
    def __init__(self, title: str, param: Param) -> None:
        super().__init__()
        self.box = QCheckBox(title)
        self._top = row(self.box, None, spacing=0)
        self._layout = column(self._top, label(tr(param.help), "help", wrap=True), spacing=1)
        self.setLayout(self._layout)

    def explain(self, store: Store, labels: Labels) -> None:
        self._top.addWidget(TermButton(store, self, labels))


class SwitchControl(_TickedControl):
    def __init__(self, param: Switch, setter: Setter) -> None:
        super().__init__(tr(param.label), param)
        self.box.clicked.connect(setter)

    def show_value(self, value: bool) -> None:
        self.box.setChecked(value)


class SharesControl(_TickedControl):
    """A switch, and once that is on, a slider for each class."""

    def __init__(self, param: Shares, store: Store, setter: Setter) -> None:
        super().__init__(tr("Set {name} by hand", name=tr(param.label).lower()), param)
        self._store, self._set = store, setter
        self._shares: tuple[float, ...] = ()
        self._classes: tuple[str, ...] = ()
        self._sliders: list[NumberControl] = []
        self.box.clicked.connect(lambda on: setter(self._even() if on else ()))
        store.adjusted.connect(self._follow_classes)

    def _even(self) -> tuple[float, ...]:
        count = len(self._store.experiment.data.classes)
        return (1 / count,) * count

    def _follow_classes(self) -> None:
        if self._classes != shown_classes(self._store.experiment.data)[:_MOST_SHARES]:
            self.show_value(self._shares)

    def _move(self, index: int, percent: float) -> None:
        """The other classes keep their proportions."""
        shares = np.array(self._shares if len(self._shares) == len(self._even()) else self._even())
        shares *= (1 - percent / 100) / (shares.sum() - shares[index] or 1)
        shares[index] = percent / 100
        self._set(tuple(shares.tolist()))

    def show_value(self, value: tuple[float, ...]) -> None:
        self._shares, classes = value, shown_classes(self._store.experiment.data)[:_MOST_SHARES]
        if classes != self._classes:
            for slider in self._sliders:
                slider.retire()
            self._classes, self._sliders = classes, []
            for index, name in enumerate(classes):
                about = tr("The share of {name}.", name=name)
                param = Number(name[:9], about, 1, 99, whole=True, suffix=" %")
                move = partial(self._move, index)
                self._sliders.append(NumberControl(param, self._store, move, compact=True))
                self._layout.addWidget(self._sliders[-1])
        self.box.setChecked(bool(value))
        shares = value if len(value) == len(self._even()) else self._even()
        for slider, share in zip(self._sliders, shares, strict=False):
            slider.setVisible(bool(value))
            slider.show_value(round(100 * share / sum(shares)))
