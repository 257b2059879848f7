"""The task, the target and the inputs of a table, where the user has not chosen them."""

from collections.abc import Sequence

import numpy as np

from playground.core.data.columns import IDENTIFIES
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.task import Task
from playground.core.text import listed, quoted
from playground.files.importing import names, roles
from playground.files.importing.roles import ColumnRole, is_unnamed, profiles
from playground.files.tables.classes import LIKELY_CLASSES, MAX_CLASSES
from playground.files.tables.table import Table, TableColumn

INPUT_AND_TARGET = tr_later("{column} cannot be both an input and the target.")
TEXT_ALONE = tr_later("Free text can only be the sole input, which a string kernel then compares.")
_THE_CLASSES = tr_later("the classes")


class NoGoodGuess(PlaygroundError):
    """The user has to choose. `cause` says why without naming an option."""

    def __init__(self, cause: str, candidates: Sequence[str] = ()) -> None:
        choose = tr("Name the inputs with --x and the target with --y.")
        among = tr("The candidates are {names}.", names=listed(map(quoted, candidates)))
        super().__init__(" ".join([cause, among, choose] if candidates else [cause, choose]))
        self.cause, self.candidates = cause, list(candidates)


def default_columns(
    table: Table, task: Task, x: Sequence[str] = (), y: str | None = None
) -> tuple[list[str], str | None]:
    """The inputs and the target, with what was not chosen filled in."""
    inputs = [table.column(name).name for name in x]
    if y is not None:
        y = table.column(y).name
    elif task.supervised:
        y = _target(table, task, inputs).name
    inputs = inputs or _inputs(table, task, y)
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
    """Classification if the table seems to have been made for it, else regression if it can be."""
    columns, found = _usable(table), profiles(table)
    numeric = [column for column in columns if _is_number(table, column)]
    if declared := _declared(columns):
        coded = found[declared.name].role is ColumnRole.CATEGORY
        is_class = declared not in numeric or (coded and declared.declared.kind is None)
        return Task.CLASSIFICATION if is_class else Task.REGRESSION
    if (classes := _class_column(table, columns)) and _is_made_for(table, classes, numeric):
        return Task.CLASSIFICATION
    dated = any(found[column.name].role is ColumnRole.DATE for column in columns)
    predicts = numeric and (len(numeric) > 1 or dated or numeric[0] is columns[-1])
    return Task.REGRESSION if predicts and len(columns) > 1 else Task.CLUSTERING


def _is_made_for(table: Table, classes: TableColumn, numeric: list[TableColumn]) -> bool:
    """Whether the classes, sooner than a number, are what the table is there to predict."""
    columns, found = _usable(table), profiles(table)
    measured = [
        c for c in numeric if c is not classes and found[c.name].role is not ColumnRole.DATE
    ]
    if len(measured) < 2:  # too few for a plane
        closes = classes is columns[-1] and (len(columns) > 2 or classes.numbers is None)
        return len(columns) > 1 and (closes or not numeric)
    if _is_called(classes, names.CLASSES | names.TARGETS):
        return True
    if classes is columns[-1] and found[classes.name].levels == 2:
        return not _is_called(classes, names.TRAITS)
    if _named(table, measured, names.TARGETS) or _amount_by_name(measured):
        return classes is columns[-1] and classes.numbers is None
    few = is_unnamed(classes) or found[classes.name].levels <= LIKELY_CLASSES
    leads = classes is columns[0] and few and (classes.numbers is None or len(measured) > 2)
    return leads or classes is columns[-1]


def left_out_columns(table: Table, inputs: Sequence[str], target: str | None) -> dict[str, str]:
    """Why each column that is neither in use nor a default input is left out."""
    used = {*inputs, target}
    return {
        column.name: tr(why)
        for column in table.columns
        if column.name not in used and (why := why_aside(table, column))
    }


def why_aside(table: Table, column: TableColumn) -> str:
    """Why the column is no default input, if it is not. Show it with `tr`."""
    profile = profiles(table)[column.name]
    named = _is_called(column, names.CLASSES | {"target"}) or column.declared.role == "target"
    is_class = named and profile.role is ColumnRole.CATEGORY and column.declared.role != "input"
    return _THE_CLASSES if is_class else profile.aside


