"""Data sets that come from a generator, or from nothing."""

from dataclasses import replace

import numpy as np

from playground.core.data.dataset import FIRST_FRESH_ID, Column, Dataset, Role
from playground.core.data.kinds import Kind
from playground.core.data.names import OWN_NAMES
from playground.core.data.recipe import Recipe
from playground.core.data.targets import FIVE_GRADES
from playground.core.task import Task
from playground.core.text import subscript

FRESH_TEST_SIZE = 1000
# A name is saved as it stands here, and translated where it is shown.

_CLASS_NAMES = "ABCDEFGH"
_CURVE_COLUMNS = Column("x", 0, 1), Column("t", -1.4, 1.4)
_PLANE_COLUMNS = Column("x₁", -1, 1), Column("x₂", -1, 1)


def usual_columns(task: Task) -> tuple[Column, Column]:
    return _CURVE_COLUMNS if task is Task.REGRESSION else _PLANE_COLUMNS


def blank(task: Task) -> Dataset:
    data = Dataset.of(np.empty((0, 2)), columns=usual_columns(task), name=OWN_NAMES[Kind.VECTORS])
    return replace(data, groupings=(FIVE_GRADES,)) if task is Task.RANKING else data


def blank_objects(kind: Kind) -> Dataset:
    empty = Dataset.of_objects([], np.empty(0, int), ("A", "B"), OWN_NAMES[kind])
    return replace(empty, kind=kind)


def sample_of(recipe: Recipe, count: int, stream: int = 0) -> Dataset:
    """Training rows, with every column that the recipe has."""
    points, labels = recipe.draw(count, stream)
    padding = recipe.padding(len(points), stream)
    noise = (Column(f"noise{subscript(n + 1)}", -1, 1) for n in range(padding.shape[1]))
    columns = *usual_columns(recipe.task), *noise
    classes = tuple(_CLASS_NAMES[: recipe.classes])
    values = np.hstack([points, padding])
    data = Dataset.of(values, labels, classes, columns, recipe.generator.title)
    return replace(data, used=data.used[: 2 + recipe.extra])


def with_fresh_rows(data: Dataset, recipe: Recipe) -> Dataset:
    """These points, as a sample of the recipe, with its fresh test set."""
    fresh = sample_of(recipe, FRESH_TEST_SIZE * recipe.fresh, stream=1)
    fresh = replace(fresh, roles=np.full(len(fresh), Role.FRESH), ids=fresh.ids + FIRST_FRESH_ID)
    return replace(data.joined(fresh), recipe=recipe)


def generate(recipe: Recipe) -> Dataset:
    return with_fresh_rows(sample_of(recipe, recipe.size), recipe)


def regenerate(data: Dataset, recipe: Recipe) -> Dataset:
    """Follow a changed recipe. Points that were placed, changed or removed by hand stay so."""
    if data.recipe and replace(data.recipe, extra=recipe.extra) == recipe:
        return replace(data, recipe=recipe, used=tuple(range(2 + recipe.extra)))
    new = generate(recipe)
    new = new.rows(~np.isin(new.ids, list(data.edited)))
    (grouping,) = data.groupings
    spare = [name for name in _CLASS_NAMES if name not in grouping.classes]
    classes = (*grouping.classes, *spare)[: max(len(grouping.classes), recipe.classes)]
    return replace(
        data.rows(data.hand_made).joined(new),
        name=data.name if data.recipe and data.recipe.name == recipe.name else new.name,
        groupings=(replace(grouping, classes=classes),),
        recipe=recipe,
    )
