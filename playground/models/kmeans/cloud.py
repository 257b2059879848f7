"""The two sums that k-means spends its time on: distances to centres, and means of clusters."""

import numpy as np

from playground.core.arrays import Floats, Ints, batches, squared_distances

_FEW_COLUMNS = 8


def cloud_of(x: Floats) -> "Cloud":
    return Cloud(x) if x.shape[1] <= _FEW_COLUMNS else WideCloud(x)


class Cloud:
    """Points x, N × D."""

    def __init__(self, x: Floats) -> None:
        self.x = np.asfortranarray(x)  # the sums run along columns
        self._each = np.arange(len(x))

    def distances(self, centres: Floats, rows: slice = slice(None)) -> Floats:
        """Squared, with one row for each centre."""
        return squared_distances(centres, self.x[rows])

    def assign(self, centres: Floats, z: Ints | None = None) -> tuple[Ints, Floats, float]:
        """Each point's nearest centre and squared distance to it, and J with the clusters z."""
        nearest, least, cost = np.empty(len(self.x), int), np.empty(len(self.x)), 0.0
        countdown = np.arange(len(centres), 0, -1, dtype=np.int16)[:, None]
        for rows in batches(len(self.x), len(centres)):
            distances = self.distances(centres, rows)
            least[rows] = lowest = distances.min(axis=0)
            # Its first nearest centre, counted from the end: several times faster than argmin.
            nearest[rows] = len(centres) - ((distances == lowest) * countdown).max(
                axis=0, initial=1
            )
            if z is not None:
                count = distances.shape[1]
                cost += distances.take(z[rows] * count + self._each[:count]).sum()
        return nearest, least, cost

    def means(self, z: Ints, sizes: Ints) -> Floats:
        # Averaging offsets from a member keeps the mean of coincident points exactly on them.
        member = np.zeros(len(sizes), int)
        member[z] = self._each
        centres = self.x[member]
        for axis, column in enumerate(self.x.T):
            offsets = column - centres[:, axis].take(z)
            centres[:, axis] += np.bincount(z, offsets, len(sizes)) / np.maximum(sizes, 1)
        return centres


class WideCloud(Cloud):
    """With many columns, both sums are matrix products."""

    def __init__(self, x: Floats) -> None:
        self.x, self._origin = x, x[0] if len(x) else np.zeros(x.shape[1])
        self._each = np.arange(len(x))
        self._offsets = np.subtract(x, self._origin, order="C")
        self._squares = np.einsum("ij,ij->i", self._offsets, self._offsets)

    def distances(self, centres: Floats, rows: slice = slice(None)) -> Floats:
        offsets = centres - self._origin
        sizes = np.square(offsets).sum(axis=1)[:, None] + self._squares[rows]
        distances = sizes - 2 * (self._offsets[rows] @ offsets.T).T
        # Where nearly all digits have cancelled, differences get them back.
        for centre, found, close in zip(centres, distances, distances < 1e-5 * sizes, strict=True):
            found[close] = np.square(self.x[rows][close] - centre).sum(axis=1)
        return distances

    def means(self, z: Ints, sizes: Ints) -> Floats:
        from scipy.sparse import csc_array  # slow to import

        members = csc_array((np.ones(len(z)), z, np.arange(len(z) + 1)), (len(sizes), len(z)))
        return self._origin + members @ self._offsets / np.maximum(sizes, 1)[:, None]
