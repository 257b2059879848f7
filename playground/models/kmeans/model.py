"""k-means, by Lloyd's algorithm.

    J = Σᵢ ‖xᵢ − μ_zᵢ‖²

Two half-steps take turns, and neither can raise J:

    assign   zᵢ = the nearest centre to xᵢ
    update   μₖ = the mean of the points with zᵢ = k
"""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.errors import PlaygroundError
from playground.core.params import Choice, Number, Places, declare
from playground.core.progress import checkpoint, part
from playground.core.task import Task
from playground.core.text import counted
from playground.models.capabilities import Handles, Iterative, Randomised, Run, WarmStart
from playground.models.contract import Fit, Problem
from playground.models.kmeans.cloud import Cloud, cloud_of
from playground.models.kmeans.fit import History, KMeansFit
from playground.models.kmeans.trials import best_start, suits_trials

MAX_ROUNDS = 300


@dataclass(frozen=True)
class KMeans(Iterative, Randomised, Handles, WarmStart):
    name = "kmeans"
    title = "k-means"
    task = Task.CLUSTERING
    fit_type = KMeansFit
    max_points = 200_000
    objective = "J"
    phases = "After assign", "After update"
    reseed_title = "New random start"
    layers = (("trail", "Centre trails"),)

    k: int = declare(
        3,
        Number(
            "Clusters",
            "How many centres share the points.",
            1,
            15,
            "k",
            whole=True,
            limits=(1, 256),
            flexibility=1,
        ),
    )
    init: str = declare(
        "k-means++",
        Choice(
            "Start",
            "Where the centres begin. Or drag one.",
            {"random": "Random points", "k-means++": "k-means++", "manual": "Placed by hand"},
        ),
    )
    restarts: int = declare(
        10,
        Number(
            "Restarts",
            "Tries so many starts, keeps the lowest J.",
            1,
            100,
            whole=True,
            scale="log",
            limits=(1, 1000),
        ),
    )
    centers: tuple[tuple[float, ...], ...] = declare((), Places("Centres", "The manual start."))

    def applies(self, name: str) -> bool:
        return name != ("restarts" if self.init == "manual" else "centers")

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """Centres that are given are meant to be used, so they imply `init` and `k`."""
        count = len(self.set("centers", changes.get("centers", ())).centers)
        return super().updated({"init": "manual", "k": count, **changes} if count else changes)

    def formulas(self) -> list[str]:
        return [r"J = \sum_i \|x_i - \mu_{z_i}\|^2"]

    def with_handles(self, points: Floats) -> Self:
        if len(points) == 0:
            return replace(self, init="k-means++", centers=())
        return replace(self, k=len(points), init="manual", centers=tuple(map(tuple, points)))

    def placed_handles(self) -> tuple[tuple[float, ...], ...]:
        return self.centers[: self.k] if self.init == "manual" else ()

    def run(self, problem: Problem) -> Run:
        cloud = cloud_of(problem.inputs)
        k = min(self.k, _distinct_points(problem.inputs, enough=self.k))
        attempts = range(1 if self.init == "manual" else self.restarts)
        rngs = (np.random.default_rng([problem.seed, attempt]) for attempt in attempts)
        starts = [self._start(problem, cloud, k, rng) for rng in rngs]
        if len(starts) > 2 and suits_trials(problem.inputs, k):
            starts = [best_start(cloud, np.array(starts), MAX_ROUNDS)]
        best, visited = None, set[frozenset[bytes]]()
        for index, start in enumerate(starts):
            with part(index, len(starts)):
                history = lloyd(cloud, start, visited)
            if history is None:
                continue
            visited.update(map(_footprint, history.path[1:]))
            # A later start must win by more than rounding, or the picture would flicker.
            if best is None or history.costs[-1] < best.costs[-1] * (1 - 1e-12):
                best = history
        assert best is not None
        if self.init != "manual":
            best = best.left_to_right()

        warnings = []
        if k < self.k:
            there_are = "is one distinct point" if k == 1 else f"are {k} distinct points"
            warnings.append(f"There {there_are}, so k = {self.k} gives {counted(k, 'cluster')}.")
        if not best.converged:
            warnings.append(f"k-means was still moving after {MAX_ROUNDS} rounds.")
        steps = np.arange(1, len(best.costs) + 1)
        return Run(
            lambda step: KMeansFit(problem, best, step, tuple(warnings)),
            last=len(best.costs),
            objective=np.column_stack([steps, best.costs]),
        )

    def draft(self, problem: Problem, earlier: Fit) -> Fit | None:
        """One run from the earlier centres, in place of all the restarts."""
        x = problem.inputs
        if (
            self.init == "manual"
            or not isinstance(earlier, KMeansFit)
            or earlier.centres.shape != (self.k, x.shape[1])
            or _distinct_points(x, enough=self.k) < self.k
        ):
            return None
        history = lloyd(cloud_of(x), earlier.centres)
        if history is None or not history.converged:
            return None
        return KMeansFit(problem, history.left_to_right(), len(history.costs), ())

    def _start(self, problem: Problem, cloud: Cloud, k: int, rng: np.random.Generator) -> Floats:
        x = problem.inputs
        if self.init == "random":
            return x[rng.choice(len(x), k, replace=False)]
        if not self.placed_handles():
            return plus_plus(cloud, x[[rng.integers(len(x))]], k, rng)
        if len(self.centers[0]) != x.shape[1]:
            raise PlaygroundError(f"Each centre needs {counted(x.shape[1], 'coordinate')}.")
        return plus_plus(cloud, problem.scaler.apply(np.array(self.centers[:k])), k, rng)


