"""The settings of random forests."""

from dataclasses import dataclass

from playground.core.messages import tr_later
from playground.core.params import Number, declare
from playground.core.task import Task
from playground.models.capabilities import Randomised, Run
from playground.models.contract import Problem
from playground.models.forest.algorithm import random_forest
from playground.models.tree.algorithm import decision_tree
from playground.models.tree.fit import TreeClassFit, TreeCurveFit, TreeFit
from playground.models.tree.model import TreeModel, declare_depth, declare_min_leaf
from playground.numerics.trees.nodes import Trees

_MOST_POINTS_IN_ALL_TREES = 2_500_000  # which bounds the memory that their nodes take


@dataclass(frozen=True)
class Forest(TreeModel, Randomised):
    name = "forest"
    title = tr_later("Random forest")
    description = tr_later("Many trees vote, each grown on its own sample.")
    task = Task.CLASSIFICATION
    fit_type = TreeClassFit
    reseed_title = tr_later("New random forest")
    in_sight = ("trees",)
    steps_overfit = False

    trees: int = declare(
        40,
        Number(
            tr_later("Trees"),
            tr_later("How many are averaged."),
            1,
            100,
            "B",
            whole=True,
            scale="log",
            limits=(1, 1000),
        ),
    )
    depth: int = declare_depth(12)
    min_leaf: int = declare_min_leaf(1)

    def check(self, problem: Problem) -> None:
        super().check(problem)
        self.check_count(problem, _MOST_POINTS_IN_ALL_TREES // self.trees)

    def grown(self, problem: Problem) -> Trees:
        points = self.points(problem)
        return random_forest(
            points, problem.ids, self.trees, self.depth, self.min_leaf, problem.seed
        )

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

    depth: int = declare_depth(5)
