"""Decision trees, for classes and curves."""

from playground.models.tree.display import TreeDisplay
from playground.models.tree.model import DecisionTree, RegressionTree

MODELS = {DecisionTree: TreeDisplay, RegressionTree: TreeDisplay}
