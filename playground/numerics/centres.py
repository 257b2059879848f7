"""The sums that k-means spends its time on. x is N × D.

Centres are K × D and z has N entries. With a first axis more, several runs go side by side.
"""

import numpy as np

from playground.core.arrays import Array, Floats, Ints, batches, squared_distances
from playground.numerics.gaussians import mean_of


def nearest(x: Floats, centres: Floats) -> Ints:
    """Each point's nearest centre, of up to 256; the first, in a tie."""
    *runs, k, d = centres.shape
    mu = centres.reshape(-1, k, d)
    slopes = mu[0, 0] - mu
    levels = (slopes * (mu[0, 0] + mu)).sum(axis=2, keepdims=True) / 2
    rounding = 1e-14 * d * np.abs(slopes).max() * np.abs(mu).max()
    z = np.empty((len(mu), len(x)), np.uint8)
    for rows in batches(len(x), len(mu) * k):
        # Half of ‖x − μ‖², less that for the first centre, is linear in x.
        excess = (slopes.reshape(-1, d) @ x[rows].T).reshape(len(mu), k, -1)
        excess -= levels
        close = excess <= excess.min(axis=1, keepdims=True) + rounding
        # This is several times faster than argmin.
        z[:, rows] = (close.view(np.uint8) * np.arange(k, dtype=np.uint8)[:, None]).max(axis=1)
        if np.count_nonzero(close) > close.size // k:  # differences settle the near ties
            run, row = np.nonzero(close.sum(axis=1) > 1)
            for some in batches(len(run), k * d):
                at, place = run[some], rows.start + row[some]
                z[at, place] = np.square(x[place, None] - mu[at]).sum(axis=2).argmin(axis=1)
    return z.reshape(*runs, len(x))


def means(x: Floats, z: Ints, centres: Floats) -> Floats:
    """Each cluster's mean. An empty cluster has none, and moves to the worst-served point."""
    sums, sizes, member = _sums(x, z, centres.shape[-2])
    mu = sums / np.maximum(sizes, 1)[..., None]
    # The mean of coincident points must lie exactly on them, whatever the rounding in a sum.
    on_a_member = np.all(np.abs(mu - x[member]) <= 1e-10 * np.abs(mu), axis=-1)
    for *run, cluster in zip(*np.nonzero(on_a_member & (sizes > 1)), strict=True):
        mu[*run, cluster] = mean_of(x[z[*run] == cluster])
    for *run, empty in zip(*np.nonzero(sizes == 0), strict=True):
        placed = mu[*run][sizes[*run] > 0]
        mu[*run, empty] = x[losses(x, nearest(x, placed), placed).argmax()]
        sizes[*run, empty] = 1
    return mu


def _sums(x: Floats, z: Ints, k: int) -> tuple[Array, Array, Ints]:
    """For each cluster: the sum of its points, their number, and the row of one of them."""
    shape = *z.shape[:-1], k
    if k > 2 * x.shape[1]:  # a pass for each column is less work than one for each centre
        runs = z.size // len(x)
        cells = (z.reshape(runs, -1) + k * np.arange(runs)[:, None]).ravel()
        totals = [np.bincount(cells, np.tile(column, runs), runs * k) for column in x.T]
        member = np.zeros(runs * k, int)
        member[cells] = np.arange(len(cells))
        counts = np.bincount(cells, minlength=runs * k).reshape(shape)
        return np.transpose(totals).reshape(*shape, -1), counts, member.reshape(shape) % len(x)
    sums, sizes = np.zeros((*shape, x.shape[1])), np.zeros(shape)
    members = z[..., None, :] == np.arange(k, dtype=z.dtype)[:, None]
    for rows in batches(len(x), sizes.size):
        table = members[..., rows].reshape(sizes.size, -1).astype(float)
        sums += (table @ x[rows]).reshape(sums.shape)
        sizes += (table @ np.ones(table.shape[1])).reshape(shape)
    return sums, sizes, members.argmax(axis=-1)


def distances(centres: Floats, x: Floats) -> Floats:
    """‖μₖ − xᵢ‖², K × N, with no copy of all of x."""
    mu = centres.reshape(-1, x.shape[1])
    found = np.empty((len(mu), len(x)))
    for rows in batches(len(x), max(mu.shape)):
        found[:, rows] = squared_distances(mu, x[rows])
    return found.reshape(*centres.shape[:-1], len(x))


def costs(x: Floats, assignments: Ints, path: Floats) -> Floats:
    """J after each half-step of one run, from its z and its centres at each assign.

    Only the last is summed over all points. Each earlier one is more by what the next step gained.
    """
    (rounds, k, d), gains = path.shape, np.zeros((len(path), 2))
    sizes = np.array([np.bincount(z, minlength=k) for z in assignments[:-1]])
    gains[:-1, 0] = (sizes * np.square(np.diff(path, axis=0)).sum(axis=2)).sum(axis=1)
    step, row = np.divmod(np.flatnonzero(assignments[1:] != assignments[:-1]), len(x))
    for some in batches(len(row), d):
        at, moved = step[some], row[some]
        old, new = (
            losses(x[moved], (at + 1) * k + assignments[at + later, moved], path.reshape(-1, d))
            for later in (0, 1)
        )
        gains[:, 1] += np.bincount(at, old - new, rounds)
    gains[-1, 0] = losses(x, assignments[-1], path[-1]).sum()
    return gains.ravel()[-2::-1].cumsum()[::-1]


def losses(x: Floats, z: Ints, centres: Floats) -> Floats:
    """Each point's squared distance to its centre, in one run."""
    found = np.empty(len(x))
    for rows in batches(len(x), 4 * x.shape[1]):
        if x.flags.f_contiguous:
            offsets = (x[rows].T - centres.T.take(z[rows], axis=1)).T
        else:
            offsets = x[rows] - centres.take(z[rows], axis=0)
        found[rows] = np.einsum("ij,ij->i", offsets, offsets)
    return found
