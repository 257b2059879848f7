"""k-NN by approximate search: the nearest points in the cells around the query vote."""

from dataclasses import dataclass, fields

import numpy as np

from playground.core.arrays import Floats, Ints, batches
from playground.core.caching import cached_property
from playground.models.knn.fit import KNNFit
from playground.numerics.search.cells import CellSearch, cells_of
from playground.numerics.search.index import index_of
from playground.numerics.tiles import UNSURE


@dataclass(frozen=True, eq=False, kw_only=True)
class ApproximateFit(KNNFit):
    effort: int
    ids: Ints  # with the seed, they choose where the cells start
    seed: int

    @cached_property
    def searcher(self) -> CellSearch:
        index = index_of(self.points, self.p)
        return CellSearch(index, cells_of(index, self.ids, self.seed), self.effort)

    @cached_property
    def exact(self) -> KNNFit:
        return KNNFit(**{field.name: getattr(self, field.name) for field in fields(KNNFit)})

    def largest_shared_k(self, inputs: Floats) -> int:
        return self.searcher.fewest_seen(self.mapped(np.asarray(inputs, float)))

    def neighbours(self, inputs: Floats) -> Ints:
        if self.points.shape[1] > 2:
            return super().neighbours(inputs)
        # On the plane exact search is the quicker, and the same wherever the cells hold its answer.
        found = self.exact.neighbours(inputs)
        differ = ~self.searcher.always_seen(self.mapped(inputs), np.zeros(len(inputs)), found)
        found[differ] = super().neighbours(inputs[differ])
        return found

    def on_tiles(self, xs: Floats, ys: Floats, spare: int = 0) -> Ints:
        """The exact search's winner holds where the whole tile looks in its voters' cells."""
        found = self.exact.on_tiles(xs, ys, spare)
        low, high = (
            np.column_stack([end(xs, axis=0), end(ys, axis=0)]) for end in (np.min, np.max)
        )
        middles, radii = self.mapped((low + high) / 2), np.hypot(*(high - low).T) / 2
        sure = np.flatnonzero(found != UNSURE)
        for batch in batches(len(sure), self.k):
            tiles = sure[batch]
            voters = self.exact.neighbours(middles[tiles])
            found[tiles[~self.searcher.always_seen(middles[tiles], radii[tiles], voters)]] = UNSURE
        return found
