"""What every kernel offers. Kernel models touch their inputs through nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from playground.core.arrays import Array, Floats, batches, grid_nodes
from playground.core.data.kinds import Kind, kind_of
from playground.core.errors import PlaygroundError
from playground.core.inputs import Inputs
from playground.core.messages import tr, tr_later
from playground.core.params import Number, Settings, declare
from playground.core.progress import checkpoint
from playground.core.text import exact

_TAKES = {
    Kind.VECTORS: tr_later("The kernel {kernel} is for vectors."),
    Kind.STRINGS: tr_later("The kernel {kernel} is for strings."),
    Kind.TREES: tr_later("The kernel {kernel} is for trees."),
    Kind.GRAPHS: tr_later("The kernel {kernel} is for graphs."),
}
_GIVEN = {
    Kind.VECTORS: tr_later("These inputs are vectors."),
    Kind.STRINGS: tr_later("These inputs are strings."),
    Kind.TREES: tr_later("These inputs are trees."),
    Kind.GRAPHS: tr_later("These inputs are graphs."),
}


def declare_order(
    default: int, label: str, help: str, *, symbol: str, slider: tuple[int, int], limit: int
) -> Any:
    """A degree, length or depth: a whole number that makes the kernel more flexible as it grows."""
    number = Number(label, help, *slider, symbol, True, limits=(slider[0], limit), flexibility=1)
    return declare(default, number)


class Feature(NamedTuple):
    """One entry of φ, for two inputs."""

    name: str
    x: float
    z: float
    is_text: bool = False  # whether the name is a piece of the inputs, spaces and all


@dataclass(frozen=True)
class Kernel(Settings):
    name: ClassVar[str]
    title: ClassVar[str]

    @property
    def takes(self) -> Kind:
        return Kind.VECTORS

    @property
    def units(self) -> int:
        """The power of the inputs' unit that its values are measured in."""
        return 0

    @property
    def unit_inputs(self) -> Inputs:
        """The inputs that have that unit, if not all."""
        return ()

    @property
    def has_views(self) -> bool:
        return any(part.has_views for part in self.parts)

    def on_inputs(self, names: Sequence[str]) -> Self:
        """The same kernel, with its views told what the inputs are called."""
        return self

    def gram(self, a: Array, b: Array) -> Floats:
        """k(aᵢ, bⱼ), shape (len(a), len(b))."""
        raise NotImplementedError

    def diag(self, a: Array) -> Floats:
        """k(aᵢ, aᵢ), shape (len(a),)."""
        squares = (a * a).sum(axis=1)
        return self.of_dots(squares, squares, squares)

    def paired(self, a: Floats, b: Floats) -> Floats:
        """For kernels on vectors: k(aᵢ, bᵢ), shape (len(a),)."""
        return self.of_dots(*(np.einsum("ij,ij->i", *two) for two in ((a, b), (a, a), (b, b))))

    def of_dots(self, dots: Floats, left: Floats, right: Floats) -> Floats:
        """For kernels on vectors: k(x, z) from x·z, x·x and z·z, which broadcast together."""
        raise NotImplementedError

    def features(self, x: Any, z: Any) -> list[Feature] | None:
        """φ(x) and φ(z) written out, if they can be. Entries that are 0 in both may be missing."""
        return None

    def latex(self, tag: str = "") -> str:
        """The right-hand side of k(x, z) = …, with `tag` after the symbol of each setting."""
        raise NotImplementedError

    @property
    def parts(self) -> tuple["Kernel", ...]:
        """The kernels that it is built from."""
        return ()

    @property
    def valid(self) -> bool:
        """Whether its Gram matrices are sure to be positive semidefinite."""
        return all(part.valid for part in self.parts)

    def __str__(self) -> str:
        """The expression that parses back to this kernel."""
        arguments = ", ".join(f"{name}={exact(value)}" for name, value in self.plain().items())
        return f"{self.name}({arguments})" if arguments else self.name

    def purpose(self) -> str:
        """A sentence that says what kind of input it takes."""
        return tr(_TAKES[self.takes], kernel=self)

    def matrix(self, inputs: Array) -> Floats:
        """`gram` of the inputs with themselves, in batches between which the work can stop."""
        whole = np.empty((len(inputs), len(inputs)))
        # Square tiles stay in the cache, and by symmetry half of them come free.
        tiles = list(batches(len(inputs), 1200))
        for rows, columns in combinations_with_replacement(tiles, 2):
            checkpoint()
            whole[rows, columns] = tile = self.gram(inputs[rows], inputs[columns])
            if rows != columns:
                whole[columns, rows] = tile.T
        return whole

    def expand(self, queries: Array, points: Array, weights: Floats) -> Floats:
        """Σᵢ weights[i, c] · k(query, pointᵢ), shape (len(queries), C)."""
        sums, width = np.empty((len(queries), weights.shape[1])), len(points)
        if points.ndim == 2 and points.shape[1] <= 8:
            # With so little to do for each pair, what counts is that the tables stay in the cache.
            points, width = np.asfortranarray(points), 32 * width
        for rows in batches(len(queries), width):
            sums[rows] = self.gram(queries[rows], points) @ weights
        return sums

    def expand_on_grid(self, xs: Floats, ys: Floats, points: Floats, weights: Floats) -> Floats:
        """The same sums at each node of a grid, shape (C, len(ys), len(xs))."""
        return self.expand(grid_nodes(xs, ys), points, weights).T.reshape(-1, len(ys), len(xs))

    def check(self, inputs: Array) -> None:
        """Refuse inputs of another kind, or on which sums of this kernel would overflow."""
        if len(inputs) and kind_of(inputs) is not self.takes:
            raise PlaygroundError(f"{self.purpose()} {tr(_GIVEN[kind_of(inputs)])}")
        if not np.all(np.abs(self.diag(inputs)) < 1e250):
            cause = tr("The kernel {kernel} overflows on these inputs.", kernel=self)
            standardise = tr("Standardise them, or lower its degree.")
            normalise = tr("Normalise its parts, or lower its degree.")
            cure = standardise if self.takes is Kind.VECTORS else normalise
            raise PlaygroundError(f"{cause} {cure}")
