"""The settings of the Gaussian mixture, and the choice among its starts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.scaler import Scaler
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later, trn
from playground.core.params import Choice, Number, Places, declare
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
from playground.models.mixture.algorithm import expect
from playground.models.mixture.fit import MixtureFit
from playground.models.mixture.search import MAX_ROUNDS, best_runs
from playground.models.mixture.starts import Starts
from playground.numerics.mixtures import Components

MOST_FULL = 100  # inputs
_UNUSED = 0.01  # points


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

    def _starts(self, problem: Problem, units: Scaler, k: int) -> Starts:
        x = np.asfortranarray(units.apply(problem.inputs))
        placed = units.apply(placed_centres(problem, self.means[:k]))
        return Starts(x, problem.ids, problem.seed, k, placed, self.covariance, self.restarts)

    def run(self, problem: Problem) -> Run:
        units = self._units(problem.inputs)
        k, warnings = possible_clusters(problem.inputs, self.k)
        ((_, best),) = best_runs([(self._starts(problem, units, k), self.min_width**2)])
        if not (converged := len(best.rounds) <= MAX_ROUNDS):
            warnings += (tr("EM was still moving after {most} rounds.", most=MAX_ROUNDS),)
        # Numbered by where they end, so that components keep their colours during a drag.
        order = np.arange(k) if self.means else np.lexsort(best.end.means.T[::-1])
        path = tuple(each.stack[each.first, order] for each in best.rounds)
        logs = np.array([each.logs[0] for each in best.rounds])
        logs -= len(problem) * (log_volume(units) + log_volume(problem.scaler))

        def at(step: int) -> MixtureFit:
            fit = MixtureFit(units, path, logs, step, converged=converged)
            return replace(fit, warnings=(*_troubles(fit, problem), *warnings))

        steps = np.arange(1, 2 * len(path))
        return Run(at, len(steps), np.column_stack([steps, -logs[steps // 2]]))

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Floats) -> Floats:
        return self.predict_for_each(values, [problem], [queries])[0]

    def predict_for_each(
        self, values: Sequence[float], problems: Sequence[Problem], queries: Sequence[Floats]
    ) -> list[Floats]:
        """−ln p of the queries. All the floors that no start comes down to give the same fit."""
        floors, units = np.square(values), [self._units(problem.inputs) for problem in problems]
        starts = [
            self._starts(problem, own, possible_clusters(problem.inputs, self.k)[0])
            for problem, own in zip(problems, units, strict=True)
        ]

        def losses(index: int, mixture: Components) -> Floats:
            volume = log_volume(units[index]) + log_volume(problems[index].scaler)
            return volume - expect(units[index].apply(queries[index]), mixture)[1]

        found, lowest, felt = [np.empty((len(values), len(q))) for q in queries], floors.min(), []
        for index, best in best_runs([(each, lowest) for each in starts]):
            found[index][:] = losses(index, best.end)
            felt += [(index, at) for at in np.flatnonzero(floors > max(best.thinnest, lowest))]
        for place, best in best_runs([(starts[index], floors[at]) for index, at in felt]):
            index, at = felt[place]
            found[index][at] = losses(index, best.end)
        return found

    def _units(self, inputs: Floats) -> Scaler:
        """Each input's own spread. Circles need the same for all, and so do constant inputs."""
        own, varies = Scaler.of(inputs), np.ptp(inputs, axis=0) > 0
        assert own.spread is not None
        typical = np.hypot.reduce(own.spread[varies]) / varies.sum() ** 0.5 if varies.any() else 1.0
        return Scaler(own.mean, np.where(varies & self.learns_scales, own.spread, typical))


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
