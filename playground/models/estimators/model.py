"""What the models that are made from estimators have in common."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from playground.core.caching import cached_property
from playground.core.task import Task
from playground.models.contract import Fit, Model, Problem
from playground.models.display import ModelDisplay
from playground.models.estimators import fits
from playground.models.estimators.calling import calling, said_by
from playground.models.estimators.known import KERNELS_USING
from playground.models.estimators.params import Options, Quantity

PREFIX = "sklearn."
_LABEL_PARAMETERS = "class_weight", "constant", "pos_label", "outlier_label"


@dataclass(frozen=True)
class EstimatorModel(Model):
    template: ClassVar[Any]  # our own copy, never fitted
    paths: ClassVar[Mapping[str, str]]  # each setting's name in `set_params`
    alias: ClassVar[str]  # its name in a file that was saved from Python
    display_type: ClassVar[type[ModelDisplay[Any, Any]]]
    source_type: ClassVar[type]  # the class whose file is shown as the algorithm

    @property
    def used_kernel(self) -> None:
        """An estimator's `kernel` is not one of ours."""
        return None

    @cached_property
    def has_probabilities(self) -> bool:
        """That may depend on its settings."""
        return will_have(self.estimator(), "predict_proba")

    def applies(self, name: str) -> bool:
        owner, nested, own = name.rpartition("__")
        kernel = getattr(self, f"{owner}{nested}kernel", None)
        return kernel is None or kernel in KERNELS_USING.get(own, (kernel,))

    def resolve(self, name: str) -> str:
        """`C` will do for `svc__C`, and `components` for `n_components`."""
        ends = f"__{name}", f"__n_{name}"
        matches = [own for own, path in self.paths.items() if f"__{path}".endswith(ends)]
        return matches[0] if len(matches) == 1 else super().resolve(name)

    def estimator(self, seed: int = 0) -> Any:
        """A new one with these settings. The seed is added to any `random_state` that it had."""
        from sklearn.base import clone

        changes = {}
        for name, param in self.params().items():
            value = getattr(self, name)
            is_ours = isinstance(param, Quantity | Options)
            changes[self.paths[name]] = param.given(value) if is_ours else value  # type: ignore[attr-defined]
        for path, value in self.template.get_params().items():
            name = path.rpartition("__")[2]
            if name == "random_state" and isinstance(value, int | np.integer | None):
                changes[path] = (int(value or 0) + seed) % 2**32
            elif name == "random_state" and seed:
                changes[path] = seed % 2**32
            elif name == "decision_function_shape":  # a score for each class, not each pair
                changes[path] = "ovr"
        estimator = clone(self.template)
        estimator.set_params(**changes)
        return estimator

    def learn(self, problem: Problem) -> Fit:
        with calling(self.template) as heard:
            fit = self._fitted(self.estimator(problem.seed), problem)
        # Some refuse their settings only when asked, such as more neighbours than points.
        fit.predict(problem.inputs[:1])
        return replace(
            fit,
            converged=not any(type(each).__name__ == "ConvergenceWarning" for each in heard),
            warnings=tuple(dict.fromkeys(said_by(self.template, each) for each in heard))[:3],
        )

    def _fitted(self, estimator: Any, problem: Problem) -> Fit:
        x = np.array(problem.inputs, float)  # the estimator may write on it
        if self.task is Task.PROJECTION:
            z = fits.dense(estimator.fit_transform(x)).astype(float)
            return fits.projection_fit(estimator, problem.inputs, z.reshape(len(x), -1))
        if self.task is Task.CLUSTERING:
            if hasattr(estimator, "fit_predict"):
                labels = estimator.fit_predict(x)
            else:
                estimator.fit(x)
                labels = estimator.predict(x)
            labels = np.maximum(np.asarray(labels, int).reshape(len(x)), fits.NOISE)
            found = fits.MixtureFit if self.offers(fits.MixtureFit) else fits.ClusterFit
            return found(estimator=estimator, inputs=problem.inputs, labels=labels)
        if self.task is Task.REGRESSION:
            estimator.fit(x, np.array(problem.targets))
            return fits.EstimatorFit(estimator=estimator)
        _number_labels(estimator, problem)
        estimator.fit(x, problem.targets.astype(int))
        kind = classifier_fit_type(estimator)
        kind = fits.ScoreFit if kind is fits.LabelFit and self.offers(fits.ScoreFit) else kind
        return kind(estimator=estimator, classes=np.unique(problem.targets))


def will_have(estimator: Any, method: str) -> bool:
    """A stack has none of its methods until it is fitted, so its class must answer."""
    return hasattr(estimator if hasattr(estimator, "predict") else type(estimator), method)


def classifier_fit_type(estimator: Any) -> type[fits.LabelFit]:
    if will_have(estimator, "predict_proba"):
        return fits.ProbabilityFit
    return fits.ScoreFit if hasattr(estimator, "decision_function") else fits.LabelFit


def _number_labels(estimator: Any, problem: Problem) -> None:
    """It learns class numbers, so the labels in its parameters must become numbers too."""

    def number_of(label: Any) -> Any:
        for code, name in enumerate(problem.classes):
            if name == str(label) or name.removesuffix(".0") == str(label).removesuffix(".0"):
                return code
        return label if isinstance(label, str | None) else f"{label}"

    for path, value in estimator.get_params().items():
        if path.rpartition("__")[2] in _LABEL_PARAMETERS:
            if isinstance(value, dict):
                estimator.set_params(**{path: {number_of(k): v for k, v in value.items()}})
            else:
                estimator.set_params(**{path: number_of(value)})
