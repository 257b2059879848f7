"""One half-step of EM."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats, Ints, batches
from playground.core.caching import cached_property
from playground.core.data.scaler import Scaler
from playground.models.capabilities import Density, HandleFit, SoftClusters, log_volume
from playground.models.classifiers import winners
from playground.models.codebooks import Codebook
from playground.models.mixture.algorithm import expect
from playground.numerics.gaussians import Gaussian
from playground.numerics.mixtures import Components, log_joint

_FARTHEST = 1e100  # beyond it squares overflow, and the same component wins anyway
_NO_SPREAD = 1e-6  # a variance, where the inputs' own is 1


def flat_directions(mixture: Components) -> Ints:
    """For each component, in how many directions only the floor keeps it from vanishing."""
    vanishing = mixture.unbounded < np.minimum(mixture.variances, _NO_SPREAD)
    return np.asarray(vanishing.sum(axis=-1))


@dataclass(frozen=True, eq=False)
class MixtureFit(Codebook, Density, SoftClusters, HandleFit):
    """Step 0 is the start. Odd steps are E, and even steps are M."""

    units: Scaler  # from the problem's inputs to those of unit size, which EM works on
    path: tuple[Components, ...]  # the start, then the mixture after each M of the whole run
    log_likelihoods: Floats  # of each of those, in the data's own units
    step: int

    @property
    def mixture(self) -> Components:
        return self.path[self.step // 2]

    @property
    def log_likelihood(self) -> float:
        return float(self.log_likelihoods[self.step // 2])

    @property
    def finished(self) -> bool:
        return self.step == 2 * len(self.path) - 1

    @property
    def collapsed(self) -> Ints:
        return np.flatnonzero(flat_directions(self.mixture))

    @cached_property
    def gaussians(self) -> list[Gaussian]:
        """In the units of the problem's inputs."""
        assert self.units.spread is not None
        each = (self.mixture[c] for c in range(len(self.mixture.weights)))
        return [
            Gaussian(self.units.undo(c.means), self.units.spread, c.axes, np.sqrt(c.variances))
            for c in each
        ]

    def _near(self, inputs: Floats) -> Floats:
        return self.units.apply(inputs).clip(-_FARTHEST, _FARTHEST)

    def _likeliest(self, inputs: Floats, mixture: Components) -> Ints:
        found = np.empty(len(inputs), int)
        for rows in batches(len(inputs), max(mixture.means.shape)):
            found[rows] = log_joint(self._near(inputs[rows]), mixture).argmax(axis=0)
        return found

    @property
    def _at_last_e(self) -> Components:
        """M moves the components, but leaves each point with the responsibilities that it had."""
        return self.path[max(0, self.step - 1) // 2]

    def predict(self, inputs: Floats) -> Ints:
        return self._likeliest(inputs, self.mixture)

    def encode(self, inputs: Floats) -> Ints:
        return self._likeliest(inputs, self._at_last_e)

    def responsibilities(self, inputs: Floats) -> Floats:
        return expect(self._near(inputs), self.mixture)[0]

    def fitted_responsibilities(self, inputs: Floats) -> Floats:
        return expect(self._near(inputs), self._at_last_e)[0]

    def losses(self, inputs: Floats) -> Floats:
        return log_volume(self.units) - expect(self.units.apply(inputs), self.mixture)[1]

    def fitted(self, inputs: Floats) -> tuple[Ints, Floats]:
        return self.encode(inputs), self.losses(inputs)

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        grid = np.empty((len(ys), len(xs)), np.int16)
        parts = list(zip(self.gaussians, np.log(self.mixture.weights), strict=True))
        for rows in batches(len(ys), 8 * len(xs)):  # bands that fit the processor's cache
            grid[rows] = winners(g.log_density_grid(xs, ys[rows]) + prior for g, prior in parts)
        return grid

    def codebook(self) -> Floats:
        return self.units.undo(self.mixture.means)

    def handles(self) -> Floats:
        return self.codebook()
