"""What the user has made by hand. It is saved with the experiment, field by field."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from playground.core.errors import PlaygroundError
from playground.core.messages import tr

MOST_KNOTS = 5000
_MOST_WEIGHTS = 10_000
_LARGEST = 1e150  # so that a product of two is finite


@dataclass(frozen=True)
class Guess:
    """Weights for a basis model, a line between two classes, or a freehand curve."""

    kind: Literal["weights", "boundary", "curve"]
    model: str = ""  # the name of the model whose weights these are
    weights: tuple[float, ...] = ()
    # Two points of the boundary, or the curve's knots from left to right, in the data's units.
    points: tuple[tuple[float, float], ...] = ()
    # The classes to the left and to the right, looking from the boundary's first point.
    sides: tuple[int, int] = (0, 1)
    revealed: bool = False  # whether the user has asked for the curve's test error

    def __post_init__(self) -> None:
        numbers = [*self.weights, *(value for point in self.points for value in point)]
        if not all(abs(value) <= _LARGEST for value in numbers):
            raise PlaygroundError(tr("The numbers of a fit by hand are too large to compute with."))
        if not self._is_whole():
            raise PlaygroundError(tr("The parts of a fit by hand do not go together."))

    def _is_whole(self) -> bool:
        if self.kind == "weights":
            return 0 < len(self.weights) <= _MOST_WEIGHTS
        if self.kind == "boundary":
            two_classes = 0 <= min(self.sides) < max(self.sides)
            return two_classes and len(self.points) == len(set(self.points)) == 2
        ordered = all(left[0] < right[0] for left, right in pairwise(self.points))
        return self.kind == "curve" and ordered and len(self.points) <= MOST_KNOTS
