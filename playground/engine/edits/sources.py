"""Changes to where the data come from, and to which of their columns are in use."""

from dataclasses import replace
from typing import Any

import numpy as np

from playground.core.data.dataset import Dataset, Role
from playground.core.data.kinds import Kind
from playground.core.data.recipe import MAX_GENERATED, Recipe
from playground.core.task import Task
from playground.engine.edits.generated import blank, blank_objects, generate, regenerate
from playground.engine.edits.settings import (
    at_unit_size,
    choose_task,
    in_new_units,
    set_standardize,
    start,
    suited,
    with_model,
    without_handles,
)
from playground.engine.edits.showing import set_display
from playground.engine.edits.splitting import set_test_share, split
from playground.engine.experiment import Experiment, Pin, new_origin
from playground.engine.scales import uneven_inputs
from playground.models import models_for

_EXAMPLES = {
    Task.REGRESSION: "sine",
    Task.CLASSIFICATION: "moons",
    Task.CLUSTERING: "blobs",
    Task.PROJECTION: "stretched",
}
_FEWEST_TO_STAY = 3


def opening() -> Experiment:
    """What the window opens on."""
    return start(generate(Recipe.usual("sine")), models_for(Task.REGRESSION)[0])


def _stays_beside(own: Dataset, data: Dataset) -> bool:
    """Whether two data sets can share their axes and their legend."""
    same_classes = all(a == b for a, b in zip(own.classes, data.classes, strict=False))
    return own.is_plane and own.axes == data.axes and same_classes


def _reread(pin: Pin, old: Dataset, new: Dataset) -> Pin | None:
    """Its own points, by the columns now in use. None if they cannot stand beside the new ones."""
    if pin.points is None:
        return pin
    own = pin.points.data
    names = [([c.name for c in data.columns], data.groupings) for data in (own, old)]
    if new.values is not old.values or names[0] != names[1]:
        return pin if _stays_beside(own, new) else None
    recipe = own.recipe and own.recipe.set("extra", len(new.used) - 2)
    own = replace(own, used=new.used, grouping=new.grouping, recipe=recipe)
    return replace(pin, points=replace(pin.points, data=own))


def _on_other_axes(experiment: Experiment, data: Dataset) -> Experiment:
    """Settings follow the new units, and centres placed on the old axes are forgotten."""
    fresh = (
        replace(pin, model=without_handles(pin.model), step=None, threshold=None)
        for pin in experiment.pins
    )
    pins = {pin: kept for pin in fresh if (kept := _reread(pin, experiment.data, data))}
    stage = "canvas" if experiment.display.stage == "gallery" else experiment.display.stage
    plain = replace(
        set_display(experiment, positive=-1, log_scale=None, cell=None, selected=(), stage=stage),
        model=without_handles(experiment.model),
        remembered_models=tuple(map(without_handles, experiment.remembered_models)),
        pins=tuple(pins),
        fold=None,
        guess=None,
    )
    moved = in_new_units(plain, replace(plain, data=data, pins=tuple(pins.values())))
    if data.kind is experiment.data.kind:
        return moved
    return with_model(replace(moved, pins=(), kernel=None), at_unit_size(plain))


def load(experiment: Experiment, data: Dataset, task: Task, test_share: float = 0.0) -> Experiment:
    """Replace the data. It has the same split each time, and is standardised if it is uneven."""
    data = split(data, task, test_share, seed=0)
    loaded = choose_task(_on_other_axes(experiment, data), task)
    loaded = replace(loaded, split_seed=0, test_share=test_share, origin=new_origin())
    return set_standardize(loaded, uneven_inputs(data, task) is not None)


def load_generator(experiment: Experiment, name: str) -> Experiment:
    recipe = Recipe.usual(name)
    task = recipe.generator.task
    if Task.REGRESSION not in (task, experiment.task) and not recipe.generator.padded:
        stays = task is Task.CLASSIFICATION or experiment.task is Task.PROJECTION
        task = experiment.task if stays and experiment.data.is_plane else task
    return load(experiment, generate(recipe), task)


