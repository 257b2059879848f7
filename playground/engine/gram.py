"""The Gram matrix of the training rows, and whether it is positive semidefinite."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.errors import NeedsPoints, PlaygroundError
from playground.core.messages import tr
from playground.kernels import Kernel

MAX_GRAM = 5000
_ENOUGH, _MOST_BY_HAND = 4, 12  # rows of a counterexample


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

    def counterexample(self) -> tuple[Ints, Floats] | None:
        """Rows, and a c on them with cᵀKc < 0. They are few and round, if that can be."""
        if self.positive_semidefinite:
            return None
        rows = self._worst_rows()
        part = self.matrix[np.ix_(rows, rows)]
        c = np.linalg.eigh(part)[1][:, 0]
        c /= c[np.argmax(np.abs(c))]
        for digits in range(2, 9):
            if (short := c.round(digits)) @ part @ short < 0.9 * c @ part @ c:
                return rows, short
        return rows, c

    def _worst_rows(self) -> Ints:
        """Adds whichever row lowers the least eigenvalue most. If few will not do, all rows."""
        every = np.arange(len(self.matrix))
        # A pair's least eigenvalue, which is the best start.
        a, b = np.diag(self.matrix)[:, None], np.diag(self.matrix)
        pairs = (a + b) / 2 - np.hypot((a - b) / 2, self.matrix)
        np.fill_diagonal(pairs, np.inf)
        rows = [int(pairs.min(axis=1).argmin())]
        while len(rows) < min(_MOST_BY_HAND, len(every)):
            others = np.delete(every, rows)
            sets = np.column_stack([np.tile(rows, (len(others), 1)), others])
            least = np.linalg.eigvalsh(self.matrix[sets[:, :, None], sets[:, None]])[:, 0]
            rows = sets[least.argmin()].tolist()
            if len(rows) >= _ENOUGH and least.min() < -self.rounding:
                return np.sort(rows)
        return every
