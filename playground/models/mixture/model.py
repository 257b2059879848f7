"""The settings of the Gaussian mixture, and the choice among its starts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Self, cast

import numpy as np

from playground.core.arrays import Floats, batches
from playground.core.data.scaler import Scaler
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later, trn
from playground.core.params import Choice, Number, Places, declare
from playground.core.progress import checkpoint
from playground.core.task import Task
from playground.core.text import listed, subscript
from playground.models.capabilities import (
    Counterpart,
    Handles,
    Iterative,
    Randomised,
    Run,
    SharedSweep,
    log_volume,
)
from playground.models.contract import Problem
from playground.models.kmeans.model import KMeans, placed_centres, possible_clusters
from playground.models.mixture.algorithm import em, maximise
from playground.models.mixture.fit import MixtureFit, flat_directions
from playground.models.mixture.starts import Starts
from playground.numerics.mixtures import Components

MAX_ROUNDS = 500
MOST_FULL = 100  # inputs
# EM stops once a round adds less to ln L for each point: the first in its early rounds, and the
# second later. Starts are judged sooner than the best of them is finished.
_TO_JUDGE, _TO_FINISH, _EARLY_ROUNDS = (1e-4, 1e-3), (1e-7, 1e-4), 30
_BY_HAND = 1e-8, 1e-6  # such a start may have a long plateau to cross
_UNUSED = 0.01  # points
_MOST_KEPT = 300_000  # numbers in a round of all the starts. With more, the best start is run again

Round = tuple[Components, Floats]
History = list[Round]


@dataclass(frozen=True)
class Mixture(Iterative, Randomised, Handles, Counterpart, SharedSweep):
    name = "mixture"
    title = tr_later("Gaussian mixture")
    description = tr_later("k ellipses share each point between them.")
    task = Task.CLUSTERING
    fit_type = MixtureFit
    max_points = 100_000
    in_sight = "k", "covariance"
    shared = "min_width"
    fine_stops = False
    objective = "−ln L"
    phases = tr_later("After E"), tr_later("After M")
    reseed_title = tr_later("New random start")
    counterpart_title = tr_later("Compare with k-means")

    k: int = declare(
        3,
        Number(
            tr_later("Components"),
            tr_later("How many Gaussians share the points."),
            1,
            10,
            "k",
            whole=True,
            limits=(1, 256),
            flexibility=1,
        ),
    )
    covariance: str = declare(
        "full",
        Choice(
            tr_later("Covariance"),
            tr_later("Whether a component is a circle, an upright ellipse, or any ellipse."),
            {
                "spherical": tr_later("Spherical"),
                "diagonal": tr_later("Diagonal"),
                "full": tr_later("Full"),
            },
        ),
    )
    min_width: float = declare(
        0.001,
        Number(
            tr_later("Least width"),
            tr_later("No component gets thinner than this share of the points' spread."),
            1e-4,
            1,
            scale="log",
            limits=(1e-5, 10),
            landmarks=(0.001, 0.03, 0.2, 0.6),
        ),
    )
    restarts: int = declare(
        6,
        Number(
            tr_later("Restarts"),
            tr_later("Tries so many starts, keeps the likeliest that does not collapse."),
            1,
            30,
            whole=True,
            scale="log",
            limits=(1, 1000),
        ),
    )
    means: tuple[tuple[float, ...], ...] = declare(
        (), Places(tr_later("Means"), tr_later("The manual start."))
    )

    @property
    def learns_scales(self) -> bool:  # type: ignore[override]
        return self.covariance != "spherical"

    def applies(self, name: str) -> bool:
        return name != ("restarts" if self.means else "means")

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """Means that are given imply `k`."""
        count = len(self.set("means", changes.get("means", ())).means)
        return super().updated({"k": count, **changes} if count else changes)

    def with_handles(self, points: Floats) -> Self:
        return replace(self, k=len(points) or self.k, means=tuple(map(tuple, points.tolist())))

    def placed_handles(self) -> tuple[tuple[float, ...], ...]:
        return self.means[: self.k]

    def counterpart(self) -> KMeans:
        return KMeans(k=self.k, restarts=self.restarts)

    def check(self, problem: Problem) -> None:
        super().check(problem)
        if self.covariance == "full" and problem.inputs.shape[1] > MOST_FULL:
            text = tr(
                "A full covariance takes up to {most} inputs, and there are {count:,}. "
                "Set the covariance to diagonal or spherical.",
                most=MOST_FULL,
                count=problem.inputs.shape[1],
            )
            raise PlaygroundError(text)

    def run(self, problem: Problem) -> Run:
        units = self._units(problem.inputs)
        x, floor = np.asfortranarray(units.apply(problem.inputs)), self.min_width**2
        k, warnings = possible_clusters(problem.inputs, self.k)
        placed = units.apply(placed_centres(problem, self.means[:k]))
        whole = maximise(x, np.ones((1, len(x))), self.covariance, floor)
        history, met = self._best_run(Starts(x, problem.ids, problem.seed, k, placed, whole, floor))
        thinnest = min(met, whole.unbounded.min())
        if not (converged := len(history) <= MAX_ROUNDS):
            warnings += (tr("EM was still moving after {most} rounds.", most=MAX_ROUNDS),)
        # Numbered by where they end, so that components keep their colours during a drag.
        order = np.arange(k) if self.means else np.lexsort(history[-1][0].means.T[::-1])
        path = tuple(mixture[order] for mixture, _ in history)
        logs = np.array([log for _, log in history])
        logs -= len(x) * (log_volume(units) + log_volume(problem.scaler))

        def at(step: int) -> MixtureFit:
            fit = MixtureFit(units, path, logs, step, thinnest, converged=converged)
            return replace(fit, warnings=(*_troubles(fit, problem), *warnings))

        steps = np.arange(1, 2 * len(path))
        return Run(at, len(steps), np.column_stack([steps, -logs[steps // 2]]))

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Floats) -> Floats:
        """−ln p of the queries. All the floors that no start comes down to give the same fit."""
        found, thinnest = np.empty((len(values), len(queries))), -np.inf
        for at in np.argsort(values):
            if values[at] ** 2 > thinnest:
                fit = cast(MixtureFit, replace(self, min_width=values[at]).learn(problem))
                losses, thinnest = fit.losses(queries) + log_volume(problem.scaler), fit.thinnest
            found[at] = losses
        return found

    def _units(self, inputs: Floats) -> Scaler:
        """Each input's own spread. Circles need the same for all, and so do constant inputs."""
        own, varies = Scaler.of(inputs), np.ptp(inputs, axis=0) > 0
        assert own.spread is not None
        typical = np.hypot.reduce(own.spread[varies]) / varies.sum() ** 0.5 if varies.any() else 1.0
        return Scaler(own.mean, np.where(varies & self.learns_scales, own.spread, typical))

    def _best_run(self, starts: Starts) -> tuple[History, float]:
        """A collapse makes any run the likeliest, so one without is preferred.

        It also gives the least variance that any run met, or would have without the floor.
        """
        (usual,) = flat_directions(starts.whole)  # those in which all the points are flat
        (n, d), count, tried = starts.x.shape, 1 if self.means else self.restarts, []
        kept, met = None if count * starts.k * d * d <= _MOST_KEPT else 1, []

        def carried_on(made: History, start: Components, gains: tuple[float, float]) -> History:
            rounds = chain(made, em(starts.x, start, self.covariance, starts.floor))
            history = _until_rest(rounds, n, *gains)
            met.append(np.min([mixture.unbounded for mixture, _ in history]))
            return history

        for some in batches(count, n * starts.k):
            checkpoint(some.start / count)
            begun = starts.of(np.arange(count)[some])
            if count == 1:
                return carried_on([], begun[0], _BY_HAND if self.means else _TO_FINISH), min(met)
            judged = carried_on([], begun, _TO_JUDGE)
            ends, logs = judged[-1]
            collapsed = flat_directions(ends).max(axis=1) > usual
            # A later start must win by more than rounding, or the picture would flicker.
            costs = 1e-9 * np.arange(count)[some] - logs / n
            tried += [(collapsed[run], cost, judged[:kept], run) for run, cost in enumerate(costs)]
        first: History = []
        for collapses, _, judged, run in sorted(tried, key=lambda run: run[:2]):
            if collapses and first:
                break
            *made, (last, _) = ((mixtures[run], logs[run]) for mixtures, logs in judged)
            history = carried_on(made, last, _TO_FINISH)
            if flat_directions(history[-1][0]).max() <= usual:
                return history, min(met)
            first = first or history
        return first, min(met)


