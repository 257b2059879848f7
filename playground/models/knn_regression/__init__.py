"""k nearest neighbours, for numbers."""

from playground.models.knn_regression.display import KNNRegressionDisplay
from playground.models.knn_regression.model import KNNRegression

MODELS = {KNNRegression: KNNRegressionDisplay}
