"""The models that the app knows, by name. The first of each task is its default."""

import inspect
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from threading import RLock
from typing import Any

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.task import Task
from playground.core.text import listed, quoted
from playground.models.capabilities import Unsupervised
from playground.models.contract import Model
from playground.models.display import ModelDisplay

# In the order that they are offered. Each is imported when it is first wanted.
FAMILIES = (
    "polynomial",
    "rbf",
    "kernel_ridge",
    "gaussian_process",
    "knn_regression",
    "knn",
    "nca",
    "perceptron",
    "svm",
    "mkl",
    "bayes",
    "logistic",
    "tree",
    "forest",
    "network",
    "kmeans",
    "mixture",
    "pca",
    "ranker",
)
Displays = dict[type[Model], type[ModelDisplay[Any, Any]]]

_registered: Displays = {}
# Families import each other's modules, so two threads that imported at once could deadlock.
_importing = RLock()


@cache
def import_family(name: str) -> Displays:
    with _importing:
        return import_module(f"playground.models.{name}").MODELS


def _own_family(kind: type) -> Displays:
    package, _, name = kind.__module__.rpartition(".")[0].rpartition(".")
    return import_family(name) if package == __package__ and name in FAMILIES else {}


def _each_model(families: Iterable[str] = FAMILIES) -> Iterator[type[Model]]:
    for name in families:
        yield from import_family(name)
    yield from list(_registered)  # a plug-in may come or go while a worker reads them


def register(kind: type[Model], display: type[ModelDisplay[Any, Any]] = ModelDisplay) -> None:
    if find_model(kind.name):
        raise TypeError(f"A model called {kind.name!r} is registered already.")
    if not kind.task.supervised and not kind.offers(Unsupervised):
        raise TypeError(f"{kind.__name__} has no targets, so its fit_type must be Unsupervised.")
    _registered[kind] = display


def unregister(kind: type[Model]) -> None:
    del _registered[kind]


def is_built_in(kind: type[Model]) -> bool:
    return kind in _own_family(kind)


def all_models() -> list[type[Model]]:
    return list(_each_model())


def models_for(task: Task) -> list[type[Model]]:
    return [kind for kind in all_models() if kind.task is task]


def first_model(task: Task) -> type[Model]:
    return next(kind for kind in _each_model() if kind.task is task)


def model_names() -> str:
    names = [kind.name for kind in all_models()]
    return listed(names, most=len(names))


def find_model(name: str) -> type[Model] | None:
    """Most are named after their family, and then no other is imported."""
    likeliest = sorted(FAMILIES, key=lambda own: own.replace("_", "-") not in name)
    return next((kind for kind in _each_model(likeliest) if kind.name == name), None)


def model_named(name: str) -> type[Model]:
    if kind := find_model(name):
        return kind
    raise PlaygroundError(
        tr("There is no model {name}. The models are {all}.", name=quoted(name), all=model_names())
    )


def algorithm_source(kind: type[Model]) -> tuple[str, str]:
    """The name and the text of the algorithm.py beside the model, or else of its own file."""
    try:
        own = Path(inspect.getfile(getattr(kind, "source_type", kind)))
        path = beside if (beside := own.with_name("algorithm.py")).exists() else own
        return f"{path.parent.name}/{path.name}", path.read_text("utf-8")
    except (TypeError, OSError):  # it was defined in a notebook
        return kind.name, tr("# It has no source file.")


def display_of(model: Model) -> type[ModelDisplay[Any, Any]]:
    """A subclass of a registered model is shown as that one is."""
    for kind in type(model).mro():
        if display := _registered.get(kind) or _own_family(kind).get(kind):
            return display
    return getattr(model, "display_type", ModelDisplay)
