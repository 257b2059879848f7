"""Models from outside the app. See docs/plugins.md."""

from playground.models import is_built_in
from playground.plugins.guard import NeverReturned
from playground.plugins.loading import (
    Plugin,
    install,
    installed_plugins,
    is_loaded,
    load_plugin,
    read_file,
    requested_model,
)
from playground.plugins.missing import (
    MissingModel,
    carried_over,
    current,
    model_or_missing,
    restored_model,
    task_of,
)
from playground.plugins.simple import Classifier, Clusterer, Regressor, choice, slider
from playground.plugins.source import file_of, source_of
from playground.plugins.templates import template

__all__ = [
    "Classifier",
    "Clusterer",
    "MissingModel",
    "NeverReturned",
    "Plugin",
    "Regressor",
    "carried_over",
    "choice",
    "current",
    "file_of",
    "install",
    "installed_plugins",
    "is_built_in",
    "is_loaded",
    "load_plugin",
    "model_or_missing",
    "read_file",
    "requested_model",
    "restored_model",
    "slider",
    "source_of",
    "task_of",
    "template",
]
