"""From the arguments of `fit` and `show` to an experiment."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from playground.api.choosing import (
    chosen_columns,
    lone_text,
    usual_columns,
    with_identifiers_marked,
)
from playground.api.frames import Frame, frame_of, name_of, numbered_frame
from playground.api.inputs import Inputs, objects_of
from playground.api.models import Chosen
from playground.api.settings import plain_settings
from playground.api.targets import check_pairing, classes, target_array
from playground.api.values import array_of, is_pandas, numbers
from playground.core.arrays import Array
from playground.core.data.columns import Column, measured_columns
from playground.core.data.dataset import Dataset, Grouping
from playground.core.data.kinds import Kind
from playground.core.data.targets import graded, with_values
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.params import Switch
from playground.core.task import Task
from playground.core.text import valid_text
from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.files.tables.table import distinct_names


class Built(NamedTuple):
    experiment: Experiment
    inputs: Inputs
    labels: Array | None  # of the classes, as y had them


def with_rows(experiment: Experiment, ids: Any, domain: Any) -> Experiment:
    """With the ids that seed each row's draws, and the inputs' fixed ranges, as in the window."""
    data = experiment.data
    if ids is not None:
        ids = numbers(ids, "ids")
        if ids.shape != (len(data),) or np.any(ids % 1) or np.any(np.diff(ids, prepend=-1) <= 0):
            raise PlaygroundError(
                tr("ids must be a whole number for each row, from 0 up and ascending.")
            )
        data = replace(data, ids=ids.astype(int))
    if domain is not None:
        ends, inputs = numbers(domain, "domain"), data.input_columns(experiment.task)
        if ends.shape != (len(inputs), 2) or np.any(ends[:, 0] >= ends[:, 1]):
            raise PlaygroundError(tr("domain must be a low and a high end for each input."))
        fixed = [
            replace(column, low=low, high=high, spread=None)
            for column, (low, high) in zip(inputs, ends.tolist(), strict=True)
        ]
        data = replace(data, columns=(*fixed, *data.columns[len(fixed) :]))
    return replace(experiment, data=data)


def build(chosen: Chosen, X: Any, y: Any, columns: Any, standardize: bool) -> Built:
    kind, settings, seed = chosen
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise PlaygroundError(tr("seed must be a whole number, 0 or more."))
    model = kind().updated({k: v for k, v in settings.items() if k == "kernel"})
    takes = model.used_kernel.takes if model.used_kernel else Kind.VECTORS
    source, named = _source(X, takes, columns)
    by_name = isinstance(y, str)
    y, y_name = target_of(X, y)
    targets = target_array(y, len(source), kind.name) if kind.task.supervised else None
    notes = [] if targets is None else check_pairing(X, y)

    if isinstance(source, Frame):
        used = [at for at, name in enumerate(source.names) if not (by_name and name == y_name)]
        used = used if columns is None else chosen_columns(source, columns)
        any_kernel = model.used_kernel is not None and "kernel" not in settings
        if any_kernel and (text := lone_text(source, used)):  # it gets the usual kernel for texts
            used, takes = [text[0]], text[1]
        elif columns is None and named and takes is Kind.VECTORS:
            used, left_out = usual_columns(source, y, y_name, by_name, targets is not None)
            notes += left_out
        inputs = Inputs.of_frame(source, used, named, takes)
        axes, values = inputs.read(source, used)
        if columns is not None and named and axes and len(source):
            axes = with_identifiers_marked(source, axes, targets is not None and not by_name)
    else:
        inputs = Inputs.of_width(source.shape[1] if takes is Kind.VECTORS else 1, takes)
        axes, values = [Column(each.name) for each in inputs.encoders], source

    data, labels = _dataset(kind.task, axes, values, targets, y_name)
    scaled = Switch("", "").parse(standardize or False, "standardize")
    start = edits.start(replace(data, notes=tuple(notes)), kind, scaled)
    experiment = edits.with_settings(start, plain_settings(model, settings, inputs, labels))
    return Built(replace(experiment, seed=int(seed)), inputs, labels)


def target_of(X: Any, y: Any) -> tuple[Any, str]:
    """y's values, and its name if it has one. It may be the name of a column of X."""
    if isinstance(y, str) and (frame := frame_of(X, "X")) is not None:
        return frame.columns[frame.find([name_of(y)])[0]], name_of(y)
    label = y.columns[0] if is_pandas(y, "DataFrame") and y.size else getattr(y, "name", None)
    return y, "" if label is None else name_of(label)


def _source(X: Any, takes: Kind, columns: Any) -> tuple[Frame | Array, bool]:
    """X as a frame, or as the inputs themselves; and whether the user named its columns."""
    if (frame := frame_of(X, "X")) is not None:
        return frame, True
    if is_pandas(X, "Series"):
        named = X.name is not None
        return Frame("X", [X.name if named else 0], [X], X.index), named
    if takes is not Kind.VECTORS:
        return objects_of(X, "X", takes), False
    array = array_of(X, "X")
    as_frame = array.dtype.kind == "M" or columns is not None
    array = array if as_frame else numbers(array, "X")
    array = array[:, None] if array.ndim == 1 else array
    if array.ndim != 2 or array.shape[1] == 0:
        raise PlaygroundError(tr("X must be a table with one row for each point."))
    return numbered_frame(array, "X") if as_frame else array, False


def _dataset(
    task: Task, axes: list[Column], values: Array, y: Array | None, y_name: str
) -> tuple[Dataset, Array | None]:
    labels, codes, grouping = None, np.zeros(len(values), int), Grouping()
    y_name = "" if y_name.isdecimal() or y_name in (axis.name for axis in axes) else y_name
    if y is not None and task is Task.CLASSIFICATION:
        labels, codes = classes(y)
        grouping = Grouping(y_name or grouping.name, tuple(valid_text(str(c)) for c in labels))
    amounts = numbers(y, "y") if task.numeric else None
    if values.dtype == object:
        data = Dataset.of_objects(list(values), codes, grouping.classes)
        data = data if amounts is None else with_values(data, y_name or "y", amounts)
    else:
        if amounts is not None:
            values = np.column_stack([values, amounts])
            axes = [*axes, Column(y_name or _free_name(axes))]
        data = Dataset.of(values, codes, columns=measured_columns(axes, values))
    data = replace(data, groupings=(grouping,))
    return graded(data) if task is Task.RANKING else data, labels


def _free_name(axes: list[Column]) -> str:
    return distinct_names([*(axis.name for axis in axes), "y"])[-1]
