"""Kinds of setting that estimators have. `given` is the value as the estimator takes it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.params import UNIT, Choice, Number, Scale
from playground.core.text import listed


class Word(float):
    """None or "scale" in a number's place. As a number it is NaN, so no chart marks it."""

    given: Any

    def __new__(cls, given: Any) -> Self:
        word = super().__new__(cls, math.nan)
        word.given = given
        return word

    def __getnewargs__(self) -> tuple[Any]:
        return (self.given,)

    def __repr__(self) -> str:
        return str(self.given)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Word) and other.given == self.given

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.given)


@dataclass(frozen=True)
class Quantity(Number):
    """A number, or one of some words. It means what it means to the estimator, in any units."""

    words: tuple[Any, ...] = ()
    slider_units: int = 0  # like `units`, but only the slider's range follows them
    layers: int = 0  # if given, the estimator takes the number so many times over
    unlimited: bool = False  # whether its words lie beyond the slider's high end

    def parse(self, value: Any, name: str = "") -> float:
        for word in self.words:
            if str(value).lower() == str(word).lower():
                return Word(word)
        try:
            return super().parse(value, name)
        except PlaygroundError as mistake:
            if not self.words:
                raise
            others = tr("It may also be {words}.", words=listed(map(str, self.words)))
            raise PlaygroundError(f"{mistake} {others}") from None

    def given(self, value: float) -> Any:
        if isinstance(value, Word):
            return value.given
        return (value,) * self.layers if self.layers else value

    def plain(self, value: float) -> Any:
        return str(value) if isinstance(value, Word) else value

    def show(self, value: float, digits: int = 6) -> str:
        return str(value) if isinstance(value, Word) else super().show(value, digits)

    def position(self, value: float) -> float:
        if not isinstance(value, Word):
            return super().position(max(value, self.low / 3) if self.scale == "log" else value)
        return self.ends[1] if self.unlimited else sum(self.ends) / 2

    def in_units(self, scale: Scale) -> Self:
        following = replace(self, units=self.slider_units)
        low, high = (following.converted(end, UNIT, scale) for end in (self.low, self.high))
        return replace(self, low=low, high=high)


@dataclass(frozen=True)
class Options(Choice):
    """Its options may stand for None, True and False too."""

    values: Mapping[str, Any]

    def parse(self, value: Any, name: str = "") -> str:
        return super().parse(str(value), name)

    def given(self, value: str) -> Any:
        return self.values[value]
