"""k-means."""

from playground.models.kmeans.display import KMeansDisplay
from playground.models.kmeans.model import KMeans

MODELS = {KMeans: KMeansDisplay}
