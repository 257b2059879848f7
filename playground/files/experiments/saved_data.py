"""A data set as a file holds it. See docs/formats.md."""

import math
from collections.abc import Sized
from typing import Annotated, Literal, cast, get_args

import numpy as np
from msgspec import Meta, Struct, structs

from playground.core.arrays import Array, Floats
from playground.core.data.dataset import Column, Dataset, Grouping
from playground.core.data.kinds import Kind
from playground.core.data.recipe import MAX_EXTRA, Recipe
from playground.core.data.storage import stored
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.structures.objects import MAX_OBJECTS, parse_object
from playground.core.text import valid_text
from playground.files.experiments.packing import pack, unpack
from playground.files.experiments.references import Reference, divided, source_of, united
from playground.files.tables.limits import MAX_COLUMNS, MAX_LINES

_Type = Literal["uint8", "int8", "int16", "int32", "float32"]
Count = Annotated[int, Meta(ge=0, le=2**53)]
# A table and its test table, each at the limit, and whatever was added by hand.
_ROWS = Meta(max_length=3 * MAX_LINES)
# Past this many numbers, columns are packed: as text they would be slow, and twice as large.
_MOST_AS_TEXT = 200_000
_ROLES = "train", "held-out", "test", "fresh"  # in the order of Role


class PackedTable(Struct, forbid_unknown_fields=True):
    type: _Type
    cells: bytes


