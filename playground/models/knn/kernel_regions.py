"""Kernel k-NN's prediction at every node of a grid: exact, but measuring few points from each.

As in knn_regions.py, each tile has a lower and an upper bound on every point's distance. These
settle the whole tile, or at least rule out most points before it is halved.
"""

import numpy as np

from playground.core.arrays import Floats, Ints, grid_nodes
from playground.core.progress import checkpoint
from playground.kernels import Sigmoid
from playground.models.knn.drag import Patch
from playground.models.knn.voting import VoteRule
from playground.models.neighbours_kernel import KernelNeighbours

_LARGEST_TILE = 6000  # nodes
# With so few nodes, or pairs of a node and a point, measuring costs less than halving again.
_FEW_NODES, _FEW_PAIRS = 200, 40_000


def kernel_regions(
    neighbours: KernelNeighbours,
    labels: Ints,
    vote_rule: VoteRule,
    xs: Floats,
    ys: Floats,
    patch: Patch | None = None,
) -> Ints:
    voters, k, kernel = labels[neighbours.rows], neighbours.k, neighbours.kernel
    grid = np.empty((len(ys), len(xs)), np.int16) if patch is None else patch.grid.copy()
    moved = np.empty((0, 2)) if patch is None else patch.places
    bounds = _by_radius if kernel.valid else _by_corners if isinstance(kernel, Sigmoid) else None
    pending = [(grid, xs, ys, np.arange(len(voters)))]
    while pending:
        checkpoint()
        tile, across, up, ranks = pending.pop()
        if tile.size <= _LARGEST_TILE:
            nodes = grid_nodes(across, up)
            if bounds is not None:
                points = np.vstack([neighbours.points[ranks], moved])
                lower, upper = bounds(neighbours, nodes, points)
                upper = upper[: len(ranks)]
                near = ~(lower > np.partition(upper, k - 1)[k - 1])
                if patch is not None and not near[len(ranks) :].any():
                    continue
                near = np.flatnonzero(near[: len(ranks)])
                ranks = ranks[near]
                if (
                    winner := _sure_winner(vote_rule, voters[ranks], lower[near], upper[near])
                ) >= 0:
                    tile[:] = winner
                    continue
            if bounds is None or tile.size <= max(_FEW_NODES, _FEW_PAIRS // len(ranks)):
                nearest = neighbours.among(nodes, ranks)[0]
                tile[:] = vote_rule.winner(voters[nearest]).reshape(tile.shape)
                continue
        for half in slice(max(tile.shape) // 2), slice(max(tile.shape) // 2, None):
            if len(across) >= len(up):
                pending.append((tile[:, half], across[half], up, ranks))
            else:
                pending.append((tile[half], across, up[half], ranks))
    return grid


def _by_radius(
    neighbours: KernelNeighbours, nodes: Floats, points: Floats
) -> tuple[Floats, Floats]:
    """For a valid kernel: bounds on each point's d², give or take what all share at a node.

    Let z be the point nearest to the tile's middle. By Cauchy and Schwarz, a move of r in feature
    space changes d(x, p)² − d(x, z)² by no more than 2 r d(p, z).
    """
    kernel, split = neighbours.kernel, 1 + len(nodes)
    both = np.concatenate([(nodes[:1] + nodes[-1:]) / 2, nodes, points])
    own = kernel.diag(both)
    squares = own + own[0] - 2 * kernel.gram(both[:1], both)[0]
    noise = 1e-12 * own[:split].max()
    radius = np.sqrt(squares[:split].max() + noise)
    own, squares = own[split:], squares[split:]
    z = int(squares.argmin())
    noises = 1e-12 * (own + own[z])
    apart = np.sqrt(own + own[z] - 2 * kernel.gram(points[z : z + 1], points)[0] + noises)
    margin = 2 * radius * apart + noise + noises
    return squares - margin, squares + margin


def _by_corners(
    neighbours: KernelNeighbours, nodes: Floats, points: Floats
) -> tuple[Floats, Floats]:
    """The sigmoid kernel rises with x · z, whose extremes are at the tile's corners."""
    corners = grid_nodes(*(np.array([axis.min(), axis.max()]) for axis in nodes.T))
    keys = neighbours.kernel.diag(points) - 2 * neighbours.kernel.gram(corners, points)
    return keys.min(axis=0) - 1e-9, keys.max(axis=0) + 1e-9


def _sure_winner(vote_rule: VoteRule, voters: Ints, lower: Floats, upper: Floats) -> int:
    """The class that has enough votes everywhere in the tile, or −1."""
    best = int(voters[upper.argmin()])
    own, enough = voters == best, vote_rule.enough()[best]
    if own.sum() < enough:
        return -1
    last_vote = np.partition(upper[own], enough - 1)[enough - 1]
    return best if np.sum(~(lower[~own] > last_vote)) <= vote_rule.k - enough else -1
