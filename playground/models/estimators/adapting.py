"""Makes a class of model from an estimator."""

import hashlib
import inspect
import re
import uuid
from collections import Counter
from dataclasses import make_dataclass, replace
from typing import Any
from weakref import WeakValueDictionary

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.params import Number, Param, declare
from playground.core.task import Task
from playground.core.text import shortened
from playground.models.capabilities import Randomised
from playground.models.estimators import fits
from playground.models.estimators.calling import calling
from playground.models.estimators.declaring import declaration, parameters
from playground.models.estimators.display import EstimatorDisplay
from playground.models.estimators.known import HARDLY_RANDOM, KERNELS_USING, USUAL
from playground.models.estimators.model import (
    PREFIX,
    EstimatorModel,
    classifier_fit_type,
    will_have,
)
from playground.models.estimators.params import Quantity

_IN_SIGHT = 3
_TASKS = {
    "classifier": Task.CLASSIFICATION,
    "regressor": Task.REGRESSION,
    "clusterer": Task.CLUSTERING,
    "density_estimator": Task.CLUSTERING,  # a mixture
}
_MIXINS = {
    "ClassifierMixin": Task.CLASSIFICATION,
    "RegressorMixin": Task.REGRESSION,
    "ClusterMixin": Task.CLUSTERING,
}
_FIT_TYPES: dict[Task, type[fits.EstimatorFit]] = {
    Task.REGRESSION: fits.EstimatorFit,
    Task.CLUSTERING: fits.ClusterFit,
    Task.PROJECTION: fits.ProjectionFit,
}
_TAKEN = {*dir(EstimatorModel), *dir(Randomised), "name", "title", "task", "template", "paths"}

# By token, so that a model that was pickled comes back as one of the same class.
_made: WeakValueDictionary[str, type[EstimatorModel]] = WeakValueDictionary()


def is_estimator(candidate: object) -> bool:
    """An instance or a class."""
    return all(callable(getattr(candidate, name, None)) for name in ("fit", "get_params"))


def task_of(estimator: Any) -> Task | None:
    from sklearn.utils import get_tags

    tagged = hasattr(estimator, "__sklearn_tags__")
    kind = get_tags(estimator).estimator_type if tagged else None
    task = _TASKS.get(kind or getattr(estimator, "_estimator_type", ""))
    # The tags miss a mixin that comes after BaseEstimator, as in many a textbook.
    bases = (_MIXINS.get(base.__name__) for base in type(estimator).mro())
    task = task or next(filter(None, bases), None)
    if task is None and hasattr(estimator, "fit_transform"):
        return Task.PROJECTION
    return task if will_have(estimator, "predict") or hasattr(estimator, "fit_predict") else None


def copy_of(estimator: Any) -> Any:
    """An unfitted one that is ours to change. A class gives one with its defaults."""
    from sklearn.base import clone

    try:
        return estimator() if inspect.isclass(estimator) else clone(estimator)
    except (TypeError, RuntimeError, AttributeError) as failure:
        text = tr_later("The estimator could not be made or copied: {cause}")
        raise PlaygroundError(tr(text, cause=" ".join(str(failure).split()))) from failure


def model_of_estimator(estimator: Any, name: str | None = None) -> type[EstimatorModel]:
    """For an instance or a class. The model's defaults are the estimator's present values."""
    template = copy_of(estimator)
    with calling(template):
        for part in (template, *template.get_params().values()):
            if hasattr(part, "_parameter_constraints") and not inspect.isclass(part):
                part._validate_params()
        alias = _name(template)
        kind = _kind(uuid.uuid4().hex, template, name or alias)
    kind.alias = alias
    return kind


