"""ML Playground. `playground.fit` fits any of its models from Python, and loads no Qt."""

from playground.api import Fitted, fit, load_sample, show
from playground.core.errors import PlaygroundError

__all__ = ["Fitted", "PlaygroundError", "fit", "load_sample", "show"]