def lloyd(cloud: Cloud, centres: Floats, visited: Container[object] = ()) -> History | None:
    """From these centres (k × D), until an assignment changes nothing.

    None if it joins the path of an earlier run, because it would then end where that one did.
    """
    z, distances, _ = cloud.assign(centres)
    path, costs, reseeded = [centres], [distances.sum()], []
    for _ in range(MAX_ROUNDS):
        checkpoint()
        centres, empty = update(cloud, z, len(centres))
        if _footprint(centres) in visited:
            return None
        path.append(centres)
        reseeded.append(empty)

        previous = z
        z, distances, cost_after_update = cloud.assign(centres, previous)
        costs += [cost_after_update, distances.sum()]
        if np.array_equal(z, previous):
            return History(np.array(path), np.array(costs), reseeded, converged=True)
    return History(np.array(path), np.array(costs), reseeded, converged=False)


def update(cloud: Cloud, z: Ints, k: int) -> tuple[Floats, int]:
    """The clusters' means, and how many clusters were empty."""
    sizes = np.bincount(z, minlength=k)
    centres, empty = cloud.means(z, sizes), np.flatnonzero(sizes == 0)
    if len(empty):
        # An empty cluster has no mean. Its centre moves to the point that is served worst.
        distances = cloud.assign(centres[sizes > 0])[1]
        for cluster in empty:
            centres[cluster] = cloud.x[distances.argmax()]
            distances = np.minimum(distances, cloud.distances(centres[[cluster]])[0])
    return centres, len(empty)


def plus_plus(cloud: Cloud, centres: Floats, k: int, rng: np.random.Generator) -> Floats:
    """Greedy k-means++: add centres up to k, each drawn with odds D², the best of a few draws."""
    distances = cloud.assign(centres)[1]
    while len(centres) < k:
        checkpoint()
        odds = distances.cumsum()
        drawn = cloud.x[odds.searchsorted(odds[-1] * rng.random(2 + int(np.log(k))))]
        after = np.minimum(distances, cloud.distances(drawn))
        best = after.sum(axis=1).argmin()
        centres, distances = np.vstack([centres, drawn[best]]), after[best]
    return centres


def _footprint(centres: Floats) -> frozenset[bytes]:
    return frozenset(centre.tobytes() for centre in centres)


def _distinct_points(x: Floats, enough: int) -> int:
    """How many there are, or at least `enough`. The first few rows usually settle it."""
    for rows in (x[: 4 * enough], x):
        if (count := len({row.tobytes() for row in rows + 0.0})) >= enough:  # −0 + 0 is 0
            break
    return count
