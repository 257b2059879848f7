"""The points: a read-only table, and which of its columns are in use."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from operator import attrgetter
from typing import Self

import numpy as np

from playground.core.arrays import Array, Floats, Ints, Mask
from playground.core.caching import cached_property
from playground.core.data.columns import Column as Column
from playground.core.data.columns import domains as domains
from playground.core.data.columns import measured_columns as measured_columns
from playground.core.data.columns import with_one_level
from playground.core.data.kinds import Kind, kind_of
from playground.core.data.photo import Photo
from playground.core.data.recipe import MAX_DRAWN_CLASSES as MAX_DRAWN_CLASSES
from playground.core.data.recipe import Recipe
from playground.core.data.storage import MOST_AS_FLOATS, as_floats, narrowed, same
from playground.core.messages import tr_later
from playground.core.task import Task

# Ids come in three bands, so that redrawing generated points leaves those placed by hand alone.
FIRST_FRESH_ID = 1_000_000_000
FIRST_PLACED_ID = 2_000_000_000


class Role(IntEnum):
    TRAIN = 0
    HELD_OUT = 1  # set aside by the test share, and given back when that is lowered
    TEST = 2  # placed as a test point, or read from a test file
    FRESH = 3  # a generator's large test set, which cannot be edited


@dataclass(frozen=True)
class Grouping:
    """A column of classes. A class keeps its place, and so its colour, when it has no points."""

    name: str = "class"
    classes: tuple[str, ...] = ("A", "B")

    @cached_property
    def numbers(self) -> Floats | None:
        """What the classes' names say, if they are all numbers."""
        try:
            numbers = np.array(self.classes, float)
        except ValueError:
            return None
        return numbers if np.isfinite(numbers).all() else None

    @property
    def grades(self) -> Floats:
        """What each class counts as in ranking: its number, or else its place."""
        return np.arange(1.0, len(self.classes) + 1) if self.numbers is None else self.numbers