def load_example(experiment: Experiment, task: Task | None = None) -> Experiment:
    task = task or experiment.task
    return load(experiment, generate(Recipe.usual(_EXAMPLES[task])), task)


def load_blank(experiment: Experiment) -> Experiment:
    """No points, on the task's usual axes. Strings, trees and graphs stay what they are."""
    kind, task = experiment.data.kind, experiment.task
    return load(experiment, blank(task) if kind is Kind.VECTORS else blank_objects(kind), task)


def suits(data: Dataset, task: Task) -> bool:
    """Whether the task has something to show on these points."""
    train = data.usable(task) & (data.roles == Role.TRAIN)
    if train.sum() < _FEWEST_TO_STAY or not suited(data, task):
        return False
    has_classes = np.ptp(data.labels[train]) > 0
    if task is Task.CLASSIFICATION:
        return bool(has_classes)
    if data.recipe is not None and not data.hand_made[train].all():
        return data.recipe.is_curve == (task is Task.REGRESSION)
    # Classes that were drawn lie about the plane, and a table's columns may well be related.
    return task is not Task.REGRESSION or not has_classes or data.axes[0].spread is not None


def switch_task(experiment: Experiment, task: Task, waiting: Experiment | None) -> Experiment:
    """The points stay if they suit it. Otherwise it shows its `waiting` work, or its example."""
    if task is experiment.task or suits(experiment.data, task):
        return choose_task(experiment, task)
    if waiting is not None and suited(waiting.data, task):
        return choose_task(waiting, task)
    return load_example(experiment, task)


def set_recipe(experiment: Experiment, name: str, value: Any) -> Experiment:
    recipe = experiment.data.recipe
    if recipe is None or getattr(recipe, name) == value:
        return experiment
    return with_recipe(experiment, recipe.set(name, value))


def with_recipe(experiment: Experiment, recipe: Recipe) -> Experiment:
    old = experiment.data
    data = regenerate(old, recipe)
    if data.used != old.used:
        return choose_task(_on_other_axes(experiment, data), experiment.task)
    known = np.isin(data.ids, old.ids)
    roles = data.roles.copy()
    roles[known] = old.roles[np.searchsorted(old.ids, data.ids[known])]
    data = replace(data, roles=roles)
    if growth := (data.roles != Role.FRESH).sum() - (old.roles != Role.FRESH).sum():
        # More points change no role. Fewer are split anew, or the classes' shares would drift.
        kept = known if growth > 0 else data.hand_made
        data = split(data, experiment.task, experiment.test_share, experiment.split_seed, kept)
    return replace(experiment, data=data, step=None)


def draw_more(experiment: Experiment) -> Experiment:
    """Twice as many points from the generator, with those there already left as they are."""
    recipe = experiment.data.recipe
    assert recipe is not None
    return set_recipe(experiment, "size", min(2 * recipe.size, MAX_GENERATED))


def choose_columns(experiment: Experiment, used: tuple[int, ...]) -> Experiment:
    task = experiment.task
    chosen = choose_task(_on_other_axes(experiment, replace(experiment.data, used=used)), task)
    return set_standardize(chosen, True) if uneven_inputs(chosen.data, task) else chosen


def all_columns(data: Dataset, task: Task) -> tuple[int, ...]:
    """Those in use first, but the target last. The classes are no input, even as numbers."""
    labels = data.groupings[data.grouping].name
    others = [
        index
        for index, column in enumerate(data.columns)
        if index not in data.used and (task is Task.REGRESSION or column.name != labels)
    ]
    split = len(data.used) - (task is Task.REGRESSION)
    return (*data.used[:split], *others, *data.used[split:])


def use_all_columns(experiment: Experiment, on: bool) -> Experiment:
    used, task = experiment.data.used, experiment.task
    plane = (used[0], used[-1]) if task is Task.REGRESSION else used[:2]
    return choose_columns(experiment, all_columns(experiment.data, task) if on else plane)


def choose_grouping(experiment: Experiment, grouping: int) -> Experiment:
    chosen = _on_other_axes(experiment, replace(experiment.data, grouping=grouping))
    return set_test_share(chosen, chosen.test_share)