def _kind(token: str, template: Any, name: str) -> type[EstimatorModel]:
    if (task := task_of(template)) is None:
        text = tr_later(
            "{name} is no classifier, regressor, clusterer or projection. A class of your own "
            "says which it is by inheriting from a mixin, such as ClassifierMixin."
        )
        raise PlaygroundError(tr(text, name=type(template).__name__))
    declared, in_sight = _declared(template)
    own = {path: f"{path}_" if path in _TAKEN else path for path in declared}
    random = any(
        each.name == "random_state" and type(each.owner).__name__ not in HARDLY_RANDOM
        for each in parameters(template)
    )

    def reduce(model: EstimatorModel, protocol: int) -> Any:
        if type(model) is not kind:
            return object.__reduce_ex__(model, protocol)
        return _restored, (token, template, name, model.plain())

    namespace = {
        "__module__": __name__,
        "__reduce_ex__": reduce,
        "name": name,
        "title": _title(template),
        "description": description(template),
        "task": task,
        "fit_type": _fit_type(template, task),
        "max_points": 200_000,
        "has_regions": task is not Task.CLUSTERING or hasattr(template, "predict"),
        "in_sight": tuple(own[path] for path in in_sight),
        "reseed_title": tr_later("New seed"),
        "template": template,
        "source_type": type(fits.last_step(template)),
        "paths": {setting: path for path, setting in own.items()},
        "display_type": EstimatorDisplay,
    }
    fields = [(own[path], Any, declare(value, param)) for path, (param, value) in declared.items()]
    bases = (EstimatorModel, Randomised) if random else (EstimatorModel,)
    kind = make_dataclass(
        type(template).__name__, fields, bases=bases, namespace=namespace, frozen=True
    )
    _made[token] = kind
    return kind


def _fit_type(estimator: Any, task: Task) -> type[fits.EstimatorFit]:
    if task is Task.CLASSIFICATION:  # its settings decide which kind of score it has
        return fits.LabelFit if classifier_fit_type(estimator) is fits.LabelFit else fits.ScoreFit
    is_mixture = hasattr(estimator, "predict_proba") and hasattr(estimator, "score_samples")
    # In a pipeline, its density would be that of other inputs.
    plain = not hasattr(estimator, "steps")
    return fits.MixtureFit if task is Task.CLUSTERING and is_mixture and plain else _FIT_TYPES[task]


def _restored(token: str, template: Any, name: str, settings: dict[str, Any]) -> EstimatorModel:
    return (_made.get(token) or _kind(token, template, name))(**settings)


def _declared(estimator: Any) -> tuple[dict[str, tuple[Param, Any]], list[str]]:
    """The settings by path, those that matter most first; and the paths of those in sight."""
    every = sorted(parameters(estimator), key=lambda each: each.rank)
    counts, found, in_sight, room = Counter(each.name for each in every), {}, [], _IN_SIGHT
    for each in every:
        if (pair := declaration(each, each.name if counts[each.name] == 1 else each.path)) is None:
            continue
        param, value = pair
        if isinstance(param, Number) and each.rank <= len(USUAL) and room:
            in_sight.append(each.path)
            # Those that only some kernels use take no room from the others.
            room -= not (each.name in KERNELS_USING and hasattr(each.owner, "kernel"))
        elif isinstance(param, Number):
            param = replace(param, flexibility=0)
        elif each.name == "kernel":
            in_sight.append(each.path)
        found[each.path] = param, value
    return found, in_sight


def _title(estimator: Any) -> str:
    return type(fits.last_step(estimator)).__name__


def description(estimator: Any) -> str:
    if hasattr(estimator, "steps"):
        return " → ".join(type(step).__name__ for _, step in estimator.steps)
    first = (estimator.__doc__ or "").strip().split("\n\n")[0]
    return shortened(" ".join(first.split()), 120)


def _name(estimator: Any) -> str:
    """A saved file has only this and the settings, so whatever else differs must change it."""
    kind, fixed = type(estimator), _fixed(estimator)
    bare = all(p.default is not p.empty for p in inspect.signature(kind).parameters.values())
    if bare and fixed == _fixed(kind()):
        return PREFIX + kind.__name__ if kind.__module__.startswith("sklearn.") else kind.__name__
    return f"{_title(estimator)}-{hashlib.sha256(repr(fixed).encode()).hexdigest()[:6]}"


def _fixed(estimator: Any) -> list[tuple[str, Any]]:
    """All that the values of its settings do not say."""
    found = []
    for each in parameters(estimator):
        param, _ = declaration(each, "") or (None, None)
        if isinstance(param, Quantity):
            found.append((each.path, repr((param.whole, param.layers))))
        elif param is None:
            found.append((each.path, _text(each.value)))
    return found


def _text(value: Any) -> str:
    """The parameters of nested estimators are listed by themselves."""
    if hasattr(value, "get_params"):
        return type(value).__name__
    if isinstance(value, list | tuple):
        return repr([_text(item) for item in value])
    return re.sub(r" at 0x\w+", "", repr(value))