class SavedColumn(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A Column, without the fields that most columns do not need."""

    name: str
    low: float
    high: float
    spread: float | None = None
    dates: bool = False
    category: str = ""
    levels: tuple[str, str] | None = None
    aside: str = ""


class SavedData(Struct, forbid_unknown_fields=True, omit_defaults=True):
    name: str
    columns: Annotated[tuple[SavedColumn, ...], Meta(max_length=MAX_COLUMNS)]
    used: tuple[Count, ...]
    groupings: Annotated[tuple[Grouping, ...], Meta(min_length=1, max_length=MAX_COLUMNS)]
    grouping: Count
    ids: Annotated[list[Count], _ROWS]
    roles: Annotated[list[Literal["train", "held-out", "test", "fresh"]], _ROWS]
    values: list[list[float | None] | bytes]  # for each column: a list, or packed as float64
    classes: list[list[Annotated[int, Meta(ge=-1, le=2**31)]]]  # a list for each grouping
    kind: Kind = Kind.VECTORS
    objects: Annotated[list[str], Meta(max_length=MAX_OBJECTS)] | None = None
    image_shape: tuple[Count, Count] | None = None
    recipe: Recipe | None = None
    credit: str = ""
    notes: tuple[str, ...] = ()
    edited: Annotated[tuple[Count, ...], _ROWS] = ()
    table: PackedTable | None = None  # in place of `values`, if they are stored in another type
    reference: Reference | None = None  # to further rows


def _plain(column: Array, packed: bool) -> list[float | None] | bytes:
    """Whole numbers are written without ".0", which halves a file of pictures."""
    column = column.astype(float, copy=False)
    whole = np.all((np.abs(column) < 2**53) & (column == np.floor(column)))
    if packed and not (whole and np.abs(column).max() < 1e9):
        return column.astype("<f8").tobytes()
    return list(column.astype(int).tolist() if whole else column.tolist())  # NaN becomes null


def _saved_columns(columns: tuple[Column, ...]) -> tuple[SavedColumn, ...]:
    return tuple(SavedColumn(**vars(column)) for column in columns)


def save_data(data: Dataset) -> SavedData:
    reference, data = divided(data)
    values, type_, table = data.values, data.values.dtype.name, None
    if values.size > _MOST_AS_TEXT and type_ in get_args(_Type):
        values, table = values[:, :0], PackedTable(cast(_Type, type_), pack(values, type_))
    return SavedData(
        valid_text(data.name),
        _saved_columns(data.columns),
        data.used,
        data.groupings,
        data.grouping,
        data.ids.tolist(),
        np.array(_ROLES, object)[data.roles].tolist(),
        [_plain(column, values.size > _MOST_AS_TEXT) for column in values.T],
        data.codes.T.tolist(),
        data.kind,
        None if data.objects is None else list(map(str, data.objects)),
        data.image_shape,
        data.recipe,
        data.credit,
        tuple(map(valid_text, data.notes)),
        tuple(sorted(data.edited)),
        table,
        reference,
    )


def require(condition: object, fault: str) -> None:
    if not condition:
        raise PlaygroundError(fault)


def _unpacked(column: list[float | None] | bytes) -> Floats:
    if isinstance(column, list):
        return np.array(column, float)
    require(len(column) % 8 == 0, tr("A packed column is cut short."))
    values = np.frombuffer(column, "<f8")
    require(not np.isinf(values).any(), tr("A packed column has an infinite value."))
    return values


def _values(saved: SavedData) -> Array:
    count, width = len(saved.ids), len(saved.columns)
    if saved.table is not None:
        values = unpack(saved.table.cells, saved.table.type, count, width)
        require(not np.isinf(values).any(), tr("A packed column has an infinite value."))
        return stored(values)
    columns = [_unpacked(column) for column in saved.values]
    require(all(len(each) == count for each in columns), tr("Its lists of rows differ in length."))
    require(len(columns) == width, tr("It needs a list of values for each column."))
    return np.ascontiguousarray(np.array(columns, float).reshape(width, count).T)


def restore_data(saved: SavedData) -> Dataset:
    if saved.reference is None:
        return _own_rows(saved)
    require(saved.objects is None, tr("It has no inputs, or two kinds."))
    source = source_of(saved.reference)
    columns = saved.columns or _saved_columns(source.columns)
    rest = _own_rows(structs.replace(saved, columns=columns))
    return united(saved.reference, source, rest)


def _own_rows(saved: SavedData) -> Dataset:
    count, width, objects = len(saved.ids), len(saved.columns), saved.objects
    values = _values(saved)
    lists: list[Sized] = [saved.roles, *saved.classes]
    lists += [] if objects is None else [objects]
    require(all(len(each) == count for each in lists), tr("Its lists of rows differ in length."))
    require(len(saved.classes) == len(saved.groupings), tr("It needs a list for each grouping."))
    require(saved.grouping < len(saved.groupings), tr("It uses a grouping that it does not have."))
    require(np.all(np.diff(saved.ids) > 0), tr("Its ids do not ascend."))
    require(all(c.low < c.high for c in saved.columns), tr("A column's domain is empty."))
    require(all(math.isfinite(c.high - c.low) for c in saved.columns), tr("A domain is too wide."))
    spreads = [column.spread for column in saved.columns if column.spread is not None]
    require(all(0 <= spread < math.inf for spread in spreads), tr("A column's spread is negative."))
    told = (
        bool(c.category) == bool(c.levels) and not (c.dates and c.levels) for c in saved.columns
    )
    require(all(told), tr("An indicator needs a category and its levels, and holds no dates."))
    used = set(saved.used)
    require(
        len(used) == len(saved.used) and used <= set(range(width)), tr("It uses a wrong column.")
    )
    one_kind = (objects is None) == (saved.kind is Kind.VECTORS) == bool(used)
    require(one_kind, tr("It has no inputs, or two kinds."))
    for grouping, codes in zip(saved.groupings, saved.classes, strict=True):
        require(max(codes, default=0) < len(grouping.classes), tr("A row's class has no name."))
    if (recipe := saved.recipe) is not None:
        fits = width == 2 + MAX_EXTRA * recipe.generator.padded and len(saved.groupings) == 1
        fits &= saved.used == tuple(range(2 + recipe.extra))
        fits &= len(saved.groupings[0].classes) >= recipe.classes
        require(fits, tr("Its generator does not match its columns."))
    inputs = None
    if objects is not None:
        inputs = np.fromiter((parse_object(saved.kind, text) for text in objects), object, count)
    return Dataset(
        saved.name,
        tuple(Column(*structs.astuple(column)) for column in saved.columns),
        values,
        saved.groupings,
        np.array(saved.classes, int).T,
        np.array([_ROLES.index(role) for role in saved.roles], int),
        np.array(saved.ids, int),
        saved.used,
        saved.grouping,
        inputs,
        recipe,
        saved.credit,
        saved.notes,
        saved.image_shape,
        saved.kind,
        frozenset(saved.edited),
    )
