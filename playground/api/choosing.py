"""Which columns of a data frame are inputs."""

from dataclasses import replace
from typing import Any

import numpy as np

from playground.api.frames import Frame, name_of, table_column, texts_of
from playground.api.values import array_of
from playground.core.data.columns import IDENTIFIES, Column
from playground.core.data.kinds import Kind
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.task import Task
from playground.core.text import listed, quoted
from playground.files.importing.defaults import default_columns, left_out_columns
from playground.files.importing.objects import kind_of
from playground.files.importing.roles import ColumnRole, profiles
from playground.files.tables.table import Table, number_column, table_of


def chosen_columns(frame: Frame, columns: Any) -> list[int]:
    """The places of those that the user named: one label, or several."""
    labels = [columns] if isinstance(columns, str) or not np.iterable(columns) else columns
    names = [name_of(label) for label in labels]
    if not names or len(set(names)) < len(names):
        raise PlaygroundError(tr("columns must name one or more columns, each of them once."))
    return frame.find(sorted(names) if isinstance(columns, set | frozenset) else names)


def usual_columns(
    frame: Frame, y: Any, y_name: str, by_name: bool, supervised: bool
) -> tuple[list[int], list[str]]:
    """The places of those that would be a file's inputs, and a note that names the others.

    `by_name` is whether y was given as the name of a column, which then needs no note.
    """
    every, names = range(len(frame.labels)), frame.names
    if len(every) == 1 and not by_name:
        return [0], []
    # y may have been taken from a column that was then left in X.
    copies = [
        at
        for at in every
        if names[at] == y_name and texts_of(frame.values(at)) == texts_of(array_of(y, "y").ravel())
    ]
    others = [at for at in every if at not in copies]
    reasons = dict.fromkeys(copies, tr("the target"))
    if len(others) > 1 and len(frame):
        # No file has these, so the roles would misname them.
        unfit = {"c": tr("complex numbers"), "m": tr("durations")}
        kinds = {at: frame.values(at).dtype.kind for at in others}
        reasons |= _set_aside(frame, others, supervised)
        reasons |= {at: unfit[kind] for at, kind in kinds.items() if kind in unfit}
    each = [
        tr("{column} ({why})", column=quoted(frame.labels[at]), why=why)
        for at, why in sorted(reasons.items())
        if not (by_name and at in copies)
    ]
    note = tr_later("Not used as inputs: {columns}. To choose the inputs, give columns=[…].")
    notes = [tr(note, columns=listed(each, 30))] if each else []
    if len(reasons) == len(every):
        raise PlaygroundError(" ".join([tr("X has no column to use as an input."), *notes]))
    return frame.find([names[at] for at in every if at not in reasons]), notes


def lone_text(frame: Frame, places: list[int]) -> tuple[int, Kind] | None:
    """The place and kind of a column of free text, if there is nothing else to learn from."""
    if not len(frame) or not any(frame.values(at).dtype.kind in "OU" for at in places):
        return None
    table = _table(frame, places, True)
    idle = ColumnRole.IDENTIFIER, ColumnRole.CONSTANT
    found = zip(places, table.columns, strict=False)
    useful = [(at, c) for at, c in found if profiles(table)[c.name].role not in idle]
    if len(useful) != 1 or profiles(table)[useful[0][1].name].role is not ColumnRole.TEXT:
        return None
    return useful[0][0], kind_of(useful[0][1])


def with_identifiers_marked(frame: Frame, axes: list[Column], supervised: bool) -> list[Column]:
    """So that a fit says when one is in use."""
    table = _table(frame, list(range(len(frame.labels))), supervised)
    marked = {name for name, profile in profiles(table).items() if profile.aside == IDENTIFIES}
    return [replace(axis, aside=IDENTIFIES) if axis.title in marked else axis for axis in axes]


def _table(frame: Frame, places: list[int], supervised: bool) -> Table:
    # pandas numbers the columns of a file that has no header, and the roles go by names too.
    names = [n if isinstance(n, str) else "" for n in map(frame.labels.__getitem__, places)]
    columns = [
        table_column(name.strip(), frame.columns[at], frame.values(at))
        for name, at in zip(names, places, strict=True)
    ]
    # A stand-in for y, since a numbering beside a single other column is taken for x.
    stand_in = [number_column("", np.linspace(0.1, 0.9, len(frame)))] if supervised else []
    return table_of("X", columns + stand_in)


def _set_aside(frame: Frame, places: list[int], supervised: bool) -> dict[int, str]:
    table = _table(frame, places, supervised)
    target = table.columns[-1].name if supervised else None
    try:
        inputs, _ = default_columns(table, Task.CLUSTERING, y=target)
    except PlaygroundError:
        inputs = []
    reasons = left_out_columns(table, inputs, target)
    return {
        at: reasons[c.name]
        for at, c in zip(places, table.columns, strict=False)
        if c.name in reasons
    }
