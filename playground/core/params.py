"""Settings, declared once. Sliders, `--set`, file checks, sweeps and tests derive from it."""

import math
from collections.abc import Mapping, Set
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, Self

import numpy as np

from playground.core.caching import cached_property
from playground.core.errors import PlaygroundError
from playground.core.inputs import Inputs
from playground.core.messages import notation, tr, tr_later
from playground.core.text import listed, number, quoted

Measure = Literal["reach", "spread", "detail", "target", "scatter"]


@dataclass(frozen=True)
class Scale:
    """The size of the inputs as a model sees them. Defaults are declared for a size of 1."""

    reach: float = 1.0  # half their range, which kernels and widths follow
    spread: float = 1.0  # their standard deviation, which penalties follow
    # The spread, shrunk by how far they are from 0. A polynomial kernel's bends are this faint.
    detail: float = 1.0
    # A regression's targets: their standard deviation, and how much of it looks like noise.
    target: float = field(default=1.0, kw_only=True)
    scatter: float = field(default=1.0, kw_only=True)

    @property
    def names(self) -> tuple[str, ...]:
        """Those of the inputs, if it was measured on data."""
        return ()

    def viewed(self, inputs: Inputs) -> "Scale":
        """The size of these inputs alone."""
        return self


UNIT = Scale()

_NOT_NUMBER = tr_later("{name} must be a number from {least} to {most}, not {given}.")
_NOT_WHOLE = tr_later("{name} must be a whole number from {least} to {most}, not {given}.")


