"""`playground.fit` and `playground.show`."""

import warnings
from typing import Any

from playground.api.building import Built, build, target_of, with_rows
from playground.api.fitted import Fitted
from playground.api.models import model_of
from playground.api.showing import open_window
from playground.api.targets import likely_task
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.task import Task
from playground.models.estimators import is_estimator

# For `show` without a model. They take any number of inputs.
_USUAL = {Task.CLUSTERING: "kmeans", Task.CLASSIFICATION: "knn", Task.REGRESSION: "kernel-ridge"}


def fit(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    columns: Any = None,
    standardize: bool = False,
    seed: int | None = None,
    ids: Any = None,
    domain: Any = None,
    **hyperparameters: Any,
) -> Fitted:
    """Fit a model to X (N × D) and, unless it clusters or projects, y (N).

    The model is a name, or a scikit-learn estimator, which is copied and never changed.
    Among the names are "polynomial" and "kernel-ridge" for regression; "knn", "logistic" and "svm"
    for classes; "kmeans" and "pca". The command `playground models` lists all, with their settings,
    which are given as keywords: fit("knn", X, y, k=5).

    X may be a data frame, and y the name of one of its columns. `columns` names the inputs; by
    default they are its numbers, without identifiers and constants. With a kernel for strings,
    trees or graphs, X is a list of their texts: fit("svm", texts, y, kernel="spectrum(n=3)").
    A frame with just a column of free text gets such a kernel unasked.
    """
    built = build(model_of(model, hyperparameters, seed), X, y, columns, standardize)
    built = built._replace(experiment=with_rows(built.experiment, ids, domain))
    _warn(built)
    return Fitted(*built)


def show(
    X: Any,
    y: Any = None,
    model: Any = None,
    *,
    columns: Any = None,
    standardize: bool = False,
    seed: int | None = None,
    block: bool | None = None,
    **hyperparameters: Any,
) -> None:
    """Open the window on these data. The data come first: show(X, y, model=SVC()).

    In `fit` the model comes first. Otherwise each argument means what it does there.

    Unless `block` says otherwise, a script waits until the window is closed, and a prompt or a
    notebook goes on at once.
    """
    has_data_last = not (model is None or isinstance(model, str) or is_estimator(model))
    if is_estimator(X) or (isinstance(X, str) and has_data_last):
        raise PlaygroundError(tr("show takes the data first. Write show(X, y, model=…)."))
    model = _USUAL[likely_task(target_of(X, y)[0])] if model is None else model
    built = build(model_of(model, hyperparameters, seed), X, y, columns, standardize)
    _warn(built)
    open_window(built.experiment, block)


def _warn(built: Built) -> None:
    for note in built.experiment.data.notes:
        warnings.warn(note, stacklevel=3)
