"""A control for each kind of declared parameter."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QCheckBox, QWidget

from playground.core.params import Choice, Knob, Number, Param, Switch
from playground.core.text import number, quoted
from playground.kernels import BASE_KERNELS, Kernel, KernelParam
from playground.ui.store import Store
from playground.ui.widgets import Chooser, Slider, column, configured, label, row, tip

Setter = Callable[[Any], object]

_SLIDER_STOPS = 101


class Control(QWidget):
    def show_value(self, value: Any) -> None:
        raise NotImplementedError


class _ValueBox(QAbstractSpinBox):
    """Takes any typed number, and steps along the slider."""

    def __init__(self, name: str, step: Callable[[int], None], sample: str) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight)
        configured(self, accessibleName=name)
        self._step, self._sample = step, sample

    def stepBy(self, steps: int) -> None:
        self._step(steps)

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return self.StepEnabledFlag.StepUpEnabled | self.StepEnabledFlag.StepDownEnabled

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self._sample) + 24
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
    """A slider and a box to type in. A `compact` one takes one line, with help as a tooltip."""

    def __init__(self, param: Number, store: Store, setter: Setter, compact: bool = False) -> None:
        super().__init__()
        configured(self, toolTip=tip(param.help))
        self._param, self._store, self._set = param, store, setter
        self._stops, self._value = param.stops(_SLIDER_STOPS), param.low
        self.slider = Slider(param.label, store, lambda index: setter(self._stops[index]))
        self.box = _ValueBox(f"{param.label} value", self._step, "20000" if compact else "−00.0000")
        self.box.editingFinished.connect(self._take_typed)
        title = label(f"{param.label}  {param.symbol}".strip())
        if compact:
            title.setObjectName("compact")
            self.setLayout(row(title, self.slider, self.box))
        else:
            help_line = label(param.help, "help", wrap=True)
            self.setLayout(column(row(title, None, self.box), self.slider, help_line, spacing=0))

    def show_value(self, value: float) -> None:
        self._value, param = value, self._param
        at = param.position(value)
        gaps = [abs(param.position(stop) - at) for stop in self._stops]
        self.slider.show_position(gaps.index(min(gaps)), len(gaps) - 1)
        self.box.lineEdit().setText(param.show(value) + param.suffix)
        self.box.lineEdit().setCursorPosition(0)

    def _step(self, steps: int) -> None:
        above = [stop for stop in self._stops if stop > self._value]
        below = [stop for stop in reversed(self._stops) if stop < self._value]
        if onward := (above if steps > 0 else below)[: abs(steps)]:
            self._set(onward[-1])

    def _take_typed(self) -> None:
        param, typed = self._param, self.box.text()
        if typed == param.show(self._value) + param.suffix:
            return
        try:
            self._set(_typed_value(param, typed))
        except ValueError as expected:
            self._store.refuse(f"{param.label} must be {expected}, not {quoted(typed)}.")
        self.show_value(self._value)
        self.box.selectAll()


def _typed_value(param: Number, typed: str) -> float:
    text = typed.replace("−", "-").replace("∞", "inf").replace(" ", "").rstrip("%")
    # A comma is a decimal mark, except in a whole number, where it can only group thousands.
    grouped = param.whole and text[-4:-3] == ","
    text = text.replace(",", "" if grouped else ".")
    if param.scale != "ln":
        return param.parse(text)
    try:
        return param.parse(math.exp(float(text)))
    except (ValueError, OverflowError):
        most = number(math.floor(math.log(param.bounds[1])))
        raise ValueError(f"a number up to {most}, or -inf for none") from None


class ChoiceControl(Control):
    def __init__(self, param: Param, options: dict[str, str], setter: Setter) -> None:
        super().__init__()
        self._options, self.chooser = options, Chooser(param.label, setter)
        line = row(label(param.label), self.chooser)
        line.setStretch(1, 1)
        self.setLayout(column(line, label(param.help, "help", wrap=True), spacing=1))

    def show_value(self, value: str) -> None:
        self.chooser.offer(self._options.items(), value)


class KernelControl(ChoiceControl):
    def __init__(self, param: KernelParam, store: Store, setter: Setter) -> None:
        def choose(name: str) -> None:
            if name != self._name:
                setter(BASE_KERNELS[name]().rescaled(store.experiment.unit))

        super().__init__(param, {name: kind.title for name, kind in BASE_KERNELS.items()}, choose)
        self._name = ""

    def show_value(self, value: Kernel) -> None:  # type: ignore[override]
        self._name = value.name
        super().show_value(value.name)


class SwitchControl(Control):
    def __init__(self, param: Switch, setter: Setter) -> None:
        super().__init__()
        self.box = QCheckBox(param.label)
        self.box.clicked.connect(setter)
        self.setLayout(column(self.box, label(param.help, "help", wrap=True), spacing=0))

    def show_value(self, value: bool) -> None:
        self.box.setChecked(value)


class KnobForm(QWidget):
    """The controls for some knobs. Each lives for as long as its knob's declaration is the same."""

    def __init__(self, store: Store, setter: Callable[[str, Any], object], compact: bool = False):
        super().__init__()
        self._store, self._set, self._compact = store, setter, compact
        self._controls: dict[str, tuple[Param, Control | None, Any]] = {}
        self._layout = column(spacing=4 if compact else 8)
        self.setLayout(self._layout)

    def control(self, path: str) -> Any:
        return self._controls[path][1]

    def show_knobs(self, knobs: Sequence[Knob], unit: float = 1.0) -> None:
        old, self._controls, place = self._controls, {}, 0
        for knob in knobs:
            param = knob.param.in_units(unit) if isinstance(knob.param, Number) else knob.param
            if knob.path in old and old[knob.path][0] == param:
                _, control, shown = old.pop(knob.path)
            else:
                control, shown = self._make(knob.path, param), None
            self._controls[knob.path] = param, control, knob.value
            if control is not None:
                if self._layout.indexOf(control) != place:
                    self._layout.insertWidget(place, control)
                if shown is None or shown != knob.value:
                    control.show_value(knob.value)
                place += 1
        for _, control, _ in old.values():
            if control is not None:
                self._layout.removeWidget(control)
                # Hiding it would commit any half-typed value to a knob that is no longer there.
                for box in control.findChildren(_ValueBox):
                    box.blockSignals(True)
                control.hide()
                control.deleteLater()

    def _make(self, path: str, param: Param) -> Control | None:
        def setter(value: Any) -> None:
            self._set(path, value)

        match param:
            case Number():
                return NumberControl(param, self._store, setter, self._compact)
            case Choice():
                return ChoiceControl(param, dict(param.options), setter)
            case Switch():
                return SwitchControl(param, setter)
            case KernelParam():
                return KernelControl(param, self._store, setter)
        return None
