"""During a drag, an answer can change only where the moving point is among the k nearest.

Everywhere else it is that of the points that stay still, which is worked out once for the drag.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from playground.core.arrays import Floats, Ints, Mask, grid_nodes
from playground.models.knn.algorithm import distance
from playground.models.knn.fit import ALLOWANCE, KNNFit

_MANY = 20  # fewer places than this, such as the one under the mouse, are not worth remembering
_STEP = 4  # one node in so many, each way, is checked for whether the moving point reaches it


@dataclass(frozen=True, eq=False, kw_only=True)
class DragFit(KNNFit):
    moving: int  # a row
    still: KNNFit  # of all the other rows

    def _touches(self, places: Floats, reach: Floats) -> Mask:
        return distance(places, self.points[self.moving], self.p) <= reach * ALLOWANCE

    def predict(self, inputs: Floats) -> Ints:
        if self.threshold != self.still.threshold or len(inputs) < _MANY:
            return super().predict(inputs)
        places = inputs.astype(float)
        if np.array_equal(inputs, self.points):
            places[self.moving] = 0  # so that every frame asks about the same places
        found, reach = _at_places(self.still, places.tobytes())
        touched = self._touches(inputs, reach) | (places != inputs).any(axis=1)
        found = found.copy()
        found[touched] = super().predict(inputs[touched])
        return found

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        if self.threshold != self.still.threshold:
            return super().regions(xs, ys)
        grid, checked, reach = _on_grid(self.still, xs.tobytes(), ys.tobytes())
        touched = self._touches(checked, reach).reshape(len(ys[::_STEP]), len(xs[::_STEP]))
        rows = touched.any(axis=1).repeat(_STEP)[: len(ys)]
        columns = touched.any(axis=0).repeat(_STEP)[: len(xs)]
        grid = grid.copy()
        grid[np.ix_(rows, columns)] = super().regions(xs[columns], ys[rows])
        return grid


def after_move(fit: KNNFit, earlier: KNNFit) -> DragFit | None:
    """`fit` with the shortcut, if it differs from the earlier fit in the place of one point."""
    if fit.points.shape[1] != 2 or fit.points.shape != earlier.points.shape:
        return None
    stays = (fit.points == earlier.points).all(axis=1) & (fit.labels == earlier.labels)
    if (fit.k, fit.p) != (earlier.k, earlier.p) or not fit.k <= stays.sum() == len(stays) - 1:
        return None
    moving = int(stays.argmin())
    still = replace(
        fit, points=fit.points[stays], labels=fit.labels[stays], threshold=earlier.threshold
    )
    if isinstance(earlier, DragFit) and earlier.moving == moving:
        still = earlier.still
    return DragFit(**vars(fit), moving=moving, still=still)


@lru_cache(maxsize=8)  # the training and test points of each pane
def _at_places(fit: KNNFit, packed: bytes) -> tuple[Ints, Floats]:
    """The prediction at each place, and how near a new point must come to change it."""
    places = np.frombuffer(packed).reshape(-1, 2)
    return fit.predict(places), fit.search.reach(fit.mapped(places))


@lru_cache(maxsize=4)
def _on_grid(fit: KNNFit, across: bytes, up: bytes) -> tuple[Ints, Floats, Floats]:
    """The regions, the checked nodes, and how near one a point must come to change its cell."""
    xs, ys = np.frombuffer(across), np.frombuffer(up)
    checked = grid_nodes(xs[::_STEP], ys[::_STEP])
    cell = [np.abs(a - a[::_STEP].repeat(_STEP)[: len(a)]).max() for a in (xs, ys)]
    return fit.regions(xs, ys), checked, fit.search.reach(checked) + 2 * np.linalg.norm(cell, fit.p)
