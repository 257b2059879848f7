"""A network after some epochs."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats, batches, grid_nodes
from playground.core.data.scaler import Scaler
from playground.models.contract import Fit
from playground.models.network.algorithm import Layer, forward
from playground.models.posteriors import Posterior, finite


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkFit(Fit):
    layers: list[Layer]
    activation: str
    scaler: Scaler  # from the inputs to what the first layer sees
    losses: Floats  # E at the start, and after each epoch of the whole run
    epoch: int

    def responses(self, inputs: Floats) -> list[Floats]:
        """Units × points, for each layer from the scaled inputs to the outputs."""
        return forward(self.layers, self.activation, self.scaler.apply(inputs).T)

    def outputs(self, inputs: Floats) -> Floats:
        found = np.empty((len(self.layers[-1][0]), len(inputs)))
        for rows in batches(len(inputs), 8 * max(max(w.shape) for w, _ in self.layers)):
            found[:, rows] = self.responses(inputs[rows])[-1]
        return found


@dataclass(frozen=True, eq=False, kw_only=True)
class ClassesFit(NetworkFit, Posterior):
    def activations(self, inputs: Floats) -> Floats:
        return finite(self.outputs(inputs))

    def activation_grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.activations(grid_nodes(xs, ys)).reshape(-1, len(ys), len(xs))


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveFit(NetworkFit):
    mean: float  # of the targets
    spread: float

    def predict(self, inputs: Floats) -> Floats:
        return self.mean + self.spread * self.outputs(inputs)[0]
