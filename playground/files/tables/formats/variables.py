"""From the named arrays of a NumPy or MATLAB file to a table, and perhaps its test rows."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Array
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.progress import checkpoint
from playground.core.text import listed, quoted
from playground.files.tables import limits
from playground.files.tables.formats.rows import clean, column_of
from playground.files.tables.table import (
    Declared,
    Reading,
    Table,
    TableColumn,
    number_column,
    table_of,
)

_INPUTS = ("x", "data", "features", "inputs", "images", "fea")
_TARGETS = ("y", "t", "labels", "label", "targets", "target", "outputs", "classes", "class", "gnd")
# What is added to those names for each part of the rows. The first part found is the table.
_PARTS = (
    ("train", "training", "trn", "tr"),
    ("",),
    ("test", "testing", "tst", "te", "ts"),
    ("val", "valid", "validation"),
)
_INPUT, _TARGET = Declared("input"), Declared("target")


@dataclass(frozen=True)
class Variable:
    """An array whose shape is known, and that is loaded only if it is needed and not too large."""

    name: str
    shape: tuple[int, ...]
    load: Callable[[], Array]

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def is_vector(self) -> bool:
        return self.size == max(self.shape, default=1)


def table_of_variables(name: str, variables: list[Variable], reading: Reading) -> Table:
    """Inputs and targets if they can be told, or else one array, which is chosen as a sheet is."""
    variables = sorted((v for v in variables if v.size), key=lambda v: v.name)
    if not variables:
        raise PlaygroundError(tr("{name} has no array of numbers or text.", name=name))
    if reading.sheet is not None:
        return _one_of(name, variables, reading.sheet)
    arrays = [variable for variable in variables if variable.size > 1]
    if pairs := _named_pairs(variables) or _pair_by_shape(arrays):
        return _with_targets(name, pairs, variables)
    if len(arrays) > 1 and all(v.is_vector and v.size == arrays[0].size for v in arrays):
        _check_shape(name, (arrays[0].size, len(arrays)))
        columns = (c for v in arrays for c in _columns(name, v.name, v.load().ravel(), Declared()))
        return table_of(name, columns)
    inputs = [v for v in variables if _key(v.name) in _INPUTS]
    return _one_of(name, variables, max(inputs or variables, key=lambda v: v.size).name)


def table_of_array(name: str, variable: Variable) -> Table:
    """A vector is one column, whichever way it lies."""
    _check_shape(name, (variable.size,) if variable.is_vector else variable.shape)
    values = variable.load()
    values = values.ravel() if variable.is_vector else values
    return table_of(name, _columns(name, "", values, Declared()))


def _one_of(name: str, variables: list[Variable], wanted: str) -> Table:
    names = tuple(variable.name for variable in variables)
    if wanted not in names:
        missing = tr_later("{name} has no array {array}. Its arrays are {names}.")
        raise PlaygroundError(tr(missing, name=name, array=quoted(wanted), names=listed(names)))
    table = table_of_array(name, variables[names.index(wanted)])
    chosen = tr_later("Of the {count} arrays in {name}, {array} was read.")
    notes = (tr(chosen, count=len(names), name=name, array=quoted(wanted)),) if names[1:] else ()
    return replace(table, reading=Reading(sheet=wanted), sheets=names, notes=notes)


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.rpartition(".")[2]).casefold()


def _named_pairs(variables: list[Variable]) -> list[tuple[Variable, Variable]]:
    """The training rows, then any test rows."""
    by_key = {_key(variable.name): variable for variable in reversed(variables)}

    def find(stems: tuple[str, ...], part: tuple[str, ...]) -> Variable | None:
        keys = (key for stem in stems for word in part for key in (stem + word, word + stem))
        return next((by_key[key] for key in keys if key in by_key), None)

    found = [(find(_INPUTS, part), find(_TARGETS, part)) for part in _PARTS]
    # Beside X_train, X is all the rows. Beside an X with no y, Xval is not the table.
    train = [(x, y) for x, y in found[:2] if x and y][:1]
    tests = [(x, y) for x, y in found[2:] if x and y]
    if train:
        return train + tests[:1]
    return [] if any(x for x, _ in found[:2]) else tests[:1]


def _pair_by_shape(arrays: list[Variable]) -> list[tuple[Variable, Variable]]:
    """One matrix, and one vector with a value for each of its rows."""
    matrices = [variable for variable in arrays if not variable.is_vector]
    if len(matrices) != 1:
        return []
    vectors = [v for v in arrays if v.is_vector and v.size == matrices[0].shape[0]]
    return [(matrices[0], vectors[0])] if len(vectors) == 1 else []


def _with_targets(
    name: str, pairs: list[tuple[Variable, Variable]], variables: list[Variable]
) -> Table:
    axes = _row_axes(name, *pairs[0], 0)
    titles = next((v for v in variables if _key(v.name) == "featurenames"), None)
    table = _pair_table(name, *pairs[0], axes, titles)
    used = {titles, *(variable for pair in pairs for variable in pair)}
    notes = []
    if pairs[1:]:
        x, y = pairs[1]
        test = _pair_table(name, x, y, _row_axes(name, x, y, axes[0]), titles)
        table = replace(table, test=test)
        note = tr_later("The test rows in {name} are {x} and {y}.")
        notes.append(tr(note, name=name, x=quoted(x.name), y=quoted(y.name)))
    if unused := [quoted(v.name) for v in variables if v not in used and v.size > 1]:
        note = tr_later("Other arrays in {name} were left out: {names}.")
        notes.append(tr(note, name=name, names=listed(unused, most=4)))
    return replace(table, notes=tuple(notes))


def _row_axes(name: str, x: Variable, y: Variable, likelier: int) -> tuple[int, int]:
    """The axis of x and of y that counts the rows. MATLAB users often keep a point in a column."""
    y_shape = (y.size,) if y.is_vector else y.shape
    for x_axis in (likelier, -1 - likelier):
        for y_axis in (x_axis, -1 - x_axis):
            if x.shape and x.shape[x_axis] == y_shape[y_axis]:
                return x_axis, y_axis
    message = tr_later("In {name}, {x} ({x_shape}) and {y} ({y_shape}) differ in their rows.")
    x_text, y_text = (" × ".join(map(str, v.shape or [1])) for v in (x, y))
    raise PlaygroundError(
        tr(message, name=name, x=quoted(x.name), y=quoted(y.name), x_shape=x_text, y_shape=y_text)
    )


def _pair_table(
    name: str, x: Variable, y: Variable, axes: tuple[int, int], titles: Variable | None
) -> Table:
    rows = x.shape[axes[0]]
    _check_shape(name, (rows, (x.size + y.size) // rows))
    inputs = list(_columns(name, "x", np.moveaxis(x.load(), axes[0], 0), _INPUT))
    if titles and titles.size == len(inputs):
        names = [clean(str(title)) for title in _decoded(titles.load().ravel())]
        inputs = [replace(column, name=title) for column, title in zip(inputs, names, strict=True)]
    targets = y.load().ravel() if y.is_vector else np.moveaxis(y.load(), axes[1], 0)
    if _is_one_hot(targets):
        targets = targets.argmax(axis=1)
    return table_of(name, [*inputs, *_columns(name, "y", targets, _TARGET)])


def _is_one_hot(y: Array) -> bool:
    if y.ndim != 2 or y.dtype.kind not in "biuf":
        return False
    return bool(np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all())


def _check_shape(name: str, shape: tuple[int, ...]) -> None:
    limits.check_size(name, shape[0], math.prod(shape[1:]), math.prod(shape))


def _decoded(values: Array) -> Array:
    return np.char.decode(values, "utf-8", "replace") if values.dtype.kind == "S" else values


def _columns(file: str, stem: str, values: Array, declared: Declared) -> Iterator[TableColumn]:
    """All but the first axis are flattened into columns, and so are a record's fields."""
    if values.dtype.names:
        for field in values.dtype.names:
            yield from _columns(file, clean(field), values[field], declared)
        return
    matrix = _decoded(values).reshape(len(values), math.prod(values.shape[1:]))
    for place, column in enumerate(matrix.T, 1):
        checkpoint(place / matrix.shape[1])
        name = f"{stem}{place}" if stem and matrix.shape[1] > 1 else stem
        if column.dtype.kind in "biuf":
            yield number_column(name, column.astype(float), declared)
        elif column.dtype.kind in "UO":
            yield column_of(name, column.tolist(), file, declared)
        elif column.dtype.kind == "M":
            texts = np.where(np.isnat(column), "", np.datetime_as_string(column, unit="auto"))
            dates = [text.replace("T", " ") for text in texts.tolist()]
            yield column_of(name, dates, file, replace(declared, kind="date"))
        else:
            message = tr_later("{name} holds values of type {type}, not real numbers or text.")
            raise PlaygroundError(tr(message, name=file, type=column.dtype.name))
