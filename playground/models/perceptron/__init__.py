"""The kernel perceptron."""

from playground.models.display import FitsOwnDisplay
from playground.models.perceptron.model import Perceptron

MODELS = {Perceptron: FitsOwnDisplay}
