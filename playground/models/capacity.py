"""The capabilities of models that grow by one part at a time."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from playground.core.arrays import Array, Floats
from playground.models.contract import Model, Problem


class Nested(Model):
    """A setting counts its parts, and the fits with fewer parts come with the largest."""

    size: ClassVar[str]  # that setting

    @abstractmethod
    def predict_for_sizes(self, sizes: Sequence[int], problem: Problem, queries: Array) -> Floats:
        """The predictions, sizes × queries. Where they are NaN, the engine fits the plain way."""


class Growing(Nested):
    """It has an intercept, and its size counts its other weights."""

    # Its slider ends a little past so many weights for each training point.
    weights_per_point: ClassVar[float] = 1.0
