"""ML Playground. `playground.fit` fits any of its models from Python, and loads no Qt."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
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


def __getattr__(name: str) -> Any:
    """Imports on first use: the window and the commands pass through here, and need less."""
    if name in ("kernels", "models"):
        return import_module(f"playground.{name}")
    if name in __all__:
        for home in ("core.errors", "plugins", "api"):
            if hasattr(module := import_module(f"playground.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module 'playground' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]
