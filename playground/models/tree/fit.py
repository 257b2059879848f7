"""The fits of trees and forests: the mean, over the trees, of the leaf that an input is in."""

import math
from abc import abstractmethod
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array, Floats, Ints, batches
from playground.core.caching import cached_property
from playground.models.classifiers import Classifier
from playground.models.contract import Fit
from playground.models.regressors import Stepwise
from playground.models.tree.algorithm import descend
from playground.numerics.trees.grids import Blocks
from playground.numerics.trees.nodes import Trees

# Shares are added up as whole multiples of 1 / this. Such sums are exact in any order, so a tied
# vote stays tied, and the regions are the predictions.
_WHOLE = float(math.lcm(*range(1, 29)))


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeFit(Fit):
    trees: Trees
    step: int = 0  # how many splits, or trees, it has so far
    finished: bool = True

    @abstractmethod
    def answers(self, nodes: Ints) -> Array:
        """The prediction for inputs that have reached these nodes, trees × inputs."""

    @abstractmethod
    def answers_with(self, counts: Ints, nodes: Ints) -> Array:
        """The same from only the first so many trees, counts × inputs."""

    def leaves(self, inputs: Floats) -> Ints:
        return deque(descend(self.trees, inputs), maxlen=1).pop()

    def _batches(self, inputs: Floats) -> list[Floats]:
        return [inputs[rows] for rows in batches(len(inputs), 8 * len(self.trees.roots))] or [
            inputs
        ]

    def predict_at_depths(self, depths: Sequence[int], inputs: Floats) -> Floats:
        """What it would predict if it had stopped at each depth, depths × inputs."""
        found = []
        for some in self._batches(inputs):
            answers = np.array([self.answers(nodes) for nodes in descend(self.trees, some)])
            found.append(answers[np.minimum(depths, len(answers) - 1)])
        return np.hstack(found).astype(float)

    def predict_with(self, counts: Ints, inputs: Floats) -> Floats:
        """What the first so many trees would predict, counts × inputs."""
        leaves = map(self.leaves, self._batches(inputs))
        return np.hstack([self.answers_with(counts, nodes) for nodes in leaves]).astype(float)


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeCurveFit(TreeFit, Stepwise):
    def jumps(self) -> Floats:
        return np.unique(self.trees.threshold[self.trees.splits])

    def answers(self, nodes: Ints) -> Floats:
        return self.trees.value.take(nodes).mean(axis=0)

    def answers_with(self, counts: Ints, nodes: Ints) -> Floats:
        return self.trees.value.take(nodes).cumsum(axis=0)[counts - 1] / counts[:, None]

    def predict(self, inputs: Floats) -> Floats:
        return np.hstack([self.answers(self.leaves(some)) for some in self._batches(inputs)])


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeClassFit(TreeFit, Classifier):
    probabilistic = True

    @cached_property
    def votes(self) -> Floats:
        """Each node's shares, classes × nodes."""
        return np.rint(np.ascontiguousarray(self.trees.value.T) * _WHOLE)

    def _shares(self, sums: Floats) -> Floats:
        return sums / (_WHOLE * len(self.trees.roots))

    def _scores_at(self, nodes: Ints) -> Floats:
        return self._shares(np.array([each.take(nodes).sum(axis=0) for each in self.votes]))

    def answers(self, nodes: Ints) -> Ints:
        return self.decide(self._scores_at(nodes))

    def answers_with(self, counts: Ints, nodes: Ints) -> Ints:
        sums = np.array([each.take(nodes).cumsum(axis=0)[counts - 1] for each in self.votes])
        return self.decide(sums / (_WHOLE * counts[:, None]))

    def alone(self, nodes: Ints) -> Ints:
        """The class that each of these nodes would give by itself."""
        return self.decide(self.votes[:, nodes] / _WHOLE)

    def scores(self, inputs: Floats) -> Floats:
        return np.hstack([self._scores_at(self.leaves(some)) for some in self._batches(inputs)])

    def _blocks(self, xs: Floats, ys: Floats) -> Blocks:
        leaves = self.trees.is_leaf
        return Blocks.of(self.trees.boxes[leaves], self.votes[:, leaves], xs, ys)

    def score_grid(self, xs: Floats, ys: Floats) -> Floats:
        blocks = self._blocks(xs, ys)
        return blocks.spread(self._shares(blocks.sums))

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        blocks = self._blocks(xs, ys)
        return blocks.spread(self.decide(self._shares(blocks.sums)))
