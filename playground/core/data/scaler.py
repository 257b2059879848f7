"""Standardising: the map between the data's own units and the units that a model sees."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from playground.core.arrays import Array, Floats


@dataclass(frozen=True, eq=False)
class Scaler:
    """z = (x − mean) / spread. Made with no arguments, it changes nothing."""

    mean: Floats | None = None
    spread: Floats | None = None

    @classmethod
    def of(cls, inputs: Floats) -> Self:
        # A constant column's computed spread is rounding noise, and must not be blown up.
        reach = np.ptp(inputs, axis=0)
        varies = reach > 0
        reach[~varies] = 1.0  # dividing by it keeps the squares of tiny numbers from vanishing
        return cls(inputs.mean(axis=0), np.where(varies, (inputs / reach).std(axis=0) * reach, 1.0))

    def apply(self, inputs: Array) -> Array:
        if self.mean is None or self.spread is None:
            return inputs
        return (inputs - self.mean) / self.spread

    def apply_to_axis(self, values: Floats, axis: int) -> Floats:
        if self.mean is None or self.spread is None or axis >= len(self.mean):
            return values
        return (values - self.mean[axis]) / self.spread[axis]

    def undo(self, points: Floats) -> Floats:
        """Back to the data's units. A regression's target, after the inputs, stays as it is."""
        if self.mean is None or self.spread is None:
            return points
        restored, inputs = points.copy(), len(self.mean)
        restored[..., :inputs] = points[..., :inputs] * self.spread + self.mean
        return restored
