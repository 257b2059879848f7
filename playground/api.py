"""The Python interface."""

from dataclasses import replace
from typing import Any, NamedTuple, TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from playground.core.arrays import Array
from playground.core.data.dataset import Dataset, Grouping, Role
from playground.core.data.kinds import Kind
from playground.core.data.storage import stored
from playground.core.data.targets import graded, with_values
from playground.core.errors import PlaygroundError, check_limit
from playground.core.messages import tr, tr_later, trn
from playground.core.structures.objects import MAX_OBJECTS, parse_object
from playground.core.task import Task
from playground.core.text import listed, quoted
from playground.engine import edits
from playground.engine.evaluate import report_of
from playground.engine.experiment import Experiment
from playground.engine.notices import uneven_spreads
from playground.engine.summary import summary
from playground.engine.training import Split, learn
from playground.files.samples import SAMPLES, sample_named
from playground.files.tables.classes import MAX_CLASSES
from playground.models import model_named


class Fitted:
    """A finished fit."""

    def __init__(self, experiment: Experiment, labels: Array | None) -> None:
        self._experiment, self._labels = experiment, labels
        with np.errstate(all="ignore"):
            self._trained = learn(experiment, Split.of(experiment).train).at(None)
        self._width = len(experiment.data.input_columns(experiment.task))

    @property
    def converged(self) -> bool:
        return self._trained.fit.converged

    @property
    def warnings(self) -> list[str]:
        hint = uneven_spreads(self._experiment)
        return [*self._trained.fit.warnings, *([hint.text] if hint else [])]

    def predict(self, points: Any) -> Array:
        """Labels as they were given in y, values, scores, cluster numbers, or coordinates."""
        data = self._experiment.data
        if data.objects is not None:
            return self._named(self._trained.predict(_objects(points, data.kind)))
        names = [column.name for column in data.input_columns(self._experiment.task)]
        if set(names) <= set(_column_names(points)):  # a data frame's may come in another order
            points = points[names]
        inputs = _numbers(points, "points").astype(float, copy=False)
        if inputs.ndim == 1:
            inputs = inputs[:, None] if self._width == 1 else inputs[None]
        if inputs.size == 0:
            inputs = np.empty((0, self._width))
        if inputs.ndim != 2 or inputs.shape[1] != self._width:
            raise PlaygroundError(
                trn(
                    "points must have {count:,} column, as X had.",
                    "points must have {count:,} columns, as X had.",
                    self._width,
                )
            )
        with np.errstate(all="ignore"):
            return self._named(self._trained.predict(inputs))

    def regions(self, xs: ArrayLike, ys: ArrayLike) -> Array:
        """For 2D inputs: the prediction at each grid node, shape (len(ys), len(xs))."""
        across, up = _numbers(xs, "xs"), _numbers(ys, "ys")
        if self._experiment.task is Task.PROJECTION:
            raise PlaygroundError(tr("A projection has no regions. Use predict."))
        if self._width != 2:
            raise PlaygroundError(
                tr("regions needs 2 inputs, and this fit has {count}.", count=self._width)
            )
        if across.ndim != 1 or up.ndim != 1 or not (len(across) and len(up)):
            raise PlaygroundError(tr("xs and ys must each be a list of numbers."))
        with np.errstate(all="ignore"):
            return self._named(self._trained.regions(across, up))

    def summary(self) -> dict[str, Any]:
        """What `playground fit --json` prints."""
        with np.errstate(all="ignore"):
            report = report_of(self._experiment, Split.of(self._experiment), self._trained)
        return summary(report)

    def _named(self, predictions: Array) -> Array:
        return predictions if self._labels is None else self._labels[predictions]


def fit(
    model: str,
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    standardize: bool = False,
    seed: int = 0,
    **hyperparameters: Any,
) -> Fitted:
    """Fit the named model to X (N × D) and, unless it clusters or projects, y (N).

    With a kernel for strings, trees or graphs, X is a list of their texts.
    """
    kind = model_named(model)
    kernel = kind().updated({k: v for k, v in hyperparameters.items() if k == "kernel"}).used_kernel
    takes = kernel.takes if kernel else Kind.VECTORS
    inputs = _table(X) if takes is Kind.VECTORS else _objects(X, takes)
    given = y if _is_plain(y) else np.asarray(y, dtype=object)
    if kind.task.supervised and (
        given.shape not in ((len(inputs),), (len(inputs), 1))
        or (given is not y and any(isinstance(v, list | tuple | np.ndarray) for v in given.flat))
    ):
        raise PlaygroundError(
            trn(
                "{model} needs y, with a value for its {count} row.",
                "{model} needs y, with one value for each of the {count} rows.",
                len(inputs),
                model=model,
            )
        )
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise PlaygroundError(tr("seed must be a whole number, 0 or more."))

    labels = None
    if kind.task.numeric and takes is not Kind.VECTORS:
        data = Dataset.of_objects(list(inputs), np.zeros(len(inputs), int), Grouping.classes)
        data = with_values(data, "y", _numbers(y, "y").ravel())
    elif kind.task.numeric:
        data = Dataset.of(np.column_stack([inputs, _numbers(y, "y").ravel()]))
        data = graded(data) if kind.task is Task.RANKING else data
    else:
        codes, names = np.zeros(len(inputs), int), Grouping.classes
        if kind.task is Task.CLASSIFICATION:
            labels, codes = _classes(y)
            names = tuple(str(label) for label in labels)
        if takes is Kind.VECTORS:
            data = Dataset.of(inputs, codes, names)
        else:
            data = Dataset.of_objects(list(inputs), codes, names)
    if takes is Kind.VECTORS and (headings := _column_names(X)):
        named = tuple(replace(data.columns[at], name=name) for at, name in enumerate(headings))
        data = replace(data, columns=named + data.columns[len(named) :])
    experiment = edits.with_settings(edits.start(data, kind, standardize), hyperparameters)
    return Fitted(replace(experiment, seed=int(seed)), labels)


