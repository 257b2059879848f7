"""The points as rows of cells: what each shows, and what typing or pasting into them does."""

import csv
import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.caching import cached_property
from playground.core.data.dataset import Dataset, Role, measured_columns
from playground.core.data.names import shown_class, shown_classes, shown_columns
from playground.core.dates import date_text
from playground.core.errors import PlaygroundError
from playground.core.messages import notation, tr, tr_later
from playground.core.progress import checkpoint
from playground.core.text import exact, listed, local, quoted
from playground.core.variables import Variable, variables
from playground.engine.edits import point_edits
from playground.engine.edits.settings import with_new_defaults
from playground.engine.experiment import Experiment
from playground.engine.training import LARGEST
from playground.files.importing.dates import day_of
from playground.files.tables import cells
from playground.ui.widgets.typed_numbers import doubt

ROLE_NAMES = tr_later("train"), tr_later("test")
# Whether each means a test point. An exported CSV has the first three.
_ROLE_WORDS = {"train": False, "validation": False, "test": True, "training": False}
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True, eq=False)
class Sheet:
    """The used columns or the object, then the class if there is one, then the role."""

    experiment: Experiment
    only_training: bool = False

    @property
    def data(self) -> Dataset:
        return self.experiment.data

    @cached_property
    def rows(self) -> Ints:
        roles = self.data.roles
        return np.flatnonzero(roles == Role.TRAIN if self.only_training else roles != Role.FRESH)

    @cached_property
    def ids(self) -> Ints:
        return self.data.ids[self.rows]

    @cached_property
    def variables(self) -> list[Variable]:
        data = self.data
        return variables(shown_columns(data, data.axes), shown_columns(data, data.columns))

    @property
    def numbers(self) -> int:
        """How many columns, from the first, hold numbers, dates or levels."""
        return len(self.variables)

    def is_plain(self, column: int) -> bool:
        """Whether it shows its values as numbers."""
        if column < self.numbers:
            return self.variables[column].is_plain
        return column == self.value_column

    def read(self, column: int, text: str) -> float:
        """A variable's number, from what was typed."""
        variable = self.variables[column]
        if variable.is_plain or not text.strip():
            return read_number(text)
        if variable.dates:
            return read_date(text)
        if (text := shown_class(self.data, text)) not in variable.levels:
            mistake = tr_later("{column} has no level {text}. It has {levels}.")
            levels = listed(map(quoted, variable.levels))
            raise PlaygroundError(
                tr(mistake, column=quoted(variable.name), text=quoted(text), levels=levels)
            )
        return variable.levels.index(text)

    @property
    def class_column(self) -> int | None:
        return self.role_column - 1 if self.data.learns_classes(self.experiment.task) else None

    @property
    def value_column(self) -> int | None:
        """Where the targets of strings, trees or graphs are."""
        valued = self.data.objects is not None and self.data.target_column(self.experiment.task)
        return 1 if valued else None

    @property
    def role_column(self) -> int:
        return len(self.titles) - 1

    @cached_property
    def titles(self) -> list[str]:
        inputs = [variable.name for variable in variables(self.data.axes)] or [tr("input")]
        inputs += [column.name for column in self.data.columns] * (self.value_column is not None)
        classed = self.data.learns_classes(self.experiment.task)
        return [*inputs, *[self.data.groupings[self.data.grouping].name] * classed, tr("role")]

    def options(self, column: int) -> list[str]:
        if column < self.numbers:
            return self.variables[column].levels
        if column == self.role_column:
            return list(map(tr, ROLE_NAMES))
        return list(shown_classes(self.data)) if column == self.class_column else []

    def written(self, column: int, numbers: Floats) -> list[str]:
        """A variable's numbers, as `read` takes them."""
        texts = self.variables[column].texts(numbers)
        return list(map(local, texts)) if self.is_plain(column) else texts

    def texts(self, places: Ints, column: int) -> list[str]:
        """In full, so that they read back as they are."""
        data, rows = self.data, self.rows[places]
        if column < self.numbers:
            return self.written(
                column, self.variables[column].of(data.stored_points[rows]).astype(float)
            )
        if column == self.value_column:
            return [
                "" if math.isnan(x) else local(exact(x)) for x in data.values[rows, -1].tolist()
            ]
        if options := self.options(column):
            is_role = column == self.role_column
            codes = data.roles[rows] != Role.TRAIN if is_role else data.labels[rows]
            options.append("")  # for −1
            return [options[code] for code in codes.tolist()]
        assert data.objects is not None
        return list(map(str, data.objects[rows]))

    def copied(self, places: Ints, columns: Sequence[int], headed: bool) -> str:
        text = io.StringIO()
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        writer.writerows([[self.titles[column] for column in columns]] * headed)
        for some in np.array_split(places, len(places) // _ROWS_AT_ONCE + 1):
            checkpoint()
            writer.writerows(zip(*(self.texts(some, column) for column in columns), strict=True))
        return text.getvalue()


def read_number(text: str) -> float:
    """With a decimal point or a decimal comma."""
    text = cells.tidy(text)
    kind, point, comma = cells.meaning(text)
    if not text:
        raise PlaygroundError(tr("A coordinate cannot be empty. To drop a point, delete its row."))
    if kind != cells.NUMBER:
        raise PlaygroundError(tr("{text} is not a number.", text=quoted(text)))
    own, other = (point, comma) if notation().decimal == "." else (comma, point)
    if notation().decimal not in text and abs(own - other) > 0:
        raise doubt(text, large=own, small=other)
    value = other if math.isnan(own) else own
    _check_size(np.array(value))
    return value


def read_date(text: str) -> float:
    """In any spelling that a table may have, unless the day and the month could be swapped."""
    readings = (day_of(text.strip(), day_first) for day_first in (True, False))
    days = sorted({day for day in readings if not math.isnan(day)})
    if len(days) > 1:
        either = tr_later("{text} may mean {early} or {late}. Write one of those.")
        early, late = map(date_text, days)
        raise PlaygroundError(tr(either, text=quoted(text), early=early, late=late))
    if not days:
        mistake = tr_later("{text} is not a date such as 2024-03-15 or 2024-03-15 14:30.")
        raise PlaygroundError(tr(mistake, text=quoted(text)))
    return days[0]


def _check_size(values: Floats) -> None:
    if np.any(np.abs(values) > LARGEST):
        raise PlaygroundError(tr("Numbers beyond 1e100 are too large to compute with."))


def _is_test(word: str) -> bool:
    train, test = map(tr, ROLE_NAMES)
    words = _ROLE_WORDS | {train.casefold(): False, test.casefold(): True}
    if word.casefold() not in words:
        mistake = tr_later("A role is {train} or {test}, not {text}.")
        raise PlaygroundError(
            tr(mistake, train=quoted(train), test=quoted(test), text=quoted(word))
        )
    return words[word.casefold()]


def write(
    experiment: Experiment,
    first: int,
    block: Mapping[int, Array],
    label: int,
    test: bool,
    only_training: bool = False,
) -> Experiment:
    """Fills some columns from row `first` down. Rows past the end are new points.

    Those have `label` and `test` unless the block says otherwise.
    """
    sheet = Sheet(experiment, only_training)
    count = len(next(iter(block.values())))
    rows = sheet.rows[first : first + count]
    ids, old = sheet.data.ids[rows], len(rows)
    if not sheet.numbers and (0 in block or old < count):
        raise PlaygroundError(tr("Strings, trees and graphs are added and changed under the map."))

    xy = np.full((count, len(sheet.data.used)), np.nan)
    xy[:old] = sheet.data.points[rows]
    for column, variable in enumerate(sheet.variables):
        if column in block:
            _check_size(block[column])
            xy[:, variable.places] = variable.as_columns(block[column])
        elif old < count:
            missing = quoted(variable.name)
            raise PlaygroundError(tr("New rows also need a value for {column}.", column=missing))
    edited = point_edits.move_points(experiment, ids, xy[:old])
    if old < count:
        edited = point_edits.add_points(edited, xy[old:], label, test)
        ids = np.append(ids, edited.data.ids[old - count :])

    if sheet.value_column is not None and sheet.value_column in block:
        values = np.array([read_number(text) for text in block[sheet.value_column]])
        edited = point_edits.set_values(edited, ids, values)
    if sheet.class_column is not None and sheet.class_column in block:
        stored = dict(zip(shown_classes(sheet.data), sheet.data.classes, strict=True))
        names = np.array([stored.get(name, name) for name in block[sheet.class_column].tolist()])
        edited = point_edits.with_classes_named(edited, names.tolist())
        for code, name in enumerate(edited.data.classes):
            edited = point_edits.relabel(edited, ids[names == name], code)
    if sheet.role_column in block:
        words = block[sheet.role_column].tolist()
        meanings = {word: _is_test(word) for word in dict.fromkeys(words)}
        wanted = np.array([meanings[word] for word in words])
        # A point that the test share holds out is a test point already.
        differs = wanted != (edited.data.roles[edited.data.ids.searchsorted(ids)] != Role.TRAIN)
        for role in (True, False):
            edited = point_edits.set_test(edited, ids[differs & (wanted == role)], role)
    return _in_own_units(edited) if len(sheet.data) == 0 and count > 1 else edited


def _in_own_units(experiment: Experiment) -> Experiment:
    """A block that does not fit a blank canvas brings its own scale, as a table would."""
    data = experiment.data
    low, high = np.transpose([(column.low, column.high) for column in data.axes])
    train = data.roles == Role.TRAIN
    if data.recipe or not train.any() or np.all((low <= data.points) & (data.points <= high)):
        return experiment
    columns = measured_columns(data.columns, data.values[train])
    return with_new_defaults(experiment, replace(experiment, data=replace(data, columns=columns)))
