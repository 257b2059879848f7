"""Hyperparameters that are given as Python's containers."""

from collections.abc import Mapping, Set
from typing import Any

import numpy as np

from playground.api.inputs import Inputs
from playground.api.values import is_labelled, is_pandas, numbers
from playground.core.arrays import Array
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.params import Places, Shares
from playground.core.text import listed
from playground.models import Model


def plain_settings(
    model: Model, given: Mapping[str, Any], inputs: Inputs, labels: Array | None
) -> dict[str, Any]:
    """As the settings' own checks take them. Iterating over a dict would give them its keys."""
    plain = {}
    for name, value in given.items():
        param = model.params().get(name)
        if isinstance(param, Shares) and is_labelled(value) and labels is not None:
            value = numbers(_in_class_order(name, value, labels), name)
        elif is_labelled(value) or isinstance(value, Set):
            model.resolve(name)  # an unknown name is the first thing to mend
            shares = tr_later("{name} takes a list in the classes' order or a dict, not a {type}.")
            other = tr_later("{name} cannot be a {type}.")
            text = shares if isinstance(param, Shares) else other
            raise PlaygroundError(tr(text, name=name, type=type(value).__name__))
        elif isinstance(param, Places) and is_pandas(value, "DataFrame"):
            value = inputs.encode(value, name)
        elif np.ma.isMaskedArray(value) or isinstance(value, np.complexfloating):
            value = numbers(value, name)
        elif isinstance(param, Shares | Places) and isinstance(value, np.ndarray | list | tuple):
            value = numbers(value, name).tolist()
        plain[name] = value
    return plain


def _in_class_order(name: str, weights: Any, labels: Array) -> list[Any]:
    given, known = dict(weights.items()), labels.tolist()
    if len(given) < len(weights):
        raise PlaygroundError(tr("{name} has a label twice.", name=name))
    unknown = tr_later("{name} has {labels}, which y does not. The labels in y are {known}.")
    lacking = tr_later("{name} has no weight for {labels}. The labels in y are {known}.")
    for text, these, among in ((unknown, given, known), (lacking, known, given)):
        if odd := [repr(label) for label in these if label not in among]:
            names = {"labels": listed(odd), "known": listed(map(repr, known))}
            raise PlaygroundError(tr(text, name=name, **names))
    return [given[label] for label in known]
