"""Errors against one hyperparameter or two, for any model."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Any, cast

import numpy as np

from playground.core.arrays import Floats, Ints, batches, squared_distances, stable_order
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.params import Number, Scale
from playground.core.progress import checkpoint, part
from playground.core.task import Task
from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.engine.pool import shared_out
from playground.engine.training import Split, error_of, is_validated, learn, problem_of
from playground.engine.validation.cross_validation import Folding, Judge, Validator, errors
from playground.engine.validation.sampling import sample_notes, scored
from playground.engine.validation.trials import coarse_to_fine, families, predictions
from playground.models import Model, Problem, SharedSweep
from playground.models.regressors import Evidence

SILHOUETTE_SAMPLE = 2000
EVIDENCE = "log_marginal_likelihood"  # the further curve of a model whose fits have one
_SHARED_STOPS, _PLAIN_STOPS = 50, 21
_ROLES = "train", "test", "validation"


def slider_of(experiment: Experiment, path: str) -> Number:
    return experiment.model.numbers()[path][0].in_units(experiment.scale)


def usual_values(
    experiment: Experiment, path: str, shared: int = _SHARED_STOPS, plain: int = _PLAIN_STOPS
) -> list[float]:
    """The declared range, more finely where the values share their work."""
    return stops_of(experiment, path, slider_of(experiment, path), shared, plain)


def stops_of(
    experiment: Experiment,
    path: str,
    slider: Number,
    shared: int = _SHARED_STOPS,
    plain: int = _PLAIN_STOPS,
) -> list[float]:
    model = experiment.model
    cheap = isinstance(model, SharedSweep) and model.fine_stops and path == model.shared
    fine = cheap or (slider.whole and slider.scale == "linear")
    return slider.stops(shared if fine else plain)


def variants_of(experiment: Experiment, path: str, values: Sequence[Any]) -> list[Model]:
    return [edits.varied(experiment, {path: value}) for value in values]


@dataclass(frozen=True)
class _Plan:
    """What decides the models of a sweep. It is the same at every frame of a drag."""

    model: Model
    scale: Scale
    path: str
    values: tuple[float, ...]
    experiment: Experiment = field(compare=False)


@lru_cache(maxsize=1)
def _models_of(plan: _Plan) -> tuple[list[Model], list[list[int]]]:
    variants = variants_of(plan.experiment, plan.path, plan.values)
    return variants, coarse_to_fine(families(variants))


def best_of(
    errors: Floats, flexibility: Sequence[float] | Floats, noise: float = 0.0
) -> int | None:
    """The least flexible of those with the lowest error, give or take rounding."""
    if not np.isfinite(errors).any():
        return None
    lowest = np.nanmin(errors)
    tied = np.flatnonzero(errors <= lowest + 1e-9 * abs(lowest) + noise)
    return int(tied[np.argmin(np.asarray(flexibility)[tied])])


def rounding_of(experiment: Experiment) -> float:
    """An error this small is only rounding."""
    if experiment.task.error_is_share:
        return 1e-13
    targets = experiment.data.targets(experiment.task)[Split.of(experiment).pool]
    return 1e-13 * float(np.abs(targets).max(initial=0))


@dataclass(frozen=True, eq=False)
class Sweep:
    """NaN marks what is not worked out yet, or what the model declined."""

    path: str
    slider: Number
    values: Floats
    # "train", "test" and "validation"; for clusters "train", "test", "objective" and "silhouette".
    curves: dict[str, Floats]
    complete: bool
    best: int | None  # by validation or silhouette, never by test error
    judge: Judge
    notes: tuple[str, ...]
    floor: float | None = None  # the error that no model can beat
    threshold: int | None = None  # the value at which weights equal points


def sweep(experiment: Experiment, path: str, values: Sequence[float]) -> Iterator[Sweep]:
    """Ever fuller results."""
    experiment = replace(experiment.training_key(), fold=None)
    split, slider = Split.of(experiment), slider_of(experiment, path)
    plan = _Plan(experiment.model, experiment.scale, path, tuple(values), experiment)
    variants, groups = _models_of(plan)
    folding = Folding.of(experiment) if is_validated(experiment) else None
    order = np.array(values, float) * (slider.flexibility or 1)
    rounding = rounding_of(experiment)
    judge, notes = (folding.judge, folding.notes) if folding else _judged_alone(experiment, split)
    notes = _with_samples(experiment, split, folding) if folding else notes
    curves = {name: np.full(len(values), np.nan) for name in _ROLES if folding}
    for group, found, complete in _figures(experiment, variants, groups, split, folding):
        for name, figures in found.items():
            curves.setdefault(name, np.full(len(values), np.nan))[group] = figures
        merits = curves["validation"] if folding else -curves.get("silhouette", np.empty(0))
        if complete and np.isnan(curves["train"]).all():
            _raise_the_reason(replace(experiment, model=variants[0]))
        yield Sweep(
            path,
            slider,
            np.array(values, float),
            {name: curve.copy() for name, curve in curves.items()},
            complete,
            best_of(merits, order, rounding) if complete else None,
            judge,
            notes,
        )


def _raise_the_reason(experiment: Experiment) -> None:
    """Why no setting gave an error. The fault may lie in predicting as well as in learning."""
    train = Split.of(experiment).train
    learn(experiment, train).at(None).outcome(scored(experiment, train))


def _with_samples(experiment: Experiment, split: Split, folding: Folding) -> tuple[str, ...]:
    """The folding's notes. One short sentence stands for both samples, to fit under a chart."""
    count = len(scored(experiment, split.train))
    if not folding.sample_notes or count == len(split.train):
        return folding.notes + sample_notes("train", count, len(split.train))
    others = (note for note in folding.notes if note not in folding.sample_notes)
    return tr("Train and validation: samples of {count:,}.", count=count), *others


