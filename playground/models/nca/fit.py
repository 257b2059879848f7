"""One step of NCA: a metric, and the vote among the neighbours that it gives."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.marks import Curve, Detail, Mark, Note, Table, View
from playground.core.text import number
from playground.models.contract import Problem
from playground.models.knn.drag import Patch
from playground.models.knn.fit import KNNFit, unit_ball
from playground.models.knn.regions import knn_regions
from playground.models.neighbours import FARTHEST, Neighbours

# Each step measures every pair, so the metric is learned from so many points at most.
SAMPLE = 2000
_MOST_COLUMNS = 6
_MOST_STRETCH = 1e4  # of a drawn ellipse. Beyond it, it is two parallel lines in any view.


@dataclass(frozen=True, eq=False)
class Metric:
    matrix: Floats  # A
    origin: Floats  # among the points, so that no digits are lost far from 0
    error: float  # E
    step: int
    last: int
    warnings: tuple[str, ...]

    @property
    def converged(self) -> bool:
        return not self.warnings

    def apply(self, inputs: Floats) -> Floats:
        offsets = np.clip(inputs - self.origin, -FARTHEST, FARTHEST)
        return np.einsum("ij,kj->ik", offsets, self.matrix)  # rounds equal rows alike

    def carried_to(self, later: "Metric") -> Self:
        return replace(self, matrix=later.matrix, origin=later.origin, error=later.error)


class NCAFit(KNNFit):
    neighbours: Neighbours

    def __init__(self, problem: Problem, k: int, metric: Metric) -> None:
        self.metric, self.converged, self.warnings = metric, metric.converged, metric.warnings
        super().__init__(problem, Neighbours(metric.apply(problem.inputs), k, 2.0), metric)

    def suits(self, problem: Problem, steps: int) -> bool:
        """Whether its metric is a fair guess at what so many steps would learn from the problem."""
        old, metric = self._problem, self.metric
        finished = metric.last <= steps if metric.converged else metric.last == steps
        return (
            finished
            and metric.step == metric.last
            and old.inputs.shape[1] == problem.inputs.shape[1]
            and np.isin(problem.ids, old.ids).mean() > 0.9
        )

    def mapped(self, inputs: Floats) -> Floats:
        return self.metric.apply(inputs)

    def _winners(self, xs: Floats, ys: Floats, patch: Patch | None) -> Ints:
        (x, y), matrix = self.metric.origin, self.metric.matrix
        return knn_regions(
            self.neighbours, self._labels, self._vote_rule(), xs - x, ys - y, patch, matrix
        )

    def _ellipse(self) -> Floats:
        """The offsets at distance 1."""
        _, gains, axes = np.linalg.svd(self.metric.matrix)
        return unit_ball(2.0) / np.maximum(gains, gains[0] / _MOST_STRETCH) @ axes

    def _reach(self, point: Floats, radius: float) -> list[Mark]:
        return [Curve("reach", point + radius * self._ellipse())]

    def marks(self, view: View) -> list[Mark]:
        # Only its shape matters to the vote, so it is drawn at a size that can be seen.
        x, ellipse = self._problem.inputs, self._ellipse()
        size = np.ptp(x, axis=0).max() / 4 / np.hypot(*ellipse.T).max()
        return [Curve("metric", self.metric.origin + size * ellipse)]

    def caption(self) -> str:
        cost = f"E = {number(self.metric.error)}"
        if self.converged and self.metric.step == self.metric.last:
            return f"Done: E has all but stopped falling. {cost}"
        if self.metric.step == 0:
            return f"Start: the plain distance, whose ellipse is a circle. {cost}"
        return f"The metric changes so that more neighbours are of the right class. {cost}"

    def summary(self) -> dict[str, Any]:
        spread = self._problem.scaler.spread
        matrix = self.metric.matrix / (1 if spread is None else spread)
        return {"objective": self.metric.error, "matrix": matrix}

    def details(self) -> list[Detail]:
        matrix, names = self.summary()["matrix"], self._problem.input_names
        found: list[Detail] = [Note(f"E = {number(self.metric.error)}")]
        if len(matrix) <= _MOST_COLUMNS:
            rows = tuple(("", *map(number, row)) for row in matrix)
            found.append(Table(("A", *names), rows))
        else:
            lengths = map(number, np.hypot.reduce(matrix))
            found.append(Table(("Input", "‖Column of A‖"), tuple(zip(names, lengths, strict=True))))
        if len(matrix) == 2:
            found.append(Note("Every place on the ellipse is equally far from its middle."))
        if len(self._problem) > SAMPLE:
            found.append(Note(f"A is learned from {SAMPLE:,} of the points, and all of them vote."))
        return found
