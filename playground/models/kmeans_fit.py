"""One half-step of k-means, as the canvas and the player show it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from playground.core.arrays import Floats, Ints, batches, squared_distances
from playground.core.marks import Curve, Detail, Dots, Mark, Note, Table, View
from playground.core.text import counted, number, subscript
from playground.models.base import Explanation, Fit, Problem
from playground.models.scores import winners


def distances_to(x: Floats, centres: Floats) -> Floats:
    """Squared, with one row for each centre."""
    return squared_distances(centres, x)


def nearest_centre(x: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """Each point's nearest centre, and its squared distance to it."""
    z, nearest = np.empty(len(x), int), np.empty(len(x))
    for rows in batches(len(x), len(centres)):
        distances = distances_to(x[rows], centres)
        z[rows], nearest[rows] = winners(-distances), distances.min(axis=0)
    return z, nearest


@dataclass(frozen=True, eq=False)
class History:
    path: Floats  # (rounds + 1) × k × D: the start, then the centres after each update
    costs: Floats  # J after each half-step, from the first assignment on
    reseeded: list[int]  # how many clusters were empty in each update
    converged: bool
    # After renumbering: the clusters in the order that settled ties while it ran.
    precedence: Ints | None = None

    def left_to_right(self) -> Self:
        """Numbered by where they end, so that clusters keep their colours during a drag."""
        order = np.argsort(self.path[-1, :, 0], kind="stable")
        return replace(self, path=self.path[:, order], precedence=np.argsort(order))


class KMeansFit(Fit):
    """Step 0 is the start. Odd steps assign, and even steps update."""

    def __init__(
        self, problem: Problem, history: History, step: int, warnings: tuple[str, ...]
    ) -> None:
        self._problem, self._history, self._step = problem, history, step
        self.centres = history.path[step // 2]
        self.warnings, self.converged = warnings, history.converged
        self._precedence = (
            np.arange(len(self.centres)) if history.precedence is None else history.precedence
        )

    def _nearest(self, inputs: Floats, centres: Floats) -> Ints:
        return self._precedence[nearest_centre(inputs, centres[self._precedence])[0]]

    @cached_property
    def assignment(self) -> Ints:
        """An update moves the centres but leaves each point in the cluster that it was in."""
        assigned_to = self._history.path[max(0, self._step - 1) // 2]
        return self._nearest(self._problem.inputs, assigned_to)

    @property
    def objective(self) -> float:
        return float(self._history.costs[max(0, self._step - 1)])

    def predict(self, inputs: Floats) -> Ints:
        return self._nearest(inputs, self.centres)

    def losses(self, inputs: Floats) -> Floats:
        return nearest_centre(inputs, self.centres)[1]

    def fitted(self) -> tuple[Ints, Floats]:
        offsets = self._problem.inputs - self.centres[self.assignment]
        return self.assignment, np.square(offsets).sum(axis=1)

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        across = np.square(xs - self.centres[:, 0, None])
        up = np.square(ys - self.centres[:, 1, None])
        first = winners(-across[c] - up[c, :, None] for c in self._precedence)
        return self._precedence.astype(first.dtype).take(first)

    def handles(self) -> Floats:
        return self.centres

    def marks(self, view: View) -> list[Mark]:
        trails = self._history.path[: self._step // 2 + 1]
        clusters = np.arange(len(self.centres))
        return [
            *(Curve("trail", trails[:, cluster], int(cluster)) for cluster in clusters),
            Dots("trail", trails[:-1].reshape(-1, 2), np.tile(clusters, len(trails) - 1)),
            Dots("handle", self.centres, clusters),
        ]

    def caption(self) -> str:
        if self._step == 0:
            return "Start: the centres are placed."
        cost = f"J = {number(self.objective, 6)}"
        if self._step % 2 == 0:
            empty = self._history.reseeded[self._step // 2 - 1]
            reseeded = f" Reseeded {counted(empty, 'empty cluster')}." if empty else ""
            return f"Update: each centre moves to its points' mean.{reseeded} {cost}"
        if self._step == len(self._history.costs) and self.converged:
            return f"Done: no point changes cluster. {cost}"
        return f"Assign: each point joins its nearest centre. {cost}"

    def summary(self) -> dict[str, Any]:
        return {"objective": self.objective, "centers": self._problem.scaler.undo(self.centres)}

    def details(self) -> list[Detail]:
        sizes = np.bincount(self.assignment, minlength=len(self.centres))
        centres = self._problem.scaler.undo(self.centres)[:, :2]
        rows = tuple(
            (f"μ{subscript(index + 1)}", *(number(value) for value in centre), f"{size:,}")
            for index, (centre, size) in enumerate(zip(centres, sizes, strict=True))
        )
        header = ("Centre", *self._problem.input_names[:2], "Points")
        return [Note(f"J = {number(self.objective, 8)}"), Table(header, rows)]

    def explain(self, point: Floats) -> Explanation:
        (cluster,), (distance,) = self.predict(point[None]), self.losses(point[None])
        return Explanation(
            f"Nearest centre: μ{subscript(cluster + 1)}, at distance {number(distance**0.5, 3)}",
            rows=np.empty(0, int),
            marks=[Curve("link", np.array([point, self.centres[cluster]]))],
        )
