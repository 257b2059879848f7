"""k nearest neighbours."""

from playground.models.knn.display import KNNDisplay
from playground.models.knn.model import KNN

MODELS = {KNN: KNNDisplay}
