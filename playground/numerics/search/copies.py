"""Training points with identical inputs, as categories give. No distance can choose among them.

A search takes the first rows of such a group, so a sorted table would decide the answer. Here the
first few are made to stand for the whole group, whatever the order of the rows.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from playground.core.arrays import Array, Floats, Ints, Mask
from playground.numerics.search.neighbours import fixed_order

_GLANCE = 48  # so many columns tell most rows apart, and a wide table need not be read whole


@dataclass(frozen=True, eq=False)
class Copies:
    rows: Ints  # those that have a copy, group by group, in the order that a search takes them
    groups: Ints  # the group of each of those: 0, 0, 1, 1, 1 …
    count: int  # of all the rows

    @classmethod
    def among(cls, points: Array) -> Self:
        if points.dtype == object:
            rows = fixed_order(points)
            ranked = np.array([str(point) for point in points[rows]], object)[:, None]
        else:
            rows = _alike_at_a_glance(points)
            rows = rows[fixed_order(points, rows)] if len(rows) else rows
            ranked = points[rows]
        starts = np.ones(len(rows), bool)
        starts[1:] = (ranked[1:] != ranked[:-1]).any(axis=1)
        copied = ~(starts & np.roll(starts, -1))
        return cls(rows[copied], starts[copied].cumsum() - 1, len(points))

    def stand_ins(self, labels: Ints) -> Ints:
        """The row that votes in place of each, so that a group's first k have its classes' mix."""
        found = np.arange(self.count)
        if len(self.rows):
            found[self.rows] = self.rows[_in_proportion(self.groups, labels[self.rows])]
        return found

    def labels_left_out(self, labels: Ints, neighbours: Ints) -> Ints:
        """The classes of each row's neighbours, with its own group in the order it has without it.

        `neighbours` are stand-ins, N × k, and none is the row itself.
        """
        found, own = labels[neighbours], labels[self.rows]
        member, place, nth = self._own_copies(neighbours)
        for c in np.unique(own[member]):
            of_class = np.flatnonzero(own == c)
            gone = of_class[np.unique(self.groups[of_class], return_index=True)[1]]
            groups, rest = np.delete(self.groups, gone), np.delete(own, gone)
            asks: Mask = own[member] == c
            turns = groups.searchsorted(self.groups[member[asks]]) + nth[asks]
            found[self.rows[member[asks]], place[asks]] = rest[_in_proportion(groups, rest)][turns]
        return found

    def shared(self, targets: Floats) -> Floats:
        """The targets, with its group's mean for each copy: the average of all ways to choose."""
        found = targets.astype(float)
        if len(self.rows):
            # Sorted and measured from the least, so that equal targets stay exactly what they are.
            own = found[self.rows]
            own = own[np.lexsort((own, self.groups))]
            least = own[self.groups.searchsorted(self.groups)]
            excess = np.bincount(self.groups, own - least) / np.bincount(self.groups)
            found[self.rows] = least + excess[self.groups]
        return found

    def shared_left_out(self, targets: Floats, neighbours: Ints) -> Floats:
        """The shared targets of each row's neighbours, with its own group's mean without it."""
        shared = self.shared(targets)
        found, mean = shared[neighbours], shared[self.rows]
        without = mean + (mean - targets[self.rows]) / (np.bincount(self.groups)[self.groups] - 1)
        member, place, _ = self._own_copies(neighbours)
        found[self.rows[member], place] = without[member]
        return found

    def _own_copies(self, neighbours: Ints) -> tuple[Ints, Ints, Ints]:
        """Where a row's neighbour is its own copy: the place in `rows`, the column, which copy."""
        group_of = np.full(self.count, -1)
        group_of[self.rows] = self.groups
        is_copy = group_of[neighbours[self.rows]] == self.groups[:, None]
        member, place = np.nonzero(is_copy)
        return member, place, is_copy.cumsum(axis=1)[is_copy] - 1


def _alike_at_a_glance(points: Array) -> Ints:
    """The rows that may have a copy: another row has the same weighted sum of some columns."""
    some = points[:, :: points.shape[1] // _GLANCE + 1]
    # Unlike @, einsum rounds equal rows alike.
    sums = np.einsum("ij,j->i", some, np.cos(np.arange(some.shape[1])))
    rising = np.sort(sums)
    return np.flatnonzero(np.isin(sums, rising[1:][rising[1:] == rising[:-1]]))


def _in_proportion(groups: Ints, labels: Ints) -> Ints:
    """An order within each group in which every start has the group's shares of the classes.

    It is Sainte-Laguë's rule for seats: member j = 0, 1 … of a class of n has its turn at
    (j + ½) / n. So the commonest class comes first, and never has fewer votes than another.
    """
    cells = groups * (labels.max(initial=0) + 1) + labels
    order = cells.argsort(kind="stable")
    _, starts, sizes = np.unique(cells[order], return_index=True, return_counts=True)
    j, n = np.arange(len(order)) - starts.repeat(sizes), sizes.repeat(sizes)
    return order[np.lexsort((-n, (j + 0.5) / n, groups[order]))]
