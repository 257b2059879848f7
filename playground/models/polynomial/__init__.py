"""Polynomial regression."""

from playground.models.polynomial.display import PolynomialDisplay
from playground.models.polynomial.model import Polynomial

MODELS = {Polynomial: PolynomialDisplay}
