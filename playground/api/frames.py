"""Values in named columns: data frames, dicts, records and structured arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.api.values import Place, array_of, is_labelled, is_pandas, missing, plain_floats
from playground.core.arrays import Array
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.text import exact, listed, quoted
from playground.files.tables.table import Declared, TableColumn, number_column, text_column

_SAMPLE = 200


@dataclass(frozen=True, eq=False)
class Frame:
    """A column is converted only when it is asked for, so others cannot get in the way."""

    name: str  # that of the argument, for messages
    labels: list[Any]
    columns: list[Any]
    index: Sequence[Any] | None = None  # pandas' labels of the rows
    is_array: bool = False

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def names(self) -> list[str]:
        return [name_of(label) for label in self.labels]

    def find(self, wanted: Sequence[str]) -> list[int]:
        """The places of the columns of these names."""
        places: dict[str, list[int]] = {}
        for at, name in enumerate(self.names):
            places.setdefault(name, []).append(at)
        if absent := [quoted(name) for name in wanted if name not in places]:
            text = tr_later("{name} has no column {absent}. Its columns are {names}.")
            names = listed(map(quoted, self.names))
            raise PlaygroundError(tr(text, name=self.name, absent=listed(absent), names=names))
        if twice := [quoted(name) for name in wanted if len(places[name]) > 1]:
            text = tr_later("{name} has several columns called {column}. Rename them.")
            raise PlaygroundError(tr(text, name=self.name, column=twice[0]))
        return [places[name][0] for name in wanted]

    def values(self, at: int) -> Array:
        values = array_of(self.columns[at], self.name)
        if values.shape != (len(self),):
            text = tr_later("Column {column} of {name} must have one value in each row.")
            raise PlaygroundError(tr(text, column=quoted(self.labels[at]), name=self.name))
        return values

    def place(self, at: int) -> Place:
        label = self.labels[at]
        if self.is_array:
            return lambda index: f"{self.name}[{index[0]}, {at}]"
        if (rows := self.index) is None:
            return lambda index: f"{self.name}[{label!r}][{index[0]}]"
        return lambda index: f"{self.name}.loc[{list(rows)[index[0]]!r}, {label!r}]"


def name_of(label: object) -> str:
    return str(label).strip()


def frame_of(given: Any, name: str) -> Frame | None:
    """None unless its columns have names."""
    if is_pandas(given, "DataFrame"):
        return Frame(name, list(given.columns), [each for _, each in given.items()], given.index)
    if isinstance(given, Mapping):
        columns = [v if np.iterable(v) and not isinstance(v, str) else [v] for v in given.values()]
        return Frame(name, list(given), columns)
    if isinstance(given, np.ndarray | np.void) and (fields := given.dtype.names):
        return Frame(name, list(fields), [given[field].ravel() for field in fields])
    if isinstance(given, list | tuple) and given and all(map(is_labelled, given)):
        labels = list(dict.fromkeys(label for row in given for label, _ in row.items()))
        return Frame(name, labels, [[row.get(label) for row in given] for label in labels])
    labels = list(getattr(given, "columns", ()))
    if labels and all(isinstance(label, str) for label in labels):  # another library's data frame
        return Frame(name, labels, [np.asarray(given[[label]]).ravel() for label in labels])
    return None


def numbered_frame(array: Array, name: str) -> Frame:
    return Frame(name, list(range(array.shape[1])), list(array.T), is_array=True)


def row_frame(series: Any, name: str) -> Frame:
    return Frame(name, list(series.index), [[value] for value in series])


def texts_of(values: Array) -> list[str]:
    """As a file would have them: 1 and 1.0 are alike, and a missing value is empty."""
    blank = missing(values).tolist()
    cells = np.datetime_as_string(values, "auto") if values.dtype.kind == "M" else values
    return [
        "" if absent else exact(float(cell)) if isinstance(cell, float) else str(cell).strip()
        for cell, absent in zip(cells.tolist(), blank, strict=True)
    ]


def table_column(name: str, column: Any, values: Array) -> TableColumn:
    """With what its type declares."""
    if (levels := getattr(getattr(column, "dtype", None), "categories", None)) is not None:
        texts = texts_of(values)
        found = set(texts)
        in_use = tuple(text for text in texts_of(array_of(levels, name)) if text in found)
        return text_column(name, texts, Declared(kind="category", levels=in_use))
    if values.dtype.kind == "M":
        return text_column(name, texts_of(values), Declared(kind="date"))
    filled = np.where(missing(values), np.nan, values) if values.dtype == object else values
    if (floats := plain_floats(filled)) is not None:
        return number_column(name, floats)
    # A few words among numbers are slips, and must not make a category of them.
    texts = texts_of(values)
    numeric = [plain_floats(np.array(text)) is not None for text in texts[:_SAMPLE] if text]
    meant = 2 * sum(numeric) > len(numeric)
    return text_column(name, texts, Declared(kind="number" if meant else None))
