"""A decision tree (CART): cut the points in two, then each part again, and so on.

A node predicts ȳ, the mean of its n points' y. Its impurity is

    I = (1/n) Σᵢ ‖yᵢ − ȳ‖²

For a curve that is the variance. For classes, yᵢ is 1 for the point's class and 0 for the others,
so ȳ holds the classes' shares p, and I is the Gini impurity 1 − Σ p².

A cut asks whether xⱼ ≤ θ, with θ halfway between two neighbouring values. Each node takes the cut
with the largest gain, and never looks ahead:

    gain = n I − n_left I_left − n_right I_right

Of equal cuts, the first input and then the lowest θ wins.
"""

from collections.abc import Iterator

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.progress import checkpoint
from playground.numerics.trees.levels import Cuts, Level, Order, Points
from playground.numerics.trees.nodes import Trees


def gain(s2: Floats, n_left: Floats, n_right: Floats) -> Floats:
    """The same gain, from s2 = ‖Σ (yᵢ − ȳ)‖² over the left part alone.

    With the points sorted along an input, one running sum gives s2 for all of its cuts.
    """
    return s2 * (1 / n_left + 1 / n_right)


def grow(level: Level, depth: int, min_leaf: int, order: Order, tried: int) -> Trees:
    """Cut all the nodes of a level, then their children. Each tries the first inputs in its order.

    A node stays a leaf if it is pure, or if no cut leaves `min_leaf` points on both sides.
    """
    levels = []
    for now in range(depth + 1):
        checkpoint(now / (depth + 1))
        if now < depth:
            cuts = level.best_cuts(gain, min_leaf, order, tried)
        else:
            cuts = Cuts.none(len(level.tree))
        levels.append(level.described(cuts, now))
        if not cuts.found.any():
            break
        level = level.children(cuts)
    return Trees.joined(levels)


def decision_tree(points: Points, depth: int, min_leaf: int) -> Trees:
    """One root that has every point once, and nodes that try every input."""
    n, d = points.x.shape

    def in_turn(nodes: Ints) -> Ints:
        return np.arange(d)[None].repeat(len(nodes), axis=0)

    root = Level.roots(points, np.ones((1, n)), np.arange(1))
    return grow(root, depth, min_leaf, in_turn, tried=d)


def descend(trees: Trees, x: Floats) -> Iterator[Ints]:
    """The node that each input has reached in each tree (trees × inputs), at each depth."""
    values, starts = x.ravel(), np.arange(len(x)) * x.shape[1]
    node = trees.roots[:, None].repeat(len(x), axis=1)
    yield node
    for _ in range(trees.depth.max()):
        asked = values.take(starts + trees.input.take(node))
        node = trees.left.take(node) + (asked > trees.threshold.take(node))
        yield node
