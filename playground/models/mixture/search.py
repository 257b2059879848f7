"""The choice among EM's starts. Small searches, for many folds or floors, share a stack."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from operator import sub
from typing import NamedTuple, Self

import numpy as np

from playground.core.arrays import Floats, batches
from playground.core.progress import checkpoint
from playground.models.mixture.algorithm import em
from playground.models.mixture.fit import flat_directions
from playground.models.mixture.starts import Starts
from playground.numerics.memory import reuse_freed_pages
from playground.numerics.mixtures import MOST_STACKED_INPUTS, Components

MAX_ROUNDS = 500
# EM stops once a round adds less to ln L for each point: the first in its early rounds, and the
# second later. Starts are judged sooner than the best of them is finished.
_TO_JUDGE, _TO_FINISH, _EARLY_ROUNDS = (1e-4, 1e-3), (1e-7, 1e-4), 30
_BY_HAND = 1e-8, 1e-6  # such a start may have a long plateau to cross
_MOST_KEPT = 300_000  # numbers in a round of all the starts. With more, the best start is run again
_FULL_STACK = 100_000  # responsibilities
_IDLE_SHARE = 0.2  # of a stack. Once so much of it is at rest, it is made anew


class Round(NamedTuple):
    """Some neighbouring runs of a stack, after one round."""

    stack: Components
    first: int
    logs: list[float]  # ln L of each

    @property
    def mixtures(self) -> Components:
        return self.stack[self.first : self.first + len(self.logs)]

    def only(self, run: int) -> Self:
        return type(self)(self.stack, self.first + run, self.logs[run : run + 1])


class _Leg:
    """Runs on the same points, which go on until all are at rest."""

    def __init__(self, x: Floats, floor: float, start: Components, gains: tuple[float, float]):
        self.x, self.floor, self.start, self.gains = x, floor, start, gains
        self.rounds: list[Round] = []
        self.at_rest = False
        self.thinnest = np.inf
        self._gained = np.inf

    @property
    def latest(self) -> Components:
        return self.rounds[-1].mixtures if self.rounds else self.start

    def add(self, made: Round) -> None:
        """It rests once no run gains `early` for each point or, later and slowing down, `late`."""
        done, (early, late) = len(self.rounds), self.gains
        gain = max(map(sub, made.logs, self.rounds[-1].logs)) / len(self.x) if done else np.inf
        enough = early if done < _EARLY_ROUNDS or gain > self._gained else late
        self.at_rest, self._gained = done == MAX_ROUNDS or not gain >= enough, gain
        self.rounds.append(made)


@dataclass(frozen=True, eq=False)
class Found:
    rounds: list[Round]  # of the best run
    thinnest: float  # the least variance that any run met, or would have without the floor

    @property
    def end(self) -> Components:
        return self.rounds[-1].mixtures[0]


_Search = Generator[_Leg, None, Found]


def _search(starts: Starts, floor: float) -> _Search:
    """It goes on when the leg that it yields has been run.

    A collapse makes any run the likeliest, so one without is preferred.
    """
    (usual,) = flat_directions(starts.whole.floored(floor))  # in which all the points are flat
    (n, d), count, tried = starts.x.shape, starts.count, []
    kept = None if count * starts.k * d * d <= _MOST_KEPT else 1
    thinnest = starts.whole.unbounded.min()
    for some in batches(count, n * starts.k):
        checkpoint(some.start / count)
        gains = _TO_JUDGE if count > 1 else _BY_HAND if starts.by_hand else _TO_FINISH
        yield (leg := _Leg(starts.x, floor, starts.of(some).floored(floor), gains))
        thinnest, end = min(thinnest, leg.thinnest), leg.rounds[-1]
        if count == 1:
            return Found(leg.rounds, thinnest)
        collapsed = flat_directions(end.mixtures).max(axis=1) > usual
        for run, log in enumerate(end.logs):
            # A later start must win by more than rounding, or the picture would flicker.
            cost = 1e-9 * (some.start + run) - log / n
            tried.append((collapsed[run], cost, leg.rounds[:kept], run))
    first: list[Round] = []
    for collapses, _, judged, run in sorted(tried, key=lambda run: run[:2]):
        if collapses and first:
            break
        leg = _Leg(starts.x, floor, judged[0].only(run).mixtures, _TO_FINISH)
        for made in judged:
            if not leg.at_rest:
                leg.add(made.only(run))
        if not leg.at_rest:
            yield leg
        thinnest = min(thinnest, leg.thinnest)
        if flat_directions(leg.latest).max() <= usual:
            return Found(leg.rounds, thinnest)
        first = first or leg.rounds
    return Found(first, thinnest)


def best_runs(wanted: Sequence[tuple[Starts, float]]) -> Iterator[tuple[int, Found]]:
    """For each pair of starts and a floor, in any order: its index, and what was found."""
    reuse_freed_pages()
    alike: dict[tuple[int, ...], list[int]] = {}
    for index, (starts, _) in enumerate(wanted):
        alike.setdefault((starts.k, *starts.x.shape), []).append(index)
    for (k, n, d), waiting in alike.items():
        room = _FULL_STACK / (k * n) if d <= MOST_STACKED_INPUTS else 0  # for so many runs
        going: dict[_Leg, tuple[int, _Search]] = {}
        while waiting or going:
            while waiting and sum(len(leg.start) for leg in going) <= room:
                search = _search(*wanted[index := waiting.pop()])
                going[next(search)] = index, search
            _advance(list(going), wanted[0][0].covariance)
            for leg in [leg for leg in going if leg.at_rest]:
                index, search = going.pop(leg)
                try:
                    going[next(search)] = index, search
                except StopIteration as end:
                    yield index, end.value


def _advance(legs: list[_Leg], covariance: str) -> None:
    """EM on all of them as one stack, until enough are at rest."""
    counts = [len(leg.start) for leg in legs]
    firsts = np.cumsum([0, *counts[:-1]]).tolist()
    start = Components.joined([leg.latest for leg in legs])
    floors = np.repeat([leg.floor for leg in legs], counts)[:, None, None]
    x = legs[0].x
    if any(leg.x is not x for leg in legs):
        x = np.repeat([leg.x.T for leg in legs], counts, axis=0).mT
    idle, edges = 0, np.multiply(firsts, start.means[0].size)
    for done, (stack, logs) in enumerate(em(x, start, covariance, floors)):
        each, lows = logs.tolist(), np.minimum.reduceat(stack.unbounded.ravel(), edges).tolist()
        for leg, first, count, low in zip(legs, firsts, counts, lows, strict=True):
            if not leg.at_rest and (done or not leg.rounds):  # a resumed leg has its first round
                leg.add(Round(stack, first, each[first : first + count]))
                leg.thinnest = min(leg.thinnest, low)
                idle += count * leg.at_rest
        if idle >= _IDLE_SHARE * len(start):
            return
