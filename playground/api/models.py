"""The `model` argument: a name, or a scikit-learn estimator."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.text import listed, quoted
from playground.models import Model
from playground.models.estimators import is_estimator, model_of_estimator
from playground.models.estimators.adapting import copy_of
from playground.plugins import requested_model


class Chosen(NamedTuple):
    kind: type[Model]
    settings: Mapping[str, Any]
    seed: int


def model_of(model: Any, settings: Mapping[str, Any], seed: int | None) -> Chosen:
    if isinstance(model, str):
        kind = requested_model(model)
        return Chosen(kind, settings, 0 if seed is None else seed)
    if not is_estimator(model):
        text = tr_later("The model must be a name or a scikit-learn estimator, not a {type}.")
        raise PlaygroundError(tr(text, type=type(model).__name__))
    estimator = copy_of(model)
    for name, value in settings.items():
        own = copy_of(value) if is_estimator(value) else value
        estimator.set_params(**{_path(estimator, name): own})
    every = estimator.get_params()
    states = {p: every[p] for p in _named(every, "random_state") if every[p] is not None}
    # Its own seed becomes the experiment's, which is saved. One that is given takes its place.
    if seed is None and len(set(states.values())) == 1:
        seed = next((int(s) for s in states.values() if isinstance(s, int | np.integer)), None)
    if seed is not None:
        estimator.set_params(**dict.fromkeys(states))
    return Chosen(model_of_estimator(estimator), {}, 0 if seed is None else seed)


def _named(paths: Mapping[str, Any], name: str) -> list[str]:
    return [path for path in paths if f"__{path}".endswith(f"__{name}")]


def _path(estimator: Any, name: str) -> str:
    """`C` will do for `svc__C`."""
    every = estimator.get_params()
    matches = [name] if name in every else _named(every, name)
    if len(matches) != 1:
        several = tr_later("{name} could mean several settings. Choose from {others}.")
        unknown = tr_later("{name} is not a setting here. Choose from {others}.")
        others = listed(matches or every, 30)
        raise PlaygroundError(tr(several if matches else unknown, name=quoted(name), others=others))
    return matches[0]