@dataclass(frozen=True, eq=False)
class Dataset:
    """Every task reads the same rows, so changing the task loses nothing.

    Regression predicts the last used column from the others. The other tasks take all the used
    columns as inputs. Where there are `objects` (strings, trees, graphs), they are the inputs, and
    any column is their target. Ranking takes that column, or else the classes, as grades.
    """

    name: str  # as declared, in every language. Show it with `tr`
    columns: tuple[Column, ...]
    values: Array  # N × columns, NaN where missing. A large table may be bytes: read `points`
    groupings: tuple[Grouping, ...]
    codes: Ints  # N × groupings: an index into the classes, −1 where missing
    roles: Ints  # N
    ids: Ints  # N, ascending. Ids never change, and seed each row's random draws
    used: tuple[int, ...] = (0, 1)
    grouping: int = 0
    objects: Array | None = None
    recipe: Recipe | None = None
    credit: str = ""
    notes: tuple[str, ...] = ()  # what was left out when its file was read, as sentences
    image_shape: tuple[int, int] | None = None  # rows and columns, if each row is a picture
    kind: Kind = Kind.VECTORS  # that of the objects, kept when the last one is removed
    edited: frozenset[int] = frozenset()  # ids of generated rows that were changed or removed
    photo: Photo | None = None  # the whole picture, if the rows are its pixels
    sample: str = ""  # the shipped sample that it came from, if files are to refer to that

    def __post_init__(self) -> None:
        if self.objects is not None and len(self.objects):
            object.__setattr__(self, "kind", kind_of(self.objects))
        for array in (self.values, self.codes, self.roles, self.ids, self.objects):
            if array is not None:
                array.flags.writeable = False

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Dataset):
            return self is other
        return all(map(same, _compared(self), _compared(other))) and self._is_drawn_as(other)

    def _is_drawn_as(self, other: "Dataset") -> bool:
        """Graphs are equal wherever their nodes lie, but moving a node is an edit."""
        if self.objects is None or other.objects is None or self.objects is other.objects:
            return True
        pairs = zip(self.objects, other.objects, strict=True)
        return self.kind is not Kind.GRAPHS or all(a.places == b.places for a, b in pairs)

    def __hash__(self) -> int:
        return hash((self.name, len(self)))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Through the constructor, so that a copy is read-only too."""
        return type(self), tuple(getattr(self, name) for name in _FIELDS)

    @classmethod
    def of(
        cls,
        values: Array,
        labels: Ints | None = None,
        classes: tuple[str, ...] = Grouping.classes,
        columns: tuple[Column, ...] = (),
        name: str = tr_later("Points"),
    ) -> Self:
        """Training rows that use every column. Domains default to the columns' ranges.

        A large array is shared, not copied.
        """
        values = np.asarray(values)
        values = values.view() if values.size > MOST_AS_FLOATS else values.astype(float)
        count, width = values.shape
        return cls(
            name,
            columns or measured_columns([f"x{i + 1}" for i in range(width)], values),
            values,
            (Grouping(classes=classes),),
            np.zeros((count, 1), int) if labels is None else np.array(labels, int)[:, None],
            np.full(count, Role.TRAIN),
            np.arange(count),
            used=tuple(range(width)),
        )

    @classmethod
    def of_objects(
        cls, objects: Sequence[object], labels: Ints, classes: tuple[str, ...], name: str = ""
    ) -> Self:
        """Training rows that are strings, trees or graphs."""
        inputs = np.fromiter(objects, object, len(objects))
        empty = cls.of(np.empty((len(inputs), 0)), labels, classes)
        return replace(empty, name=name or tr_later("Objects"), objects=inputs)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def stored_points(self) -> Array:
        """The used columns, in the type that they are stored in."""
        if self.used == tuple(range(len(self.columns))):
            return self.values
        if len(self.used) > 2 and self.used == tuple(range(self.used[0], self.used[-1] + 1)):
            return self.values[:, self.used[0] : self.used[-1] + 1]  # or each undo step has a copy
        return self.values[:, self.used]

    @cached_property
    def points(self) -> Floats:
        """The used columns. Of a large table, take just the rows that are needed."""
        return as_floats(self.stored_points)

    @cached_property
    def _has_numbers(self) -> Mask:
        found = np.ones(len(self), bool)
        if self.values.dtype.kind == "f":
            found[np.flatnonzero(np.isnan(self.stored_points)) // max(1, len(self.used))] = False
        return found

    @cached_property
    def axes(self) -> tuple[Column, ...]:
        return tuple(self.columns[index] for index in self.used)

    @property
    def labels(self) -> Ints:
        return self.codes[:, self.grouping]

    @property
    def classes(self) -> tuple[str, ...]:
        return self.groupings[self.grouping].classes

    @property
    def is_plane(self) -> bool:
        """Whether the canvas shows all that a model sees."""
        return self.objects is None and len(self.used) == 2

    @property
    def shows_images(self) -> bool:
        return self.image_shape is not None and len(self.used) == math.prod(self.image_shape)

    @cached_property
    def brightness(self) -> tuple[float, float]:
        """For pictures: the values of a blank pixel and of a full one."""
        lows, highs = zip(*((column.low, column.high) for column in self.axes), strict=True)
        return float(np.median(lows)), max(highs)

    def input_columns(self, task: Task) -> tuple[Column, ...]:
        return self.axes[:-1] if task is Task.REGRESSION else self.axes

    def inputs(self, task: Task) -> Array:
        if self.objects is not None:
            return self.objects
        return as_floats(self.stored_points[:, :-1]) if task is Task.REGRESSION else self.points

    def target_column(self, task: Task) -> Column | None:
        """The column of numbers that the task predicts, if there is one."""
        if self.objects is not None:
            return self.columns[-1] if self.columns and task.numeric else None
        return self.axes[-1] if task is Task.REGRESSION else None

    def learns_classes(self, task: Task) -> bool:
        """Whether the task's targets are the classes, as they are or as grades."""
        graded = task is Task.RANKING and self.target_column(task) is None
        return graded or task is Task.CLASSIFICATION

    def targets(self, task: Task) -> Array:
        """What is to be predicted. Unsupervised tasks get zeros, so they cannot use the classes."""
        if self.objects is not None and self.target_column(task):
            return self.values[:, -1]
        if task is Task.RANKING:
            return np.append(self.groupings[self.grouping].grades, np.nan)[self.labels]
        if task is Task.REGRESSION:
            return self.points[:, -1]
        return self.labels if task is Task.CLASSIFICATION else np.zeros(len(self), int)

    def complete(self, task: Task) -> Mask:
        """The rows that have every value that the task needs."""
        if self.objects is not None and self.target_column(task):
            return ~np.isnan(self.targets(task))
        return self._has_numbers & ((self.labels >= 0) | (not self.learns_classes(task)))

    def usable(self, task: Task) -> Mask:
        """A fresh test set counts only while it is the only one, and still tests the same thing."""
        if (rows := self._usable.get(task)) is None:
            fresh = self.knows_truth(task) and not self.has_own_test_rows
            rows = self._usable[task] = self.complete(task) & ((self.roles != Role.FRESH) | fresh)
            rows.flags.writeable = False
        return rows

    @cached_property
    def _usable(self) -> dict[Task, Mask]:
        return {}

    @cached_property
    def hand_made(self) -> Mask:
        """The rows that were placed by hand, and the generated ones that were changed."""
        return (self.ids >= FIRST_PLACED_ID) | np.isin(self.ids, list(self.edited))

    @cached_property
    def follows_truth(self) -> bool:
        """Whether a truth drew at least half of the training points."""
        if self.recipe is None or self.recipe.is_empty:
            return False
        own = self.hand_made[self.roles == Role.TRAIN]
        return bool(2 * own.sum() <= len(own))

    def knows_truth(self, task: Task) -> bool:
        """Whether the truth holds the best answer to this task."""
        return self.recipe is not None and self.recipe.task is task and self.follows_truth

    @cached_property
    def has_own_test_rows(self) -> bool:
        return bool(np.any((self.roles == Role.HELD_OUT) | (self.roles == Role.TEST)))

    def measured(self) -> Self:
        """With a table's domains and spreads taken from the rows that are now for training."""
        return self if self._measured == self.columns else replace(self, columns=self._measured)

    @cached_property
    def _measured(self) -> tuple[Column, ...]:
        train = self.roles == Role.TRAIN
        if not train.any() or all(column.spread is None for column in self.columns):
            return self.columns
        return measured_columns(self.columns, self.values[train])

    def has_rows_of(self, other: "Dataset") -> bool:
        """The same values, objects and classes, whatever their roles."""
        names = "codes", "objects", "values"
        return all(same(getattr(self, name), getattr(other, name)) for name in names)

    def rows(self, chosen: Ints | Mask) -> Self:
        return replace(
            self,
            values=self.values[chosen],
            codes=self.codes[chosen],
            roles=self.roles[chosen],
            ids=self.ids[chosen],
            objects=None if self.objects is None else self.objects[chosen],
        )

    def joined(self, other: "Dataset") -> Self:
        """With the rows of `other`, which has the same columns and other ids."""
        both = replace(
            self,
            values=np.concatenate([self.values, narrowed(other.values, self.values.dtype)]),
            codes=np.concatenate([self.codes, other.codes]),
            roles=np.concatenate([self.roles, other.roles]),
            ids=np.concatenate([self.ids, other.ids]),
            objects=None
            if self.objects is None or other.objects is None
            else np.concatenate([self.objects, other.objects]),
        )
        in_order = np.all(both.ids[:-1] < both.ids[1:])
        return both if in_order else both.rows(np.argsort(both.ids, kind="stable"))

    def with_points(self, rows: Ints, points: Floats) -> Self:
        """With other values in the used columns of these rows."""
        points = narrowed(points, self.values.dtype)
        values = self.values.astype(np.result_type(self.values, points))
        values[rows[:, None], self.used] = points
        values[rows] = with_one_level(self.columns, self.used, values[rows])
        return replace(self, values=values)


_FIELDS = [field.name for field in fields(Dataset)]
# The values come last, since they take longest to compare.
_compared = attrgetter(*sorted(_FIELDS, key=lambda name: name == "values"))