def left_out_notes(table: Table, inputs: Sequence[str], target: str | None) -> list[str]:
    # The table's own notes name its empty columns and its row numbers.
    reasons = {
        name: why
        for name, why in left_out_columns(table, inputs, target).items()
        if name not in table.asides and profiles(table)[name].aside != roles.EMPTY
    }
    if not reasons:
        return []
    each = (tr("{column} ({why})", column=quoted(name), why=why) for name, why in reasons.items())
    note = tr(
        "Not used as inputs: {columns}. To use one, name it with --x.", columns=listed(each, 30)
    )
    if any(profiles(table)[name].aside == roles.FREE_TEXT for name in reasons):
        note = f"{note} {tr(TEXT_ALONE)}"
    faulty = [name for name in reasons if profiles(table)[name].aside == roles.FAULTY]
    return [note, *(table.column(n).complaint for n in faulty[:3])]


def _usable(table: Table, besides: Sequence[str | None] = ()) -> list[TableColumn]:
    """The columns that could be learned from. Constants count only if there is too little else."""
    found = profiles(table)
    never = roles.EMPTY, roles.SET_ASIDE, IDENTIFIES, roles.FREE_TEXT
    filled = [c for c in table.columns if found[c.name].aside not in never]
    filled = [c for c in filled if c.name not in table.asides]
    varied = [c for c in filled if found[c.name].aside not in (roles.UNVARYING, roles.SPARSE)]
    return [c for c in (varied if len(varied) > 1 else filled) if c.name not in besides]


def _inputs(table: Table, task: Task, target: str | None) -> list[str]:
    """The columns of numbers. Without any, a date; without one, the categories."""
    found, columns = profiles(table), _usable(table, [target])
    numeric = [c.name for c in columns if not why_aside(table, c)]
    faulty = [c for c in columns if found[c.name].aside == roles.FAULTY]
    if faulty and len(numeric) < (1 if task.supervised else 2):  # too little is left without it
        raise PlaygroundError(faulty[0].complaint)
    if numeric:
        return numeric
    dates = [c.name for c in columns if found[c.name].role is ColumnRole.DATE]
    categories = [
        c.name
        for c in columns
        if found[c.name].role is ColumnRole.CATEGORY and found[c.name].levels <= 2 * LIKELY_CLASSES
    ]
    if inputs := dates[:1] or categories or [c.name for c in columns if c.numbers is not None]:
        return inputs
    cause = tr("{name} has no column of numbers to use as an input.", name=table.name)
    others = [c for c in table.columns if c.name != target and not c.is_empty]
    raise NoGoodGuess(" ".join([cause, *(c.complaint for c in others[:1])]).strip(), _names(others))


def _target(table: Table, task: Task, inputs: list[str]) -> TableColumn:
    others = [c for c in table.columns if c.name not in inputs and not c.is_empty]
    if not others:
        raise PlaygroundError(tr("{name} has no column left to predict.", name=table.name))
    columns = _usable(table, inputs)
    if task.numeric:
        if target := _amount_column(table, task, columns):
            return target
        cause = tr("{name} has no column of numbers to predict.", name=table.name)
        raise NoGoodGuess(" ".join([cause, others[-1].complaint]).strip(), _names(others))
    if target := _class_column(table, columns) or _few_classes(table, others):
        return target
    categories = [c for c in columns if profiles(table)[c.name].role is ColumnRole.CATEGORY]
    if categories:
        cause = tr("It is not clear which column of {name} holds the classes.", name=table.name)
    else:
        cause = tr(
            "No column of {name} looks like classes, so it may suit regression.", name=table.name
        )
    raise NoGoodGuess(cause, _names(categories or columns or others))


def _amount_column(table: Table, task: Task, columns: list[TableColumn]) -> TableColumn | None:
    """The one that is declared or named as a target, else the last measurement."""
    found = profiles(table)
    numeric = [column for column in columns if _is_number(table, column)]
    amounts = [c for c in numeric if found[c.name].role is not ColumnRole.DATE]
    if named := _declared(numeric) or _named(table, amounts, names.TARGETS):
        return named
    if task is Task.REGRESSION:  # the grades that ranking takes do look like classes
        likely = [column for column in amounts if _may_be_amount(table, column)]
        amounts = likely if len(likely) > 1 else amounts
        amounts = [c for c in amounts if not roles.counts_rows(c)] or amounts
    named = _amount_by_name(amounts) if len(numeric) > 2 else None
    # Years are predicted only from a table that has nothing else.
    return named or next(reversed(amounts), None) or next(reversed(numeric[1:]), None)


def _may_be_amount(table: Table, column: TableColumn) -> bool:
    """A few whole values are classes or a setting, unless they are marks out of ten or the like."""
    profile, words = profiles(table)[column.name], names.words(column.name)
    if profile.aside == roles.FAULTY or profile.fractions:
        return True
    if profile.levels <= 2 or words[0] in names.DATES or why_aside(table, column) == _THE_CLASSES:
        return False
    few = profile.levels <= LIKELY_CLASSES and len(table) >= roles.MANY_ROWS
    return not few or is_unnamed(column) or len(column.name) < 3 or words[-1] in names.MARKS


