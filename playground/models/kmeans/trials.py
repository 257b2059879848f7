"""Finds which of several starts ends lowest, by running them side by side.

It uses ‖x − μ‖² = ‖x‖² − 2x·μ + ‖μ‖², which is quick but loses a few digits. So it only picks the
start, and the run that is shown is Lloyd's algorithm in full precision.
"""

import numpy as np

from playground.core.arrays import Floats, batches
from playground.core.progress import checkpoint
from playground.models.kmeans.cloud import Cloud

_FEWEST_ROWS, _MOST_CELLS, _MOST_COLUMNS = 100, 400_000, 8


def suits_trials(x: Floats, k: int) -> bool:
    """Coincident points and ties are left to the exact runs."""
    sized = _FEWEST_ROWS < len(x) <= _MOST_CELLS // k and x.shape[1] <= _MOST_COLUMNS
    return sized and bool(np.all(np.diff(np.sort(x[:, 0]))))


def best_start(cloud: Cloud, starts: Floats, rounds: int) -> Floats:
    """`starts` is trials × k × D."""
    origin = cloud.x.mean(axis=0)
    x = np.column_stack([cloud.x - origin, np.ones(len(cloud.x))])
    ends = starts - origin
    for some in batches(len(ends), len(x) * starts.shape[1]):
        _settle(x, ends[some], rounds)
    costs = np.array([cloud.assign(centres + origin)[1].sum() for centres in ends])
    # A later start must win by more than rounding, or the picture would flicker.
    return np.asarray(starts[np.argmax(costs <= costs.min() * (1 + 1e-12))])


def _settle(x: Floats, centres: Floats, rounds: int) -> None:
    """Moves the centres of every trial until they rest. The last column of x is all ones."""
    moving, k, columns = np.arange(len(centres)), centres.shape[1], x.T.copy()
    for _ in range(rounds):
        checkpoint()
        now = centres[moving]
        factors = np.dstack([-2 * now, np.square(now).sum(axis=2)]).reshape(-1, len(columns))
        distances = (factors @ columns).reshape(len(now), k, -1)  # less ‖x‖², the same for all μ
        np.equal(distances, distances.min(axis=1, keepdims=True), out=distances)
        sums = (distances.reshape(-1, len(x)) @ x).reshape(len(now), k, -1)
        sizes = sums[:, :, -1:]
        centres[moving] = np.where(sizes > 0, sums[:, :, :-1] / np.maximum(sizes, 1), now)
        moved = np.abs(centres[moving] - now).max(axis=(1, 2)) > 1e-13 * np.abs(now).max()
        if not len(moving := moving[moved]):
            break
