"""From y to classes or numbers."""

from typing import Any

import numpy as np

from playground.api.frames import table_column
from playground.api.values import (
    array_of,
    is_pandas,
    missing,
    places_in,
    refuse_complex,
    refuse_missing,
)
from playground.core.arrays import Array, Ints
from playground.core.errors import PlaygroundError, check_limit
from playground.core.messages import tr, tr_later, trn
from playground.core.task import Task
from playground.files.tables.classes import MAX_CLASSES, looks_like_classes


def target_array(y: Any, count: int, model: str) -> Array:
    """One value for each row."""
    given = array_of(y, "y")
    nested = given.dtype == object and any(
        isinstance(value, list | tuple | np.ndarray) and value is not np.ma.masked
        for value in given.flat
    )
    if nested or given.shape not in ((count,), (count, 1)):
        raise PlaygroundError(
            trn(
                "{model} needs y, with a value for its {count} row.",
                "{model} needs y, with one value for each of the {count} rows.",
                count,
                model=model,
            )
        )
    place = places_in("y.iloc" if _has_index(y) else "y")
    refuse_missing(missing(given.ravel()), place)
    refuse_complex(given.ravel(), place)
    return given.ravel()


def likely_task(y: Any) -> Task:
    if y is None:
        return Task.CLUSTERING
    values = array_of(y, "y").ravel()
    column = table_column("y", y, values)
    is_class = column.numbers is None or looks_like_classes(column)
    return Task.CLASSIFICATION if is_class else Task.REGRESSION


def _has_index(values: object) -> bool:
    return is_pandas(values, "Series") or is_pandas(values, "DataFrame")


def check_pairing(X: Any, y: Any) -> list[str]:
    """Rows are paired by position. Refuses, or warns, where their indexes say otherwise."""
    if not (_has_index(X) and _has_index(y)) or X.index.equals(y.index):
        return []
    # Aligning them would be as wrong, where just one of the two had its index reset.
    was_reset = any(list(each.index) == list(range(len(each))) for each in (X, y))
    if was_reset and set(X.index) != set(y.index):
        return [tr("X and y have different indexes, so their rows were paired by position.")]
    raise PlaygroundError(
        tr(
            "y's index is not in the order of X's. Give y.loc[X.index] to pair the rows by "
            "their index, or y.to_numpy() to pair them as they stand."
        )
    )


def classes(y: Array) -> tuple[Array, Ints]:
    """The labels in order, and each row's place among them."""
    if y.dtype == object:
        try:
            sorted(set(y))
        except TypeError:
            raise PlaygroundError(tr("The labels in y must be all numbers or all text.")) from None
        y = np.array(y.tolist())
        refuse_complex(y, places_in("y"))
    labels, codes = np.unique(y, return_inverse=True)
    too_many = tr_later(
        "y has {count:,} different values: too many for classes. "
        "The limit is {limit:,}. Choose a regression model."
    )
    check_limit(len(labels), MAX_CLASSES, too_many)
    return labels, codes
