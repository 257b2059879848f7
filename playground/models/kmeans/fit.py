"""One half-step of k-means, as the canvas and the player show it."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from playground.core.arrays import Floats, Ints, batches
from playground.core.caching import cached_property
from playground.core.marks import Curve, Detail, Dots, Mark, Note, Table, View
from playground.core.text import counted, number, subscript
from playground.models.capabilities import HandleFit, Unsupervised
from playground.models.classifiers import winners
from playground.models.contract import Problem
from playground.models.display import Explanation
from playground.models.kmeans.cloud import cloud_of

_MOST_COLUMNS = 4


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
        order = np.lexsort(self.path[-1].T[::-1])
        return replace(self, path=self.path[:, order], precedence=np.argsort(order))


class KMeansFit(Unsupervised, HandleFit):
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
        return self._precedence[cloud_of(inputs).assign(centres[self._precedence])[0]]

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
        return cloud_of(inputs).assign(self.centres)[1]

    def fitted(self, inputs: Floats) -> tuple[Ints, Floats]:
        offsets = self._problem.inputs - self.centres[self.assignment]
        return self.assignment, np.square(offsets).sum(axis=1)

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        across = -np.square(xs - self.centres[:, 0, None])
        up = -np.square(ys - self.centres[:, 1, None])
        grid = np.empty((len(ys), len(xs)), np.int16)
        for rows in batches(len(ys), 16 * len(xs)):  # bands that fit the processor's cache
            first = winners(across[c] + up[c, rows, None] for c in self._precedence)
            grid[rows] = self._precedence.astype(np.int16).take(first)
        return grid

    def handles(self) -> Floats:
        return self.centres

    def marks(self, view: View) -> list[Mark]:
        if self.centres.shape[1] != 2:
            return []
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
        # Some of a centre's many coordinates would pass for all of them.
        shown = slice(_MOST_COLUMNS if self.centres.shape[1] <= _MOST_COLUMNS else 0)
        centres = self._problem.scaler.undo(self.centres)[:, shown]
        rows = tuple(
            (f"μ{subscript(index + 1)}", *(number(value) for value in centre), f"{size:,}")
            for index, (centre, size) in enumerate(zip(centres, sizes, strict=True))
        )
        header = ("Centre", *self._problem.input_names[shown], "Points")
        return [Note(f"J = {number(self.objective, 8)}"), Table(header, rows)]

    def explain(self, point: Floats) -> Explanation:
        (cluster,), (distance,) = self.predict(point[None]), self.losses(point[None])
        return Explanation(
            f"Nearest centre: μ{subscript(cluster + 1)}, at distance {number(distance**0.5, 3)}",
            rows=np.empty(0, int),
            marks=[Curve("link", np.array([point, self.centres[cluster]]))]
            if len(point) == 2
            else [],
        )
