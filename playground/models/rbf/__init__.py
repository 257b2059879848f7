"""Regression on radial basis functions."""

from playground.models.rbf.display import RBFDisplay
from playground.models.rbf.model import RBFRegression

MODELS = {RBFRegression: RBFDisplay}
