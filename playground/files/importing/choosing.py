"""The data set that a table makes for a task: numbers, pictures, strings or trees."""

import math
from collections.abc import Sequence
from dataclasses import replace

from playground.core.data.dataset import Dataset
from playground.core.data.targets import graded
from playground.core.task import Task
from playground.files.importing.defaults import default_columns, likely_task
from playground.files.importing.encoding import is_category, is_date
from playground.files.importing.numbers import dataset_from
from playground.files.importing.objects import class_column, object_column, object_dataset
from playground.files.importing.roles import ColumnRole, has_pixels, profiles
from playground.files.importing.values import valued_columns, valued_objects, with_numbers
from playground.files.tables.formats.pairing import paired
from playground.files.tables.table import Table, TableColumn

_SMALLEST_PICTURE = 8


def _holds_objects(table: Table, name: str, wanted: bool) -> bool:
    column = table.column(name)
    if column.numbers is not None or column.name in table.doubtful:
        return False
    recurs = profiles(table)[column.name].levels <= len(table) / 2
    labels = is_category(table, column) and recurs and not column.texts[0].startswith("(")
    return wanted or not (labels or is_date(table, column))


def table_dataset(
    table: Table,
    task: Task,
    x: Sequence[str] = (),
    y: str | None = None,
    test: Table | None = None,
    day_first: bool | None = None,
    objects: bool = False,
) -> Dataset:
    """One input column of free text holds strings or trees. With `objects`, any of text does."""
    table, test = paired(table, test)
    text = None if x else object_column(table)
    if len(x) == 1 and _holds_objects(table, x[0], objects):
        text = x[0]
    if task.numeric and not x and (valued := valued_columns(table, y)):
        text, y = valued
    if text is not None and task.numeric:
        return valued_objects(table, text, y, test)
    if text is not None:
        data = object_dataset(table, text, y, test=test)
        return with_numbers(data, table, data.groupings[0].name, test)
    if task is Task.RANKING:
        return graded(dataset_from(table, task, x, y, test, day_first))
    data = dataset_from(table, task, x, y, test, day_first)
    return replace(data, image_shape=_picture_shape(data))


def _picture_shape(data: Dataset) -> tuple[int, int] | None:
    """A square number of inputs that share one scale, from a blank 0, are pixels."""
    side = math.isqrt(len(data.used))
    if side < _SMALLEST_PICTURE or side * side != len(data.used):
        return None
    if any(column.category for column in data.axes):
        return None
    blank = (data.points == 0).mean()
    return (side, side) if blank > 0.25 and not (data.points < 0).any() else None


def _is_timeline(table: Table, column: TableColumn) -> bool:
    return is_date(table, column) and profiles(table)[column.name].levels == len(table)


def suggestion(table: Table, task: Task | None = None) -> tuple[Task, list[str], str | None]:
    """The task, inputs and target to offer first. Where it can, that is a plane to draw on."""
    text = object_column(table)
    if (task.numeric if task else text is None) and (valued := valued_columns(table)):
        return task or Task.REGRESSION, [valued[0]], valued[1]
    if text is not None and not (task and task.numeric):
        classes = class_column(table, table.column(text))
        return task or Task.CLASSIFICATION, [text], classes.name if classes else None
    task = task or likely_task(table)
    inputs, target = default_columns(table, task)
    if len(inputs) < _SMALLEST_PICTURE**2 and not (task.is_spatial and has_pixels(table)):
        found = profiles(table)
        inputs.sort(
            key=lambda name: (found[name].levels < 2, found[name].role is ColumnRole.CATEGORY)
        )
        first = next(c for c in table.columns if found[c.name].role is not ColumnRole.IDENTIFIER)
        if task is Task.REGRESSION and len(inputs) > 1 and _is_timeline(table, first):
            inputs = [first.name]
        inputs = inputs[: 2 if task.is_spatial else 1]
    return task, inputs, target
