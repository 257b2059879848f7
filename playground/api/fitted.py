"""What `playground.fit` returns."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground.api.inputs import Inputs
from playground.api.showing import open_window, png_of
from playground.api.values import array_of, numbers
from playground.core.arrays import Array, Floats
from playground.core.caching import cached_property
from playground.core.data.dataset import Column
from playground.core.dates import days_of
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later, trn
from playground.core.task import Task
from playground.core.text import listed, shortened
from playground.engine.evaluate import report_of
from playground.engine.experiment import Experiment
from playground.engine.notices import input_warnings
from playground.engine.summary import summary
from playground.engine.training import FitAtStep, Split, TrainingRun, learn, problem_of
from playground.engine.validation.sampling import is_large
from playground.files.experiments.replacing import save_without_harm
from playground.models import Classifier, Model, Run, Threshold, Unsupervised, all_models
from playground.models.capabilities import SoftClusters
from playground.models.codebooks import Codebook
from playground.models.estimators.model import EstimatorModel
from playground.models.regressors import Uncertain


def _has_probabilities(kind: type[Model]) -> bool:
    scored = issubclass(kind.fit_type, Classifier) and kind.fit_type.probabilistic
    return scored or kind.offers(SoftClusters)


class Fitted:
    """A finished fit."""

    def __init__(
        self,
        experiment: Experiment,
        inputs: Inputs,
        labels: Array | None,
        learned: TrainingRun | None = None,
    ) -> None:
        self._experiment, self._inputs, self._labels = experiment, inputs, labels
        with np.errstate(all="ignore"):
            learned = learned or learn(experiment, Split.of(experiment).train)
            self._trained = learned.at(experiment.step, experiment.threshold)
            self._fit = self._trained.fit

    def __getstate__(self) -> dict[str, Any]:
        """Only the last step of the run, and nothing that can be made again without learning."""
        kept = {name: vars(self)[name] for name in ("_experiment", "_inputs", "_labels")}
        return kept | {"_fit": replace(self._fit)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        experiment, rows = self._experiment, Split.of(self._experiment).train
        run = TrainingRun(experiment, rows, problem_of(experiment, rows), Run.of(self._fit))
        self._trained = FitAtStep(run, 0, experiment.threshold)

    @property
    def converged(self) -> bool:
        return self._fit.converged

    @property
    def warnings(self) -> list[str]:
        return [
            *self._experiment.data.notes,
            *self._fit.warnings,
            *input_warnings(self._experiment),
        ]

    @property
    def classes(self) -> Array | None:
        """A classifier's labels, in the order of `predict_proba`'s columns."""
        return None if self._labels is None else self._labels.copy()

    @property
    def inputs(self) -> list[str]:
        """The names of what the model sees."""
        return [column.name for column in self._columns]

    @property
    def _columns(self) -> tuple[Column, ...]:
        return self._experiment.data.input_columns(self._experiment.task)

    @np.errstate(all="ignore")
    def predict(self, points: Any, *, return_std: bool = False) -> Any:
        """Labels as they were given in y, values, scores, cluster numbers, or coordinates.

        With `return_std`, a pair: those, and the standard deviation of the function there.
        """
        inputs = self._seen(points)
        predictions = self._named(self._fit.predict(inputs))
        if not return_std:
            return predictions
        if not isinstance(self._fit, Uncertain):
            name = self._experiment.model.name
            raise PlaygroundError(tr("{model} gives no standard deviation.", model=name))
        return predictions, self._fit.std(inputs)

    @np.errstate(all="ignore")
    def predict_proba(self, points: Any) -> Floats:
        """Each point's probability of each of `classes`, shape (N, len(classes)); or cluster."""
        if isinstance(self._fit, SoftClusters):
            return self._fit.responsibilities(self._seen(points)).T
        if not (isinstance(self._fit, Classifier) and self._fit.probabilistic):
            others = listed(kind.name for kind in all_models() if _has_probabilities(kind))
            text = tr_later("{model} gives no probabilities. These models do: {others}.")
            raise PlaygroundError(tr(text, model=self._experiment.model.name, others=others))
        return self._fit.scores(self._seen(points)).T

    @np.errstate(all="ignore")
    def regions(self, xs: ArrayLike, ys: ArrayLike) -> Array:
        """For 2D inputs: the prediction at each grid node, shape (len(ys), len(xs))."""
        if self._experiment.task is Task.PROJECTION:
            raise PlaygroundError(tr("A projection has no regions. Use predict."))
        if len(self._columns) != 2:
            raise PlaygroundError(
                tr("regions needs 2 inputs, and this fit has {count}.", count=len(self._columns))
            )
        across, up = map(_axis, (xs, ys), ("xs", "ys"), self._columns)
        return self._named(self._trained.regions(across, up))

    def at_step(self, step: int) -> "Fitted":
        """The fit after so many steps of its run, as the player shows it."""
        if not isinstance(step, int | np.integer) or step < 0:
            raise PlaygroundError(tr("step must be a whole number, 0 or more."))
        return self._with(step=int(step))

    def with_threshold(
        self, label: Any, value: float, *, log_odds: float | None = None
    ) -> "Fitted":
        """It predicts `label` wherever that class's probability, or its lead, reaches `value`."""
        labels = [] if self._labels is None else self._labels.tolist()
        if not isinstance(self._fit, Classifier) or label not in labels:
            raise PlaygroundError(
                tr("A threshold needs a classifier with scores, and one of its labels.")
            )
        return self._with(threshold=Threshold(labels.index(label), float(value), log_odds))

    def _with(self, **changes: Any) -> "Fitted":
        run = self._trained.learned  # once pickled it holds one step only, and must be made again
        experiment = replace(self._experiment, **changes)
        return Fitted(experiment, self._inputs, self._labels, run if run.run.last else None)

    @np.errstate(all="ignore")
    def losses(self, points: Any = None) -> Floats:
        """Without targets: each point's error. By default those of the training rows."""
        if not isinstance(self._fit, Unsupervised):
            raise PlaygroundError(tr("Only clusters and projections have losses without targets."))
        if points is None:
            return self._trained.outcome(self._trained.learned.rows)[1]
        return self._trained.judged(self._inputs.encode(points))

    def quantize(self, points: Any) -> Floats:
        """Each point replaced by the centre of its cluster."""
        if not isinstance(self._fit, Codebook):
            raise PlaygroundError(tr("This model has no centres."))
        return self._trained.scaler.undo(self._fit.codebook())[self._fit.encode(self._seen(points))]

    def _seen(self, points: Any) -> Array:
        return self._trained.scaler.apply(self._inputs.encode(points))

    @np.errstate(all="ignore")
    def summary(self) -> dict[str, Any]:
        """What `playground fit --json` prints."""
        return summary(report_of(self._experiment, Split.of(self._experiment), self._trained))

    def save(self, path: str | os.PathLike[str]) -> None:
        """As an experiment, for the window and the command line. It replaces no other file."""
        if Path(path).suffix.lower() in (".pkl", ".pickle", ".joblib"):
            raise PlaygroundError(
                tr(
                    "save writes an experiment, which pickle cannot read. "
                    "End the name in .playground, or use pickle.dump(fitted, file)."
                )
            )
        save_without_harm(self._experiment, Path(path).expanduser())

    def show(self, *, block: bool | None = None) -> None:
        """Open it in the window, as `playground.show` does."""
        open_window(self._experiment, block)

    def _named(self, predictions: Array) -> Array:
        return predictions if self._labels is None else self._labels[predictions]

    def __repr__(self) -> str:
        experiment, model = self._experiment, self._experiment.model
        shown = {name: value for name, value in model.plain().items() if model.applies(name)}
        if isinstance(model, EstimatorModel):  # as the estimator itself has them
            own = model.estimator(self._trained.learned.problem.seed).get_params()
            shown = {name: own[model.paths[name]] for name in shown}
            shown |= {path: own[path] for path in own if path.endswith("random_state")}
        shown |= {"standardize": True} if experiment.standardize else {}
        settings = ", ".join(f"{k}={shortened(repr(v), 80)}" for k, v in shown.items() if v != ())
        rows = len(experiment.data)
        lines = [
            trn(
                "{model}({settings}), fitted to {count:,} row",
                "{model}({settings}), fitted to {count:,} rows",
                rows,
                model=model.name,
                settings=settings,
            )
        ]
        if self.inputs:
            lines.append(tr("Inputs: {names}", names=listed(self.inputs)))
        if self._labels is not None:
            lines.append(tr("Classes: {names}", names=listed(experiment.data.classes)))
        return "\n  ".join([*lines, *self.warnings])

    def _repr_png_(self) -> tuple[bytes, dict[str, int]] | None:
        """For notebooks. It has twice the pixels that are shown, to be sharp on any screen."""
        return None if is_large(self._experiment.data) else (self._png, {"width": 640})

    @cached_property
    def _png(self) -> bytes:
        return png_of(self._experiment)


def _axis(values: ArrayLike, name: str, column: Column) -> Floats:
    given = array_of(values, name)
    axis = numbers(days_of(given) if column.dates and given.dtype.kind == "M" else given, name)
    if axis.ndim != 1 or not len(axis):
        raise PlaygroundError(tr("xs and ys must each be a list of numbers."))
    return axis
