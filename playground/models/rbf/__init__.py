"""Regression on radial basis functions."""

from playground.models.display import FitsOwnDisplay
from playground.models.rbf.model import RBFRegression

MODELS = {RBFRegression: FitsOwnDisplay}
