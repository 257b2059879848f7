"""What every kernel offers. Kernel models touch their inputs through nothing else."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from playground.core.arrays import Array, Floats, batches, grid_nodes
from playground.core.errors import PlaygroundError
from playground.core.params import Settings


@dataclass(frozen=True)
class Kernel(Settings):
    name: ClassVar[str]
    title: ClassVar[str]

    def gram(self, a: Array, b: Array) -> Floats:
        """k(aᵢ, bⱼ), shape (len(a), len(b))."""
        raise NotImplementedError

    def diag(self, a: Array) -> Floats:
        """k(aᵢ, aᵢ), shape (len(a),)."""
        raise NotImplementedError

    def latex(self) -> str:
        """The right-hand side of k(x, z) = …"""
        raise NotImplementedError

    def __str__(self) -> str:
        """The expression that parses back to this kernel."""
        arguments = ", ".join(f"{name}={exact(value)}" for name, value in self.plain().items())
        return f"{self.name}({arguments})" if arguments else self.name

    def expand(self, queries: Array, points: Array, weights: Floats) -> Floats:
        """Σᵢ weights[i, c] · k(query, pointᵢ), shape (len(queries), C)."""
        sums = np.empty((len(queries), weights.shape[1]))
        for rows in batches(len(queries), len(points)):
            sums[rows] = self.gram(queries[rows], points) @ weights
        return sums

    def expand_on_grid(self, xs: Floats, ys: Floats, points: Floats, weights: Floats) -> Floats:
        """The same sums at each node of a grid, shape (C, len(ys), len(xs))."""
        return self.expand(grid_nodes(xs, ys), points, weights).T.reshape(-1, len(ys), len(xs))

    def check(self, inputs: Array) -> None:
        """Refuse inputs on which sums of this kernel would overflow."""
        if not np.all(np.abs(self.diag(inputs)) < 1e250):
            raise PlaygroundError(
                f"The kernel {self} overflows on numbers this large. "
                "Standardise the inputs, or lower its degree."
            )


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(value).removesuffix(".0")
