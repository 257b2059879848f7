"""New kernels from old: sums, multiples, products, normalising and composition.

Each of these keeps a Gram matrix positive semidefinite.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, ClassVar, Self

import numpy as np

from playground.core.arrays import Array, Floats, grid_nodes
from playground.core.data.kinds import Kind
from playground.core.errors import PlaygroundError
from playground.core.inputs import Inputs, within
from playground.core.messages import tr, tr_later
from playground.core.params import Knob, Number, declare
from playground.core.text import exact, subscript
from playground.kernels.base import Kernel

MAX_NODES = 24

Place = tuple[int, ...]  # the way from the whole kernel down to one of its parts


def walk(kernel: Kernel, place: Place = ()) -> Iterator[tuple[Place, Kernel]]:
    """The kernel and all that it is built from, in reading order."""
    yield place, kernel
    for index, part in enumerate(kernel.parts):
        yield from walk(part, (*place, index))


def part_at(kernel: Kernel, place: Place) -> Kernel:
    return part_at(kernel.parts[place[0]], place[1:]) if place else kernel


def is_outer(kernel: Kernel, place: Place) -> bool:
    """Whether the part works in another kernel's feature space."""
    return any(
        index == 0 and isinstance(part_at(kernel, place[:depth]), Composed)
        for depth, index in enumerate(place)
    )


def inputs_at(kernel: Kernel, place: Place) -> Inputs:
    """The inputs that the views around a part leave it, if not all."""
    if not place:
        return ()
    assert isinstance(kernel, Combination)
    return within(inputs_at(kernel.parts[place[0]], place[1:]), kernel.passed_on)


def tags(kernel: Kernel) -> dict[Place, int]:
    """Basic kernels are numbered k₁, k₂, … and multiples a₁, a₂, …, each in reading order."""
    nodes = list(walk(kernel))
    basic = [place for place, node in nodes if not node.parts]
    scaled = [place for place, node in nodes if isinstance(node, Scaled)]
    return {place: n for places in (basic, scaled) for n, place in enumerate(places, start=1)}


