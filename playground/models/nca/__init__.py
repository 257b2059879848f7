"""Neighbourhood components analysis."""

from playground.models.nca.display import NCADisplay
from playground.models.nca.model import NCA

MODELS = {NCA: NCADisplay}
