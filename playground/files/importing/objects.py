"""From a table with a column of strings or trees to a data set."""

from dataclasses import replace

import numpy as np

from playground.core.data.dataset import Dataset, Grouping, Role
from playground.core.data.kinds import Kind
from playground.core.errors import PlaygroundError, check_limit
from playground.core.messages import tr, tr_later, trn
from playground.core.progress import checkpoint
from playground.core.structures.objects import MAX_OBJECTS, Object, parse_object
from playground.core.text import listed, quoted
from playground.files.importing import names
from playground.files.importing.defaults import INPUT_AND_TARGET
from playground.files.importing.numbers import labels_column, stacked
from playground.files.importing.roles import FAULTY, ColumnRole, profiles
from playground.files.tables.classes import LIKELY_CLASSES, MAX_CLASSES, classes_of
from playground.files.tables.table import Table, TableColumn, mistake_at

_CLASS_HEADINGS = names.CLASSES | {"target", "category", "categoria"}
_LEARNED_FROM = ColumnRole.MEASUREMENT, ColumnRole.CATEGORY, ColumnRole.DATE


def object_column(table: Table) -> str | None:
    """The column of strings or trees, unless the table looks like one of measurements."""
    column, found = _likeliest(table), profiles(table)
    if column is None or any(profile.aside == FAULTY for profile in found.values()):
        return None
    if kind_of(column) is Kind.TREES:
        return column.name
    others = [c for c in table.columns if c is not column and found[c.name].role in _LEARNED_FROM]
    measured = [other for other in others if other.numbers is not None and not _counts_rows(other)]
    if len(measured) > 1 or not all(map(_has_classes, measured)):
        return None
    # Beside other things to learn from, names, codes and remarks are not the input.
    remarks = names.words(column.name)[-1] in names.REMARKS
    if len(others) > 1 and (found[column.name].role is not ColumnRole.TEXT or remarks):
        return None
    cells = _cells(column)
    # Numbers with a stray word among them, and the names of classes, are not strings to learn from.
    if _share([any(map(str.isalpha, cell.strip("0123456789eE.,+-"))) for cell in cells]) <= 0.5:
        return None
    return None if len(set(cells)) <= min(len(cells) / 2, LIKELY_CLASSES) else column.name


def object_dataset(
    table: Table,
    x: str | None = None,
    y: str | None = None,
    kind: Kind | None = None,
    test: Table | None = None,
) -> Dataset:
    """`x` names the column of objects and `y` that of classes. Without one, all share a class."""
    labels = None if y is None else table.column(y)
    column = _likeliest(table, labels) if x is None else table.column(x)
    if column is None:
        raise PlaygroundError(
            tr("{name} has no column of text to use as the input.", name=table.name)
        )
    if column is labels:
        raise PlaygroundError(tr(INPUT_AND_TARGET, column=quoted(y)))
    sources = [table] if test is None else [table, test]
    count = sum(map(len, sources))
    kind = kind or kind_of(column)
    trees = tr_later("There are {count:,} trees; the limit is {limit:,}.")
    strings = tr_later("There are {count:,} strings; the limit is {limit:,}.")
    check_limit(count, MAX_OBJECTS, trees if kind is Kind.TREES else strings)
    objects = [item for source in sources for item in _objects(source, column.name, kind)]
    labels = labels or class_column(table, column)
    grouping, codes = Grouping(), np.zeros(count, int)
    notes = [note for source in sources for note in source.notes]
    if labels is not None:
        for source in sources:
            labels_column(source, labels.name)
        grouping, codes, merged = classes_of(stacked(labels, table, test))
        notes += merged
    return replace(
        Dataset.of_objects(objects, codes, grouping.classes, table.name),
        groupings=(grouping,),
        roles=np.where(np.arange(count) < len(table), Role.TRAIN, Role.TEST),
        notes=tuple(notes),
    )


def _objects(table: Table, name: str, kind: Kind) -> list[Object]:
    objects, causes = [], {}
    for line, text in zip(table.lines.tolist(), table.column(name).texts, strict=True):
        checkpoint()
        try:
            objects.append(parse_object(kind, text))
        except PlaygroundError as refusal:
            causes[line] = refusal
    if causes:
        first, *others = causes
        mistake = mistake_at(table.name, first, str(causes[first]))
        rows = listed(map(str, others))
        more = trn("Also check row {rows}.", "Also check rows {rows}.", len(others), rows=rows)
        raise PlaygroundError(f"{mistake} {more}") if others else mistake
    return objects


def _cells(column: TableColumn) -> list[str]:
    """Past the limit on objects, more rows tell nothing more."""
    return [text for text in column.texts_at(slice(MAX_OBJECTS + 1)) if text]


def _share(answers: list[bool]) -> float:
    return sum(answers) / max(len(answers), 1)


def kind_of(column: TableColumn) -> Kind:
    """By the majority, so that a broken tree is reported, and a message may open with a bracket."""
    bracketed = [cell.startswith("(") for cell in _cells(column)]
    return Kind.TREES if _share(bracketed) > 0.5 else Kind.STRINGS


def _likeliest(table: Table, besides: TableColumn | None = None) -> TableColumn | None:
    """A column of trees; else of varied text; and of several such, that with the most text."""

    def rank(column: TableColumn) -> tuple[bool, bool, bool, bool, int]:
        cells = _cells(column)
        varied = len(set(cells)) > len(cells) / 2
        not_classes = column.name.lower() not in _CLASS_HEADINGS
        not_id = found[column.name].role is not ColumnRole.IDENTIFIER
        trees = kind_of(column) is Kind.TREES
        return trees, not_classes, varied, not_id, sum(map(len, set(cells)))

    found = profiles(table)
    filled = [c for c in table.columns if c is not besides and not c.is_empty]
    filled = [c for c in filled if found[c.name].role is not ColumnRole.DATE]
    texts = [c for c in filled if c.numbers is None and c.name not in table.doubtful]
    return max(texts, key=rank, default=None)


def _counts_rows(column: TableColumn) -> bool:
    return column.numbers is not None and bool(np.all(np.diff(column.numbers) == 1))


def _has_classes(column: TableColumn) -> bool:
    cells = _cells(column)
    whole = column.numbers is None or not np.any(np.nan_to_num(column.numbers) % 1)
    return whole and 0 < len(set(cells)) <= min(LIKELY_CLASSES, max(2, len(cells) - 1))


def class_column(table: Table, inputs: TableColumn) -> TableColumn | None:
    """The last column that is headed as classes; else that looks like them; else that could be."""
    others = [
        column
        for column in reversed(table.columns)
        if column is not inputs
        and profiles(table)[column.name].role not in (ColumnRole.IDENTIFIER, ColumnRole.DATE)
        and 0 < len(set(_cells(column))) <= MAX_CLASSES
    ]

    def rank(column: TableColumn) -> tuple[bool, bool]:
        several = len(set(_cells(column))) > 1
        return column.name.lower() in _CLASS_HEADINGS, several and _has_classes(column)

    return max(others, key=rank, default=None)
