"""The two sums that k-means spends its time on, as matrix products. x is N × D.

Centres are K × D and z has N entries. With a first axis more, several runs go side by side.
"""

import numpy as np

from playground.core.arrays import Floats, Ints, batches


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
            exact = [np.square(x[rows][row] - mu[run, c]).sum(axis=1) for c in range(k)]
            z[run, rows.start + row] = np.argmin(exact, axis=0)
    return z.reshape(*runs, len(x))


def means(x: Floats, z: Ints, centres: Floats) -> Floats:
    """Each cluster's mean. An empty cluster has none, and moves to the worst-served point."""
    *runs, k, _ = centres.shape
    sums, sizes = np.zeros(centres.shape), np.zeros((*runs, k))
    for rows in batches(len(x), sizes.size):
        members = (z[..., None, rows] == np.arange(k, dtype=z.dtype)[:, None]).astype(float)
        sums += (members.reshape(sizes.size, -1) @ x[rows]).reshape(sums.shape)
        sizes += members @ np.ones(members.shape[-1])
    mu = sums / np.maximum(sizes, 1)[..., None]
    # Rounding alone must not move a centre off its coincident points.
    mu = np.where(np.abs(mu - centres) <= 2e-15 * np.abs(mu), centres, mu)
    for *run, cluster in zip(*np.nonzero(sizes == 0), strict=True):
        placed = mu[*run][sizes[*run] > 0]
        mu[*run, cluster] = x[losses(x, nearest(x, placed), placed).argmax()]
        sizes[*run, cluster] = 1
    return mu


def losses(x: Floats, z: Ints, centres: Floats) -> Floats:
    """Each point's squared distance to its centre, in one run."""
    offsets = x.T - centres.T.take(z, axis=1)
    return np.einsum("ij,ij->j", offsets, offsets)
