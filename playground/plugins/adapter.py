"""Makes a Model of a plug-in's short class."""

import inspect
import re
import time
from dataclasses import dataclass, make_dataclass, replace
from typing import Any, ClassVar

import numpy as np

from playground.core.arrays import Array, Floats, Ints, squared_distances
from playground.core.messages import tr, tr_later
from playground.core.params import declare
from playground.core.task import Task
from playground.core.text import quoted
from playground.models import Classifier, Fit, Model, Problem, Randomised, Unsupervised
from playground.plugins import grids
from playground.plugins.checks import MOST_CLUSTERS, Checks
from playground.plugins.guard import Guard
from playground.plugins.simple import Learner, Setting

# Rows at a time: few enough for a loop in Python, or for a table of all distances.
_FIRST_BATCH, _BATCH_SECONDS, _BATCH_CELLS = 256, 0.1, 4_000_000


@dataclass(frozen=True, eq=False)
class Trained:
    """The plug-in's object, after its `fit`."""

    learner: Any
    guard: Guard
    size: int  # how many numbers it learned from
    class_count: int

    def predict(self, inputs: Floats) -> Array:
        return self._in_batches("predict", inputs)

    def predict_proba(self, inputs: Floats) -> Floats:
        return self._in_batches("predict_proba", inputs)

    def _in_batches(self, method: str, inputs: Floats) -> Array:
        if len(inputs) == 0:
            return np.empty((0, self.class_count) if method == "predict_proba" else 0, int)
        parts, start, most = [], 0, max(_BATCH_CELLS // self.size, 1)
        count = min(_FIRST_BATCH, most)
        while start < len(inputs):
            began = time.monotonic()
            parts.append(self._call(method, np.array(inputs[start : start + count], float)))
            start += count
            count = min(4 * count, most) if time.monotonic() - began < _BATCH_SECONDS else count
        return np.concatenate(parts)

    def _call(self, method: str, rows: Floats) -> Array:
        def checked() -> Array:
            function, count = getattr(self.learner, method), len(rows)
            checks, result = Checks(self.guard, function), function(rows)
            if method == "predict_proba":
                return checks.probabilities(result, count, self.class_count)
            allowed = np.arange(self.class_count or MOST_CLUSTERS)
            return checks.predictions(result, count, self.learner.task, allowed)

        return self.guard.run(checked)


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveFit(Fit):
    trained: Trained

    def predict(self, inputs: Floats) -> Floats:
        return self.trained.predict(inputs)


@dataclass(frozen=True, eq=False, kw_only=True)
class ClassFit(Classifier):
    trained: Trained

    def scores(self, inputs: Floats) -> Floats:
        """1 for the predicted class, and 0 for the others."""
        return np.eye(len(self.classes))[:, self.trained.predict(inputs)]

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        return grids.regions(self.predict, xs, ys)


@dataclass(frozen=True, eq=False, kw_only=True)
class ProbabilityFit(ClassFit):
    probabilistic: ClassVar[bool] = True

    def scores(self, inputs: Floats) -> Floats:
        return self.trained.predict_proba(inputs).T

    def predict(self, inputs: Floats) -> Ints:
        if self.threshold is None and hasattr(self.trained.learner, "predict"):
            return self.classes[self.trained.predict(inputs)]
        return super().predict(inputs)


@dataclass(frozen=True, eq=False, kw_only=True)
class ClusterFit(Unsupervised):
    trained: Trained
    clusters: Ints  # those that have training points
    means: Floats

    def predict(self, inputs: Floats) -> Ints:
        return self.trained.predict(inputs)

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        return grids.regions(self.predict, xs, ys)

    def losses(self, inputs: Floats) -> Floats:
        """To the mean of its cluster; in one without training points, to the nearest mean."""
        own = self.clusters[:, None] == self.predict(inputs)
        distances = squared_distances(self.means, inputs)
        return np.where(own | ~own.any(axis=0), distances, np.inf).min(axis=0)


@dataclass(frozen=True)
class Adapter(Model):
    learner_type: ClassVar[type[Learner]]
    plugin_guard: ClassVar[Guard]

    def learn(self, problem: Problem) -> Fit:
        inputs, targets = np.array(problem.inputs, float), np.array(problem.targets)
        classes = np.empty(0, int)
        if self.task is Task.CLASSIFICATION:  # a fold may lack one, but the plug-in sees no gap
            classes, targets = np.unique(targets, return_inverse=True)

        def fitted() -> Any:
            learner: Any = self.learner_type()
            vars(learner).update(self.plain(), random=np.random.default_rng(problem.seed))
            learner.fit(*((inputs, targets) if self.task.supervised else (inputs,)))
            return learner

        learner = self.plugin_guard.run(fitted, inputs.size)
        trained = Trained(learner, self.plugin_guard, inputs.size, len(classes))
        if issubclass(self.fit_type, ClassFit):
            return self.fit_type(trained=trained, classes=classes)
        if self.task is Task.REGRESSION:
            return CurveFit(trained=trained)
        groups = trained.predict(problem.inputs)
        clusters = np.unique(groups)
        means = np.array([problem.inputs[groups == each].mean(axis=0) for each in clusters])
        return ClusterFit(trained=trained, clusters=clusters, means=means)


def adapted(learner: type[Learner], guard: Guard) -> type[Model]:
    has_probabilities = learner.task is Task.CLASSIFICATION and hasattr(learner, "predict_proba")
    for method in ("fit", "predict_proba" if has_probabilities else "predict"):
        if not callable(getattr(learner, method, None)):
            lack = tr(
                "{name} needs a method called {method}.", name=learner.__name__, method=method
            )
            raise guard.mistake(lack)
    # NearestMean gives Nearest, Mean; MyKNN gives My, KNN.
    words = re.sub(
        r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_", " ", learner.__name__
    ).split()
    title = " ".join([*words[:1], *(w if w.isupper() else w.lower() for w in words[1:])])
    fit_types = {
        Task.REGRESSION: CurveFit,
        Task.CLASSIFICATION: ProbabilityFit if has_probabilities else ClassFit,
        Task.CLUSTERING: ClusterFit,
    }
    facts = {
        "name": vars(learner).get("name", "-".join(words).lower()),
        "title": vars(learner).get("title", title),
        "description": inspect.cleandoc(learner.__doc__ or "").partition("\n")[0],
        "task": learner.task,
        "fit_type": fit_types[learner.task],
        "learner_type": learner,
        "plugin_guard": guard,
        "reseed_title": tr_later("New random draws"),
    }
    bases = (Adapter, Randomised) if "self.random" in guard.source.text else (Adapter,)
    fields = _fields(learner, guard)
    return make_dataclass(learner.__name__, fields, bases=bases, namespace=facts, frozen=True)


def _fields(learner: type[Learner], guard: Guard) -> list[tuple[str, type, Any]]:
    attributes = {name: value for kind in learner.mro()[::-1] for name, value in vars(kind).items()}
    fields = []
    for name, setting in attributes.items():
        if isinstance(setting, Setting):
            if hasattr(Adapter, name) or name in ("name", "title", "task", "kernel", "random"):
                taken = tr("A setting cannot be called {name}. Rename it.", name=quoted(name))
                raise guard.mistake(taken)
            param = replace(setting.param, label=name)
            fields.append((name, type(setting.default), declare(setting.default, param)))
    return fields
