"""The data set that a table makes for a task: numbers, pictures, strings or trees."""

import math
from collections.abc import Sequence
from dataclasses import replace

from playground.core.data.dataset import Dataset
from playground.core.data.targets import graded
from playground.core.task import Task
from playground.files.importing.numbers import dataset_from, default_columns, likely_task
from playground.files.importing.objects import object_column, object_dataset
from playground.files.importing.values import valued_columns, valued_objects, with_numbers
from playground.files.tables.table import Table

_SMALLEST_PICTURE = 8


def _is_text(table: Table, name: str) -> bool:
    column = table.column(name)
    return column.numbers is None and column.name not in table.doubtful


def table_dataset(
    table: Table, task: Task, x: Sequence[str] = (), y: str | None = None, test: Table | None = None
) -> Dataset:
    """One input column of text holds strings or trees."""
    text = x[0] if len(x) == 1 and _is_text(table, x[0]) else None if x else object_column(table)
    if task.numeric and not x and (valued := valued_columns(table, y)):
        text, y = valued
    if text is not None and task.numeric:
        return valued_objects(table, text, y, test)
    if text is not None:
        data = object_dataset(table, text, y, test=test)
        return with_numbers(data, table, data.groupings[0].name, test)
    if task is Task.RANKING:
        return graded(dataset_from(table, Task.REGRESSION, x, y, test))
    data = dataset_from(table, task, x, y, test)
    return replace(data, image_shape=_picture_shape(data))


def _picture_shape(data: Dataset) -> tuple[int, int] | None:
    """A square number of inputs that share one scale, from a blank 0, are pixels."""
    side = math.isqrt(len(data.used))
    if side < _SMALLEST_PICTURE or side * side != len(data.used):
        return None
    blank = (data.points == 0).mean()
    return (side, side) if blank > 0.25 and not (data.points < 0).any() else None


def suggestion(table: Table, task: Task | None = None) -> tuple[Task, list[str], str | None]:
    """The task, inputs and target to offer first. Where it can, that is a plane to draw on."""
    text = object_column(table)
    if (task.numeric if task else text is None) and (valued := valued_columns(table)):
        return task or Task.REGRESSION, [valued[0]], valued[1]
    if text is not None and not (task and task.numeric):
        others = [column.name for column in table.columns if column.name != text]
        return task or Task.CLASSIFICATION, [text], others[-1] if others else None
    task = task or likely_task(table)
    inputs, target = default_columns(table, task)
    if len(inputs) < _SMALLEST_PICTURE**2:
        inputs = inputs[: 2 if task.is_spatial else 1]
    return task, inputs, target
