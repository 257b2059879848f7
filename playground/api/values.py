"""Whatever holds a user's values, as a numpy array. A bad value is named with its place."""

import sys
from collections.abc import Callable, Mapping, Set
from datetime import UTC, date, datetime
from typing import Any

import numpy as np

from playground.core.arrays import Array, Mask
from playground.core.data.storage import stored
from playground.core.errors import PlaygroundError, check_limit
from playground.core.messages import tr, tr_later
from playground.core.text import quoted
from playground.engine.training import LARGEST

# From a value's index to the Python that finds it, such as X[2, 0].
Place = Callable[[tuple[int, ...]], str]

_MOST_SPARSE_CELLS = 100_000_000
_NOT_NUMBERS = {
    "c": tr_later("{place} is a complex number. Give its real and imaginary parts separately."),
    "M": tr_later("{place} is a date, where a number is needed."),
    "m": tr_later("{place} is a duration. Divide it by a unit, such as a day, to get a number."),
}


def is_pandas(values: object, kind: str) -> bool:
    """Whoever has one of pandas' objects has imported it, so we never need to."""
    return isinstance(values, getattr(sys.modules.get("pandas"), kind, ()))


def is_labelled(values: object) -> bool:
    return isinstance(values, Mapping) or is_pandas(values, "Series")


def places_in(name: str) -> Place:
    return lambda index: f"{name}{list(index)}" if index else name


def array_of(values: Any, name: str) -> Array:
    """Numbers, dates or objects. Masked values become None, and a sparse matrix dense."""
    if isinstance(values, Mapping | Set):
        text = tr_later("{name} must be a list or an array, not a {type}.")
        raise PlaygroundError(tr(text, name=name, type=type(values).__name__))
    if hasattr(values, "toarray"):
        text = tr_later("{name} is sparse, with {count:,} cells. The limit is {limit:,}.")
        check_limit(int(np.prod(values.shape, dtype=float)), _MOST_SPARSE_CELLS, text, name=name)
        values = values.toarray()
    if np.ma.is_masked(values):
        mask = np.ma.getmaskarray(values)
        blank = np.array("NaT", values.dtype) if values.dtype.kind in "mM" else None
        return np.where(mask, blank, np.asarray(values))  # type: ignore[arg-type]
    if isinstance(values, list | tuple):
        # As objects, because numpy would silently turn a mixture into text.
        rows = [array_of(v, name)[()] if isinstance(v, np.ndarray) else v for v in values]
        alike = all(isinstance(row, np.ndarray) and row.shape == rows[0].shape for row in rows)
        try:
            values = np.array(rows, None if alike else object)
        except ValueError:
            raise _ragged(name) from None
    array = np.asarray(values)
    return _with_dates(array) if array.dtype == object else array


def _with_dates(objects: Array) -> Array:
    """As datetime64, if it holds only dates. Those that have a time zone are taken in UTC."""
    if not any(issubclass(kind, date | np.datetime64) for kind in set(map(type, objects.flat))):
        return objects
    known = ~missing(objects)
    if not known.any() or not all(isinstance(v, date | np.datetime64) for v in objects[known]):
        return objects
    dates = np.full(objects.shape, "NaT", "datetime64[us]")
    dates[known] = [
        v.astimezone(UTC).replace(tzinfo=None) if isinstance(v, datetime) and v.tzinfo else v
        for v in objects[known]
    ]
    return dates


def missing(array: Array) -> Mask:
    """Where it has NaN, NaT, None, pandas' NA or a masked value."""
    if array.dtype != object:
        return array != array
    blanks = None, np.ma.masked, getattr(sys.modules.get("pandas"), "NA", None)
    kinds = set(map(type, blanks))
    found = [type(v) in kinds or (not isinstance(v, np.ndarray) and v != v) for v in array.flat]
    return np.array(found, bool).reshape(array.shape)


def refuse(where: Mask, message: str, place: Place) -> None:
    """Raises the message, which is marked with `tr_later`, for the first such place."""
    if where.any():
        index = tuple(map(int, np.unravel_index(where.argmax(), where.shape)))
        raise PlaygroundError(tr(message, place=place(index), count=int(where.sum())))


def refuse_missing(where: Mask, place: Place) -> None:
    text = tr_later("{place} is missing ({count:,} in all). Drop such rows, or fill them in.")
    refuse(where, text, place)


def refuse_complex(array: Array, place: Place) -> None:
    if array.dtype.kind == "c":
        unreal = array.imag != 0
        refuse(unreal if unreal.any() else ~unreal, _NOT_NUMBERS["c"], place)


def numbers(values: Any, name: str, place: Place | None = None) -> Array:
    """Finite floats, except that a large array of numbers is left as it is."""
    array, place = array_of(values, name), place or places_in(name)
    if array.dtype.kind not in "buif":
        array = _floats(array, name, place)
    array = array.astype(float) if array.dtype == bool else stored(array)
    if not -LARGEST <= float(array.min(initial=0)) <= float(array.max(initial=0)) <= LARGEST:
        refuse_missing(np.isnan(array), place)
        too_large = tr_later("{place} is infinite or beyond 1e100.")
        refuse(np.abs(array, dtype=float) > LARGEST, too_large, place)
    return array


def plain_floats(array: Array) -> Array | None:
    """None unless each value is a real number, or the text of one."""
    kinds = set(map(type, array.flat)) if array.dtype == object else {array.dtype.type}
    # numpy would convert these without a word.
    silent = np.complexfloating, np.datetime64, np.timedelta64
    try:
        return None if any(issubclass(kind, silent) for kind in kinds) else array.astype(float)
    except (TypeError, ValueError, OverflowError):
        return None


def _floats(array: Array, name: str, place: Place) -> Array:
    if (floats := plain_floats(array)) is not None:
        return floats
    refuse_missing(missing(array), place)
    refuse_complex(array, place)
    floats = np.empty(array.shape)
    for index, value in np.ndenumerate(array):
        if isinstance(value, list | tuple | np.ndarray):
            raise _ragged(name)
        number = plain_floats(np.array(value, object))
        if number is None and not isinstance(value, int):
            other = tr_later("{name} must hold numbers, and {place} is {value}.")
            text = _NOT_NUMBERS.get(np.asarray(value).dtype.kind, other)
            raise PlaygroundError(tr(text, name=name, place=place(index), value=quoted(value)))
        floats[index] = np.inf if number is None else number
    return floats


def _ragged(name: str) -> PlaygroundError:
    return PlaygroundError(tr("{name} must hold numbers, in rows of equal length.", name=name))
