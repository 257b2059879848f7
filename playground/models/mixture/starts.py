"""Where EM begins: k-means++ means, equal weights, and widths that reach the nearest points."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from playground.core.arrays import Floats, Ints, squared_distances, stable_order, stable_uniform
from playground.core.caching import cached_property
from playground.core.progress import checkpoint
from playground.models.kmeans.algorithm import lloyd
from playground.models.mixture.algorithm import maximise
from playground.numerics.centres import distances
from playground.numerics.mixtures import MOST_STACKED_INPUTS, Components

_LLOYD_ROUNDS = 10
_SAMPLE, _REFINEMENTS = 120, 5
_CLOSE = 0.2  # the share of all pairs of points
_NARROW = 0.1  # of the squared distance to the next point
_THINNEST = 0.005  # of the widest variance


@dataclass(frozen=True, eq=False)
class Starts:
    x: Floats
    ids: Ints
    seed: int
    k: int
    placed: Floats  # the means that the user gave, if any
    covariance: str
    restarts: int

    @property
    def by_hand(self) -> bool:
        return len(self.placed) > 0

    @property
    def count(self) -> int:
        return 1 if self.by_hand else self.restarts

    @cached_property
    def whole(self) -> Components:
        """One Gaussian, fitted to all the points."""
        return maximise(self.x, np.ones((1, len(self.x))), self.covariance, 0.0)

    def of(self, some: slice) -> Components:
        """A mixture for each of these attempts, with no floor under its variances yet."""
        attempts = np.arange(self.count)[some]
        # Another floor will want them again, but among many inputs they are too large to keep.
        kept = len(attempts) == self.count and self.x.shape[1] <= MOST_STACKED_INPUTS
        return self._all if kept else self._mixtures(attempts)

    @cached_property
    def _all(self) -> Components:
        return self._mixtures(np.arange(self.count))

    def _mixtures(self, attempts: Ints) -> Components:
        """Where ellipses can tilt, odd attempts measure distance by the shape of neighbourhoods.

        That parts long clusters that lie side by side, which round ones would cut across.
        """
        count, d, full = len(attempts), self.x.shape[1], self.covariance == "full"
        means, variances = np.empty((2, count, self.k, d))
        axes = np.tile(np.eye(d), (count, self.k, 1, 1)) if full else None
        tilted = (attempts % 2 == 1) & full
        if not tilted.all():
            means[~tilted], variances[~tilted] = self._round(self.x, attempts[~tilted])
        if axes is not None and tilted.any():
            shape, along = self._neighbourhood
            found, widths = self._round(self.x @ (along / np.sqrt(shape)), attempts[tilted])
            means[tilted] = found * np.sqrt(shape) @ along.T
            variances[tilted], axes[tilted] = widths * shape, along
        weights = np.full((count, self.k), 1 / self.k)
        return Components(weights, means, axes, variances, variances)

    @cached_property
    def _neighbourhood(self) -> tuple[Floats, Floats]:
        """The variances and axes of the steps between close points, closeness going by those."""
        x = self.x[stable_order(self.ids, self.seed)[:_SAMPLE]]
        shape, along = np.ones(x.shape[1]), np.eye(x.shape[1])
        for _ in range(_REFINEMENTS):
            z = x @ (along / np.sqrt(shape))
            d2, rank = squared_distances(z, z), int(_CLOSE * len(x) ** 2)
            close = (d2 <= np.partition(d2, rank, axis=None)[rank]).astype(float)
            shape, along = np.linalg.eigh(x.T @ (close.sum(axis=1)[:, None] * x - close @ x))
            shape = np.maximum(shape / (shape.max() or 1), _THINNEST)
        return shape, along

    def _round(self, x: Floats, attempts: Ints) -> tuple[Floats, Floats]:
        """Means, and a variance for each: that of its nearest points and of one typical point."""
        d, means = x.shape[1], self._plus_plus(x, attempts)
        if d > 2 and len(self.placed) == 0:  # among many inputs, EM stays near its start
            *_, (_, means) = islice(lloyd(x, means), 2 * _LLOYD_ROUNDS)
        d2 = distances(means, x) / d
        least = d2.min(axis=1, keepdims=True)
        own = d2 == least
        variances = ((own * least).sum(axis=2) + least.mean(axis=2)) / (own.sum(axis=2) + 1)
        if len(self.placed) and d <= 2 and len(x) > 1:
            # A mean that was put right on a lone point is meant for that point alone.
            first, second = np.moveaxis(np.partition(d2, 1, axis=2)[..., :2], 2, 0)
            lone = (first < _NARROW * second) & (d * second > least.mean(axis=2))
            lone[:, len(self.placed) :] = False
            variances = np.where(lone, np.minimum(variances, _NARROW * second), variances)
        return means, variances[..., None]

    def _plus_plus(self, x: Floats, attempts: Ints) -> Floats:
        """Greedy k-means++ after the placed means, attempts × K × D.

        The row with the largest D² / wait is drawn with odds D². Its waits follow its id, so a
        point that moves seldom changes which others are drawn.
        """
        count, given = len(attempts), len(self.placed)
        means = np.empty((count, self.k, x.shape[1]))
        means[:, :given] = self.placed
        d2 = np.tile(distances(self.placed, x).min(axis=0) if given else np.inf, (count, 1))
        trials = np.arange(2 + int(np.log(self.k)))
        for at in range(given, self.k):
            checkpoint()
            draws = (attempts[:, None] * 256 + at) * 8 + trials
            waits = -np.log(stable_uniform((self.ids << 21) + draws[..., None], self.seed))
            drawn = (d2[:, None] / waits).argmax(axis=2) if at else waits[:, :1].argmin(axis=2)
            after = distances(x[drawn], x)
            np.minimum(d2[:, None], after, out=after)
            best = np.arange(count), after.sum(axis=2).argmin(axis=1)
            means[:, at], d2 = x[drawn[best]], after[best]
        return means
