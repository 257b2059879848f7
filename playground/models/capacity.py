"""The capability of models that grow by one weight at a time."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from playground.core.arrays import Array, Floats
from playground.models.contract import Model, Problem


class Growing(Model):
    """It has an intercept, and a setting that counts its other weights."""

    size: ClassVar[str]  # that setting
    # Its slider ends a little past so many weights for each training point.
    weights_per_point: ClassVar[float] = 1.0

    @abstractmethod
    def predict_for_sizes(self, sizes: Sequence[int], problem: Problem, queries: Array) -> Floats:
        """The predictions, sizes × queries. Where they are NaN, the engine fits the plain way."""
