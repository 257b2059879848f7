"""From X, and later from points, to what the model sees."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.api.encoding import Encoder
from playground.api.frames import Frame, frame_of, name_of, numbered_frame, row_frame
from playground.api.values import (
    array_of,
    is_pandas,
    missing,
    numbers,
    places_in,
    refuse_missing,
)
from playground.core.arrays import Array
from playground.core.data.columns import Column
from playground.core.data.kinds import Kind
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later, trn
from playground.core.structures.objects import MAX_OBJECTS, parse_object
from playground.core.text import quoted


@dataclass(frozen=True, eq=False)
class Inputs:
    """All that must be remembered of X."""

    labels: list[Any]  # of all its columns. Those of an array are 0, 1, 2…
    used: list[int]  # the places of the inputs among them
    encoders: list[Encoder]  # one for each of those
    named: bool  # whether the labels are the user's
    kind: Kind = Kind.VECTORS

    @classmethod
    def of_frame(cls, frame: Frame, used: list[int], named: bool, kind: Kind) -> "Inputs":
        if kind is not Kind.VECTORS:
            if len(used) != 1:
                raise PlaygroundError(
                    tr("This kernel takes one column of texts. Name it with columns=[…].")
                )
            return cls(frame.labels, used, [], named, kind)
        worded = any(isinstance(label, str) for label in frame.labels)
        names = [(worded and name) or f"x{at + 1}" for at, name in enumerate(frame.names)]
        return cls(frame.labels, used, [Encoder.of(frame, at, names[at]) for at in used], named)

    @classmethod
    def of_width(cls, width: int, kind: Kind = Kind.VECTORS) -> "Inputs":
        every = list(range(width))
        return cls(every, every, [Encoder(f"x{at + 1}") for at in every], False, kind)

    @property
    def _names(self) -> list[str]:
        return [name_of(self.labels[at]) for at in self.used]

    def read(self, frame: Frame, places: list[int]) -> tuple[list[Column], Array]:
        """The inputs, from the columns at these places."""
        if self.kind is not Kind.VECTORS:
            refuse_missing(missing(texts := frame.values(places[0])), frame.place(places[0]))
            return [], objects_of(texts, frame.name, self.kind)
        parts = [each.encode(frame, at) for each, at in zip(self.encoders, places, strict=True)]
        columns = [column for own, _ in parts for column in own]
        return columns, np.hstack([values for _, values in parts])

    def encode(self, points: Any, name: str = "points") -> Array:
        """New points as the model's inputs."""
        frame = row_frame(points, name) if self._is_row(points) else frame_of(points, name)
        if frame is None and self.kind is not Kind.VECTORS:
            return objects_of(points, name, self.kind)
        if frame is None:
            array = self._rows(points, name)
            places = self._by_position(array.shape[1], name)
            if len(places) == array.shape[1] and not any(e.example for e in self.encoders):
                return numbers(array, name).astype(float, copy=False)
            frame = numbered_frame(array, name)
        else:
            places = self._by_name(frame)
        if not len(frame) and self.kind is Kind.VECTORS:
            return np.empty((0, sum(each.width for each in self.encoders)))
        return self.read(frame, places)[1]

    def _is_row(self, points: Any) -> bool:
        """A Series is one point, unless there is one input and it holds that input's values."""
        if not is_pandas(points, "Series"):
            return False
        label = self.labels[self.used[0]]
        if len(self.used) > 1 or (isinstance(label, str) and label in points.index):
            return True
        if isinstance(points.name, str) and points.name in self.labels and points.name != label:
            text = tr_later("The input is {input}, and these points are from the column {other}.")
            raise PlaygroundError(tr(text, input=quoted(label), other=quoted(points.name)))
        return False

    def _rows(self, points: Any, name: str) -> Array:
        array = np.atleast_1d(array_of(points, name))
        if array.size == 0:
            return np.empty((0, len(self.labels)))
        if array.ndim == 1:
            return array[:, None] if len(self.used) == 1 else array[None]
        if array.ndim != 2:
            raise self._wrong_width(name)
        return array

    def _by_name(self, frame: Frame) -> list[int]:
        if self.named or set(frame.names) == set(self._names):
            return frame.find(self._names)
        own = [each.name for each in self.encoders]
        if own and set(own) <= set(frame.names):
            return frame.find(own)
        return self._by_position(len(frame.labels), frame.name)

    def _by_position(self, width: int, name: str) -> list[int]:
        """Columns without names are all those of X, or just the inputs."""
        if width not in (len(self.labels), len(self.used)):
            raise self._wrong_width(name)
        if width == len(self.used) and self.used != sorted(self.used):
            raise PlaygroundError(
                tr(
                    "columns put the inputs in another order than X's, so {name} needs "
                    "the columns' names too: give a data frame or a dict.",
                    name=name,
                )
            )
        return self.used if width == len(self.labels) else list(range(width))

    def _wrong_width(self, name: str) -> PlaygroundError:
        return PlaygroundError(
            trn(
                "{name} must have {count:,} column, as X had.",
                "{name} must have {count:,} columns, as X had.",
                len(self.labels),
                name=name,
            )
        )


def objects_of(texts: Any, name: str, kind: Kind) -> Array:
    given = array_of(texts, name)
    refuse_missing(missing(given), places_in(name))
    given = given.ravel()
    if not 0 < len(given) <= MAX_OBJECTS or not all(isinstance(text, str) for text in given):
        raise PlaygroundError(tr("This kernel takes 1 to {limit:,} texts.", limit=MAX_OBJECTS))
    objects = np.empty(len(given), object)
    for row, text in enumerate(given):
        try:
            objects[row] = parse_object(kind, str(text))
        except PlaygroundError as mistake:
            raise PlaygroundError(tr("Row {row}: {cause}", row=row + 1, cause=mistake)) from None
    return objects
