"""Handles on a curve y = Φw. Dragging one changes the weights so that the others stay put."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats
from playground.engine.evaluate import Report
from playground.engine.guess.judging import basis_at

_CANDIDATES = 201
# Mixtures of basis functions that are this much fainter than the rest get no handle.
_FAINTEST = 1e-9


@dataclass(frozen=True, eq=False)
class WeightHandles:
    xs: Floats  # K, from left to right
    basis: Floats  # K × weights: Φ at those places
    lifts: Floats  # K × weights: the change that raises one handle by 1, and no other

    @classmethod
    def of(cls, report: Report) -> "WeightHandles | None":
        """None where the basis overflows."""
        data = report.experiment.data
        x = data.points[report.split.train, 0]
        low, high = (x.min(), x.max()) if np.ptp(x) else (data.axes[0].low, data.axes[0].high)
        grid = np.linspace(low, high, _CANDIDATES)
        phi = basis_at(report.require(), grid)
        if not np.isfinite(phi).all():
            return None
        # Bumps get a handle each, which acts nearby. One more, for w₀, would act everywhere.
        fixed = int(_are_bumps(phi[:, 1:]))
        u, s, vt = np.linalg.svd(phi[:, fixed:], full_matrices=False)
        kept = s > _FAINTEST * s[0]
        rows = _most_independent(u[:, kept])
        lifts = np.linalg.solve(u[rows][:, kept].T, vt[kept] / s[kept, None])
        return cls(grid[rows], phi[rows], np.pad(lifts, ((0, 0), (fixed, 0))))

    def places(self, weights: Floats) -> Floats:
        return np.column_stack([self.xs, self.basis @ weights])

    def dragged(self, weights: Floats, index: int, height: float) -> Floats:
        rise = height - float(self.basis[index] @ weights)
        return weights + rise * self.lifts[index]


def _are_bumps(functions: Floats) -> bool:
    """Whether there are several, and each peaks at a place of its own."""
    return 1 < functions.shape[1] == len(set(np.abs(functions).argmax(axis=0)))


def _most_independent(matrix: Floats) -> list[int]:
    """As many rows as it has columns. Between handles placed there, the curve swings little."""
    rest = matrix.copy()
    rows = []
    for _ in range(matrix.shape[1]):
        lengths = np.linalg.norm(rest, axis=1)
        # Of rows that tie but for rounding, the first, so that the handles do not flicker.
        rows.append(int(np.argmax(lengths >= (1 - 1e-6) * lengths.max())))
        unit = rest[rows[-1]] / lengths[rows[-1]]
        rest -= np.outer(rest @ unit, unit)
    return sorted(rows)
