"""A kernel on some of the inputs alone. A sum of views joins several accounts of the same thing."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.caching import cached_property
from playground.core.data.kinds import Kind, kind_of
from playground.core.errors import PlaygroundError
from playground.core.inputs import Inputs, indices_of
from playground.core.messages import tr, tr_if_marked, tr_later
from playground.core.text import quoted
from playground.kernels.algebra import Combination, Place, Product, Sum, inputs_at, is_outer, walk
from playground.kernels.base import Kernel


@dataclass(frozen=True)
class View(Combination):
    """k(x_V, z_V), where x_V has only the inputs in V. It is valid whenever k is."""

    name = "view"
    title = tr_later("View")
    has_views = True

    inputs: Inputs = ()  # as they were typed
    # What all the inputs are called. An experiment keeps this up to date, by `on_inputs`.
    names: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def _check_parts(self) -> None:
        if self.takes is not Kind.VECTORS:
            raise PlaygroundError(f"{self.of[0].purpose()} {tr('Only vectors have views.')}")
        _refuse_repeats(self.inputs)

    @property
    def units(self) -> int:
        return self.of[0].units

    @property
    def passed_on(self) -> Inputs:
        return self.inputs

    @property
    def labels(self) -> list[str]:
        """The names of its inputs, as far as they are known."""
        known: dict[int | str, str] = {name: name for name in self.names}
        known.update(enumerate(self.names, start=1))
        return [known.get(each, str(each)) for each in self.inputs]

    @property
    def shown_labels(self) -> list[str]:
        return list(map(tr_if_marked, self.labels))

    def on_inputs(self, names: Sequence[str]) -> Self:
        told = replace(self, names=tuple(names))
        return told.with_part(0, self.of[0].on_inputs(told.labels))

    @cached_property
    def _indices(self) -> list[int]:
        return indices_of(self.inputs, self.names)

    def _indices_among(self, width: int) -> list[int]:
        if self.names:
            return self._indices
        return indices_of(self.inputs, [f"x{index + 1}" for index in range(width)])

    def _seen(self, x: Floats) -> Floats:
        return x[:, self._indices_among(x.shape[1])]

    def gram(self, a: Floats, b: Floats) -> Floats:
        return self.of[0].gram(self._seen(a), self._seen(b))

    def diag(self, a: Floats) -> Floats:
        return self.of[0].diag(self._seen(a))

    def paired(self, a: Floats, b: Floats) -> Floats:
        return self.of[0].paired(self._seen(a), self._seen(b))

    def expand(self, queries: Floats, points: Floats, weights: Floats) -> Floats:
        return self.of[0].expand(self._seen(queries), self._seen(points), weights)

    def expand_on_grid(self, xs: Floats, ys: Floats, points: Floats, weights: Floats) -> Floats:
        (inner,), indices, seen = self.of, self._indices_among(2), self._seen(points)
        if indices == [0, 1]:
            return inner.expand_on_grid(xs, ys, seen, weights)
        if indices == [1, 0]:
            return inner.expand_on_grid(ys, xs, seen, weights).transpose(0, 2, 1)
        # It sees one axis, and is the same all along the other.
        sums = inner.expand((xs, ys)[indices[0]][:, None], seen, weights).T
        return np.repeat(
            np.expand_dims(sums, 1 + indices[0]), len((ys, xs)[indices[0]]), 1 + indices[0]
        )

    def check(self, inputs: Array) -> None:
        if kind_of(inputs) is not Kind.VECTORS:
            return super().check(inputs)
        self.of[0].check(self._seen(inputs))
        _refuse_repeats(self.labels)

    def __str__(self) -> str:
        return f"view({self.of[0]}, {', '.join(map(_spelled, self.inputs))})"


def _refuse_repeats(inputs: Sequence[int | str]) -> None:
    if len(set(inputs)) < len(inputs):
        twice = next(each for each in inputs if inputs.count(each) > 1)
        raise PlaygroundError(tr("A view has the input {input} twice.", input=quoted(twice)))


def _spelled(input_: int | str) -> str:
    if isinstance(input_, int):
        return str(input_)
    return '"' + input_.replace("\\", "\\\\").replace('"', '\\"') + '"'


def views_in(kernel: Kernel) -> dict[Place, View]:
    """In reading order, which numbers them V₁, V₂, …"""
    return {place: part for place, part in walk(kernel) if isinstance(part, View)}


def measured_together(kernel: Kernel) -> list[Inputs]:
    """The inputs that each basic kernel gets, if not all."""
    basic = (place for place, part in walk(kernel) if not part.parts)
    return [inputs_at(kernel, place) for place in basic if not is_outer(kernel, place)]


def with_input_renamed(kernel: Kernel, old: str, new: str) -> Kernel:
    if not isinstance(kernel, Combination):
        return kernel
    kernel = replace(kernel, of=tuple(with_input_renamed(part, old, new) for part in kernel.of))
    if isinstance(kernel, View) and new not in kernel.inputs:
        return replace(kernel, inputs=tuple(new if each == old else each for each in kernel.inputs))
    return kernel


def narrowed(kernel: Kernel, old: Sequence[str], new: Sequence[str]) -> Kernel | None:
    """Its views without the inputs that are gone. A part with none left goes too, or all of it."""
    if not isinstance(kernel, Combination) or not kernel.has_views:
        return kernel
    if isinstance(kernel, View):
        inputs = _remaining(kernel.inputs, old, new)
        before, now = kernel.on_inputs(old).labels, replace(kernel, inputs=inputs).on_inputs(new)
        inner = narrowed(kernel.of[0], before, now.labels) if inputs else None
        return inner and View((inner,), inputs)
    parts = tuple(filter(None, (narrowed(part, old, new) for part in kernel.of)))
    if isinstance(kernel, Sum | Product) and parts:
        return replace(kernel, of=parts) if len(parts) > 1 else parts[0]
    return replace(kernel, of=parts) if len(parts) == len(kernel.of) else None


def _remaining(inputs: Inputs, old: Sequence[str], new: Sequence[str]) -> Inputs:
    """A position follows its input when others are dropped. Else it takes whichever is there."""
    positions = {name: position for position, name in enumerate(new, start=1)}
    counted = dict(enumerate(old if set(new) < set(old) else new, start=1))
    kept: dict[str, int | str] = {}
    for each in inputs:
        name = each if isinstance(each, str) else counted.get(each)
        if name in positions:
            kept.setdefault(name, each if isinstance(each, str) else positions[name])
    return tuple(kept.values())
