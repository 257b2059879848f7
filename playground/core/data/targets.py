"""Numbers to predict that are no axis of the canvas: the values of objects, and grades."""

from dataclasses import replace

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.dataset import Column, Dataset, Grouping, Role, measured_columns
from playground.core.messages import tr_later
from playground.core.text import exact

HILLS = tr_later("Graded hills")
FIVE_GRADES = Grouping("grade", tuple("12345"))


def with_values(data: Dataset, name: str, values: Floats) -> Dataset:
    """Strings, trees or graphs, each with a number to predict."""
    column = np.array(values, float)[:, None]
    columns = measured_columns([name], column[data.roles == Role.TRAIN])
    return replace(data, columns=columns, values=column)


def with_grades(data: Dataset) -> Dataset:
    """With a class for each value of the last used column, which is how ranking holds grades."""
    name, values = data.axes[-1].name, data.points[:, -1]
    levels = np.unique(values[~np.isnan(values)])
    codes = np.where(np.isnan(values), -1, levels.searchsorted(values))
    grades = Grouping(name, tuple(map(exact, levels.tolist())) or ("1",))
    others = [index for index, each in enumerate(data.groupings) if each.name != name]
    others.sort(key=lambda index: index == data.grouping)  # the one to go back to comes last
    return replace(
        data,
        groupings=(*(data.groupings[index] for index in others), grades),
        codes=np.column_stack([data.codes[:, others], codes]),
        grouping=len(others),
    )


def graded(data: Dataset) -> Dataset:
    """A data set for regression as one for ranking: its target is the grade."""
    return data if data.objects is not None else replace(with_grades(data), used=data.used[:-1])


def hills(count: int = 130) -> Dataset:
    """Points graded from 1 to 5 by the height of two hills there, plus noise. A fifth get each."""
    rng = np.random.default_rng(3)
    xy = rng.uniform(-1, 1, (count, 2))
    tops = np.array([[0.45, 0.35], [-0.55, -0.45]])
    heights = np.exp(-np.square(xy[:, None] - tops).sum(axis=2) / (0.45, 0.2)) @ (1.0, 0.7)
    ranks = (heights + rng.normal(0, 0.07, count)).argsort().argsort()
    columns = Column("x₁", -1, 1), Column("x₂", -1, 1)
    data = Dataset.of(xy, 5 * ranks // count, columns=columns, name=HILLS)
    return replace(data, groupings=(FIVE_GRADES,))
