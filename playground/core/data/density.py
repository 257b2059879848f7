"""True classes as a mixture of Gaussians, and the least error that a classifier can have on it."""

import math
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats, Ints, batches, stable_uniform
from playground.core.caching import cached_property

_EDGES = 240  # of the cells to integrate over, along each axis
_REACH = 5.0  # standard deviations, beyond which a Gaussian has no mass to speak of
_erfc = np.vectorize(math.erfc, otypes=[float])


@dataclass(frozen=True, eq=False)
class Density:
    """p(x, class) before label noise: a weighted sum of K round Gaussians, each of one class."""

    centres: Floats  # K × 2
    spreads: Floats  # K standard deviations
    labels: Ints  # K
    weights: Floats  # K, which add up to 1
    side: float = 0.0  # if given, each Gaussian is smeared evenly over a square with this side

    @cached_property
    def classes(self) -> Ints:
        return np.unique(self.labels)

    def _along(self, axis: int, at: Floats) -> Floats:
        """Each component's density along one axis, K × len(at). Its own is the product of two."""
        offsets = np.abs(at - self.centres[:, axis, None])
        spreads = self.spreads[:, None]
        if self.side:
            near, far = ((offsets + way * self.side / 2) / (spreads * 2**0.5) for way in (-1, 1))
            found: Floats = (_erfc(near) - _erfc(far)) / (2 * self.side)
        else:
            found = np.exp(-0.5 * np.square(offsets / spreads).clip(max=800))
            found /= spreads * math.sqrt(2 * math.pi)
        return np.where(found > 1e-150, found, 0.0)  # products that underflow are very slow

    def at(self, points: Floats) -> Floats:
        """Shape (classes, N)."""
        each = self._along(0, points[:, 0]) * self._along(1, points[:, 1])
        return ((self.labels == self.classes[:, None]) * self.weights) @ each

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """Shape (classes, len(ys), len(xs))."""
        across = self._along(0, xs) * self.weights[:, None]
        up = self._along(1, ys)
        return np.array([up[self.labels == c].T @ across[self.labels == c] for c in self.classes])

    def posterior(self, points: Floats, label_noise: float) -> Floats:
        """P(label | x), shape (classes, N)."""
        joint = self.at(points) + 1e-300
        return self._with_label_noise(joint / joint.sum(axis=0), label_noise)

    def bayes_error(self, label_noise: float) -> float:
        """1 − ∫ max p(x, label) dx. Label noise of up to a half changes no winner."""
        return round(1 - float(self._with_label_noise(np.array(self._accuracy), label_noise)), 6)

    def _with_label_noise(self, share: Floats, label_noise: float) -> Floats:
        """A label that is flipped goes to each of the other classes alike."""
        others = len(self.classes) - 1
        return (1 - label_noise) * share + label_noise * (1 - share) / others if others else share

    @cached_property
    def _accuracy(self) -> float:
        """By the midpoint rule."""
        xs, ys = self._edges(0), self._edges(1)
        middles = self.on_grid((xs[1:] + xs[:-1]) / 2, (ys[1:] + ys[:-1]) / 2)
        masses = middles * np.outer(np.diff(ys), np.diff(xs))
        return float(masses.max(axis=0).sum() / masses.sum())

    def _edges(self, axis: int) -> Floats:
        """Cells are narrowest where the components are, so that none is missed."""
        offsets = np.linspace(-1, 1, max(21, 20 * _EDGES // len(self.spreads)))
        reaches = _REACH * self.spreads + self.side / 2
        places = np.sort((self.centres[:, axis, None] + reaches[:, None] * offsets).ravel())
        return places[np.linspace(0, len(places) - 1, _EDGES).astype(int)]


def chosen_dabs(dabs: Floats, uniform: Floats) -> Ints:
    """For each random number, one of the dabs, all equally likely.

    Every dab bids for every point, with a hash of the two. So a new dab takes just its share of the
    points, an erased one gives up just its own, and no other point moves.
    """
    names: Ints = np.zeros(len(dabs), np.uint64)
    for column in dabs.T:
        names = _hashed(names + column.copy().view(np.uint64))
    order = names.argsort(kind="stable")
    repeats = np.arange(len(dabs)) - names[order].searchsorted(names[order])
    names[order] += repeats.astype(np.uint64)
    odd = _hashed(names) * np.uint64(2049) | np.uint64(1)
    points = (uniform * 2.0**53).astype(np.uint64)
    chosen = np.empty(len(points), int)
    for rows in batches(len(points), len(dabs)):
        chosen[rows] = (points[rows, None] * odd).argmax(axis=1)
    return chosen


def _hashed(numbers: Ints) -> Ints:
    return (stable_uniform(numbers, 0) * 2.0**53).astype(np.uint64)
