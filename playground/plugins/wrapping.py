"""Guards a plug-in that is not a short class: an estimator, or a Model with the full contract."""

import copy
import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from playground.core.messages import tr
from playground.core.task import Task
from playground.models import Fit, Model, ModelDisplay, Problem, Run, SharedSweep
from playground.plugins.checks import MOST_CLUSTERS, Checks
from playground.plugins.guard import Guard

# The engine calls these on workers. The others are quick, and are also called on the GUI thread.
_OF_MODELS = "check", "predict_for", "leave_one_out"
_OF_FITS = "predict", "regions", "scores", "score_grid", "activations", "losses", "fitted"
_OF_DISPLAYS = "marks", "diagram", "details", "summary", "explain"


def _guarded(function: Callable[..., Any], guard: Guard) -> Callable[..., Any]:
    def method(self: object, *args: Any, **options: Any) -> Any:
        arrays = (arg.inputs if isinstance(arg, Problem) else arg for arg in args)
        size = sum(getattr(array, "size", 0) for array in arrays)
        return guard.run(lambda: function(self, *args, **options), size)

    return method


def _subclass(kind: type, guard: Guard, names: tuple[str, ...], **own: Callable[..., Any]) -> Any:
    methods = {name: getattr(kind, name) for name in names if hasattr(kind, name)} | own
    guarded = {name: _guarded(method, guard) for name, method in methods.items()}
    return type(kind.__name__, (kind,), guarded)


def guarded_display(display: type[ModelDisplay[Any, Any]], guard: Guard) -> Any:
    return display if display is ModelDisplay else _subclass(display, guard, _OF_DISPLAYS)


def guarded_model(kind: Any, guard: Guard) -> type[Model]:
    fit_types: dict[type, type] = {}

    def guarded_fit(fit: Any, function: Callable[..., Any]) -> Any:
        if not isinstance(fit, kind.fit_type):
            wrong = tr(
                "{function} must return a {type}.",
                function=function.__name__,
                type=kind.fit_type.__name__,
            )
            raise guard.mistake(wrong, guard.source.result_of(function))
        if type(fit) not in fit_types.values():
            if type(fit) not in fit_types:
                fit_types[type(fit)] = _fit_type(type(fit), kind, guard)
            fit = copy.copy(fit)
            object.__setattr__(fit, "__class__", fit_types[type(fit)])
        return fit

    def learn(self: Model, problem: Problem) -> Fit:
        return guarded_fit(kind.learn(self, problem), kind.learn)

    def run(self: Model, problem: Problem) -> Run:
        own = kind.run(self, problem)
        return replace(own, at=lambda step: guard.run(lambda: guarded_fit(own.at(step), kind.run)))

    def draft(self: Model, problem: Problem, earlier: Fit) -> Fit | None:
        fit = kind.draft(self, problem, earlier)
        return fit and guarded_fit(fit, kind.draft)

    own = {method.__name__: method for method in (learn, run, draft)}
    offered = {name: f for name, f in own.items() if inspect.isfunction(getattr(kind, name, None))}
    if kind.offers(SharedSweep) and kind.takes_many():  # else each `predict_for` has its own time
        offered["predict_for_each"] = kind.predict_for_each
    return _subclass(kind, guard, _OF_MODELS, **offered)


def _fit_type(plain: Any, kind: type[Model], guard: Guard) -> type:
    if own_predict := getattr(getattr(kind, "template", None), "predict", None):  # an estimator's
        guard = replace(guard, place=guard.source.result_of(own_predict) or guard.place)

    def predict(self: Any, inputs: Any) -> Any:
        result, checks = plain.predict(self, inputs), Checks(guard, plain.predict)
        least = -1 if kind.task is Task.CLUSTERING else 0  # −1: in no cluster
        allowed = getattr(self, "classes", np.arange(least, MOST_CLUSTERS))
        return checks.predictions(result, len(inputs), kind.task, allowed)

    def scores(self: Any, inputs: Any) -> Any:
        result, shape = plain.scores(self, inputs), (len(self.classes), len(inputs))
        if np.shape(result) != shape or np.isnan(result).any():  # an infinite score is in order
            Checks(guard, plain.scores).numbers(result, shape)
        return result

    own = {"predict": predict} | ({"scores": scores} if hasattr(plain, "scores") else {})
    return _subclass(plain, guard, _OF_FITS, **own)
