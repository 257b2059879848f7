"""The models that the app knows, by name. The first of each task is its default."""

import inspect
from pathlib import Path
from typing import Any

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.task import Task
from playground.core.text import listed, quoted
from playground.models.capabilities import Unsupervised
from playground.models.contract import Model
from playground.models.display import ModelDisplay

_displays: dict[type[Model], type[ModelDisplay[Any, Any]]] = {}


def register(kind: type[Model], display: type[ModelDisplay[Any, Any]] = ModelDisplay) -> None:
    if any(other.name == kind.name for other in _displays):
        raise TypeError(f"A model called {kind.name!r} is registered already.")
    if not kind.task.supervised and not kind.offers(Unsupervised):
        raise TypeError(f"{kind.__name__} has no targets, so its fit_type must be Unsupervised.")
    _displays[kind] = display


def unregister(kind: type[Model]) -> None:
    del _displays[kind]


def all_models() -> list[type[Model]]:
    """A copy, since a plug-in may come or go while a worker reads it."""
    return list(_displays)


def models_for(task: Task) -> list[type[Model]]:
    return [kind for kind in all_models() if kind.task is task]


def model_names() -> str:
    return listed((kind.name for kind in all_models()), most=len(_displays))


def model_named(name: str) -> type[Model]:
    for kind in all_models():
        if kind.name == name:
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
    own = getattr(model, "display_type", ModelDisplay)
    return next(filter(None, map(_displays.get, type(model).mro())), own)
