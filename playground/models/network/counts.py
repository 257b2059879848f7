"""The kind of setting that `layers` is."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core.errors import PlaygroundError
from playground.core.messages import notation, tr, tr_later
from playground.core.params import Number, Typed
from playground.core.text import quoted


@dataclass(frozen=True)
class Counts(Typed):
    """A short list of whole numbers, such as the units in each layer."""

    longest: int
    most: int

    def parse(self, value: Any, name: str = "") -> tuple[int, ...]:
        given = re.sub("[,;]", " ", value).split() if isinstance(value, str) else value
        each = Number(self.label, self.help, 1, self.most, whole=True)
        try:
            counts = tuple(int(each.parse(n)) for n in np.atleast_1d(np.array(given, object)))
        except PlaygroundError:
            counts = ()
        if not 1 <= len(counts) <= self.longest:
            message = tr_later(
                "{name} must be up to {longest} whole numbers from 1 to {most}, "
                "such as 8,8, not {given}."
            )
            limits = {"longest": self.longest, "most": self.most}
            raise PlaygroundError(tr(message, name=name, given=quoted(value), **limits))
        return counts

    def plain(self, value: tuple[int, ...]) -> str:
        return ",".join(map(str, value))

    def show(self, value: tuple[int, ...]) -> str:
        return notation().separator.strip().join(map(str, value))
