"""The settings and the fit of k-means."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress, islice
from typing import Any, Self

import numpy as np

from playground.core.arrays import Floats, Ints, batches, stable_order
from playground.core.caching import cached_property
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later, trn
from playground.core.params import Choice, Number, Places, declare
from playground.core.progress import checkpoint
from playground.core.task import Task
from playground.models.capabilities import (
    HandleFit,
    Handles,
    Iterative,
    Randomised,
    Run,
    WarmStart,
)
from playground.models.classifiers import winners
from playground.models.codebooks import Codebook
from playground.models.contract import Fit, Problem
from playground.models.kmeans.algorithm import lloyd, plus_plus
from playground.numerics.centres import costs, losses, nearest

MAX_ROUNDS = 300
_WORTH_A_DRAFT = 300_000  # points × centres
_DRAFT_ROWS, _DRAFT_ROUNDS = 20_000, 6
_WORTH_RESUMING = 400  # points. With fewer, it is quicker to let runs at rest go on
_MOST_NARROW = 16  # columns. Wider inputs are too large to copy, and gain little by it


@dataclass(frozen=True, eq=False)
class KMeansFit(Codebook, HandleFit):
    """Step 0 is the start. Odd steps assign, and even steps update."""

    loss_name = loss_title = tr_later("J per point")

    inputs: Floats
    path: Floats  # the start, then the centres after each update of the whole run
    costs: Floats  # J after each of its half-steps
    precedence: Ints  # the clusters in the order that settled ties while it ran
    step: int

    @property
    def centres(self) -> Floats:
        return self.path[self.step // 2]

    @property
    def objective(self) -> float:
        return float(self.costs[max(0, self.step - 1)])

    @cached_property
    def assignment(self) -> Ints:
        return self.encode(self.inputs)

    def codebook(self) -> Floats:
        return self.centres

    def encode(self, inputs: Floats) -> Ints:
        """An update moves the centres but leaves each point in the cluster that it was in."""
        return replace(self, step=max(0, self.step - 1)).predict(inputs)

    def predict(self, inputs: Floats) -> Ints:
        return self.precedence[nearest(inputs, self.centres[self.precedence])]

    def losses(self, inputs: Floats) -> Floats:
        return losses(inputs, self.predict(inputs), self.centres)

    def fitted(self, inputs: Floats) -> tuple[Ints, Floats]:
        return self.assignment, losses(self.inputs, self.assignment, self.centres)

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        across = -np.square(xs - self.centres[:, 0, None])
        up = -np.square(ys - self.centres[:, 1, None])
        grid = np.empty((len(ys), len(xs)), np.int16)
        for rows in batches(len(ys), 16 * len(xs)):  # bands that fit the processor's cache
            first = winners(across[c] + up[c, rows, None] for c in self.precedence)
            grid[rows] = self.precedence.astype(np.int16).take(first)
        return grid

    def handles(self) -> Floats:
        return self.centres


@dataclass(frozen=True)
class KMeans(Iterative, Randomised, Handles, WarmStart):
    name = "kmeans"
    title = tr_later("k-means")
    description = tr_later("Each point joins the nearest of k centres.")
    task = Task.CLUSTERING
    fit_type = KMeansFit
    max_points = 200_000
    objective = "J"
    phases = tr_later("After assign"), tr_later("After update")
    reseed_title = tr_later("New random start")

    k: int = declare(
        3,
        Number(
            tr_later("Clusters"),
            tr_later("How many centres share the points."),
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
            tr_later("Start"),
            tr_later("Where the centres begin. Or drag one."),
            {
                "random": tr_later("Random points"),
                "k-means++": tr_later("k-means++"),
                "manual": tr_later("Placed by hand"),
            },
        ),
    )
    restarts: int = declare(
        10,
        Number(
            tr_later("Restarts"),
            tr_later("Tries so many starts, keeps the lowest J."),
            1,
            100,
            whole=True,
            scale="log",
            limits=(1, 1000),
        ),
    )
    centers: tuple[tuple[float, ...], ...] = declare(
        (), Places(tr_later("Centres"), tr_later("The manual start."))
    )

    def applies(self, name: str) -> bool:
        return name != ("restarts" if self.init == "manual" else "centers")

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """Centres that are given are meant to be used, so they imply `init` and `k`."""
        count = len(self.set("centers", changes.get("centers", ())).centers)
        return super().updated({"init": "manual", "k": count, **changes} if count else changes)

    def with_handles(self, points: Floats) -> Self:
        if len(points) == 0:
            return replace(self, init="k-means++", centers=())
        return replace(self, k=len(points), init="manual", centers=tuple(map(tuple, points)))

    def placed_handles(self) -> tuple[tuple[float, ...], ...]:
        return self.centers[: self.k] if self.init == "manual" else ()

    def run(self, problem: Problem) -> Run:
        x = _by_columns(problem.inputs)
        k, warnings = possible_clusters(x, self.k)
        assignments, path = self._best_run(problem, x, k)
        converged = np.array_equal(assignments[-1], assignments[-2])
        j = costs(x, assignments, path)
        # Numbered by where they end, so that clusters keep their colours during a drag.
        order = np.arange(k) if self.init == "manual" else np.lexsort(path[-1].T[::-1])

        if not converged:
            warnings += (tr("k-means was still moving after {most} rounds.", most=MAX_ROUNDS),)
        first = KMeansFit(
            x, path[:, order], j, order.argsort(), 0, converged=converged, warnings=warnings
        )
        objective = np.column_stack([np.arange(1, len(j) + 1), j])
        return Run(lambda step: replace(first, step=step), len(j), objective)

    def draft(self, problem: Problem, earlier: Fit) -> KMeansFit | None:
        """For many points that are not in a plane: the first rounds, from the first start."""
        if problem.inputs.shape[1] <= 2 or len(problem) * self.k < _WORTH_A_DRAFT:
            return None
        x = _by_columns(problem.inputs[np.sort(stable_order(problem.ids, 0)[:_DRAFT_ROWS])])
        if _distinct_points(x, enough=self.k) < self.k:
            return None
        (start,) = self._starts(problem, x, self.k, range(1))
        *_, (_, mu) = islice(lloyd(x, start), 2 * _DRAFT_ROUNDS)
        mu = mu[np.lexsort(mu.T[::-1])]
        cost = losses(problem.inputs, nearest(problem.inputs, mu), mu).sum()
        return KMeansFit(
            problem.inputs, mu[None], np.array([cost]), np.arange(self.k), 1, converged=False
        )

    def _starts(self, problem: Problem, x: Floats, k: int, attempts: range) -> Floats:
        rngs = [np.random.default_rng([problem.seed, attempt]) for attempt in attempts]
        if self.init == "random":
            return x[[rng.choice(len(x), k, replace=False) for rng in rngs]]
        if not self.placed_handles():
            return plus_plus(x, x[[rng.integers(len(x)) for rng in rngs], None], k, rngs)
        return plus_plus(x, placed_centres(problem, self.centers[:k])[None], k, rngs)

    def _best_run(self, problem: Problem, x: Floats, k: int) -> tuple[Ints, Floats]:
        """z and the centres at each assign, from the start that ends with the lowest J."""
        attempts, least = range(1 if self.init == "manual" else self.restarts), np.inf
        for some in batches(len(attempts), len(x) * k):
            checkpoint(some.start / len(attempts))
            for run in _side_by_side(x, self._starts(problem, x, k, attempts[some])):
                # A later start must win by more than rounding, or the picture would flicker.
                if (cost := losses(x, *run[-1]).sum()) < least * (1 - 1e-12):
                    best, least = run, cost
        z, path = map(np.array, zip(*best, strict=True))
        # It may have come to rest before it was dropped.
        moves = np.count_nonzero((z[1:] != z[:-1]).any(axis=1))
        return z[: moves + 2], path[: moves + 2]


def placed_centres(problem: Problem, places: tuple[tuple[float, ...], ...]) -> Floats:
    """From the data's units to those of the problem's inputs."""
    width = problem.inputs.shape[1]
    if places and len(places[0]) != width:
        text = trn(
            "Each centre needs {count:,} coordinate.",
            "Each centre needs {count:,} coordinates.",
            width,
        )
        raise PlaygroundError(text)
    return problem.scaler.apply(np.reshape(places, (-1, width)).astype(float))


def possible_clusters(x: Floats, k: int) -> tuple[int, tuple[str, ...]]:
    """k, or fewer with a warning."""
    if (count := _distinct_points(x, enough=k)) >= k:
        return k, ()
    text = trn(
        "There is one distinct point, so k = {k} gives {count:,} cluster.",
        "There are {count:,} distinct points, so k = {k} gives {count:,} clusters.",
        count,
        k=k,
    )
    return count, (text,)


def _by_columns(x: Floats) -> Floats:
    """The sums run down the columns."""
    return np.asfortranarray(x) if x.shape[1] <= _MOST_NARROW else x


def _side_by_side(x: Floats, starts: Floats) -> list[list[tuple[Ints, Floats]]]:
    """For each start, z and the centres at each assign. Runs at rest drop out, a few at a time."""
    runs: list[list[tuple[Ints, Floats]]] = [[] for _ in starts]
    moving, share = runs, 0.65 if len(x) >= _WORTH_RESUMING else 0
    while moving:
        before, changed = None, np.ones(len(moving), bool)
        for z, mu in islice(lloyd(x, starts), 0, None, 2):
            if before is not None:
                changed = (z != before).any(axis=1) & (len(moving[0]) < MAX_ROUNDS)
            if before is not None or moving is runs:  # a resumed run has its first assign already
                for run, own, centres in zip(moving, z, mu, strict=True):
                    run.append((own, centres))
            if np.count_nonzero(changed) <= share * len(moving):
                break
            before = z
        moving, starts = list(compress(moving, changed)), mu[changed]
    return runs


def _distinct_points(x: Floats, enough: int) -> int:
    """How many there are, or at least `enough`. The first few rows usually settle it."""
    seen: set[bytes] = set()
    for start in range(0, len(x), 4 * enough):
        seen.update(row.tobytes() for row in x[start : start + 4 * enough] + 0.0)  # −0 + 0 is 0
        if len(seen) >= enough:
            break
    return len(seen)
