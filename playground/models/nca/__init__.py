"""Neighbourhood components analysis."""

from playground.models.display import FitsOwnDisplay
from playground.models.nca.model import NCA

MODELS = {NCA: FitsOwnDisplay}
