"""k-NN's prediction at every node of a grid: exact, but without a search for each node.

A move of r changes no distance by more than r. So if, at the middle of a tile of radius r, one
class has its majority of voters more than 2r nearer than the others could muster theirs, that
class wins in the whole tile, and no island can hide there. Other tiles are split. In the smallest,
only the few points that could be neighbours are measured from each node.
"""

from typing import Any

import numpy as np

from playground.core.arrays import Floats, Ints, batches
from playground.models.knn.drag import Patch
from playground.models.knn.voting import VoteRule
from playground.models.neighbours import FARTHEST, Neighbours, kd_tree, lengths

_LARGEST, _SMALLEST = 32, 4
_FEW_TILES = 64  # for so few, a round costs more in overhead than it can save
_QUARTERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


def knn_regions(
    neighbours: Neighbours,
    labels: Ints,
    vote_rule: VoteRule,
    xs: Floats,
    ys: Floats,
    patch: Patch | None = None,
    matrix: Floats | None = None,
) -> Ints:
    """With a `matrix`, each node is multiplied by it before its neighbours are sought."""
    voters, k = labels[neighbours.rows], neighbours.k
    trees = [kd_tree(neighbours.points[voters == c]) for c in range(vote_rule.classes)]
    shape = len(ys), len(xs)
    xs, ys = (
        np.clip(nodes, -FARTHEST, FARTHEST).take(
            np.arange(len(nodes) + -len(nodes) % _LARGEST), mode="clip"
        )
        for nodes in (xs, ys)
    )
    grid = np.empty((len(ys), len(xs)), np.int16)
    if patch is not None:
        grid[: shape[0], : shape[1]] = patch.grid

    size = _LARGEST
    tiles: Ints = np.argwhere(np.ones((len(ys) // size, len(xs) // size), bool))  # row, column
    while True:
        blocks = grid.reshape(len(ys) // size, size, -1, size)
        across, up = xs.reshape(-1, size), ys.reshape(-1, size)
        middles, slack = _circles(across, up, tiles, neighbours.order, matrix)
        if patch is not None:
            reach = neighbours.tree.query(middles, [k], p=neighbours.order)[0][:, 0]
            touched = neighbours.within(middles, reach + slack, patch.places)
            tiles, middles, slack = tiles[touched], middles[touched], slack[touched]
        winner = _sure_winner(neighbours, trees, vote_rule.enough(), middles, slack)
        sure = winner >= 0
        blocks[tiles[sure, 0], :, tiles[sure, 1], :] = winner[sure, None, None]
        tiles = tiles[~sure]
        if size == _SMALLEST or len(tiles) == 0:
            break
        tiles, size = _quartered(tiles), size // 2
        while size > _SMALLEST and len(tiles) <= _FEW_TILES:
            tiles, size = _quartered(tiles), size // 2

    for group, ranks, _ in neighbours.candidates(middles[~sure], slack[~sure], k + k // 2 + 3):
        for batch in batches(len(group), 4 * size * size * max(ranks.shape[1], len(trees))):
            rows, columns = tiles[group[batch]].T
            x, y = _mapped(across[columns, None, :, None], up[rows, :, None, None], matrix)
            winners = _winners_at(neighbours, voters, vote_rule, np.sort(ranks[batch]), x, y)
            blocks[rows, :, columns, :] = winners
    return grid[: shape[0], : shape[1]]


def _quartered(tiles: Ints) -> Ints:
    return (2 * tiles[:, None] + _QUARTERS).reshape(-1, 2)


def _mapped(x: Floats, y: Floats, matrix: Floats | None) -> tuple[Floats, Floats]:
    if matrix is None:
        return x, y
    u, v = (np.clip(a * x + b * y, -FARTHEST, FARTHEST) for a, b in matrix)
    return u, v


def _circles(
    across: Floats, up: Floats, tiles: Ints, order: float, matrix: Floats | None
) -> tuple[Floats, Floats]:
    """Each tile's middle, and its longer diagonal."""
    left, right = across.min(axis=1)[tiles[:, 1]], across.max(axis=1)[tiles[:, 1]]
    bottom, top = up.min(axis=1)[tiles[:, 0]], up.max(axis=1)[tiles[:, 0]]
    middles = np.column_stack(_mapped((left + right) / 2, (bottom + top) / 2, matrix))
    diagonals = _mapped(right - left, np.array([top - bottom, bottom - top]), matrix)
    return middles, lengths(*diagonals, order).max(axis=0)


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


def _winners_at(
    neighbours: Neighbours, voters: Ints, vote_rule: VoteRule, ranks: Ints, x: Floats, y: Floats
) -> Ints:
    """The winner at each node (tiles × rows × columns), among its tile's candidates."""
    points, k = neighbours.points[ranks][:, None, None], neighbours.k
    dx, dy, stretch = x - points[..., 0], y - points[..., 1], neighbours.stretch[ranks]
    if neighbours.order == 2:  # squares rank alike, and save a root for every pair
        stretch = np.square(stretch)[:, None, None]
        keys = dx * dx * stretch + dy * dy * stretch
    else:
        keys = lengths(dx, dy, neighbours.order) * stretch[:, None, None]
    shape, classes = keys.shape[:3], voters[ranks]
    keys = keys.reshape(len(ranks), -1, ranks.shape[1])
    if k == 1 and vote_rule.favoured < 0:
        return np.take_along_axis(classes, keys.argmin(axis=2), 1).reshape(shape)
    # Counting the votes within the k-th distance is much quicker than putting the voters in order.
    inside = (keys <= np.sort(keys, axis=2)[..., k - 1 : k]).astype(np.float32)
    ballots = classes[:, None] == np.arange(vote_rule.classes)[:, None]
    votes = (ballots.astype(np.float32) @ inside.transpose(0, 2, 1)).transpose(1, 0, 2)
    winners = np.full(keys.shape[:2], -1)
    for c, enough in enumerate(vote_rule.enough()):
        winners[votes[c] >= enough] = c
    tile, node = np.nonzero((winners < 0) | (votes.sum(axis=0) != k))
    nearest = keys[tile, node].argsort(axis=1, kind="stable")[:, :k]
    winners[tile, node] = vote_rule.winner(classes[tile[:, None], nearest])
    return winners.reshape(shape)
