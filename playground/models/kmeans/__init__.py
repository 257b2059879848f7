"""k-means."""

from playground.models.display import FitsOwnDisplay
from playground.models.kmeans.model import KMeans

MODELS = {KMeans: FitsOwnDisplay}
