"""What a fit that predicts numbers may also do. Each is opted into by inheriting from it."""

from abc import abstractmethod

from playground.core.arrays import Array, Floats
from playground.models.contract import Fit

# A normal distribution has 95 % of its mass within so many standard deviations of its mean.
Z_95 = 1.959963984540054


class Stepwise(Fit):
    """On one input it is flat between jumps, so its curve can be drawn exactly."""

    @abstractmethod
    def jumps(self) -> Floats:
        """Every x at which the prediction may change, in any order."""


class Uncertain(Fit):
    """It says how sure it is of the curve f."""

    @abstractmethod
    def std(self, inputs: Array) -> Floats:
        """The standard deviation of f at each input, without the noise. NaN if it has none."""


class Evidence(Fit):
    """It gives its training targets a probability, which can choose between settings."""

    @abstractmethod
    def log_marginal_likelihood(self) -> float:
        """ln p(t | x). NaN if there is none."""
