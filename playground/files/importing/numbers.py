"""From a table to a data set of numbers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.data.dataset import Column, Dataset, Grouping, Role, measured_columns
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later, trn
from playground.core.progress import checkpoint
from playground.core.task import Task
from playground.core.text import quoted
from playground.files.importing.defaults import default_columns, left_out_notes, why_aside
from playground.files.importing.encoding import encoded, is_category, is_date
from playground.files.importing.roles import ColumnRole, profiles
from playground.files.tables.classes import (
    LIKELY_CLASSES,
    classes_of,
    codes_among,
    looks_like_classes,
    mixes_labels,
)
from playground.files.tables.table import Table, TableColumn, number_column

_MOST_SPARE_CELLS = 500_000  # of dates and indicators that were not chosen
_Block = tuple[list[Column], Floats]


def labels_column(table: Table, name: str) -> TableColumn:
    """The column, unless taking it as classes would hide a fault in its numbers."""
    column = table.column(name)
    is_date_column = column.name in table.doubtful and is_date(table, column)
    if column.name in table.doubtful and not is_date_column and not mixes_labels(column):
        raise PlaygroundError(column.complaint)
    return column


def dataset_from(
    table: Table,
    task: Task,
    x: Sequence[str] = (),
    y: str | None = None,
    test: Table | None = None,
    day_first: bool | None = None,
) -> Dataset:
    """The data set keeps the columns that were not chosen too, so that they can be later."""
    inputs, target = default_columns(table, task, x, y)
    used = [*inputs, target] if target and task.numeric else inputs
    labelled_by = None if task.numeric else target
    sources = [table] if test is None else [table, test]
    chosen = {name: _block(table, test, name, day_first) for name in inputs}
    for source in sources:
        if target and task.numeric:
            source.column(target).require_numbers()
        if labelled_by and (task.supervised or source is table):
            labels_column(source, labelled_by)
    blocks = _blocks(table, test, chosen, target, day_first)
    columns = [
        replace(column, aside=why_aside(table, table.column(name)))
        for name, (own, _) in blocks.items()
        for column in own
    ]
    places: dict[str, list[int]] = {}
    for place, column in enumerate(columns):
        places.setdefault(column.category or column.name, []).append(place)
    values = np.concatenate([numbers for _, numbers in blocks.values()], axis=1)
    groupings, codes, remarks = _groupings(table, test, labelled_by)
    notes = [note for source in sources for note in source.notes]
    notes += [] if x else left_out_notes(table, inputs, target)
    notes += [*remarks, *(_new_levels(table, test, inputs) if test else ())]
    group_names = [grouping.name for grouping in groupings]
    return Dataset(
        table.name,
        # A test file has no say in the domains.
        measured_columns(columns, values[: len(table)]),
        values,
        tuple(groupings),
        np.column_stack(codes),
        np.where(np.arange(len(values)) < len(table), Role.TRAIN, Role.TEST),
        np.arange(len(values)),
        used=tuple(place for name in used for place in places[name]),
        grouping=group_names.index(labelled_by) if labelled_by else len(groupings) - 1,
        notes=tuple(dict.fromkeys(notes)),
    )


def _block(table: Table, test: Table | None, name: str, day_first: bool | None) -> _Block:
    checkpoint()
    columns, values = encoded(table, name, table, day_first)
    if test is None:
        return columns, values
    return columns, np.concatenate([values, encoded(test, name, table, day_first)[1]])


def _blocks(
    table: Table,
    test: Table | None,
    chosen: dict[str, _Block],
    target: str | None,
    day_first: bool | None,
) -> dict[str, _Block]:
    """The numbers and what was chosen, in the table's order. Then other dates and categories."""
    blocks, spare, room = {}, {}, _MOST_SPARE_CELLS // len(table)
    for column in table.columns:
        name, levels = column.name, profiles(table)[column.name].levels
        dated = is_date(table, column)
        few = is_category(table, column) and 1 < levels <= LIKELY_CLASSES
        if name in chosen:
            blocks[name] = chosen[name]
        elif column.numbers is not None and not column.is_empty and (name == target or not dated):
            if (numbers := stacked(column, table, test).numbers) is not None:
                blocks[name] = [Column(name)], numbers[:, None]
        elif name != target and room > 0 and (dated or few):
            with suppress(PlaygroundError):  # it was not chosen, so it is no obstacle
                spare[name] = _block(table, test, name, day_first)
                room -= len(spare[name][0])
    return blocks | spare


def _groupings(
    table: Table, test: Table | None, labelled_by: str | None
) -> tuple[list[Grouping], list[Ints], list[str]]:
    """The chosen classes and all that look like classes, each row's codes, and notes."""
    unsure = table.doubtful | (test.doubtful if test else frozenset())
    groupings, codes, notes = [], [], []
    for column in table.columns:
        chosen = column.name == labelled_by
        profile = profiles(table)[column.name]
        few = 0 < profile.levels <= LIKELY_CLASSES and profile.role is not ColumnRole.MEASUREMENT
        if not chosen and (not few or column.name in unsure):
            continue
        if looks_like_classes(whole := stacked(column, table, test)) or chosen:
            grouping, own, merged = classes_of(whole)
            groupings.append(grouping)
            codes.append(own)
            notes += [*merged, *_doubts(table, whole, grouping, unsure)] if chosen else []
    if not groupings:
        return [Grouping()], [np.zeros(len(table) + len(test or ()), int)], notes
    return groupings, codes, notes


def _doubts(
    table: Table, column: TableColumn, grouping: Grouping, unsure: frozenset[str]
) -> Iterator[str]:
    name, count = quoted(column.name), len(grouping.classes)
    if column.name in unsure:
        yield tr("{column} mixes numbers and words, and each is a class.", column=name)
    elif profiles(table)[column.name].role is not ColumnRole.CATEGORY and count > LIKELY_CLASSES:
        note = tr_later(
            "{column} does not look like classes, yet each of its {count:,} values is one. "
            "To predict a measurement, choose a regression model."
        )
        yield tr(note, column=name, count=count)


def _new_levels(table: Table, test: Table, inputs: list[str]) -> Iterator[str]:
    for name in inputs:
        if is_category(table, column := table.column(name)):
            levels = classes_of(column)[0].classes
            if count := int(np.sum(codes_among(test.column(name), levels) == len(levels))):
                yield trn(
                    "{count:,} test row has a value of {column} that no training row has.",
                    "{count:,} test rows have a value of {column} that no training row has.",
                    count,
                    column=quoted(name),
                )


def stacked(column: TableColumn, table: Table, test: Table | None) -> TableColumn:
    """The column, followed by the test table's column of the same name, or by missing values."""
    if test is None:
        return column
    more = test.find(column.name)
    # "X" in the test table is no match for "x" if this table has an "X" of its own.
    if more is None or table.find(more.name) is not column:
        more = number_column("", np.full(len(test), np.nan))
    return column.followed_by(more)
