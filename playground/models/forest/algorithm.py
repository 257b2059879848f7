"""A random forest: the mean of many decision trees, each grown with some chance in it.

    y(x) = (1/M) Σ_m y_m(x)

A deep tree follows the noise in its points. Trees that differ make different mistakes, and those
partly cancel in the mean. Two things make them differ:

    bagging         each tree learns from its own bootstrap sample of the points
    random inputs   each node may choose among only a few of the inputs

For classes, y_m(x) holds the shares in the leaf. `grow` is in tree/algorithm.py.
"""

import math

import numpy as np

from playground.core.arrays import Ints, batches, stable_uniform
from playground.core.progress import part
from playground.models.tree.algorithm import grow
from playground.numerics.trees.levels import Level, Points
from playground.numerics.trees.nodes import Trees

# The chance that a Poisson count with mean 1 is at most 0, 1, 2, …
POISSON = np.cumsum([math.exp(-1) / math.factorial(k) for k in range(12)])


def bootstrap(ids: Ints, trees: Ints, seed: int) -> Ints:
    """How often each tree draws each point, trees × N.

    In N draws with replacement, a point comes up nearly Poisson(1) times. Drawing that count for
    each point, from its id, means that adding a point leaves the others' counts as they were.
    """
    chance = stable_uniform(ids + (trees[:, None] << 40), seed + 1)
    repeats = POISSON.searchsorted(chance)
    repeats[~repeats.any(axis=1)] = 1  # a tree that drew nothing takes every point
    return repeats


def inputs_tried(d: int, classifies: bool) -> int:
    """The usual rule: √D of the inputs for classes, and a third of them for a curve."""
    return math.isqrt(d) if classifies else math.ceil(d / 3)


def random_forest(
    points: Points, ids: Ints, count: int, depth: int, min_leaf: int, seed: int
) -> Trees:
    n, d = points.x.shape
    tried = inputs_tried(d, classifies=points.classes > 0)

    def shuffled(nodes: Ints) -> Ints:
        """Each node's own order of the inputs. It depends only on its tree and its place there."""
        return stable_uniform(nodes[:, None] * d + np.arange(d), seed + 2).argsort(axis=1)

    groups, grown = list(batches(count, 16 * n)), []
    for index, group in enumerate(groups):  # a group of trees grows side by side
        trees = np.arange(count)[group]
        roots = Level.roots(points, bootstrap(ids, trees, seed), trees)
        with part(index, len(groups)):
            grown.append(grow(roots, depth, min_leaf, shuffled, tried))
    return Trees.joined(grown)
