"""A vote among neighbours: at some points, or over a whole grid."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core.arrays import Array, Floats, Ints, batches
from playground.core.caching import cached_property
from playground.models.classifiers import Classifier, classes_at
from playground.models.contract import Fit
from playground.models.knn.algorithm import count_votes, distance, neighbours, winner
from playground.numerics.search.copies import Copies
from playground.numerics.search.index import Index, index_of, pays
from playground.numerics.search.neighbours import Search, Searcher, kd_tree
from playground.numerics.tiles import UNSURE, fill_grid

# Queries are brought in to here, where squared distances do not yet overflow.
FARTHEST = 1e150
# Bounds on distances are widened by this factor, to allow for rounding and ties.
ALLOWANCE = 1 + 1e-7
# With more, a search in each class for each tile takes longer than one search for each node.
_MANY_CLASSES = 30


@dataclass(frozen=True, eq=False, kw_only=True)
class VoteFit(Classifier):
    """A class's score is its share of the votes."""

    probabilistic = True

    k: int
    points: Array
    labels: Ints  # each point's place in `classes`

    @cached_property
    def stand_ins(self) -> Ints:
        """The row that votes for each that a search finds. It is itself, or has the same inputs."""
        return Copies.among(self.points).stand_ins(self.labels)

    @abstractmethod
    def neighbours(self, inputs: Array) -> Ints:
        """Each input's k nearest training rows, nearest first."""

    @abstractmethod
    def class_distances(self, xs: Floats, ys: Floats, depth: int) -> tuple[Floats, Floats]:
        """From tiles' middles to each class's nearest (C × tiles × depth), and the tiles' radii."""

    def largest_shared_k(self, inputs: Array) -> int:
        """Up to this k, the neighbours for a smaller k are the first of those for a larger."""
        return len(self.points)

    def _voters(self, inputs: Array) -> Iterator[tuple[slice, Ints]]:
        for batch in batches(len(inputs), self.k):
            yield batch, self.labels[self.neighbours(inputs[batch])]

    def scores(self, inputs: Array) -> Floats:
        shares = np.empty((len(self.classes), len(inputs)))
        for batch, voters in self._voters(inputs):
            shares[:, batch] = count_votes(voters, len(self.classes)).T / self.k
        return shares

    def _winners(self, inputs: Array) -> Ints:
        found = np.empty(len(inputs), int)
        for batch, voters in self._voters(inputs):
            found[batch] = self.elected(voters)
        return found

    def elected(self, voters: Ints) -> Ints:
        """The winner of each row's vote. Voters and winners are places in `classes`."""
        found = np.empty(len(voters), int)
        for batch in batches(len(voters), len(self.classes)):
            some = voters[batch]
            votes = count_votes(some, len(self.classes))
            if self.threshold is None:
                found[batch] = winner(some, votes)
                continue
            positive, quota = self._quota()
            accepted = votes[:, positive] >= quota
            votes[:, positive] = 0
            rival = winner(some, votes)
            rival[rival == positive] = int(positive == 0)  # no other class got a vote
            found[batch] = np.where(accepted, positive, rival)
        return found

    def _quota(self) -> tuple[int, int]:
        """The threshold's class, and the votes that it needs."""
        assert self.threshold is not None
        quota = np.sum(np.arange(self.k + 1) / self.k < self.threshold.value)
        return int(self.classes.searchsorted(self.threshold.positive)), int(quota)

    def predict(self, inputs: Array) -> Ints:
        return self.classes[self._winners(inputs)]

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        return classes_at(self.classes, fill_grid(xs, ys, self._winners, self.on_tiles))

    def _enough(self) -> Ints:
        """How many votes make each class the winner, however the others fall. k + 1: none do."""
        votes = np.full(len(self.classes), self.k // 2 + 1)
        if self.threshold is not None:
            positive, quota = self._quota()
            votes = np.maximum(votes if len(votes) > 2 else np.ones(2, int), self.k - quota + 1)
            votes[positive] = max(quota, 1)
        return votes

    def on_tiles(self, xs: Floats, ys: Floats, spare: int = 0) -> Ints:
        """For `fill_grid`: the winner throughout each tile, where that is sure.

        A move of r changes no distance by more than r. So if, at a tile's middle, a class has
        enough voters more than 2r nearer than the rivals that could stop it, it wins the tile.
        With `spare`, that must hold even if so many more rivals were added anywhere.
        """
        if len(self.classes) > _MANY_CLASSES:
            return np.full(xs.shape[1], UNSURE)
        enough = self._enough()
        blocking = self.k - enough + 1
        depth = int(max(enough.max(), blocking.max()))
        found = np.empty(xs.shape[1], int)
        for batch in batches(len(found), depth * len(enough)):
            distances, radius = self.class_distances(xs[:, batch], ys[:, batch], depth)
            last_votes = distances[np.arange(len(enough)), :, enough - 1]
            best = last_votes.argmin(axis=0)
            reach = last_votes.min(axis=0) + 2 * radius
            distances[best, np.arange(len(best))] = np.inf
            rivals = (~(distances > reach[:, None] * ALLOWANCE)).sum(axis=(0, 2))
            found[batch] = np.where(rivals + spare < blocking[best], best, UNSURE)
        return found


@dataclass(frozen=True, eq=False, kw_only=True)
class NearestFit(Fit):
    """It keeps the training points, and finds the k nearest."""

    k: int
    points: Array
    p: float = 2.0  # of the Minkowski distance

    def mapped(self, inputs: Floats) -> Floats:
        """The inputs in the space where distance is measured. The map is linear."""
        if inputs is self.points:  # the engine has checked their size, and they may be many
            return inputs
        near = max(inputs.max(initial=0), -inputs.min(initial=0)) <= FARTHEST
        return inputs if near else inputs.clip(-FARTHEST, FARTHEST)

    @cached_property
    def search(self) -> Search:
        """The exact search that the plane's shortcuts use."""
        return Search(self.mapped(np.asarray(self.points, float)), self.k, self.p)

    @cached_property
    def searcher(self) -> Searcher:
        """The search that finds its neighbours."""
        return index_of(self.mapped(self.points), self.p) if pays(self.points) else self.search

    def neighbours(self, inputs: Floats) -> Ints:
        queries, searcher = self.mapped(np.asarray(inputs, float)), self.searcher
        if isinstance(searcher, Index):
            return searcher.remembered(queries, self.k, lambda x: neighbours(x, searcher, self.k))
        return neighbours(queries, searcher, self.k)


@dataclass(frozen=True, eq=False, kw_only=True)
class KNNFit(NearestFit, VoteFit):
    def neighbours(self, inputs: Floats) -> Ints:
        return self.stand_ins[super().neighbours(inputs)]

    @cached_property
    def _class_trees(self) -> list[Any]:
        labels = self.labels[self.stand_ins[self.search.rows]]
        return [kd_tree(self.search.points[labels == c]) for c in range(len(self.classes))]

    def class_distances(self, xs: Floats, ys: Floats, depth: int) -> tuple[Floats, Floats]:
        across = xs.min(axis=0), xs.max(axis=0)
        up = ys.min(axis=0), ys.max(axis=0)
        corners = self.mapped(np.array([(x, y) for x in across for y in up]).transpose(0, 2, 1))
        middles = corners.mean(axis=0)
        radius = distance(corners, middles, self.p).max(axis=0)
        nth = np.arange(depth) + 1
        return np.array([t.query(middles, nth, p=self.p)[0] for t in self._class_trees]), radius
