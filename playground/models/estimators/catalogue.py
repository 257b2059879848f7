"""scikit-learn's own estimators, by name."""

from functools import cache
from importlib.util import find_spec
from typing import Any

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.task import Task
from playground.core.text import quoted
from playground.models.contract import Model
from playground.models.estimators.adapting import copy_of, description, model_of_estimator, task_of
from playground.models.estimators.calling import calling
from playground.models.estimators.model import PREFIX
from playground.models.registry import all_models, register

# These need several targets, an inner estimator or a table of another kind than points.
_UNSUITED = "MultiTask", "FeatureAgglomeration", "SelfTraining", "Frozen", "PLSSVD"


def installed() -> bool:
    return find_spec("sklearn") is not None


@cache
def _classes() -> dict[str, Any]:
    if not installed():
        raise PlaygroundError(tr("scikit-learn is not installed. Add it with pip."))
    from sklearn.utils import all_estimators

    return dict(all_estimators())


def estimators_for(task: Task) -> dict[str, str]:
    """Those that need no arguments, each with its description. The first call is slow."""
    return {name: description(_classes()[name]) for name, own in _tasks().items() if own is task}


@cache
def _tasks() -> dict[str, Task | None]:
    classes, found = _classes(), {}
    from sklearn.utils import get_tags

    for name, kind in classes.items():
        try:
            with calling(None):
                estimator = copy_of(kind)
                task, needs_y = task_of(estimator), get_tags(estimator).target_tags.required
        except PlaygroundError:
            continue
        projects = "n_components" in estimator.get_params() and not needs_y
        if not name.startswith(_UNSUITED) and (task is not Task.PROJECTION or projects):
            found[name] = task
    return found


def estimator_named(name: str) -> type[Model]:
    """Its model, registered. The name is only ever looked up in scikit-learn's own list."""
    name = name.removeprefix(PREFIX)
    if known := [kind for kind in all_models() if kind.name == PREFIX + name]:
        return known[0]
    if name not in _classes():
        raise PlaygroundError(tr("scikit-learn has no estimator {name}.", name=quoted(name)))
    kind = model_of_estimator(_classes()[name], PREFIX + name)
    register(kind, kind.display_type)
    return kind
