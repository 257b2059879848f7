"""Polynomial regression."""

from playground.models.display import FitsOwnDisplay
from playground.models.polynomial.model import Polynomial

MODELS = {Polynomial: FitsOwnDisplay}
