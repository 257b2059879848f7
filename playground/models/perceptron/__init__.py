"""The kernel perceptron."""

from playground.models.perceptron.display import PerceptronDisplay
from playground.models.perceptron.model import Perceptron

MODELS = {Perceptron: PerceptronDisplay}
