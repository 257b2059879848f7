"""During a drag, an answer can change only where the moving point is among the k nearest.

There it takes the k-th neighbour's vote. What that does is worked out once for each place, from the
points that stay still, so a frame only has to measure how far the moving point is.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from playground.core.arrays import Floats, Ints, Mask, batches, grid_nodes
from playground.models.classifiers import classes_at
from playground.models.knn.algorithm import distance
from playground.models.knn.fit import ALLOWANCE, KNNFit
from playground.numerics.tiles import UNSURE

_MANY = 20  # fewer places than this, such as the one under the mouse, are not worth remembering
_SIDE = 6  # nodes. The grid is checked in such tiles for whether the moving point matters


class _Outcomes:
    """For each place, the winners with one more point of class `label`, by how near that comes."""

    def __init__(self, still: KNNFit, label: int, places: Floats) -> None:
        self.still, self.label, self.places = still, label, still.mapped(places)
        self.known = np.zeros(len(places), bool)
        # The point may be no voter, a voter that loses a tie, or a voter that wins it.
        self.winners = np.empty((len(places), 3), np.int16)
        self.limits = np.empty((len(places), 2))  # the distances between those three cases

    def _work_out(self, which: Ints) -> None:
        still, places = self.still, self.places[which]
        rows = still.neighbours(places)
        voters, own = still.labels[rows], np.full((len(rows), 1), self.label)
        cases = voters, np.hstack([voters[:, :-1], own]), np.hstack([own, voters[:, :-1]])
        self.winners[which] = winners = still.elected(np.vstack(cases)).reshape(3, -1).T
        rival = rows[np.arange(len(rows)), (voters == winners[:, 1:2]).argmax(axis=1)]
        ends = still.points[np.column_stack([rows[:, -1], rival])]
        self.limits[which] = distance(places[:, None], ends, still.p)
        self.known[which] = True

    def at(self, which: Ints, point: Floats) -> tuple[Ints, Mask]:
        """The winners at some places, and where a tie in distance leaves them open."""
        new = which[~self.known[which]]
        for batch in batches(len(new), 3 * self.still.k):
            self._work_out(new[batch])
        d = distance(self.places.take(which, axis=0), point, self.still.p)
        reach, rival = self.limits.take(which, axis=0).T
        tied = np.minimum(np.abs(d - reach), np.abs(d - rival)) <= d * (ALLOWANCE - 1)
        return self.winners[which, (d < reach) * (1 + (d < rival))], tied


@dataclass(frozen=True, eq=False, kw_only=True)
class DragFit(KNNFit):
    moving: int  # a row
    still: KNNFit  # of all the other rows

    def _answers(self, outcomes: _Outcomes, which: Ints) -> Ints:
        winners, tied = outcomes.at(which, self.points[self.moving])
        found = classes_at(self.classes, winners)
        if tied.any():
            found[tied] = super().predict(outcomes.places[which[tied]])
        return found

    def predict(self, inputs: Floats) -> Ints:
        if self.threshold != self.still.threshold or len(inputs) < _MANY:
            return super().predict(inputs)
        label, places = int(self.labels[self.moving]), inputs.astype(float)
        own = np.flatnonzero((inputs == self.points[self.moving]).all(axis=1))
        places[own] = 0  # so that every frame asks about the same places
        outcomes = _at_places(self.still, label, places.tobytes())
        found = self._answers(outcomes, np.arange(len(inputs))).astype(int)
        if len(own):
            found[own] = self._answers(_Outcomes(self.still, label, inputs[own]), own[:1] * 0)
        return found

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        if self.threshold != self.still.threshold:
            return super().regions(xs, ys)
        label = int(self.labels[self.moving])
        grid, outcomes, tiles, middles, reach = _on_grid(
            self.still, label, xs.tobytes(), ys.tobytes()
        )
        nodes = tiles[distance(middles, self.points[self.moving], self.p) <= reach].ravel()
        nodes = nodes[grid.take(nodes) != self.classes[label]]  # it cannot harm its own class
        grid = grid.copy()
        grid.put(nodes, self._answers(outcomes, nodes))
        return grid


def after_move(fit: KNNFit, earlier: KNNFit) -> DragFit | None:
    """`fit` with the shortcut, if it differs from the earlier fit in the place of one point."""
    if fit.points.shape[1] != 2 or fit.points.shape != earlier.points.shape:
        return None
    stays = (fit.points == earlier.points).all(axis=1) & (fit.labels == earlier.labels)
    if (fit.k, fit.p) != (earlier.k, earlier.p) or not fit.k <= stays.sum() == len(stays) - 1:
        return None
    moving = int(stays.argmin())
    if (fit.points == fit.points[moving]).all(axis=1).sum() > 1:  # copies share their votes
        return None
    if isinstance(earlier, DragFit) and earlier.moving == moving:
        return DragFit(**vars(fit), moving=moving, still=earlier.still)
    still = replace(
        fit, points=fit.points[stays], labels=fit.labels[stays], threshold=earlier.threshold
    )
    return DragFit(**vars(fit), moving=moving, still=still)


@lru_cache(maxsize=8)  # the training and test points of each pane
def _at_places(still: KNNFit, label: int, packed: bytes) -> _Outcomes:
    return _Outcomes(still, label, np.frombuffer(packed).reshape(-1, 2))


@lru_cache(maxsize=4)
def _on_grid(
    still: KNNFit, label: int, across: bytes, up: bytes
) -> tuple[Ints, _Outcomes, Ints, Floats, Floats]:
    """The regions without the moving point, and the outcomes at their nodes.

    Then the tiles that it could change: their nodes, their middles, and how near it must come.
    """
    xs, ys = np.frombuffer(across), np.frombuffer(up)
    grid, places = np.ascontiguousarray(still.regions(xs, ys)), grid_nodes(xs, ys)
    corners = np.mgrid[: len(ys) : _SIDE, : len(xs) : _SIDE].reshape(2, 1, -1)
    rows, columns = np.minimum(
        corners + np.arange(_SIDE)[:, None], [[[len(ys) - 1]], [[len(xs) - 1]]]
    )
    tiles = (rows[:, None] * len(xs) + columns).reshape(_SIDE**2, -1).T
    contested = np.flatnonzero((grid.take(tiles) != still.classes[label]).any(axis=1))
    sides = np.array([xs[columns[:, contested]], ys[rows[:, contested]]])
    unsure = still.on_tiles(sides[0], sides[1], spare=1) == UNSURE
    low, high = (still.mapped(end(sides, axis=1).T[unsure]) for end in (np.min, np.max))
    middles = (low + high) / 2
    reach = (still.search.reach(middles) + distance(low, high, still.p)) * ALLOWANCE
    return grid, _Outcomes(still, label, places), tiles[contested[unsure]], middles, reach
