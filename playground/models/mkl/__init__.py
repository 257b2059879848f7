"""Multiple kernel learning."""

from playground.models.mkl.display import MKLDisplay
from playground.models.mkl.model import MKL

MODELS = {MKL: MKLDisplay}
