"""k nearest neighbours."""

from playground.models.display import FitsOwnDisplay
from playground.models.knn.model import KNN

MODELS = {KNN: FitsOwnDisplay}
