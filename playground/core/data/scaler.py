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
        reach = inputs.max(axis=0).astype(float) - inputs.min(axis=0)
        varies = reach > 0
        reach[~varies] = 1.0  # dividing by it keeps the squares of tiny numbers from vanishing
        parts = [slice(at, at + 64) for at in range(0, len(reach), 64)]  # never all copied at once
        spread = np.concatenate([(inputs[:, part] / reach[part]).std(axis=0) for part in parts])
        return cls(inputs.mean(axis=0, dtype=float), np.where(varies, spread * reach, 1.0))

    def apply(self, inputs: Array) -> Array:
        if self.mean is None or self.spread is None:
            return inputs
        scaled = inputs - self.mean
        scaled /= self.spread
        return scaled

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
