"""What every kernel offers. Kernel models touch their inputs through nothing else."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from playground.core.arrays import Array, Floats, batches, grid_nodes
from playground.core.data.kinds import Kind, kind_of
from playground.core.errors import PlaygroundError
from playground.core.params import Settings
from playground.core.text import exact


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

    def gram(self, a: Array, b: Array) -> Floats:
        """k(aᵢ, bⱼ), shape (len(a), len(b))."""
        raise NotImplementedError

    def diag(self, a: Array) -> Floats:
        """k(aᵢ, aᵢ), shape (len(a),)."""
        raise NotImplementedError

    def of_dots(self, dots: Floats, left: Floats, right: Floats) -> Floats:
        """For kernels on vectors: k(x, z) from x·z, x·x and z·z, which broadcast together."""
        raise NotImplementedError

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

    def matrix(self, inputs: Array, batch_width: int | None = None) -> Floats:
        """`gram` of the inputs with themselves, in batches between which the work can stop."""
        whole = np.empty((len(inputs), len(inputs)))
        for rows in batches(len(inputs), len(inputs) if batch_width is None else batch_width):
            whole[rows] = self.gram(inputs[rows], inputs)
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
            raise PlaygroundError(
                f"The kernel {self} is for {self.takes}, but these inputs are {kind_of(inputs)}."
            )
        if not np.all(np.abs(self.diag(inputs)) < 1e250):
            cure = "Standardise them" if self.takes is Kind.VECTORS else "Normalise its parts"
            raise PlaygroundError(
                f"The kernel {self} overflows on these inputs. {cure}, or lower its degree."
            )