@dataclass(frozen=True)
class Combination(Kernel):
    """The settings of its parts have paths such as `2.gamma`: γ of the second part."""

    of: tuple[Kernel, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_parts()
        if sum(1 for _ in walk(self)) > MAX_NODES:
            raise PlaygroundError(
                tr("A kernel can be built from up to {limit} pieces.", limit=MAX_NODES)
            )

    def _check_parts(self) -> None:
        if other := next((part for part in self.of if part.takes is not self.takes), None):
            cause = tr("They cannot be combined.")
            raise PlaygroundError(f"{other.purpose()} {self.of[-1].purpose()} {cause}")

    @property
    def parts(self) -> tuple[Kernel, ...]:
        return self.of

    @property
    def takes(self) -> Kind:
        return self.of[-1].takes

    @property
    def passed_on(self) -> Inputs:
        """The inputs that its parts get, if not all."""
        return ()

    @property
    def unit_inputs(self) -> Inputs:
        each = [part.unit_inputs for part in self.of if part.units]
        return within(sum(each, ()) if all(each) else (), self.passed_on)

    def on_inputs(self, names: Sequence[str]) -> Self:
        return replace(self, of=tuple(part.on_inputs(names) for part in self.of))

    def knobs(self) -> list[Knob]:
        found, numbers = [], tags(self)
        nodes = dict(walk(self))
        for place, node in nodes.items():
            # An outer kernel works in a feature space, which the data's units do not reach.
            outer = is_outer(self, place)
            for name, param in node.params().items():
                if isinstance(param, Number):
                    lone = not node.parts and sum(not each.parts for each in nodes.values()) == 1
                    symbol = param.symbol + subscript(numbers[place]) * (not lone)
                    param = replace(param, symbol=symbol, units=0 if outer else param.units)
                    param = replace(param, inputs=inputs_at(self, place))
                path = ".".join([*(str(index + 1) for index in place), name])
                found.append(Knob(path, param, getattr(node, name), node.default(name)))
        return found

    def set(self, path: str, value: Any) -> Self:
        number, _, rest = path.partition(".")
        if not rest:
            return super().set(path, value)
        return self.with_part(int(number) - 1, self.of[int(number) - 1].set(rest, value))

    def check(self, inputs: Array) -> None:
        for part in self.of:
            part.check(inputs)
        super().check(inputs)

    def with_part(self, index: int, part: Kernel) -> Self:
        return replace(self, of=(*self.of[:index], part, *self.of[index + 1 :]))

    def _spelled(self, part: Kernel) -> str:
        return f"({part})" if isinstance(part, Sum | Product | Scaled) else str(part)


@dataclass(frozen=True)
class _Series(Combination):
    """Its value is the sum, or the product, of those of its parts."""

    operation: ClassVar[np.ufunc]

    def __post_init__(self) -> None:
        flat = (p for part in self.of for p in (part.parts if type(part) is type(self) else [part]))
        object.__setattr__(self, "of", tuple(flat))
        super().__post_init__()

    def gram(self, a: Array, b: Array) -> Floats:
        return reduce(self.operation, (part.gram(a, b) for part in self.of))

    def diag(self, a: Array) -> Floats:
        return reduce(self.operation, (part.diag(a) for part in self.of))

    def paired(self, a: Floats, b: Floats) -> Floats:
        return reduce(self.operation, (part.paired(a, b) for part in self.of))

    def of_dots(self, dots: Floats, left: Floats, right: Floats) -> Floats:
        return reduce(self.operation, (part.of_dots(dots, left, right) for part in self.of))


@dataclass(frozen=True)
class Sum(_Series):
    name = "sum"
    title = tr_later("Sum")
    operation = np.add

    @property
    def units(self) -> int:
        return min(part.units for part in self.of)

    def expand(self, queries: Array, points: Array, weights: Floats) -> Floats:
        return np.add.reduce([part.expand(queries, points, weights) for part in self.of])

    def expand_on_grid(self, xs: Floats, ys: Floats, points: Floats, weights: Floats) -> Floats:
        return reduce(np.add, (part.expand_on_grid(xs, ys, points, weights) for part in self.of))

    def __str__(self) -> str:
        return " + ".join(map(str, self.of))


@dataclass(frozen=True)
class Product(_Series):
    name = "product"
    title = tr_later("Product")
    operation = np.multiply

    @property
    def units(self) -> int:
        return sum(part.units for part in self.of)

    def __str__(self) -> str:
        return "*".join(map(self._spelled, self.of))


@dataclass(frozen=True)
class Scaled(Combination):
    name = "scaled"
    title = tr_later("Multiple")

    weight: float = declare(
        0.5,
        Number(
            tr_later("Weight"),
            tr_later("How much this part counts."),
            0.01,
            100,
            symbol="a",
            scale="log",
            limits=(0, 1e100),
        ),
    )

    @property
    def units(self) -> int:
        return self.of[0].units

    def gram(self, a: Array, b: Array) -> Floats:
        return self.weight * self.of[0].gram(a, b)

    def diag(self, a: Array) -> Floats:
        return self.weight * self.of[0].diag(a)

    def paired(self, a: Floats, b: Floats) -> Floats:
        return self.weight * self.of[0].paired(a, b)

    def of_dots(self, dots: Floats, left: Floats, right: Floats) -> Floats:
        return self.weight * self.of[0].of_dots(dots, left, right)

    def expand_on_grid(self, xs: Floats, ys: Floats, points: Floats, weights: Floats) -> Floats:
        return self.of[0].expand_on_grid(xs, ys, points, self.weight * weights)

    def __str__(self) -> str:
        return f"{exact(self.weight)}*{self._spelled(self.of[0])}"


def _inverse_root(squares: Floats) -> Floats:
    """A point with no length in feature space has no direction either, and stays at 0."""
    return np.where(squares > 0, 1 / np.sqrt(np.where(squares > 0, squares, 1)), 0.0)


@dataclass(frozen=True)
class Normalized(Combination):
    """k(x, z) / √(k(x, x) k(z, z)): the cosine of the angle in feature space."""

    name = "normalize"
    title = tr_later("Normalised")

    def gram(self, a: Array, b: Array) -> Floats:
        (inner,) = self.of
        return (
            inner.gram(a, b) * _inverse_root(inner.diag(a))[:, None] * _inverse_root(inner.diag(b))
        )

    def diag(self, a: Array) -> Floats:
        return (self.of[0].diag(a) > 0).astype(float)

    def paired(self, a: Floats, b: Floats) -> Floats:
        (inner,) = self.of
        return inner.paired(a, b) * _inverse_root(inner.diag(a)) * _inverse_root(inner.diag(b))

    def of_dots(self, dots: Floats, left: Floats, right: Floats) -> Floats:
        (inner,) = self.of
        lengths = (_inverse_root(inner.of_dots(own, own, own)) for own in (left, right))
        return math.prod(lengths, start=inner.of_dots(dots, left, right))

    def expand_on_grid(self, xs: Floats, ys: Floats, points: Floats, weights: Floats) -> Floats:
        (inner,) = self.of
        weights = weights * _inverse_root(inner.diag(points))[:, None]
        lengths = _inverse_root(inner.diag(grid_nodes(xs, ys))).reshape(len(ys), len(xs))
        return inner.expand_on_grid(xs, ys, points, weights) * lengths

    def check(self, inputs: Array) -> None:
        self.of[0].check(inputs)

    def __str__(self) -> str:
        return f"normalize({self.of[0]})"


@dataclass(frozen=True)
class Composed(Combination):
    """The first part, a kernel on vectors, applied in the feature space of the second."""

    name = "compose"
    title = tr_later("Composed")

    def _check_parts(self) -> None:
        if (outer := self.of[0]).takes is not Kind.VECTORS:
            raise PlaygroundError(
                tr("The outer kernel must be for vectors, and {kernel} is not.", kernel=outer)
            )
        if outer.has_views:
            raise PlaygroundError(
                tr("A feature space has no columns to view. Put the view in the inner kernel.")
            )

    @property
    def unit_inputs(self) -> Inputs:
        return self.of[1].unit_inputs

    @property
    def units(self) -> int:
        return self.of[0].units * self.of[1].units // 2

    def gram(self, a: Array, b: Array) -> Floats:
        outer, inner = self.of
        return outer.of_dots(inner.gram(a, b), inner.diag(a)[:, None], inner.diag(b))

    def diag(self, a: Array) -> Floats:
        own = self.of[1].diag(a)
        return self.of[0].of_dots(own, own, own)

    def paired(self, a: Floats, b: Floats) -> Floats:
        outer, inner = self.of
        return outer.of_dots(inner.paired(a, b), inner.diag(a), inner.diag(b))

    def of_dots(self, dots: Floats, left: Floats, right: Floats) -> Floats:
        outer, inner = self.of
        lengths = (inner.of_dots(own, own, own) for own in (left, right))
        return outer.of_dots(inner.of_dots(dots, left, right), *lengths)

    def check(self, inputs: Array) -> None:
        self.of[1].check(inputs)
        Kernel.check(self, inputs)

    def __str__(self) -> str:
        return f"compose({self.of[0]}, {self.of[1]})"
