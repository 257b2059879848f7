"""The Gaussian mixture."""

from playground.models.mixture.display import MixtureDisplay
from playground.models.mixture.model import Mixture

MODELS = {Mixture: MixtureDisplay}
