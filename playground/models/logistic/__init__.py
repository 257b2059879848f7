"""Logistic regression."""

from playground.models.display import FitsOwnDisplay
from playground.models.logistic.model import Logistic

MODELS = {Logistic: FitsOwnDisplay}
