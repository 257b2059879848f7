"""One column of a data frame as inputs, in the same way for X and for new points."""

from dataclasses import dataclass

from playground.api.frames import Frame, table_column, texts_of
from playground.api.values import missing, numbers, refuse_missing
from playground.core.arrays import Array, Floats
from playground.core.data.columns import Column
from playground.core.dates import days_of
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.text import listed, quoted
from playground.files.importing.encoding import TwoWayDate, encoded, is_category, is_date
from playground.files.tables.classes import classes_of, codes_among
from playground.files.tables.table import Table, table_of, text_column

_ANY_DATES = "2000-01-01", "2000-01-02"


@dataclass(frozen=True, eq=False)
class Encoder:
    name: str
    example: Table | None = None  # of dates or a category: the column as X had it

    @classmethod
    def of(cls, frame: Frame, at: int, name: str) -> "Encoder":
        values = frame.values(at)
        if values.dtype.kind == "M" and not hasattr(frame.columns[at], "cat"):
            return cls(name, table_of("X", [text_column(name, _ANY_DATES)]))
        if not len(values):
            return cls(name)
        table = table_of("X", [table_column(name, frame.columns[at], values)])
        (column,) = table.columns
        coded = values.dtype.kind not in "cm" and (
            is_date(table, column) or is_category(table, column)
        )
        return cls(name, table if coded else None)

    @property
    def width(self) -> int:
        example = self.example
        return 1 if example is None else len(encoded(example, self.name, example)[0])

    def encode(self, frame: Frame, at: int) -> tuple[list[Column], Floats]:
        values, place = frame.values(at), frame.place(at)
        if self.example is None:
            return [Column(self.name)], numbers(values, frame.name, place).astype(float)[:, None]
        (own,) = self.example.columns
        refuse_missing(missing(values), place)
        if values.dtype.kind == "M" and is_date(self.example, own):
            return [Column(self.name, dates=True)], days_of(values)[:, None]
        return self._from_texts(frame, at, values, self.example)

    def _from_texts(
        self, frame: Frame, at: int, values: Array, example: Table
    ) -> tuple[list[Column], Floats]:
        (own,), place = example.columns, frame.place(at)
        column = text_column(own.name, texts_of(values))
        refuse_missing(column.texts == "", place)
        if not is_date(example, own):
            levels = classes_of(own)[0].classes
            if (unseen := codes_among(column, levels) == len(levels)).any():
                row = int(unseen.argmax())
                text = tr_later("{place} is {value}, which X never had. It had {levels}.")
                value, known = quoted(column.texts[row]), listed(map(quoted, levels))
                raise PlaygroundError(tr(text, place=place((row,)), value=value, levels=known))
        try:
            return encoded(table_of(frame.name, [column]), own.name, example)
        except TwoWayDate as doubt:
            advice = tr("Convert the column to dates first, as pandas.to_datetime does.")
            raise PlaygroundError(f"{doubt.cause} {advice}") from None
