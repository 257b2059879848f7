"""From a table to a data set: which columns are inputs, and which is the target."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.core.arrays import Array, Ints
from playground.core.dataset import Dataset, Grouping, Role, spanning
from playground.core.errors import PlaygroundError
from playground.core.task import Task
from playground.core.text import quoted
from playground.files.table import Table, TableColumn

MAX_CLASSES = 1000
# Other columns are offered as classes only if they have this few values.
_LIKELY_CLASSES = 12


def default_columns(
    table: Table, task: Task, x: Sequence[str] = (), y: str | None = None
) -> tuple[list[str], str | None]:
    """Fill in what was not chosen: the last column is the target, the other numeric ones inputs."""
    filled = [column for column in table.columns if not column.is_empty]
    if y is not None:
        y = table.column(y).name
    elif task.supervised:
        others = [column.name for column in filled if column.name not in x]
        if not others:
            raise PlaygroundError(f"{table.name} has no column left to predict.")
        y = others[-1]
    inputs = [table.column(name).name for name in x]
    if not inputs:
        candidates = [column for column in filled if column.name != y]
        inputs = [column.name for column in candidates if column.numbers is not None]
        if not inputs:
            why = f" {candidates[0].complaint}" if candidates else ""
            raise PlaygroundError(f"{table.name} has no column of numbers to use as an input.{why}")
    if y in inputs:
        raise PlaygroundError(f"{quoted(y)} cannot be both an input and the target.")
    if len(set(inputs)) < len(inputs):
        raise PlaygroundError("An input column is named twice.")
    return inputs, y


def likely_task(table: Table) -> Task:
    """Classification if the last column looks like classes, else regression."""
    *others, last = [column for column in table.columns if not column.is_empty] or table.columns
    numeric = sum(column.numbers is not None for column in others)
    if numeric >= 2 and _looks_like_classes(last):
        return Task.CLASSIFICATION
    return Task.CLUSTERING if last.numbers is None else Task.REGRESSION


def _looks_like_classes(column: TableColumn) -> bool:
    values = column.texts if column.numbers is None else column.numbers
    distinct = len(set(values[column.texts != ""].tolist()))
    if column.numbers is None:
        return 0 < distinct <= _LIKELY_CLASSES
    whole = not np.any(np.nan_to_num(column.numbers) % 1)
    return whole and 0 < distinct <= min(_LIKELY_CLASSES, max(2, len(column.texts) // 3))


def dataset_from(
    table: Table,
    task: Task,
    x: Sequence[str] = (),
    y: str | None = None,
    test: Table | None = None,
) -> Dataset:
    """The data set keeps every column of numbers or classes, so that others can be chosen later."""
    inputs, target = default_columns(table, task, x, y)
    used = [*inputs, target] if target and task is Task.REGRESSION else inputs
    labelled_by = target if task is not Task.REGRESSION else None
    sources = [table] if test is None else [table, test]
    for source in sources:
        for name in used:
            source.column(name).require_numbers()
    if test is not None and labelled_by and task.supervised:
        test.column(labelled_by)
    columns = [
        _stacked(column, test)
        for column in table.columns
        if not column.is_empty or column.name in used
    ]

    numeric = [(c.name, c.numbers) for c in columns if c.numbers is not None]
    grouped = [c for c in columns if c.name == labelled_by or _looks_like_classes(c)]
    coded = [_classes(column) for column in grouped]
    count = sum(len(source) for source in sources)
    if not coded:
        coded = [(Grouping(), np.zeros(count, int))]
    names, group_names = [name for name, _ in numeric], [grouping.name for grouping, _ in coded]
    return Dataset(
        table.name,
        # A test file has no say in the domains.
        tuple(spanning(name, values[: len(table)]) for name, values in numeric),
        np.column_stack([values for _, values in numeric]),
        tuple(grouping for grouping, _ in coded),
        np.column_stack([codes for _, codes in coded]),
        np.where(np.arange(count) < len(table), Role.TRAIN, Role.TEST),
        np.arange(count),
        used=tuple(names.index(name) for name in used),
        grouping=group_names.index(labelled_by) if labelled_by in group_names else len(coded) - 1,
    )


def _stacked(column: TableColumn, test: Table | None) -> TableColumn:
    """The column, followed by the test table's column of the same name, or by missing values."""
    if test is None:
        return column
    missing = TableColumn("", np.full(len(test), "", object), np.full(len(test), np.nan))
    more = next((other for other in test.columns if other.name == column.name), missing)
    numbers = None
    if column.numbers is not None and more.numbers is not None:
        numbers = np.concatenate([column.numbers, more.numbers])
    return replace(column, texts=np.concatenate([column.texts, more.texts]), numbers=numbers)


def _classes(column: TableColumn) -> tuple[Grouping, Ints]:
    """Numbers sort as numbers, and 1 and 1.0 are one class."""
    known = column.texts != ""
    values: Array = column.texts if column.numbers is None else column.numbers
    distinct, which = np.unique(values[known], return_inverse=True)
    if len(distinct) > MAX_CLASSES:
        raise PlaygroundError(
            f"{quoted(column.name)} has {len(distinct):,} different values: too many for classes. "
            f"The limit is {MAX_CLASSES:,}. Choose another column, or a regression model."
        )
    codes = np.full(len(values), -1)
    codes[known] = which
    names = [
        v if isinstance(v, str) else repr(v + 0.0).removesuffix(".0") for v in distinct.tolist()
    ]
    return Grouping(column.name, tuple(names) or Grouping.classes), codes
