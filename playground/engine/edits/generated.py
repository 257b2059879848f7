"""Data sets that come from a generator, or from nothing."""

from dataclasses import replace

import numpy as np

from playground.core.data.dataset import FIRST_FRESH_ID, Column, Dataset, Role
from playground.core.data.generators import Recipe
from playground.core.data.kinds import Kind
from playground.core.messages import tr_later
from playground.core.task import Task
from playground.core.text import subscript

FRESH_TEST_SIZE = 1000
# A name is saved as it stands here, and translated where it is shown.
OWN_NAMES = {
    Kind.VECTORS: tr_later("Your own points"),
    Kind.STRINGS: tr_later("Your own strings"),
    Kind.TREES: tr_later("Your own trees"),
    Kind.GRAPHS: tr_later("Your own graphs"),
}

_CURVE_COLUMNS = Column("x", 0, 1), Column("t", -1.4, 1.4)
_PLANE_COLUMNS = Column("x₁", -1, 1), Column("x₂", -1, 1)


def _columns(task: Task) -> tuple[Column, Column]:
    return _CURVE_COLUMNS if task is Task.REGRESSION else _PLANE_COLUMNS


def blank(task: Task) -> Dataset:
    return Dataset.of(np.empty((0, 2)), columns=_columns(task), name=OWN_NAMES[Kind.VECTORS])


def blank_objects(kind: Kind) -> Dataset:
    empty = Dataset.of_objects([], np.empty(0, int), ("A", "B"), OWN_NAMES[kind])
    return replace(empty, kind=kind)


def generate(recipe: Recipe) -> Dataset:
    generator = recipe.generator
    classes, columns = tuple("ABC"[: generator.classes]), _columns(generator.task)
    (points, labels), padding = recipe.draw(recipe.size), recipe.padding(recipe.size)
    noise = (Column(f"noise{subscript(n + 1)}", -1, 1) for n in range(padding.shape[1]))
    values = np.hstack([points, padding])
    data = Dataset.of(values, labels, classes, (*columns, *noise), generator.title)
    data = replace(data, used=data.used[: 2 + recipe.extra])
    if generator.truth is not None:
        fresh = Dataset.of(*recipe.draw(FRESH_TEST_SIZE, stream=1))
        roles = np.full(FRESH_TEST_SIZE, Role.FRESH)
        data = data.joined(replace(fresh, roles=roles, ids=fresh.ids + FIRST_FRESH_ID))
    return replace(data, recipe=recipe)


def regenerate(data: Dataset, recipe: Recipe) -> Dataset:
    """Follow a changed recipe. Points that were placed, changed or removed by hand stay so."""
    assert data.recipe is not None
    if replace(data.recipe, extra=recipe.extra) == recipe:
        return replace(data, recipe=recipe, used=tuple(range(2 + recipe.extra)))
    new = generate(recipe)
    new = new.rows(~np.isin(new.ids, list(data.edited)))
    return replace(data.rows(data.hand_made).joined(new), recipe=recipe)
