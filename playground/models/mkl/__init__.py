"""Multiple kernel learning."""

from playground.models.display import FitsOwnDisplay
from playground.models.mkl.model import MKL

MODELS = {MKL: FitsOwnDisplay}
