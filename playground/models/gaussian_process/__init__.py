"""Gaussian process regression."""

from playground.models.gaussian_process.display import GaussianProcessDisplay
from playground.models.gaussian_process.model import GaussianProcess

MODELS = {GaussianProcess: GaussianProcessDisplay}
