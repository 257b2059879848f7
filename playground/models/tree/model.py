"""The settings of decision trees, and what forests share with them."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.messages import tr_later
from playground.core.params import Number, declare
from playground.core.task import Task
from playground.models.capabilities import Iterative, Run, SharedSweep
from playground.models.contract import Problem
from playground.models.tree.algorithm import decision_tree
from playground.models.tree.fit import TreeClassFit, TreeCurveFit, TreeFit
from playground.numerics.trees.levels import Points
from playground.numerics.trees.nodes import Trees


def declare_depth(default: int) -> Any:
    label, text = tr_later("Depth"), tr_later("Most questions in a row.")
    return declare(default, Number(label, text, 1, 20, whole=True, limits=(1, 100), flexibility=1))


def declare_min_leaf(default: int, text: str = tr_later("Fewest points in a leaf.")) -> Any:
    return declare(
        default,
        Number(
            tr_later("Leaf size"),
            text,
            1,
            50,
            whole=True,
            scale="log",
            limits=(1, 100_000),
            flexibility=-1,
        ),
    )


class TreeModel(Iterative, SharedSweep):
    """It declares `depth` and `min_leaf`."""

    isotropic = False
    scale_free = True
    shared = "depth"

    @abstractmethod
    def grown(self, problem: Problem) -> Trees: ...

    def points(self, problem: Problem) -> Points:
        if self.task is Task.REGRESSION:
            return Points(problem.inputs, problem.targets.astype(float))
        classes, numbers = np.unique(problem.targets, return_inverse=True)
        return Points(problem.inputs, numbers, len(classes))

    def fit_of(self, problem: Problem, trees: Trees, step: int = 0, last: int = 0) -> TreeFit:
        if self.task is Task.REGRESSION:
            return TreeCurveFit(trees=trees, step=step, finished=step == last)
        classes = np.unique(problem.targets)
        return TreeClassFit(trees=trees, step=step, finished=step == last, classes=classes)

    def predict_for(self, values: Sequence[float], problem: Problem, queries: Floats) -> Floats:
        """A shallow tree is the top of a deep one."""
        depths = [int(value) for value in values]
        deepest = self.set("depth", max(depths)).grown(problem)
        return self.fit_of(problem, deepest).predict_at_depths(depths, queries)


@dataclass(frozen=True)
class DecisionTree(TreeModel):
    name = "tree"
    title = tr_later("Decision tree")
    description = tr_later("Yes-or-no questions cut the plane into boxes.")
    task = Task.CLASSIFICATION
    fit_type = TreeClassFit
    objective = "I"

    depth: int = declare_depth(8)
    min_leaf: int = declare_min_leaf(1)

    def grown(self, problem: Problem) -> Trees:
        return decision_tree(self.points(problem), self.depth, self.min_leaf)

    def run(self, problem: Problem) -> Run:
        """Each step is one split, which adds the next two nodes."""
        tree = self.grown(problem)
        last = len(tree.splits)
        whole = self.fit_of(problem, tree, last, last)
        impurity = tree.impurity[0] - np.append(0, tree.falls.cumsum()) / len(problem)

        def at(step: int) -> TreeFit:
            so_far = tree.only(np.arange(len(tree)) <= 2 * step)
            return replace(whole, trees=so_far, step=step, finished=step == last)

        return Run(at, last, np.column_stack([np.arange(last + 1), impurity.clip(0)]))


@dataclass(frozen=True)
class RegressionTree(DecisionTree):
    name = "tree-regression"
    title = tr_later("Regression tree")
    description = tr_later("Yes-or-no questions cut the curve into flat steps.")
    task = Task.REGRESSION
    fit_type = TreeCurveFit  # type: ignore[assignment]

    depth: int = declare_depth(4)
