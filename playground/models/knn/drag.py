"""During a drag, k-NN's answer can change only where the moved point is, or was, a neighbour.

So each fit keeps its last few answers, and the next fit works out only those parts again.
"""

from collections import deque
from dataclasses import dataclass, field

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.models.contract import Problem
from playground.models.knn.voting import VoteRule

_MOST_CHANGED, _MOST_QUERIES = 24, 200_000


@dataclass(frozen=True, eq=False)
class Patch:
    """A grid of winners that is still right wherever none of the places is a neighbour."""

    grid: Ints
    places: Floats


@dataclass(frozen=True, eq=False)
class Votes:
    queries: Floats
    vote_rule: VoteRule
    winners: Ints
    reach: Floats  # how far each query's last neighbour is


@dataclass(frozen=True, eq=False)
class Answers:
    votes: deque[Votes] = field(default_factory=lambda: deque(maxlen=3))
    grids: deque[tuple[Floats, Floats, VoteRule, Ints]] = field(
        default_factory=lambda: deque(maxlen=2)
    )

    def keep(self, votes: Votes) -> None:
        # Hovering asks about one place at a time, and must not push the data's own rows out.
        if 1 < len(votes.queries) <= _MOST_QUERIES:
            self.votes.append(votes)

    def votes_like(self, queries: Floats, vote_rule: VoteRule) -> Votes | None:
        """For as many queries, most of them the same."""
        for votes in tuple(self.votes):
            alike = votes.vote_rule == vote_rule and votes.queries.shape == queries.shape
            if alike and np.count_nonzero(votes.queries != queries) <= len(queries):
                return votes
        return None

    def grid_for(self, xs: Floats, ys: Floats, vote_rule: VoteRule) -> Ints | None:
        for across, up, held, grid in tuple(self.grids):
            if held == vote_rule and np.array_equal(across, xs) and np.array_equal(up, ys):
                return grid
        return None


def changed_places(old: Problem, new: Problem) -> Floats | None:
    """On a plane: where a few points have come, gone or changed class. None for any more."""
    if not old.inputs.shape[1:] == new.inputs.shape[1:] == (2,):
        return None
    _, before, after = np.intersect1d(old.ids, new.ids, return_indices=True)
    same = (old.inputs[before] == new.inputs[after]).all(axis=1)
    same &= old.targets[before] == new.targets[after]
    places = [np.delete(old.inputs, before[same], 0), np.delete(new.inputs, after[same], 0)]
    return np.vstack(places) if sum(map(len, places)) <= _MOST_CHANGED else None
