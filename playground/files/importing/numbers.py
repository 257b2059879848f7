"""From a table to a data set: which columns are inputs, and which is the target."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.core.data.dataset import Dataset, Grouping, Role, measured_columns
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.task import Task
from playground.core.text import quoted
from playground.files.tables.classes import classes_of, looks_like_classes, mixes_labels
from playground.files.tables.table import Table, TableColumn

INPUT_AND_TARGET = tr_later("{column} cannot be both an input and the target.")


def default_columns(
    table: Table, task: Task, x: Sequence[str] = (), y: str | None = None
) -> tuple[list[str], str | None]:
    """Fill in what was not chosen: the last column is the target, the other numeric ones inputs.

    A doubtful column counts as numeric, so that `dataset_from` stops at it and says why.
    """
    filled = _offered(table)
    inputs = [table.column(name).name for name in x]
    if y is not None:
        y = table.column(y).name
    elif task.supervised:
        others = [column.name for column in filled if column.name not in inputs]
        if not others:
            raise PlaygroundError(tr("{name} has no column left to predict.", name=table.name))
        y = others[-1]
    if not inputs:
        candidates = [column for column in filled if column.name != y]
        inputs = [column.name for column in candidates if _is_numeric(table, column)]
        if not inputs:
            cause = tr("{name} has no column of numbers to use as an input.", name=table.name)
            raise PlaygroundError(" ".join([cause, *(c.complaint for c in candidates[:1])]))
    for name in [*inputs, y] if y else inputs:
        if table.column(name).is_empty:
            raise PlaygroundError(
                tr("Column {column} of {name} has no values.", column=quoted(name), name=table.name)
            )
    if y in inputs:
        raise PlaygroundError(tr(INPUT_AND_TARGET, column=quoted(y)))
    if len(set(inputs)) < len(inputs):
        raise PlaygroundError(tr("An input column is named twice."))
    return inputs, y


def likely_task(table: Table) -> Task:
    """Classification if the last column looks like classes, else regression."""
    *others, last = _offered(table) or table.columns
    numeric = sum(_is_numeric(table, column) for column in others)
    if numeric >= 2 and looks_like_classes(last) and not _is_misread(table, last):
        return Task.CLASSIFICATION
    return Task.REGRESSION if _is_numeric(table, last) else Task.CLUSTERING


def _offered(table: Table) -> list[TableColumn]:
    return [c for c in table.columns if not c.is_empty and c.name not in table.asides]


def _is_numeric(table: Table, column: TableColumn) -> bool:
    return column.numbers is not None or column.name in table.doubtful


def _is_misread(table: Table, column: TableColumn) -> bool:
    """Whether taking the column as classes would hide a fault in its numbers."""
    return column.name in table.doubtful and not mixes_labels(column)


def labels_column(table: Table, name: str) -> TableColumn:
    """The column, once it is clear that it can be taken as classes."""
    column = table.column(name)
    if _is_misread(table, column):
        raise PlaygroundError(column.complaint)
    return column


def dataset_from(
    table: Table, task: Task, x: Sequence[str] = (), y: str | None = None, test: Table | None = None
) -> Dataset:
    """The data set keeps every column of numbers or classes, so that others can be chosen later."""
    inputs, target = default_columns(table, task, x, y)
    used = [*inputs, target] if target and task is Task.REGRESSION else inputs
    labelled_by = target if task is not Task.REGRESSION else None
    sources = [table] if test is None else [table, test]
    for source in sources:
        for name in used:
            source.column(name).require_numbers()
        if labelled_by and (task.supervised or source is table):
            labels_column(source, labelled_by)
    columns = [stacked(column, table, test) for column in table.columns if not column.is_empty]

    unsure = {name for source in sources for name in source.doubtful}
    numeric = [(c.name, c.numbers) for c in columns if c.numbers is not None]
    notes = [note for source in sources for note in source.notes]
    coded = []
    for column in columns:
        if column.name == labelled_by or (looks_like_classes(column) and column.name not in unsure):
            grouping, codes, merged = classes_of(column)
            coded.append((grouping, codes))
            notes += merged if column.name == labelled_by else []
    if labelled_by in unsure:
        mixed = tr_later("{column} mixes numbers and words, and each is a class.")
        notes.append(tr(mixed, column=quoted(labelled_by)))
    count = sum(len(source) for source in sources)
    if not coded:
        coded = [(Grouping(), np.zeros(count, int))]
    names, group_names = [name for name, _ in numeric], [grouping.name for grouping, _ in coded]
    values = np.column_stack([numbers for _, numbers in numeric])
    return Dataset(
        table.name,
        # A test file has no say in the domains.
        measured_columns(names, values[: len(table)]),
        values,
        tuple(grouping for grouping, _ in coded),
        np.column_stack([codes for _, codes in coded]),
        np.where(np.arange(count) < len(table), Role.TRAIN, Role.TEST),
        np.arange(count),
        used=tuple(names.index(name) for name in used),
        grouping=group_names.index(labelled_by) if labelled_by in group_names else len(coded) - 1,
        notes=tuple(dict.fromkeys(notes)),
    )


def stacked(column: TableColumn, table: Table, test: Table | None) -> TableColumn:
    """The column, followed by the test table's column of the same name, or by missing values."""
    if test is None:
        return column
    missing = TableColumn("", np.full(len(test), "", object), np.full(len(test), np.nan))
    more = test.find(column.name)
    # "X" in the test table is no match for "x" if this table has an "X" of its own.
    if more is None or table.find(more.name) is not column:
        more = missing
    numbers = None
    if column.numbers is not None and more.numbers is not None:
        numbers = np.concatenate([column.numbers, more.numbers])
    return replace(column, texts=np.concatenate([column.texts, more.texts]), numbers=numbers)