def _until_rest(rounds: Iterable[Round], points: int, early: float, late: float) -> History:
    """Until no run gains `early` for each point or, later and while gains shrink, `late`."""
    history, before, gained = [], np.array(-np.inf), np.inf
    for done, (mixture, log) in enumerate(rounds):
        history.append((mixture, log))
        gain = (log - before).max() / points
        enough = early if done < _EARLY_ROUNDS or gain > gained else late
        if done == MAX_ROUNDS or not gain >= enough:
            break
        before, gained = log, gain
    return history


def symbol(component: int) -> str:
    return f"μ{subscript(component + 1)}"


def _troubles(fit: MixtureFit, problem: Problem) -> Iterator[str]:
    """Components that have collapsed, or that have lost all their points."""
    used = fit.mixture.weights * len(problem) >= _UNUSED
    if collapsed := [c for c in fit.collapsed.tolist() if used[c]]:
        clusters = fit.encode(problem.inputs)
        members = (problem.inputs[clusters == c] for c in collapsed)
        lone = all((own == own[:1]).all() for own in members)
        names, count = listed(map(symbol, collapsed), 4), len(collapsed)
        if lone:
            yield trn(
                "{names} has collapsed onto one point. "
                "Only “Least width” keeps the likelihood finite.",
                "{names} have each collapsed onto one point. "
                "Only “Least width” keeps the likelihood finite.",
                count,
                names=names,
            )
        else:
            yield trn(
                "{names} has collapsed: it is flat in some direction. Only “Least width” stops it.",
                "{names} have collapsed: each is flat in some direction. "
                "Only “Least width” stops them.",
                count,
                names=names,
            )
    if unused := np.flatnonzero(~used).tolist():
        yield trn(
            "{names} has no share in any point.",
            "{names} have no share in any point.",
            len(unused),
            names=listed(map(symbol, unused), 4),
        )
