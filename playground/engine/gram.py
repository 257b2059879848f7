"""The Gram matrix of the training rows, and whether it is positive semidefinite."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.errors import NeedsPoints, PlaygroundError
from playground.core.messages import tr
from playground.kernels import Kernel

MAX_GRAM = 5000


@dataclass(frozen=True, eq=False)
class Gram:
    matrix: Floats
    eigenvalues: Floats  # largest first

    @classmethod
    def of(cls, kernel: Kernel, inputs: Array) -> "Gram":
        if len(inputs) == 0:
            raise NeedsPoints(tr("There are no training points yet."))
        if len(inputs) > MAX_GRAM:
            raise PlaygroundError(
                tr(
                    "A Gram matrix takes up to {most:,} rows, and there are {count:,}.",
                    most=MAX_GRAM,
                    count=len(inputs),
                )
            )
        kernel.check(inputs)
        matrix = kernel.matrix(inputs)
        if not np.isfinite(matrix).all():
            raise PlaygroundError(
                tr("The kernel {kernel} overflows on these inputs.", kernel=kernel)
            )
        return cls(matrix, np.asarray(np.linalg.eigvalsh(matrix), float)[::-1])

    @property
    def rounding(self) -> float:
        """An eigenvalue this near to 0 cannot be told from it."""
        return float(np.abs(self.eigenvalues).max()) * max(len(self.matrix), 100) * 1e-14

    @property
    def positive_semidefinite(self) -> bool:
        return bool(self.eigenvalues[-1] >= -self.rounding)
