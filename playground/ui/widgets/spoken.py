"""What a screen reader is told of sliders and plots. It is worked out only when the reader asks."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from PySide6.QtGui import QAccessible, QAccessibleValueInterface
from PySide6.QtWidgets import QAccessibleWidget, QSlider, QWidget
from shiboken6 import VoidPtr, getCppPointer, isValid

# Qt deletes each along with its widget. Until then, Python must not.
_registered: list[QAccessibleWidget] = []


class _Described(QAccessibleWidget):
    def __init__(self, widget: QWidget, description: Callable[[], str]) -> None:
        super().__init__(widget, QAccessible.Role.Grouping)
        self._description = description

    def text(self, kind: QAccessible.Text) -> str:
        wanted = kind == QAccessible.Text.Description
        return self._description() if wanted else super().text(kind)


class _Valued(QAccessibleWidget, QAccessibleValueInterface):
    def __init__(
        self, slider: QSlider, stops: Sequence[float], shown: Callable[[], tuple[float, str]]
    ) -> None:
        QAccessibleWidget.__init__(self, slider, QAccessible.Role.Slider)
        QAccessibleValueInterface.__init__(self)
        self._slider, self._stops, self._shown = slider, stops, shown

    def interface_cast(self, kind: QAccessible.InterfaceType) -> Any:
        if kind == QAccessible.InterfaceType.ValueInterface:
            return VoidPtr(getCppPointer(self)[1])  # Qt wants the address of the second base
        found = super().interface_cast(kind)
        return VoidPtr(0) if found is None else found  # None would reach Qt as a wild pointer

    def text(self, kind: QAccessible.Text) -> str:
        return self._shown()[1] if kind == QAccessible.Text.Value else super().text(kind)

    def actionNames(self) -> list[str]:
        return [*super().actionNames(), self.increaseAction(), self.decreaseAction()]

    def doAction(self, name: str) -> None:
        if step := {self.increaseAction(): 1, self.decreaseAction(): -1}.get(name):
            self._slider.setValue(self._slider.value() + step)
        else:
            super().doAction(name)

    def currentValue(self) -> float:
        return float(self._shown()[0])

    def minimumValue(self) -> float:
        return float(min(self._stops[0], self.currentValue()))

    def maximumValue(self) -> float:
        return float(max(self._stops[-1], self.currentValue()))

    def minimumStepSize(self) -> float:
        return float(min(b - a for a, b in pairwise(self._stops)))

    def setCurrentValue(self, value: float) -> None:
        """To the nearest stop that way. A reader's steps are even, and the stops may not be."""
        now, stops = self.currentValue(), self._stops
        onward = [i for i, stop in enumerate(stops) if (stop > now if value > now else stop < now)]
        if onward and value != now:
            self._slider.setValue(min(onward, key=lambda i: abs(stops[i] - value)))


def _register(interface: QAccessibleWidget) -> None:
    """With a factory instead, Qt would run Python for every other widget too."""
    _registered[:] = [*filter(isValid, _registered), interface]
    QAccessible.registerAccessibleInterface(interface)


def describe(widget: QWidget, description: Callable[[], str]) -> None:
    """Qt forgets this when a signal is connected to the widget, so call it again on showing it."""
    if not isinstance(QAccessible.queryAccessibleInterface(widget), _Described):
        _register(_Described(widget, description))


def report_values(
    slider: QSlider, stops: Sequence[float], shown: Callable[[], tuple[float, str]]
) -> None:
    """In place of its position. `shown` gives the present value, and its text."""
    _register(_Valued(slider, stops, shown))
