"""Random forests, for classes and curves."""

from playground.models.forest.display import ForestDisplay
from playground.models.forest.model import Forest, RegressionForest

MODELS = {Forest: ForestDisplay, RegressionForest: ForestDisplay}
