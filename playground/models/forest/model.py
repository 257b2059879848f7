"""The settings of random forests."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats
from playground.core.messages import tr_later
from playground.core.params import Number, declare
from playground.core.task import Task
from playground.models.capabilities import Counterpart, Randomised, Run
from playground.models.capacity import Nested
from playground.models.contract import Problem
from playground.models.forest.algorithm import random_forest
from playground.models.tree.algorithm import decision_tree
from playground.models.tree.fit import TreeClassFit, TreeCurveFit, TreeFit
from playground.models.tree.model import (
    DecisionTree,
    RegressionTree,
    TreeModel,
    declare_depth,
    declare_min_leaf,
)
from playground.numerics.trees.nodes import Trees

_MOST_POINTS_IN_ALL_TREES = 2_500_000  # which bounds the memory that their nodes take
_FEW_POINTS, _LEAVES_OF_FEW = 40, 8
_TREES = Number(
    tr_later("Trees"),
    tr_later("How many are averaged."),
    1,
    100,
    "M",
    whole=True,
    scale="log",
    limits=(1, 1000),
)


@dataclass(frozen=True)
class Forest(TreeModel, Randomised, Counterpart, Nested):
    name = "forest"
    title = tr_later("Random forest")
    description = tr_later("Many trees vote, each grown on its own sample.")
    task = Task.CLASSIFICATION
    fit_type = TreeClassFit
    reseed_title = tr_later("New random forest")
    counterpart_title = tr_later("Compare with one tree")
    in_sight = ("trees",)
    steps_overfit = False
    size = "trees"

    trees: int = declare(100, _TREES)
    depth: int = declare_depth(12)
    # With leaves of one point, the mean of the trees still has an island round each stray point.
    min_leaf: int = declare_min_leaf(
        5, tr_later("Fewest points in a leaf. Fewer on under 40 points.")
    )

    def counterpart(self) -> DecisionTree:
        """With the same limits, so that the averaging is all that differs."""
        kind = DecisionTree if self.task is Task.CLASSIFICATION else RegressionTree
        return kind(self.depth, self.min_leaf)

    def check(self, problem: Problem) -> None:
        super().check(problem)
        self.check_count(problem, _MOST_POINTS_IN_ALL_TREES // self.trees)

    def leaf_size(self, count: int) -> int:
        """A handful of points could not be cut at all into leaves of the usual size."""
        if count >= _FEW_POINTS or self.task is Task.REGRESSION:
            return self.min_leaf
        return min(self.min_leaf, max(count // _LEAVES_OF_FEW, 1))

    def grown(self, problem: Problem) -> Trees:
        points = self.points(problem)
        return random_forest(
            points, problem.ids, self.trees, self.depth, self.leaf_size(len(problem)), problem.seed
        )

    def predict_for_sizes(self, sizes: Sequence[int], problem: Problem, queries: Floats) -> Floats:
        """A small forest is the start of a large one."""
        counts, found = np.array(sizes), np.full((len(sizes), len(queries)), np.nan)
        allowed = counts * len(problem) <= _MOST_POINTS_IN_ALL_TREES
        if allowed.any():
            largest = self.set("trees", int(counts[allowed].max())).grown(problem)
            found[allowed] = self.fit_of(problem, largest).predict_with(counts[allowed], queries)
        return found

    def run(self, problem: Problem) -> Run:
        """Each step adds a tree. Before the first, all the points are in one leaf."""
        forest = self.grown(problem)

        def at(step: int) -> TreeFit:
            if step == 0:
                so_far = decision_tree(self.points(problem), 0, 1)
            else:
                so_far = forest.only(forest.tree < step)
            return self.fit_of(problem, so_far, step, self.trees)

        return Run(at, self.trees)


@dataclass(frozen=True)
class RegressionForest(Forest):
    name = "forest-regression"
    title = tr_later("Regression forest")
    description = tr_later("The mean of many trees, each grown on its own sample.")
    task = Task.REGRESSION
    fit_type = TreeCurveFit  # type: ignore[assignment]

    trees: int = declare(40, _TREES)
    depth: int = declare_depth(5)
    min_leaf: int = declare_min_leaf(1)
