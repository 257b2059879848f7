"""Sums over all pairs of points with unequal grades, without listing the pairs."""

import numpy as np

from playground.core.arrays import Floats, Ints, Mask

FEW = 320  # up to so many points, a table of all pairs is cheap


class Pairs:
    """The pairs (i, j) in which i has the higher grade, but fᵢ ≤ fⱼ + margin.

    Number the distinct grades in binary. Those of a pair first differ at one bit, and there the
    partners of i are a run of the points sorted by f. So a sum takes N log(grades) steps.
    """

    def __init__(self, grades: Floats, f: Floats, margin: float = 0.0) -> None:
        ranks, count = np.unique(grades, return_inverse=True)[1], len(grades)
        places = np.unique(np.concatenate([f, f + margin]), return_inverse=True)[1]
        bits = np.arange(int(ranks.max(initial=0)).bit_length())[:, None]
        # A group has the grades that agree above one bit. Each bit has groups of its own.
        groups = (bits * count + (ranks >> bits + 1)) * 2 * count
        higher = (ranks >> bits) % 2 == 1
        self._count = count
        self._high, high_keys = _sorted(higher, groups + places[:count])
        self._low, low_keys = _sorted(~higher, groups + places[count:])
        group_ends = (high_keys // (2 * count) + 1) * 2 * count
        self._lows = low_keys.searchsorted(high_keys), low_keys.searchsorted(group_ends)
        group_starts = low_keys // (2 * count) * 2 * count
        self._highs = (
            high_keys.searchsorted(group_starts),
            high_keys.searchsorted(low_keys, "right"),
        )

    def below(self, v: Floats) -> Floats:
        """For each i, Σ vⱼ over its pairs (i, j)."""
        return self._sums(v[self._low], self._lows, self._high)

    def above(self, v: Floats) -> Floats:
        """For each j, Σ vᵢ over its pairs (i, j)."""
        return self._sums(v[self._high], self._highs, self._low)

    def _sums(self, values: Floats, runs: tuple[Ints, Ints], owners: Ints) -> Floats:
        running = np.zeros(len(values) + 1)
        values.cumsum(out=running[1:])
        sums = np.bincount(owners, running[runs[1]] - running[runs[0]], self._count)
        return sums.astype(float, copy=False)


class PairTable:
    """The same pairs and sums from an N × N table, which is quicker for few points."""

    def __init__(self, grades: Floats, f: Floats, margin: float = 0.0) -> None:
        self._table = ((grades[:, None] > grades) & (f[:, None] <= f + margin)).astype(float)

    def below(self, v: Floats) -> Floats:
        return self._table @ v

    def above(self, v: Floats) -> Floats:
        return self._table.T @ v


def pairs_of(grades: Floats, f: Floats, margin: float = 0.0) -> Pairs | PairTable:
    return (PairTable if len(f) <= FEW else Pairs)(grades, f, margin)


def _sorted(chosen: Mask, keys: Ints) -> tuple[Ints, Ints]:
    """The points and the keys of the chosen entries (bits × N), in the order of the keys."""
    order = keys[chosen].argsort()
    return chosen.nonzero()[1][order], keys[chosen][order]


def pair_count(grades: Floats) -> int:
    """How many pairs have unequal grades."""
    sizes = np.unique(grades, return_counts=True)[1]
    return int(len(grades) ** 2 - sizes @ sizes) // 2


def wrong_pairs(scores: Floats, grades: Floats) -> Floats:
    """For each point, how many of a lower grade score as high or higher."""
    return pairs_of(grades, scores).below(np.ones(len(scores)))


def pair_losses(scores: Floats, grades: Floats) -> Floats:
    """Each point's wrong pairs, scaled so that their mean is the share of pairs that are wrong."""
    count = pair_count(grades)
    if count == 0 or not np.isfinite(scores).all():
        return np.full(len(scores), np.nan)
    return wrong_pairs(scores, grades) * (len(scores) / count)


def pair_error(scores: Floats, grades: Floats, fits: Ints | None = None) -> float:
    """The share of pairs that are wrong. NaN without pairs, or if a score is missing.

    `fits` says which fit gave each score. Scores of different fits are never compared.
    """
    fits = np.zeros(len(grades), int) if fits is None else fits
    order = fits.argsort(kind="stable")
    parts = np.split(order, np.flatnonzero(np.diff(fits[order])) + 1)
    count = sum(pair_count(grades[rows]) for rows in parts)
    if count == 0 or not np.isfinite(scores).all():
        return np.nan
    return float(sum(wrong_pairs(scores[rows], grades[rows]).sum() for rows in parts) / count)
