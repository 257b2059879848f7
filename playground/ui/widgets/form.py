"""The controls for a record's knobs."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QBoxLayout, QWidget

from playground.core.params import UNIT, Choice, Knob, Number, Param, Scale, Shares, Switch, Typed
from playground.kernels import KernelParam
from playground.lessons.glossary import labels_of
from playground.ui.state.store import Store
from playground.ui.widgets.basic import column
from playground.ui.widgets.controls import (
    ChoiceControl,
    Control,
    NumberControl,
    SharesControl,
    SwitchControl,
    TextControl,
)
from playground.ui.widgets.kernel_builder import KernelControl


def _labels(store: Store, knob: Knob) -> tuple[str, ...]:
    return labels_of(knob, store.experiment)


class KnobForm(QWidget):
    """The controls for some knobs. Each lives for as long as its knob's declaration is the same."""

    def __init__(self, store: Store, setter: Callable[[str, Any], object], compact: bool = False):
        super().__init__()
        self._store, self._set, self._compact = store, setter, compact
        self._controls: dict[str, tuple[Param, Control | None, Any]] = {}
        self._layout = column(spacing=4 if compact else 10)
        self.setLayout(self._layout)

    def set_direction(self, direction: QBoxLayout.Direction, spacing: int) -> None:
        self._layout.setDirection(direction)
        self._layout.setSpacing(spacing)

    def control(self, path: str) -> Any:
        control = self._controls.get(path.partition(".")[0], (None, None))[1]
        forms = [self, *(control.forms if isinstance(control, KernelControl) else ())]
        return {at: entry[1] for form in forms for at, entry in form._controls.items()}[path]

    def show_knobs(self, knobs: Sequence[Knob], scale: Scale = UNIT) -> None:
        old, self._controls, place = self._controls, {}, 0
        taken: set[str] = set()  # by a built kernel, which shows them under its parts
        for knob in (knob for knob in knobs if knob.path not in taken):
            param = knob.param.in_units(scale) if isinstance(knob.param, Number) else knob.param
            if knob.path in old and old[knob.path][0] == param:
                _, control, shown = old.pop(knob.path)
            else:
                control, shown = self._make(knob.path, param), None
                if control is not None:
                    control.explain(self._store, partial(_labels, self._store, knob))
            self._controls[knob.path] = param, control, knob.value
            if control is not None:
                if self._layout.indexOf(control) != place:
                    self._layout.insertWidget(place, control)
                if shown is None or shown != knob.value:
                    control.show_value(knob.value)
                place += 1
            if isinstance(control, KernelControl):
                own = [each for each in knobs if each.path.startswith(f"{knob.path}.")]
                taken |= {each.path for each in control.take_knobs(own, scale)}
        for _, control, _ in old.values():
            if control is not None:
                self._layout.removeWidget(control)
                control.retire()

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
            case Shares():
                return SharesControl(param, self._store, setter)
            case Typed():
                return TextControl(param, self._store, setter)
            case KernelParam():
                new_form = partial(KnobForm, self._store, self._set, compact=True)
                return KernelControl(param, self._store, setter, new_form)
        return None