def _figures(
    experiment: Experiment,
    variants: Sequence[Model],
    groups: list[list[int]],
    split: Split,
    folding: Folding | None,
) -> Iterator[tuple[list[int], dict[str, Floats], bool]]:
    """A group, some of its figures by name, and whether these are the last of all."""
    every = [[variants[index] for index in group] for group in groups]
    if folding is None:
        work = partial(_unsupervised_figures, experiment, split)
    else:
        rows = np.concatenate([scored(experiment, split.train), split.test])
        work = partial(_errors, Validator(experiment, folding, rows), split)
        if len(groups) == 1 < len(variants):  # the folds take longest, so they come second
            queries = experiment.data.inputs(experiment.task)[rows]
            with part(0, 2):
                predicted = predictions(experiment, variants, split.train, queries)
                found = _fitted_figures(experiment, split, variants, rows, predicted)
            yield groups[0], found, False
            with part(1, 2):
                validation, _ = Validator(experiment, folding).judge(variants)
            yield groups[0], {"validation": validation}, True
            return
    for done, (index, found) in enumerate(shared_out(work, every), start=1):
        yield groups[index], found, done == len(groups)


def _errors(validator: Validator, split: Split, family: Sequence[Model]) -> dict[str, Floats]:
    validation, predicted = validator.judge(family)
    found = _fitted_figures(validator.experiment, split, family, validator.further, predicted)
    return found | {"validation": validation}


def _fitted_figures(
    experiment: Experiment, split: Split, family: Sequence[Model], rows: Ints, predicted: Floats
) -> dict[str, Floats]:
    """Those of the fits on the whole training set. The rows are training rows, then test rows."""
    task, count = experiment.task, len(rows) - len(split.test)
    targets = experiment.data.targets(task)[rows]
    found = {
        "train": errors(task, predicted[:, :count], targets[:count]),
        "test": errors(task, predicted[:, count:], targets[count:]),
    }
    if experiment.model.offers(Evidence):
        found[EVIDENCE] = _evidence(family, problem_of(experiment, split.train))
    return found


def _evidence(family: Sequence[Model], problem: Problem) -> Floats:
    found = np.full(len(family), np.nan)
    for index, model in enumerate(family):
        checkpoint()
        with suppress(PlaygroundError):
            model.check(problem)
            found[index] = cast(Evidence, model.learn(problem)).log_marginal_likelihood()
    return found


def _unsupervised_figures(
    experiment: Experiment, split: Split, family: Sequence[Model]
) -> dict[str, Floats]:
    experiment = replace(experiment, model=family[0])
    clustering = experiment.task is Task.CLUSTERING
    names = ("train", "test", "objective", "silhouette") if clustering else ("train", "test")
    found = dict.fromkeys(names, np.nan)
    try:
        trained = learn(experiment, split.train).at(None)
    except PlaygroundError:
        pass
    else:
        clusters, each = trained.outcome(split.train)
        problem = trained.learned.problem
        sample = stable_order(problem.ids, problem.seed)[:SILHOUETTE_SAMPLE]
        found["train"] = error_of(experiment.task, each)
        if len(split.test):
            found["test"] = error_of(experiment.task, trained.outcome(split.test)[1])
        if clustering:
            found["objective"] = float(each.sum())
            found["silhouette"] = silhouette(problem.inputs[sample], clusters[sample])
    return {name: np.array([figure]) for name, figure in found.items()}


def _judged_alone(experiment: Experiment, split: Split) -> tuple[Judge, tuple[str, ...]]:
    """What chooses the best setting where there are no targets, and any notes on that."""
    if experiment.task is not Task.CLUSTERING:
        return Judge("nothing", ""), (
            tr("More components always rebuild better, so none is best."),
        )
    note = tr("The silhouette is of {count:,} of the points.", count=SILHOUETTE_SAMPLE)
    return Judge("silhouette", tr("silhouette")), (note,) if len(
        split.train
    ) > SILHOUETTE_SAMPLE else ()


def silhouette(x: Floats, clusters: Ints) -> float:
    """The mean of (b − a) / max(a, b), where a point is a from its own cluster, b from the next."""
    _, z, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    if not 1 < len(sizes) < len(x):
        return np.nan
    members = np.eye(len(sizes))[z]
    sums = np.vstack(
        [np.sqrt(squared_distances(x[r], x)) @ members for r in batches(len(x), len(x))]
    )
    a = sums[np.arange(len(x)), z] / np.maximum(sizes[z] - 1, 1)
    b = np.where(members > 0, np.inf, sums / sizes).min(axis=1)
    worse = np.maximum(a, b)
    return float(np.mean(np.where(sizes[z] > 1, (b - a) / np.where(worse > 0, worse, 1), 0)))


def sweep_grid(
    experiment: Experiment, variants: Sequence[Model], distances: Floats | None = None
) -> Iterator[tuple[Floats, bool]]:
    """Ever fuller validation errors of any list of settings, and whether they are complete.

    Those with the least `distances` come first.
    """
    validator, groups = Validator(experiment, Folding.of(experiment)), families(variants)
    if distances is not None:
        groups.sort(key=lambda group: distances[group].min())
    found, every = np.full(len(variants), np.nan), [[variants[i] for i in g] for g in groups]
    for done, (index, (validation, _)) in enumerate(shared_out(validator.judge, every), start=1):
        found[groups[index]] = validation
        if done == len(groups) and np.isnan(found).all():
            _raise_the_reason(replace(experiment, model=variants[0]))
        yield found.copy(), done == len(groups)