@dataclass(frozen=True)
class Param:
    label: str
    help: str

    def parse(self, value: Any, name: str = "") -> Any:
        """The checked value for text or a Python value. An error calls the setting `name`."""
        raise NotImplementedError

    def plain(self, value: Any) -> Any:
        """The value as JSON holds it and `parse` reads it."""
        return value

    def show(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Number(Param):
    """A number with a slider from `low` to `high`. Typed values may go on to `limits`."""

    low: float
    high: float
    symbol: str = ""
    whole: bool = False
    # "ln" shows the logarithm itself, and has 0 at the slider's low end.
    scale: Literal["linear", "log", "ln"] = "linear"
    limits: tuple[float, float] | None = None
    # The power of the inputs' unit that it is measured in: 1 for a width, −2 for γ.
    units: int = 0
    measure: Measure = "reach"  # the size that stands for that unit
    # +1 if larger values make the model more flexible, −1 if stiffer, 0 if neither.
    flexibility: int = 0
    suffix: str = ""
    # Values worth seeing side by side, as in the table of weights.
    landmarks: tuple[float, ...] = ()
    inputs: Inputs = ()  # those whose size it follows, if not all

    @property
    def bounds(self) -> tuple[float, float]:
        return self.limits or (self.low, self.high)

    def parse(self, value: Any, name: str = "") -> float:
        least, most = self.bounds
        try:
            parsed = math.nan if isinstance(value, bool) else float(value)
        except (TypeError, ValueError, OverflowError):
            parsed = math.nan
        if not least <= parsed <= most or (self.whole and not parsed.is_integer()):
            ends = {"least": number(least), "most": number(most)}
            message = _NOT_WHOLE if self.whole else _NOT_NUMBER
            refusal = tr(message, name=name, given=quoted(value), **ends)
            if isinstance(value, str) and notation().decimal == "," and "," in value:
                refusal += " " + tr("Write decimals with a point, as in 0.5.")  # as in a command
            raise PlaygroundError(refusal)
        return int(parsed) if self.whole else parsed

    def as_shown(self, value: float) -> float:
        """The number that the user sees for a value."""
        if self.scale == "ln":
            return math.log(value) if value else -math.inf
        return value

    def show(self, value: float, digits: int = 6) -> str:
        if self.scale == "ln":
            return number(self.as_shown(value), digits)
        return f"{value}" if self.whole else number(value, digits)

    def in_units(self, scale: Scale) -> Self:
        """The declaration with a slider that suits inputs of this size."""
        low, high = (self.converted(end, UNIT, scale) for end in (self.low, self.high))
        return replace(self, low=low, high=high)

    def converted(self, value: float, old: Scale, new: Scale, digits: int = 10) -> float:
        """The value that does the same for inputs of the new size."""
        if self.inputs:
            old, new = old.viewed(self.inputs), new.viewed(self.inputs)
        before, after = (math.log10(getattr(scale, self.measure)) for scale in (old, new))
        if not self.units or before == after:
            return value
        factor = 10 ** min(max(self.units * (after - before), -250), 250)
        return min(max(float(f"{value * factor:.{digits}g}"), self.bounds[0]), self.bounds[1])

    def position(self, value: float) -> float:
        """Where the value lies along a slider or a chart's axis."""
        if self.scale == "linear":
            return value
        return math.log(value) if value else math.log(self.low) - 1

    def value_at(self, position: float) -> float:
        """The round value nearest to a position, within the slider's range."""
        first, last = self.ends
        position = min(max(position, first), last)
        if self.scale == "ln":
            return 0.0 if position < first + 0.75 else math.exp(round(2 * position) / 2)
        value = float(f"{position:.3g}" if self.scale == "linear" else f"{math.exp(position):.2g}")
        return round(min(value, self.high)) if self.whole else value

    @property
    def ends(self) -> tuple[float, float]:
        return self.position(0.0 if self.scale == "ln" else self.low), self.position(self.high)

    def stops(self, most: int) -> list[float]:
        """Up to `most` values, evenly spread from one end of the slider to the other."""
        if self.whole and self.high - self.low < most:
            return list(range(int(self.low), int(self.high) + 1))
        first, last = self.ends
        if self.scale == "ln":
            most = min(most, round(2 * (last - first)) + 1)
        return sorted({self.value_at(float(at)) for at in np.linspace(first, last, most)})


@dataclass(frozen=True)
class Choice(Param):
    options: Mapping[str, str]  # name → label, marked with `tr_later` like `label` and `help`

    def parse(self, value: Any, name: str = "") -> str:
        if not isinstance(value, str) or value not in self.options:
            options = listed(self.options)
            message = tr_later("{name} must be one of {options}, not {given}.")
            raise PlaygroundError(tr(message, name=name, given=quoted(value), options=options))
        return value

    def show(self, value: str) -> str:
        return tr(self.options[value])


@dataclass(frozen=True)
class Switch(Param):
    def parse(self, value: Any, name: str = "") -> bool:
        word = str(value).lower()
        if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            message = tr_later("{name} must be true or false, not {given}.")
            raise PlaygroundError(tr(message, name=name, given=quoted(value)))
        return word in ("true", "yes", "on", "1")

    def show(self, value: bool) -> str:
        return tr("on") if value else tr("off")


@dataclass(frozen=True)
class Places(Param):
    """Points in the data's own units. They are set on the canvas, so they have no control."""

    def parse(self, value: Any, name: str = "") -> tuple[tuple[float, ...], ...]:
        try:
            rows = [row.split(",") for row in value.split(";")] if isinstance(value, str) else value
            points = np.array(rows, dtype=float)
        except (TypeError, ValueError):
            points = np.array([math.nan])
        if points.size and (points.ndim != 2 or not np.all(np.abs(points) < 1e100)):
            message = tr_later("{name} must be a list of points, such as 0,0;1,2, not {given}.")
            raise PlaygroundError(tr(message, name=name, given=quoted(value)))
        return tuple(map(tuple, points.tolist()))


@dataclass(frozen=True)
class Shares(Param):
    """A weight for each class of the data set, in their order. With none, the data decide."""

    def parse(self, value: Any, name: str = "") -> tuple[float, ...]:
        try:
            given = value.split(",") if isinstance(value, str) and value else value
            unordered = isinstance(given, Mapping | Set)
            shares = (math.nan,) if unordered else tuple(float(share) for share in given)
        except (TypeError, ValueError):
            shares = (math.nan,)
        if not all(0 < share < 1e100 for share in shares):
            message = tr_later(
                "{name} must be a positive number for each class, such as 0.9,0.1, not {given}."
            )
            raise PlaygroundError(tr(message, name=name, given=quoted(value)))
        return shares

    def show(self, value: tuple[float, ...]) -> str:
        return " : ".join(number(share, 2) for share in value) or tr("from the data")


class Typed(Param):
    """One whose control is a line of text, as `show` writes it."""


def declare(default: Any, param: Param) -> Any:
    """A field of a Settings record."""
    return field(default=default, metadata={"param": param})


@dataclass(frozen=True)
class Knob:
    """One setting and its value. Those of nested records have dotted paths: `kernel.gamma`."""

    path: str
    param: Param
    value: Any
    default: Any = None  # for inputs of size 1

    def default_for(self, scale: Scale) -> Any:
        if isinstance(self.param, Number):
            return self.param.converted(self.default, UNIT, scale)
        return self.default

    def __str__(self) -> str:
        name = self.param.symbol if isinstance(self.param, Number) else ""
        return f"{name or tr(self.param.label).lower()} = {self.param.show(self.value)}"


@dataclass(frozen=True)
class Settings:
    """A frozen record whose declared fields are checked whenever one is made."""

    def __post_init__(self) -> None:
        for name, param in self.params().items():
            object.__setattr__(self, name, param.parse(getattr(self, name), name))

    @classmethod
    def params(cls) -> dict[str, Param]:
        return {f.name: f.metadata["param"] for f in fields(cls) if "param" in f.metadata}

    @classmethod
    def default(cls, name: str) -> Any:
        return cls.__dataclass_fields__[name].default

    def declaration(self, name: str) -> Param:
        """Override it for a setting whose units depend on the other settings."""
        return self.params()[name]

    def applies(self, name: str) -> bool:
        """Whether this setting has any effect, given the others."""
        return True

    def knobs(self) -> list[Knob]:
        """Every setting that applies, nested ones included."""
        return list(self._knobs)

    @cached_property
    def _knobs(self) -> list[Knob]:
        found = []
        for name in self.params():
            if self.applies(name):
                value = getattr(self, name)
                found.append(Knob(name, self.declaration(name), value, self.default(name)))
                if isinstance(value, Settings):
                    found += [replace(k, path=f"{name}.{k.path}") for k in value.knobs()]
        return found

    def numbers(self) -> dict[str, tuple[Number, float]]:
        """The knobs that have a slider, by path."""
        return {k.path: (k.param, k.value) for k in self.knobs() if isinstance(k.param, Number)}

    def resolve(self, name: str) -> str:
        """The path for a name as users type it: `gamma` will do for `kernel.gamma`."""
        paths = list(dict.fromkeys([*self.params(), *(knob.path for knob in self.knobs())]))
        matches = [name] if name in paths else [p for p in paths if p.endswith(f".{name}")]
        if len(matches) != 1:
            several = tr_later("{name} could mean several settings. Choose from {others}.")
            unknown = tr_later("{name} is not a setting here. Choose from {others}.")
            message = several if matches else unknown
            raise PlaygroundError(tr(message, name=quoted(name), others=listed(matches or paths)))
        return matches[0]

    def set(self, path: str, value: Any) -> Self:
        name, _, rest = path.partition(".")
        return replace(self, **{name: getattr(self, name).set(rest, value) if rest else value})

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """With settings by name, as users give them. Own fields go first, nested ones after."""
        for name in sorted(changes, key=lambda name: name not in self.params()):
            self = self.set(self.resolve(name), changes[name])
        return self

    def plain(self) -> dict[str, Any]:
        return {name: param.plain(getattr(self, name)) for name, param in self.params().items()}

    def rescaled(self, old: Scale, new: Scale, digits: int = 10) -> Self:
        """The same settings for the same inputs in other units."""
        for knob in self.knobs():
            if isinstance(knob.param, Number) and knob.param.units:
                if knob.value == knob.default_for(old):  # converting could miss it by a digit
                    self = self.set(knob.path, knob.default_for(new))
                else:
                    self = self.set(knob.path, knob.param.converted(knob.value, old, new, digits))
        return self

    def with_defaults_of(self, before: "Settings", old: Scale, new: Scale) -> Self:
        """Numbers that stood at their defaults `before`, and were not changed, stay at them.

        A default moves with the size of the inputs, and that of a penalty with the kernel too.
        """
        usual = {k.path: k.value for k in before.knobs() if k.value == k.default_for(old)}
        for knob in self.knobs():
            if isinstance(knob.param, Number) and usual.get(knob.path) == knob.value:
                default = knob.default_for(new)
                self = self if default == knob.value else self.set(knob.path, default)
        return self