def _amount_by_name(columns: list[TableColumn]) -> TableColumn | None:
    return next((c for c in reversed(columns) if names.words(c.name)[-1] in names.AMOUNTS), None)


def _class_column(table: Table, columns: list[TableColumn]) -> TableColumn | None:
    """The one that is declared or named so; else the category that stands last, first or alone."""
    found = profiles(table)
    possible = [c for c in columns if _may_be_classes(table, c)]
    surest = _named(table, possible, names.OUTCOMES | names.TARGETS - {"y"})
    if named := _declared(possible) or surest or _named(table, possible, names.CLASSES | {"y"}):
        return named
    every = [c for c in possible if found[c.name].role is ColumnRole.CATEGORY]
    every = [c for c in every if c.declared.role != "input"]
    categories = [c for c in every if not _is_called(c, names.TRAITS)] or every
    if not categories:
        return None
    first, last = columns[0], columns[-1]
    if last in categories and not (first in categories and _ends_a_series(table, columns)):
        return last
    hinted = [c for c in categories if names.KINDS.intersection(names.words(c.name))]
    worded = [c for c in categories if c.numbers is None]
    binary = [c for c in categories if found[c.name].levels == 2 and not is_unnamed(c)]
    for few in (hinted, [first] if first in categories else [], worded, binary):
        if len(few) == 1:
            return few[0]
    return None


def _may_be_classes(table: Table, column: TableColumn) -> bool:
    profile = profiles(table)[column.name]
    if profile.role is ColumnRole.CATEGORY:
        return profile.levels <= MAX_CLASSES
    labelled = _is_called(column, names.CLASSES) and profile.levels <= min(100, len(table) / 2)
    few = profile.levels <= LIKELY_CLASSES and profile.role is not ColumnRole.DATE
    return (labelled or few) and not profile.fractions


def _few_classes(table: Table, columns: list[TableColumn]) -> TableColumn | None:
    """A last column whose labels are too few to recur, or all the same, or hold a slip."""
    last = columns[-1]
    profile = profiles(table)[last.name]
    if profile.role in (ColumnRole.DATE, ColumnRole.IDENTIFIER) or _is_called(last, names.REMARKS):
        return None
    most = LIKELY_CLASSES if last.numbers is None else min(LIKELY_CLASSES, max(3, len(table) / 3))
    return last if profile.levels <= most else None


def _ends_a_series(table: Table, columns: list[TableColumn]) -> bool:
    """Whether the last column is just like those before it, as pixels or votes are."""
    first, last = columns[0], columns[-1]
    if not is_unnamed(last) and not last.name[-1].isdigit():
        return False
    if roles.has_pixels(table) and last.numbers is not None and first.numbers is not None:
        return bool(np.mean(last.numbers == 0) > max(0.75, float(np.mean(first.numbers == 0))))
    head, *tail = (set(c.texts_at(slice(1000))) - {""} for c in [first, *columns[1:][-4:]])
    return len(tail) > 3 and all(levels == tail[0] for levels in tail) and head != tail[0]


def _named(table: Table, columns: list[TableColumn], wanted: frozenset[str]) -> TableColumn | None:
    """The table's last column if it has such a name, else the first that has."""
    found = [column for column in columns if _is_called(column, wanted)]
    last = _usable(table)[-1] if found else None
    if last in found:
        return last
    place = {column.name.lower(): at for at, column in enumerate(table.columns)}
    # After x, and before other columns, y is a coordinate.
    found = [c for c in found if c.name.lower() != "y" or place.get("x", len(place)) > place["y"]]
    return found[0] if found else None


def _declared(columns: list[TableColumn]) -> TableColumn | None:
    return next((column for column in columns if column.declared.role == "target"), None)


def _is_called(column: TableColumn, wanted: frozenset[str]) -> bool:
    return " ".join(names.words(column.name)) in wanted


def _is_number(table: Table, column: TableColumn) -> bool:
    """A column with a slip counts, so that no other is quietly predicted in its place."""
    aside = profiles(table)[column.name].aside
    is_label = aside in (roles.A_DATE, roles.A_CATEGORY) or column.declared.kind == "category"
    return aside == roles.FAULTY or (column.numbers is not None and not is_label)


def _names(columns: list[TableColumn]) -> list[str]:
    return [column.name for column in columns]
