"""Small neural networks."""

from playground.models.network.display import ClassesDisplay, CurveDisplay
from playground.models.network.model import NetworkClassifier, NetworkRegression

MODELS = {NetworkClassifier: ClassesDisplay, NetworkRegression: CurveDisplay}
