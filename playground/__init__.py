"""ML Playground. `playground.fit` fits any of its models from Python, and loads no Qt."""

from playground.api import Fitted, fit, load_sample, show
from playground.core.errors import PlaygroundError
from playground.plugins import Classifier, Clusterer, Regressor, choice, load_plugin, slider

__all__ = [
    "Classifier",
    "Clusterer",
    "Fitted",
    "PlaygroundError",
    "Regressor",
    "choice",
    "fit",
    "load_plugin",
    "load_sample",
    "show",
    "slider",
]