class Arrays(NamedTuple):
    X: Array
    y: Array | None
    X_test: Array
    y_test: Array | None


def load_sample(name: str) -> Arrays:
    """A shipped sample's complete rows. It has test rows only if it comes with a test file."""
    if (sample := sample_named(name)) is None:
        text = tr_later("There is no sample {name}. Choose from {names}.")
        names = listed([each.name for each in SAMPLES])
        raise PlaygroundError(tr(text, name=quoted(str(name)), names=names))
    data, task = sample.dataset(), sample.tasks[0]
    inputs = data.stored_points[:, : len(data.input_columns(task))]
    if data.objects is not None:
        inputs = np.array([str(each) for each in data.objects], object)
    targets = data.targets(task)
    if task is Task.CLASSIFICATION:
        whole = all(label.removeprefix("-").isdecimal() for label in data.classes)
        targets = np.array(data.classes).astype(int if whole else str)[targets]
    train, test = (data.complete(task) & (data.roles == role) for role in (Role.TRAIN, Role.TEST))
    y, y_test = (targets[rows] if task.supervised else None for rows in (train, test))
    return Arrays(inputs[train], y, inputs[test], y_test)


def _column_names(table: Any) -> list[str]:
    """Those of a data frame, if each is a text of its own."""
    names = list(getattr(table, "columns", ()))
    return names if len({name for name in names if isinstance(name, str)}) == len(names) else []


def _is_plain(values: object) -> TypeGuard[Array]:
    return isinstance(values, np.ndarray) and values.dtype != object


def _table(values: Any) -> Array:
    inputs = _numbers(values, "X")
    inputs = inputs[:, None] if inputs.ndim == 1 else inputs
    if inputs.ndim != 2 or inputs.shape[1] == 0:
        raise PlaygroundError(tr("X must be a table with one row for each point."))
    return inputs


def _objects(texts: Any, kind: Kind) -> Array:
    given = np.asarray(texts, object).ravel()
    if not 0 < len(given) <= MAX_OBJECTS or not all(isinstance(text, str) for text in given):
        raise PlaygroundError(tr("This kernel takes 1 to {limit:,} texts.", limit=MAX_OBJECTS))
    objects = np.empty(len(given), object)
    for row, text in enumerate(given):
        try:
            objects[row] = parse_object(kind, str(text))
        except PlaygroundError as mistake:
            raise PlaygroundError(tr("Row {row}: {cause}", row=row + 1, cause=mistake)) from None
    return objects


def _classes(y: Any) -> tuple[Array, Array]:
    # Checked as objects, because numpy would silently turn a mixture into text.
    given = np.unique(y) if _is_plain(y) else np.asarray(y, dtype=object).ravel()
    if any(label is None or label != label for label in given):
        raise PlaygroundError(tr("y has missing labels (None or NaN)."))
    try:
        sorted(set(given))
    except TypeError:
        raise PlaygroundError(tr("The labels in y must be all numbers or all text.")) from None
    labels, codes = np.unique(np.ravel(y), return_inverse=True)
    too_many = tr_later(
        "y has {count:,} different values: too many for classes. "
        "The limit is {limit:,}. Choose a regression model."
    )
    check_limit(len(labels), MAX_CLASSES, too_many)
    return labels, codes


def _numbers(values: Any, name: str) -> Array:
    """Floats, except that a large array of numbers is left as it is."""
    try:
        numeric = isinstance(values, np.ndarray) and values.dtype.kind in "uif"
        array = stored(np.asarray(values)) if numeric else np.asarray(values, dtype=float)
    except OverflowError:
        array = np.array(np.inf)
    except (TypeError, ValueError):
        raise PlaygroundError(
            tr("{name} must hold numbers, in rows of equal length.", name=name)
        ) from None
    if not -1e100 <= float(array.min(initial=0)) <= float(array.max(initial=0)) <= 1e100:
        raise PlaygroundError(
            tr("{name} has values that are missing (NaN), infinite or beyond 1e100.", name=name)
        )
    return array
