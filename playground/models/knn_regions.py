"""k-NN's prediction at every node of a grid: exact, but without a search for each node.

A move of r changes no distance by more than r. So if, at the middle of a tile of radius r, one
class has its majority of voters more than 2r nearer than the others could muster theirs, that
class wins in the whole tile, and no island can hide there. Other tiles are split. In the smallest,
only the few points that could be neighbours are measured from each node.
"""

from typing import Any

import numpy as np

from playground.core.arrays import Floats, Ints, batches
from playground.models.neighbours import FARTHEST, Neighbours, kd_tree
from playground.models.voting import Election

_LARGEST, _SMALLEST = 32, 4
_QUARTERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


def knn_regions(
    neighbours: Neighbours, labels: Ints, election: Election, xs: Floats, ys: Floats
) -> Ints:
    voters = labels[neighbours.rows]
    trees = [kd_tree(neighbours.points[voters == c]) for c in range(election.classes)]
    shape = len(ys), len(xs)
    xs, ys = np.clip(xs, -FARTHEST, FARTHEST), np.clip(ys, -FARTHEST, FARTHEST)
    xs, ys = (np.pad(nodes, (0, -len(nodes) % _LARGEST), mode="edge") for nodes in (xs, ys))
    grid = np.empty((len(ys), len(xs)), np.int16)

    size = _LARGEST
    tiles = np.argwhere(np.ones((len(ys) // size, len(xs) // size), bool))  # rows and columns
    while True:
        blocks = grid.reshape(len(ys) // size, size, -1, size)
        across, up = xs.reshape(-1, size)[tiles[:, 1]], ys.reshape(-1, size)[tiles[:, 0]]
        low = np.column_stack([across.min(axis=1), up.min(axis=1)])
        high = np.column_stack([across.max(axis=1), up.max(axis=1)])
        middles, slack = (low + high) / 2, np.linalg.norm(high - low, neighbours.order, axis=1)

        winner = _sure_winner(neighbours, trees, election.enough(), middles, slack)
        sure = winner >= 0
        blocks[tiles[sure, 0], :, tiles[sure, 1], :] = winner[sure, None, None]
        tiles = tiles[~sure]
        if size == _SMALLEST:
            break
        tiles, size = (2 * tiles[:, None] + _QUARTERS).reshape(-1, 2), size // 2

    across, up = across[~sure], up[~sure]
    width = neighbours.k + neighbours.k // 2 + 3
    for group, ranks, _ in neighbours.candidates(middles[~sure], slack[~sure], width):
        for batch in batches(len(group), size * size * ranks.shape[1]):
            which = group[batch]
            nearest = _voters_at_nodes(
                neighbours, voters, np.sort(ranks[batch]), across[which], up[which]
            )
            blocks[tiles[which, 0], :, tiles[which, 1], :] = election.winner(nearest).reshape(
                -1, size, size
            )
    return grid[: shape[0], : shape[1]]


def _sure_winner(
    neighbours: Neighbours, trees: list[Any], enough: Ints, middles: Floats, slack: Floats
) -> Ints:
    """The class that has enough votes everywhere in each tile, or −1."""
    blocking = neighbours.k - enough + 1  # so many nearer rivals would deny it those
    depth = int(max(enough.max(), blocking.max()))
    winner = np.full(len(middles), -1)
    for batch in batches(len(middles), 4 * depth * len(trees)):
        distances = np.stack(
            [tree.query(middles[batch], depth, p=neighbours.order)[0] for tree in trees], axis=-1
        ).reshape(-1, depth, len(trees))
        each = np.arange(len(distances))
        last_vote = distances[:, enough - 1, np.arange(len(trees))]
        best = last_vote.argmin(axis=1)
        reach = (last_vote[each, best] + slack[batch]) * neighbours.stretch[-1]
        distances[each, :, best] = np.inf
        rivals = (distances <= reach[:, None, None]).sum(axis=(1, 2))
        winner[batch] = np.where(rivals < blocking[best], best, -1)
    return winner


def _voters_at_nodes(
    neighbours: Neighbours, voters: Ints, ranks: Ints, across: Floats, up: Floats
) -> Ints:
    """The k voters at each node of each tile, among the tile's candidates."""
    points, k = neighbours.points[ranks], neighbours.k
    dx = np.abs(across[:, None, :, None] - points[:, None, None, :, 0])
    dy = np.abs(up[:, :, None, None] - points[:, None, None, :, 1])
    if neighbours.order == 2:
        distances = np.sqrt(dx * dx + dy * dy)
    else:
        distances = dx + dy if neighbours.order == 1 else np.maximum(dx, dy)
    distances *= neighbours.stretch[ranks][:, None, None]
    if k == 1:
        nearest = distances.argmin(axis=3)[..., None]
    else:
        nearest = distances.argsort(axis=3, kind="stable")[..., :k]
    chosen = voters[ranks][np.arange(len(ranks))[:, None, None, None], nearest]
    return chosen.reshape(-1, k)
