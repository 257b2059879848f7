"""Changes to the truth behind the points. The sample follows, and points placed by hand stay."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from playground.core.arrays import Floats
from playground.core.data import knots
from playground.core.data.dataset import FIRST_PLACED_ID, Dataset, Role
from playground.core.data.formula import parse_formula
from playground.core.data.generators import CURVE, PAINTED
from playground.core.data.recipe import MAX_GENERATED, Recipe
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.task import Task
from playground.engine.edits.generated import generate, usual_columns
from playground.engine.edits.settings import choose_task, with_new_defaults
from playground.engine.edits.showing import show_layer
from playground.engine.edits.sources import load, set_recipe, with_recipe
from playground.engine.edits.splitting import reshuffle, set_test_share
from playground.engine.experiment import Experiment

_PEN_TOLERANCE = 0.04  # on axes of unit size


def load_own_truth(experiment: Experiment, task: Task) -> Experiment:
    """A new piece of work with an empty truth, ready to be drawn."""
    recipe = Recipe.usual(CURVE if task is Task.REGRESSION else PAINTED)
    return load(experiment, generate(recipe), task)


def another_sample(experiment: Experiment) -> Experiment:
    """Other points from the same truth. Without a truth, other points are held out."""
    if (recipe := experiment.data.recipe) is not None:
        return set_recipe(experiment, "seed", (recipe.seed + 1) % 2**53)
    if experiment.test_share:
        return reshuffle(experiment)
    raise PlaygroundError(tr("These points have no truth to draw another sample from."))


def type_truth(experiment: Experiment, text: str) -> Experiment:
    """It is on the usual axes, unless a curve or points were drawn on the present ones."""
    data = experiment.data
    stays = _recipe_of(data, curve=True) or (data.is_plane and data.hand_made.any())
    usual = [(column.low, column.high) for column in usual_columns(Task.REGRESSION)]
    if not stays and [(column.low, column.high) for column in data.axes] != usual:
        experiment = load_own_truth(experiment, Task.REGRESSION)
    experiment, recipe = _begun(experiment, CURVE)
    return _with_truth(experiment, recipe.set("formula", text))


def sketch_truth(experiment: Experiment, stroke_xy: ArrayLike) -> Experiment:
    """A pen stroke replaces the curve over the x that it spans."""
    if not len(stroke := np.asarray(stroke_xy, float).reshape(-1, 2)):
        return experiment
    experiment, recipe = _begun(experiment, CURVE)
    new = knots.redrawn(_knots(recipe), stroke, recipe.span, _PEN_TOLERANCE * recipe.unit)
    return _with_truth(experiment, recipe.set("knots", new))


def truth_knots(experiment: Experiment) -> Floats:
    """The handles of a true curve, N × 2, from left to right. Without such a curve, none."""
    recipe = _recipe_of(experiment.data, curve=True)
    return _knots(recipe) if recipe else np.empty((0, 2))


def move_knot(experiment: Experiment, index: int, xy: ArrayLike) -> Experiment:
    """It stays between its neighbours, so every knot keeps its index."""
    experiment, recipe = _begun(experiment, CURVE)
    moved = _knots(recipe)
    low, high = recipe.span
    gap = knots.LEAST_GAP * (high - low)
    fences = np.concatenate([[low - gap], moved[:, 0], [high + gap]])
    x, y = np.asarray(xy, float)
    left = min(fences[index] + gap, moved[index, 0])
    right = max(fences[index + 2] - gap, moved[index, 0])
    moved[index] = np.clip(x, left, right), y
    return _with_truth(experiment, recipe.set("knots", moved))


def paint_truth(experiment: Experiment, dabs: ArrayLike) -> Experiment:
    """Adds rows of x, y, radius and class. Built-in classes become paint, and stay under it."""
    if not len(new := np.asarray(dabs, float).reshape(-1, 4)):
        return experiment
    experiment, recipe = _begun(experiment, PAINTED)
    return _with_truth(experiment, recipe.set("dabs", np.vstack([recipe.as_dabs(), new])))


def erase_truth(experiment: Experiment, xy: ArrayLike, radius: float) -> Experiment:
    """Removes the dabs whose centres lie within `radius` of xy."""
    if (recipe := _recipe_of(experiment.data, curve=False)) is None:
        return experiment
    dabs = recipe.as_dabs()
    kept = np.linalg.norm(dabs[:, :2] - np.asarray(xy, float), axis=1) > radius
    if kept.all():
        return experiment
    experiment, recipe = _begun(experiment, PAINTED)
    return _with_truth(experiment, recipe.set("dabs", dabs[kept]))


def _recipe_of(data: Dataset, curve: bool) -> Recipe | None:
    return data.recipe if data.recipe and data.recipe.is_curve == curve else None


def _knots(recipe: Recipe) -> Floats:
    if recipe.formula:
        return _knots_of_formula(recipe.formula, recipe.span).copy()
    return np.array(recipe.knots).reshape(-1, 2)


@lru_cache(maxsize=8)
def _knots_of_formula(formula: str, span: tuple[float, float]) -> Floats:
    x = np.linspace(*span, 201)
    y = parse_formula(formula, *span)(x)
    return knots.fitted(x, y, 0.01 * np.ptp(y) + 1e-12, 0.0, fewest=5, most=40)


def _begun(experiment: Experiment, name: str) -> tuple[Experiment, Recipe]:
    """The experiment, ready to take a truth of this kind, and the recipe to change."""
    data, curve = experiment.data, name == CURVE
    if not data.is_plane:
        raise PlaygroundError(tr("A truth can be drawn only on two columns of numbers."))
    recipe = _recipe_of(data, curve)
    if recipe is None or recipe.generator.padded:
        hand_made = data.hand_made if recipe else data.ids >= FIRST_PLACED_ID
        plane = replace(
            data,
            columns=tuple(
                replace(column, spread=None, category="", levels=None) for column in data.axes
            ),
            values=data.points,
            groupings=(data.groupings[data.grouping],),
            codes=data.labels[:, None],
            used=(0, 1),
            grouping=0,
            recipe=None,
            credit="",
            notes=(),
            image_shape=None,
            edited=data.edited if recipe else frozenset(),
        ).rows(hand_made & data.complete(Task.REGRESSION))
        begun = with_new_defaults(experiment, replace(experiment, data=plane, fold=None))
        experiment = set_test_share(begun, 0.0)  # the fresh test set takes over
        recipe = recipe or _on_axes_of(data, name)
    if curve != (experiment.task is Task.REGRESSION):
        experiment = choose_task(experiment, recipe.task)
    return experiment, recipe


def _on_axes_of(data: Dataset, name: str) -> Recipe:
    recipe = Recipe.usual(name)
    across, up = data.axes
    usual = usual_columns(recipe.task)[1]
    unit = float(f"{(up.high - up.low) / (usual.high - usual.low):.1g}")
    span = (across.low, across.high) if recipe.is_curve else recipe.span
    return replace(recipe, span=span, unit=unit, noise=recipe.noise * unit)


def _with_truth(experiment: Experiment, recipe: Recipe) -> Experiment:
    """The sample grows if it must, or points made by hand would outnumber it and hide the truth."""
    changed = with_recipe(experiment, replace(recipe, fresh=True))
    data = changed.data
    if not recipe.is_empty and not data.follows_truth:
        own = int((data.hand_made & (data.roles == Role.TRAIN)).sum()) + len(data.edited)
        size = min(2 * own / (1 - changed.test_share), MAX_GENERATED)
        changed = set_recipe(changed, "size", max(recipe.size, int(size)))
    return show_layer(changed, "truth", True)
