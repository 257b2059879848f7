"""Strings, trees and graphs that come with a number to predict."""

import math
from dataclasses import replace

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.dataset import Dataset, Grouping
from playground.core.data.targets import with_values
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.task import Task
from playground.core.text import quoted
from playground.files.importing.defaults import default_columns
from playground.files.importing.numbers import stacked
from playground.files.importing.objects import object_column, object_dataset
from playground.files.importing.roles import ColumnRole, profiles
from playground.files.tables.classes import LIKELY_CLASSES
from playground.files.tables.table import Table, TableColumn, mistake_at


def valued_columns(table: Table, y: str | None = None) -> tuple[str, str] | None:
    """The column of objects and that of their values, if the table has no other measurements."""
    numeric = _numeric(table)
    if y is None and not numeric:
        return None
    target = numeric[-1] if y is None else table.column(y)
    if any(column is not target for column in numeric):
        return None
    others = tuple(column for column in table.columns if column is not target)
    if any(profiles(table)[column.name].role is ColumnRole.DATE for column in others):
        return None
    text = object_column(replace(table, columns=others))
    return None if text is None else (text, target.name)


def _numeric(table: Table) -> list[TableColumn]:
    numeric = [c for c in table.columns if c.numbers is not None and not c.is_empty]
    return [c for c in numeric if profiles(table)[c.name].role is not ColumnRole.IDENTIFIER]


def valued_objects(table: Table, x: str, y: str | None, test: Table | None) -> Dataset:
    """`x` names the column of objects. By default, the last of numbers has their values."""
    y = default_columns(table, Task.REGRESSION, [x], y)[1]
    assert y is not None
    for source in (table, test or table):
        source.column(y).require_numbers()
    data = object_dataset(table, x, test=test)
    if len(data.classes) > LIKELY_CLASSES:  # those were the values, taken for classes
        data = replace(data, groupings=(Grouping(),), codes=np.zeros_like(data.codes))
    return with_numbers(data, table, y, test)


def with_numbers(data: Dataset, table: Table, name: str, test: Table | None) -> Dataset:
    """The objects with that column as their values, if the table has it and it holds numbers."""
    column = table.find(name)
    numbers = None if column is None else stacked(column, table, test).numbers
    return data if numbers is None else with_values(data, name, numbers)


def graph_attributes(name: str, lines: list[str], count: int) -> Floats:
    """The first number in each row of a TU folder's file of graph attributes."""
    if len(lines) != count:
        raise PlaygroundError(
            tr(
                "{name} needs a row for each graph. Rows: {rows:,}; graphs: {count:,}.",
                name=name,
                rows=len(lines),
                count=count,
            )
        )
    values = []
    for row, line in enumerate(lines, start=1):
        try:
            values.append(float(line.split(",")[0]))
        except ValueError:
            values.append(math.inf)
        if math.isinf(values[-1]):
            raise mistake_at(name, row, tr("{text} is not a number.", text=quoted(line)))
    return np.array(values)
