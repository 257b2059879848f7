"""The names that the app gives are saved in English, and shown in the user's language."""

import re
from collections.abc import Sequence
from dataclasses import replace

from playground.core.data.dataset import Column, Dataset
from playground.core.data.kinds import Kind
from playground.core.messages import tr, tr_if_marked, tr_later
from playground.core.task import Task

CLIPBOARD = tr_later("Clipboard")
OWN_NAMES = {
    Kind.VECTORS: tr_later("Your own points"),
    Kind.STRINGS: tr_later("Your own strings"),
    Kind.TREES: tr_later("Your own trees"),
    Kind.GRAPHS: tr_later("Your own graphs"),
}
_COLUMNS = (
    tr_later("class", "a column's name"),
    tr_later("label", "a column's name"),
    tr_later("grade", "a column's name"),
    tr_later("words", "a column's name"),
    tr_later("rings", "a column's name"),
    tr_later("% vowels", "a column's name"),
    tr_later("% g or c", "a column's name"),
    tr_later("red", "a column's name"),
    tr_later("green", "a column's name"),
    tr_later("blue", "a column's name"),
)
# By the sample's title, so that a class that the user calls "male" elsewhere stays so.
_OF_SAMPLES = {
    "Motorcycle crash": (
        tr_later("times", "a column's name"),
        tr_later("accel", "a column's name"),
    ),
    "Iris": (
        tr_later("sepal_length", "a column's name"),
        tr_later("sepal_width", "a column's name"),
        tr_later("petal_length", "a column's name"),
        tr_later("petal_width", "a column's name"),
        tr_later("species", "a column's name"),
    ),
    "Palmer penguins": (
        tr_later("bill_length_mm", "a column's name"),
        tr_later("bill_depth_mm", "a column's name"),
        tr_later("flipper_length_mm", "a column's name"),
        tr_later("body_mass_g", "a column's name"),
        tr_later("year", "a column's name"),
        tr_later("island", "a column's name"),
        tr_later("sex", "a column's name"),
        tr_later("species", "a column's name"),
        tr_later("female", "a class's name"),
        tr_later("male", "a class's name"),
        tr_later("Adelie", "a class's name"),
        tr_later("Chinstrap", "a class's name"),
        tr_later("Gentoo", "a class's name"),
    ),
    "Old Faithful": (
        tr_later("eruptions", "a column's name"),
        tr_later("waiting", "a column's name"),
    ),
    "DNA promoters": (
        tr_later("promoter", "a class's name"),
        tr_later("other", "a class's name"),
    ),
    "Spam or not": (
        tr_later("spam", "a class's name"),
        tr_later("not spam", "a class's name"),
    ),
    "Parse trees": (
        tr_later("long subject", "a class's name"),
        tr_later("long object", "a class's name"),
    ),
}


def _is_ours(data: Dataset) -> bool:
    return bool(data.credit or data.recipe) or data.name in OWN_NAMES.values()


def shown_name(data: Dataset) -> str:
    return tr(data.name) if _is_ours(data) or data.name == CLIPBOARD else data.name


def _marked(name: str, ours: Sequence[str]) -> str:
    return next((each for each in ours if each == name), name)


def _sample_words(data: Dataset) -> Sequence[str]:
    return _OF_SAMPLES.get(data.name, ()) if _is_ours(data) else ()


def marked_column(data: Dataset, name: str) -> str:
    """The same name, which `tr_if_marked` can show where the data set is not at hand."""
    return _marked(name, (*_sample_words(data), *_COLUMNS * (_is_ours(data) or bool(data.photo))))


def shown_class(data: Dataset, name: str) -> str:
    """Or a category's level."""
    return tr_if_marked(_marked(name, _sample_words(data)))


def shown_classes(data: Dataset) -> tuple[str, ...]:
    return tuple(shown_class(data, name) for name in data.classes)


def shown_column(data: Dataset, name: str) -> str:
    """A heading in the user's own table stays as it is, even if it is one of our words."""
    if unnamed := re.fullmatch(r"column (\d+)", name):
        return tr("column {number}", number=unnamed[1])
    if data.recipe and (noise := re.fullmatch(r"noise([₀-₉]+)", name)):
        return tr("noise{subscript}", subscript=noise[1])
    title, equals, level = name.partition(" = ")
    return tr_if_marked(marked_column(data, title)) + equals + shown_class(data, level)


def shown_columns(data: Dataset, columns: Sequence[Column]) -> tuple[Column, ...]:
    """Copies for wording alone: nothing can be looked up by their names."""
    if data.image_shape:  # pixels are many, and have only numbers
        return tuple(columns)
    return tuple(_shown(data, column) for column in columns)


def _shown(data: Dataset, column: Column) -> Column:
    if column.levels:
        zero, one = (shown_class(data, level) for level in column.levels)
        column = replace(column, levels=(zero, one))
    title = shown_column(data, column.title)
    return column if title == column.name else column.retitled(title)


def shown_target(data: Dataset, task: Task) -> Column | None:
    column = data.target_column(task)
    return column and _shown(data, column)
