"""The search for the best cut of every node of a level: one sort, and running sums along it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from playground.core.arrays import Array, Floats, Ints, Mask, batches
from playground.core.caching import cached_property
from playground.numerics.trees.nodes import Trees

Gain = Callable[[Floats, Floats, Floats], Floats]
# From nodes' keys to the order in which each tries the inputs, nodes × D.
Order = Callable[[Ints], Ints]

# Gains are compared as whole multiples of 1 / this, so that rounding never settles a tie.
_FINENESS = 2.0**36
# A threshold is this share of the way across its gap. A value just halfway then always goes left.
_HALFWAY = 0.5 + 1e-10


@dataclass(frozen=True, eq=False)
class Points:
    x: Floats  # N × D
    y: Floats  # K × N: one row of targets, or a row of 0s and 1s for each class

    @cached_property
    def ranks(self) -> Ints:
        """D × N. Equal values have one rank."""
        ranks = np.zeros(self.x.shape[::-1], np.int32)
        for some in batches(len(ranks), len(self.x)):
            values = self.x[:, some].T.copy()
            order, inputs = values.argsort(axis=1), np.arange(len(values))[:, None]
            values.sort(axis=1)
            ranks[some][inputs, order[:, 1:]] = (values[:, 1:] > values[:, :-1]).cumsum(axis=1)
        return ranks


@dataclass(frozen=True, eq=False)
class Cuts:
    """For each node: its input, and the rows whose values lie on either side of the cut."""

    gain: Floats  # negative if it has none
    input: Ints
    below: Ints
    above: Ints

    @classmethod
    def none(cls, count: int) -> Self:
        return cls(np.full(count, -1.0), *np.zeros((3, count), int))

    @property
    def found(self) -> Mask:
        return self.gain >= 0


class Level:
    """The nodes at one depth. An entry is one row in one node, weighted by its repeats."""

    def __init__(
        self, points: Points, rows: Ints, weights: Floats, node: Ints, tree: Ints, keys: Ints
    ) -> None:
        self.points, self.rows, self.weights, self.node = points, rows, weights, node
        self.tree = tree
        self.keys = keys  # each stands for a node's tree and its path from the root
        self.counts, self.weight = np.bincount(node), np.bincount(node, weights).astype(float)
        # Measured from one of the node's own points, so that a pure node has exact zeros.
        member = np.empty(len(tree), int)
        member[node] = rows
        origin = points.y.take(member, axis=1)
        self.residuals = points.y.take(rows, axis=1) - origin.take(node, axis=1)
        means = np.array([np.bincount(node, weights * r) for r in self.residuals]) / self.weight
        self.residuals -= means.take(node, axis=1)
        self.value = (origin + means).T
        self.error = np.bincount(node, weights * np.square(self.residuals).sum(axis=0))

    @classmethod
    def roots(cls, points: Points, repeats: Array, numbers: Ints) -> Self:
        """`repeats` is trees × N, and `numbers` names the trees."""
        node, rows = np.nonzero(repeats)
        keys = (numbers.astype(np.int64) + 1) << 40
        return cls(points, rows, repeats[node, rows].astype(float), node, numbers, keys)

    def best_cuts(self, gain: Gain, min_leaf: int, order: Order, tried: int) -> Cuts:
        """Each node tries so many inputs, and as many again for as long as none can cut it."""
        cuts = Cuts.none(len(self.tree))
        nodes = np.flatnonzero((self.error > 0) & (self.counts >= 2 * min_leaf))
        inputs = order(self.keys[nodes]).T
        while inputs.size:
            self._search(cuts, nodes, inputs[:tried], gain, min_leaf)
            uncut = cuts.gain[nodes] < 0
            nodes, inputs = nodes[uncut], inputs[tried:, uncut]
        return cuts

    @np.errstate(divide="ignore", invalid="ignore")
    def _search(self, cuts: Cuts, nodes: Ints, inputs: Ints, gain: Gain, min_leaf: int) -> None:
        """Writes the nodes' best cuts, among their columns of `inputs`, into `cuts`."""
        ranks, places = self.points.ranks, np.full(len(self.tree), -1)
        places[nodes] = each = np.arange(len(nodes))
        entries = (places[self.node] >= 0).nonzero()[0]
        node, rows, weights = self.node[entries], self.rows[entries], self.weights[entries]
        # These add up to 0 in each node, so one running sum serves them all. They are scaled so
        # that one node's rounding cannot drown the next. Of two classes, one mirrors the other.
        residuals = self.residuals[: 1 if len(self.residuals) == 2 else None].take(entries, axis=1)
        residuals *= weights / np.sqrt(self.error)[node]

        counts, totals, along = self.counts[nodes], self.weight[nodes], np.arange(len(rows))
        starts = counts.cumsum() - counts
        on_left = along - (starts - 1).repeat(counts)
        allowed = (on_left >= min_leaf) & (on_left <= (counts - min_leaf).repeat(counts))
        n, n_before = totals.repeat(counts), (totals.cumsum() - totals).repeat(counts)
        repeated = totals.sum() > len(rows)

        # Sorting whole numbers made of (node, rank, entry) is much quicker than an argsort.
        bits, place = len(rows).bit_length(), places[node]
        fixed = (place * ranks.shape[1] << bits) + along
        for some in batches(len(inputs), 8 * len(rows)):
            cells = (inputs[some] * ranks.shape[1]).take(place, axis=1) + rows
            keys = np.left_shift(ranks.take(cells), bits, dtype=np.int64) + fixed
            keys.sort(axis=1)
            entry = keys & ((1 << bits) - 1)
            keys >>= bits
            n_left = weights.take(entry).cumsum(axis=1) - n_before if repeated else on_left
            squares = np.square(residuals[0].take(entry).cumsum(axis=1))
            for column in residuals[1:]:
                squares += np.square(column.take(entry).cumsum(axis=1))
            between = np.zeros(keys.shape, bool)
            np.not_equal(keys[:, 1:], keys[:, :-1], out=between[:, :-1])
            gains = np.rint(gain(squares, n_left, n - n_left) * _FINENESS)
            gains = np.where(between & allowed, gains, -1.0)

            tops = np.maximum.reduceat(gains, starts, axis=1)
            slot = tops.argmax(axis=0)
            top = tops[slot, each]
            hits = (gains[slot.repeat(counts), along] == top.repeat(counts)).nonzero()[0]
            better = (top > cuts.gain[nodes]).nonzero()[0]
            won, slot, at = nodes[better], slot[better], hits[hits.searchsorted(starts[better])]
            cuts.gain[won], cuts.input[won] = top[better], inputs[some][slot, better]
            cuts.below[won], cuts.above[won] = rows[entry[slot, at]], rows[entry[slot, at + 1]]

    def described(self, cuts: Cuts, depth: int) -> Trees:
        """These nodes, for joining with the next level's."""
        found, count = cuts.found, len(self.tree)
        low, high = self.points.x[cuts.below, cuts.input], self.points.x[cuts.above, cuts.input]
        gap = high - low
        middle = low + _HALFWAY * gap  # which may round up to the next value
        threshold = np.where(found, np.where(middle < high, middle, low), np.inf)
        left = np.where(found, count - 2 + 2 * found.cumsum(), np.arange(count))
        measures = self.value, self.error / self.weight, self.weight
        return Trees(cuts.input, threshold, gap, left, *measures, np.full(count, depth), self.tree)

    def children(self, cuts: Cuts) -> "Level":
        found, ranks = cuts.found, self.points.ranks
        kept = found[self.node].nonzero()[0]
        node, rows = self.node[kept], self.rows[kept]
        own = ranks.take((cuts.input * ranks.shape[1])[node] + rows)
        child = (2 * found.cumsum() - 2)[node] + (own > ranks[cuts.input, cuts.below][node])
        keys = (3 * self.keys[found, None] + (1, 2)).ravel()
        return Level(self.points, rows, self.weights[kept], child, self.tree[found].repeat(2), keys)
