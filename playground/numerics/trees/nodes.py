"""One tree or many, as columns with an entry for each node."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from playground.core.arrays import Floats, Ints, Mask
from playground.core.caching import cached_property


@dataclass(frozen=True, eq=False)
class Trees:
    """A node asks whether x[input] ≤ threshold. Yes leads to the node `left`, and no to the next.

    A leaf leads to itself. Each tree's nodes are in order of depth.
    """

    input: Ints
    threshold: Floats  # infinite at a leaf
    gap: Floats  # between the training values on either side of the threshold
    left: Ints
    value: Floats  # nodes × K: the mean of its points' y
    impurity: Floats  # their mean squared distance from that
    weight: Floats  # how many points it has, counting repeats
    depth: Ints
    tree: Ints  # the number of the tree that it is in

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Each part's `left` counts from that part's own first node."""
        columns = {f.name: np.concatenate([vars(p)[f.name] for p in parts]) for f in fields(cls)}
        sizes = np.array([len(part) for part in parts])
        columns["left"] += np.repeat(sizes.cumsum() - sizes, sizes)
        return cls(**columns)

    def __len__(self) -> int:
        return len(self.left)

    @cached_property
    def roots(self) -> Ints:
        return np.flatnonzero(self.depth == 0)

    @cached_property
    def is_leaf(self) -> Mask:
        return np.isinf(self.threshold)

    @cached_property
    def splits(self) -> Ints:
        """The nodes that ask something."""
        return np.flatnonzero(~self.is_leaf)

    @cached_property
    def falls(self) -> Floats:
        """How much each of the splits lowers the sum of weight × impurity over the leaves."""
        total, left = self.weight * self.impurity, self.left[self.splits]
        return np.maximum(total[self.splits] - total[left] - total[left + 1], 0)

    def by_depth(self) -> list[Ints]:
        """The splits at each depth."""
        depths = self.depth[self.splits]
        return [self.splits[depths == depth] for depth in range(self.depth.max())]

    def only(self, kept: Mask) -> Self:
        """These nodes. One that loses its children becomes a leaf."""
        if kept.all():
            return self
        rest = type(self)(**{f.name: vars(self)[f.name][kept] for f in fields(self)})
        asks = kept[rest.left]
        left = np.where(asks, kept.cumsum()[rest.left] - 1, np.arange(len(rest)))
        return replace(rest, left=left, threshold=np.where(asks, rest.threshold, np.inf))

    def path_to(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        path = [node]
        while self.depth[path[-1]]:
            path.append(int(self._parents[path[-1]]))
        return path[::-1]

    @cached_property
    def _parents(self) -> Ints:
        parents, left = np.zeros(len(self), int), self.left[self.splits]
        parents[left] = parents[left + 1] = self.splits
        return parents

    @cached_property
    def boxes(self) -> Floats:
        """For one or two inputs: each node's left, right, bottom and top. Some are infinite."""
        boxes = np.tile([-np.inf, np.inf], (len(self), 2))
        for nodes in self.by_depth():
            left, low = self.left[nodes], 2 * self.input[nodes]
            boxes[left] = boxes[left + 1] = boxes.take(nodes, axis=0)
            boxes[left, low + 1] = boxes[left + 1, low] = self.threshold[nodes]
        return boxes
