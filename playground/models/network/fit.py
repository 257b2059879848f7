"""A network after some epochs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array, Floats, Ints, batches, grid_nodes
from playground.core.data.scaler import Scaler
from playground.models.contract import Fit
from playground.models.network.algorithm import Layer, forward
from playground.models.posteriors import Posterior, finite

_BLOCK, _FEW_NODES = 4, 10_000


def single(values: Array) -> Array:
    return np.ascontiguousarray(values, np.float32)


def _change(grid: Array) -> Array:
    """The range of the values at each node and its eight neighbours."""
    padded = np.pad(grid, 1, "edge")
    ends = []
    for extreme in (np.maximum, np.minimum):
        rows = extreme(extreme(padded[:-2], padded[1:-1]), padded[2:])
        ends.append(extreme(extreme(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:]))
    return ends[0] - ends[1]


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

    def _batches(self, count: int) -> Iterator[slice]:
        """Small enough for the processor's cache."""
        return batches(count, 8 * max(max(w.shape) for w, _ in self.layers))

    def outputs(self, inputs: Floats) -> Floats:
        found = np.empty((len(self.layers[-1][0]), len(inputs)))
        for rows in self._batches(len(inputs)):
            found[:, rows] = self.responses(inputs[rows])[-1]
        return found


@dataclass(frozen=True, eq=False, kw_only=True)
class ClassesFit(NetworkFit, Posterior):
    def activations(self, inputs: Floats) -> Floats:
        return finite(self.outputs(inputs))

    def activation_grid(self, xs: Floats, ys: Floats) -> Floats:
        """In single precision, where tanh is many times faster. It only shades and guides."""
        layers = [(single(w), single(b)) for w, b in self.layers]
        x = single(self.scaler.apply(grid_nodes(xs, ys)).clip(-1e20, 1e20).T)
        parts = [forward(layers, self.activation, x[:, at])[-1] for at in self._batches(x.shape[1])]
        return finite(np.hstack(parts).astype(float)).reshape(-1, len(ys), len(xs))

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        """On a fine grid, a block that is far from any boundary is judged by its middle."""
        if len(xs) * len(ys) <= _FEW_NODES:
            return Fit.regions(self, xs, ys)
        middles = (np.pad(nodes, (0, _BLOCK), "edge")[_BLOCK // 2 :: _BLOCK] for nodes in (xs, ys))
        a = self.activation_grid(*middles)
        coarse = self.decide(a)
        best, second = a[0], np.full_like(a[0], -np.inf)
        for other in a[1:]:
            best, second = np.maximum(best, other), np.maximum(second, np.minimum(best, other))
        lead = best - second
        # A lead that changes by as much as its own size may vanish between two middles.
        unsure = (_change(coarse) > 0) | (lead < _change(lead) / 2 + 1e-4)
        found, doubted = (
            blocks.repeat(_BLOCK, 1)[:, : len(xs)].repeat(_BLOCK, 0)[: len(ys)]
            for blocks in (coarse, unsure)
        )
        rows, columns = np.divmod(np.flatnonzero(doubted), len(xs))
        found[rows, columns] = self.predict(np.column_stack([xs[columns], ys[rows]]))
        return found


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveFit(NetworkFit):
    mean: float  # of the targets
    spread: float

    def predict(self, inputs: Floats) -> Floats:
        return self.mean + self.spread * self.outputs(inputs)[0]
