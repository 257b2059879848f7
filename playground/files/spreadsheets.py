"""Points, predictions and curves as CSV. Headers and values are the same in every language."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from playground.core.arrays import Array, Floats
from playground.core.data.dataset import Column, Role
from playground.core.dates import date_texts
from playground.core.errors import PlaygroundError
from playground.core.marks import Curve
from playground.core.messages import tr
from playground.core.task import Task
from playground.core.variables import Variable, variables
from playground.engine.evaluate import Report
from playground.engine.scene.picture import Picture
from playground.files.tables.limits import MAX_CELLS

Columns = Sequence[tuple[str, Iterable[Any]]]

_NUMBER = re.compile(r"[+-]?\d+\.?\d*(e[+-]?\d+)?")


def _cell(value: Any) -> Any:
    if not isinstance(value, str):
        return "" if value is None or math.isnan(value) else value
    # A spreadsheet would run this as a formula. The apostrophe keeps it text.
    risky = value.lstrip()[:1] in ("=", "+", "-", "@") or value[:1] in ("\t", "\r")
    return f"'{value}" if risky and not _NUMBER.fullmatch(value) else value


def as_csv(columns: Columns, separator: str = ",") -> bytes:
    """With a BOM, without which Excel misreads accents."""
    text = io.StringIO()
    cells = ([name, *(v.tolist() if isinstance(v, np.ndarray) else v)] for name, v in columns)
    writer = csv.writer(text, delimiter=separator)
    writer.writerows(map(_cell, row) for row in zip(*cells, strict=True))
    return text.getvalue().encode("utf-8-sig")


def _written(variable: Variable, points: Floats) -> tuple[str, Iterable[Any]]:
    numbers = variable.of(points)
    return variable.name, numbers if variable.is_plain else variable.texts(numbers)


def _computed(column: Column | None, values: Array) -> Array:
    """Values in a column's unit. They may lie between levels, so only dates become text."""
    return np.array(date_texts(values.astype(float)), object) if column and column.dates else values


def point_columns(report: Report) -> Columns:
    """Every row, with what the fit on show predicts for it."""
    data, task = report.experiment.data, report.experiment.task
    columns: list[tuple[str, Iterable[Any]]] = [("id", data.ids)]
    if data.points.size <= MAX_CELLS:  # more would take gigabytes, and could not be opened again
        columns = [_written(each, data.points) for each in variables(data.axes, data.columns)]
    if data.objects is not None:
        columns = [(data.kind.value.removesuffix("s"), list(map(str, data.objects)))]
        columns += (_written(each, data.values) for each in variables(data.columns))
    names = np.array([*data.classes, ""], object)
    if data.learns_classes(task) or (not task.numeric and data.labels.any()):
        columns.append((data.groupings[data.grouping].name, names[data.labels]))
    roles = np.full(len(data), "left out", object)
    for role, rows in vars(report.split).items():
        roles[rows] = role
    columns.append(("role", roles))
    if report.scores:
        width = report.scores["train"].predictions[0].size
        found = np.full((len(data), width), None, object)
        for score in report.scores.values():
            own = score.predictions + (task is Task.CLUSTERING)  # clusters count from 1 on screen
            named = names[own] if task is Task.CLASSIFICATION else own
            found[score.rows] = named.reshape(-1, width)
        components = [f"component {n + 1}" for n in range(width)]
        titles = components if task is Task.PROJECTION else ["prediction"]
        target = data.target_column(task) if task is Task.REGRESSION else None
        columns += zip(titles, (_computed(target, each) for each in found.T), strict=True)
    kept = (data.roles != Role.FRESH) | data.usable(task)
    return [(name, np.asarray(values, object)[kept]) for name, values in columns]


def curve_columns(picture: Picture) -> Columns:
    """The fitted curve, the boundary and the model's other lines, piece by piece."""
    picture.report.require()
    curves = [m for m in picture.marks if isinstance(m, Curve) and m.role != "residual"]
    if not curves:
        raise PlaygroundError(tr("This canvas has no curves. Export its points instead."))
    xy = np.vstack([np.vstack([curve.xy, [np.nan, np.nan]]) for curve in curves])
    roles = np.repeat([curve.role for curve in curves], [len(curve.xy) + 1 for curve in curves])
    drawn = ~np.isnan(xy).any(axis=1)
    pieces = np.cumsum(drawn & ~np.roll(drawn, 1))
    axes = zip(picture.report.experiment.data.axes, xy.T, strict=True)
    named = ("curve", roles), ("piece", pieces), *((c.name, _computed(c, x)) for c, x in axes)
    return [(name, values[drawn]) for name, values in named]
