"""The search for the best cut of every node of a level, by running sums along each input.

The points are put in order by one sort. Where inputs have few values, they are counted instead.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from playground.core.arrays import Array, Floats, Ints, Mask, batches
from playground.core.caching import cached_property
from playground.numerics.memory import reuse_freed_pages
from playground.numerics.trees.nodes import Trees
from playground.numerics.trees.sums import Tally, class_squares, running_table

Gain = Callable[[Floats, Floats, Floats], Floats]
# From nodes' keys to the order in which each tries the inputs, nodes × D.
Order = Callable[[Ints], Ints]

# Gains are compared as whole multiples of 1 / this, so that rounding never settles a tie.
_FINENESS = 2.0**36
# A threshold is this share of the way across its gap. A value just halfway then always goes left.
_HALFWAY = 0.5 + 1e-10
_FEW_VALUES = 256


@dataclass(frozen=True, eq=False)
class Points:
    x: Floats  # N × D
    y: Array  # each point's target, or the number of its class
    classes: int = 0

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

    @cached_property
    def distinct(self) -> int:
        """The most values that an input has."""
        return int(self.ranks.max()) + 1

    @cached_property
    def holders(self) -> Ints:
        """D × distinct: a row that has each rank."""
        rows = np.zeros((len(self.ranks), self.distinct), int)
        np.put_along_axis(rows, self.ranks, np.arange(len(self.x)), axis=1)
        return rows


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

    def improve(self, nodes: Ints, gain: Floats, inputs: Ints, below: Ints, above: Ints) -> None:
        better = (gain > self.gain[nodes]).nonzero()[0]
        won = nodes[better]
        self.gain[won], self.input[won] = gain[better], inputs[better]
        self.below[won], self.above[won] = below[better], above[better]


class Level:
    """The nodes at one depth. An entry is one row in one node, weighted by its repeats."""

    def __init__(
        self, points: Points, rows: Ints, weights: Floats, node: Ints, tree: Ints, keys: Ints
    ) -> None:
        self.points, self.rows, self.weights, self.node = points, rows, weights, node
        self.tree = tree
        self.keys = keys  # each stands for a node's tree and its path from the root
        self.counts, self.weight = np.bincount(node), np.bincount(node, weights).astype(float)
        self.y = points.y.take(rows)  # for a curve, less the node's mean
        if points.classes:
            sums = np.bincount(self.y * len(tree) + node, weights, points.classes * len(tree))
            sums = sums.reshape(points.classes, -1)
            self.value = (sums / self.weight).T
            self.error = (sums * (self.weight - sums)).sum(axis=0) / self.weight
        else:
            # Measured from one of the node's own points, so that a pure node has exact zeros.
            origin = np.empty(len(tree))
            origin[node] = self.y
            self.y -= origin.take(node)
            means = np.bincount(node, weights * self.y) / self.weight
            self.y -= means.take(node)
            self.value = (origin + means)[:, None]
            self.error = np.bincount(node, weights * np.square(self.y))

    @classmethod
    def roots(cls, points: Points, repeats: Array, numbers: Ints) -> Self:
        """`repeats` is trees × N, and `numbers` names the trees."""
        reuse_freed_pages()
        node, rows = np.nonzero(repeats)
        keys = (numbers.astype(np.int64) + 1) << 40
        return cls(points, rows, repeats[node, rows].astype(float), node, numbers, keys)

    def best_cuts(self, gain: Gain, min_leaf: int, order: Order, tried: int) -> Cuts:
        """Each node tries so many inputs, and as many again for as long as none can cut it."""
        cuts = Cuts.none(len(self.tree))
        nodes = np.flatnonzero((self.error > 0) & (self.counts >= 2 * min_leaf))
        inputs = order(self.keys[nodes]).T
        while inputs.size:
            distinct, entries = self.points.distinct, self.counts[nodes].sum()
            few = distinct <= min(_FEW_VALUES, len(self.points.x) / 4, 2 * entries / len(nodes))
            search = self._by_counting if few else self._by_sorting
            search(cuts, nodes, inputs[:tried], gain, min_leaf)
            uncut = cuts.gain[nodes] < 0
            nodes, inputs = nodes[uncut], inputs[tried:, uncut]
        return cuts

    def _entries(self, nodes: Ints) -> tuple[Ints, Ints]:
        """The entries in these nodes, and the place of each one's node among them."""
        places = np.full(len(self.tree), -1)
        places[nodes] = np.arange(len(nodes))
        place = places.take(self.node)
        entries = (place >= 0).nonzero()[0]
        return entries, place.take(entries)

    @np.errstate(divide="ignore", invalid="ignore")
    def _by_sorting(self, cuts: Cuts, nodes: Ints, inputs: Ints, gain: Gain, least: int) -> None:
        """Writes the nodes' best cuts, among their columns of `inputs`, into `cuts`."""
        ranks, each = self.points.ranks, np.arange(len(nodes))
        entries, place = self._entries(nodes)
        rows, weights, y = self.rows[entries], self.weights[entries], self.y[entries]
        counts, totals, along = self.counts[nodes], self.weight[nodes], np.arange(len(rows))
        starts = counts.cumsum() - counts
        on_left = along - (starts - 1).repeat(counts)
        allowed = (on_left >= least) & (on_left <= (counts - least).repeat(counts))
        n = totals.repeat(counts)
        if classes := self.points.classes:
            tally = Tally.of(y, weights, classes, totals.max())
            shares = self.value.T.take(nodes, axis=1).repeat(counts, axis=1)
            error = self.error[nodes].repeat(counts)
        else:
            # These add up to 0 in each node, so one running sum serves them all. They are scaled
            # so that one node's rounding cannot drown the next.
            residuals = y * weights / np.sqrt(self.error[nodes]).take(place)
            n_before = (totals.cumsum() - totals).repeat(counts)
            repeated = totals.sum() > len(rows)

        # Sorting whole numbers made of (node, rank, entry) is much quicker than an argsort.
        bits = len(rows).bit_length()
        fixed = (place * ranks.shape[1] << bits) + along
        for some in batches(len(inputs), (8 + classes) * len(rows)):
            cells = (inputs[some] * ranks.shape[1]).take(place, axis=1) + rows
            keys = np.left_shift(ranks.take(cells), bits, dtype=np.int64) + fixed
            keys.sort(axis=1)
            entry = keys & ((1 << bits) - 1)
            keys >>= bits
            if classes:
                squares, n_left = class_squares(tally.running(entry, starts), shares)
                squares /= error
            else:
                n_left = weights.take(entry).cumsum(axis=1) - n_before if repeated else on_left
                squares = np.square(residuals.take(entry).cumsum(axis=1))
            between = np.zeros(keys.shape, bool)
            np.not_equal(keys[:, 1:], keys[:, :-1], out=between[:, :-1])
            gains = np.rint(gain(squares, n_left, n - n_left) * _FINENESS)
            gains = np.where(between & allowed, gains, -1.0)

            tops = np.maximum.reduceat(gains, starts, axis=1)
            slot = tops.argmax(axis=0)
            top = tops[slot, each]
            own = gains.take((slot * len(rows)).repeat(counts) + along)
            hits = (own == top.repeat(counts)).nonzero()[0]
            at = hits[hits.searchsorted(starts)]
            below, above = rows[entry[slot, at]], rows[entry[slot, at + 1]]
            cuts.improve(nodes, top, inputs[some][slot, each], below, above)

    @np.errstate(divide="ignore", invalid="ignore")
    def _by_counting(self, cuts: Cuts, nodes: Ints, inputs: Ints, gain: Gain, least: int) -> None:
        """The same, from tables of ranks × inputs × nodes."""
        points, each = self.points, np.arange(len(nodes))
        entries, place = self._entries(nodes)
        rows, weights, y = self.rows[entries], self.weights[entries], self.y[entries]
        width = max(8 * len(rows), 2 * (points.classes + 2) * points.distinct * len(nodes))
        for some in batches(len(inputs), width):
            size = inputs[some].size
            shape = points.distinct, len(inputs[some]), len(nodes)
            ranks = points.ranks.take((inputs[some] * len(points.x)).take(place, axis=1) + rows)
            cells = np.arange(0, size, len(nodes))[:, None] + place
            cells += ranks * size
            on_left = running_table(cells, None, shape)
            if points.classes:
                cells += y * on_left.size
                sums = running_table(cells, weights, (points.classes, *shape))
                squares, n_left = class_squares(sums, self.value.T.take(nodes, axis=1))
            else:
                n_left = running_table(cells, weights, shape)
                squares = np.square(running_table(cells, weights * y, shape))
            squares /= self.error[nodes]
            gains = np.rint(gain(squares, n_left, self.weight[nodes] - n_left) * _FINENESS)
            # A rank that a node lacks ties with the one before it, which wins.
            gains = np.where(
                (on_left >= least) & (on_left <= self.counts[nodes] - least), gains, -1
            )

            slot = gains.max(axis=0).argmax(axis=0)
            low = gains[:, slot, each].argmax(axis=0)
            high = (on_left[:, slot, each] > on_left[low, slot, each]).argmax(axis=0)
            best = inputs[some][slot, each]
            below, above = points.holders[best, low], points.holders[best, high]
            cuts.improve(nodes, gains[low, slot, each], best, below, above)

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
