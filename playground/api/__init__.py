"""The Python interface."""

from playground.api.fitted import Fitted
from playground.api.fitting import fit, show
from playground.api.samples import load_sample

__all__ = ["Fitted", "fit", "load_sample", "show"]
