"""Changes to where the data come from, and to which of their columns are in use."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from playground.core.data.dataset import Dataset, Role
from playground.core.data.kinds import Kind
from playground.core.data.names import shown_column
from playground.core.data.recipe import MAX_GENERATED, Recipe
from playground.core.data.targets import hills
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.task import Task
from playground.core.text import quoted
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
from playground.kernels import Linear
from playground.kernels.views import with_input_renamed
from playground.models import Model, first_model

_EXAMPLES = {
    Task.REGRESSION: "sine",
    Task.CLASSIFICATION: "moons",
    Task.CLUSTERING: "blobs",
    Task.PROJECTION: "stretched",
}
_FEWEST_TO_STAY = 3


def opening() -> Experiment:
    """What the window opens on."""
    return start(generate(Recipe.usual("sine")), first_model(Task.REGRESSION))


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
    forgotten = dict.fromkeys(("log_scale", "cell", "query", "chart_step"))
    plain = replace(
        set_display(
            experiment,
            **forgotten,
            positive=-1,
            selected=(),
            stage=stage,
            function=0,
            coefficients=(),
        ),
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
    if data.photo is not None:  # it is redrawn on the stage
        loaded = set_display(loaded, stage="canvas", chart="")
    return set_standardize(loaded, _needs_standardising(loaded))


def multiplies_dates(experiment: Experiment) -> bool:
    """Whether a kernel other than the linear one gets dates, which lie far from 0."""
    data, kernel = experiment.data, experiment.model.used_kernel
    if data.objects is not None or kernel is None or kernel == Linear():
        return False
    return any(column.dates for column in data.input_columns(experiment.task))


def _needs_standardising(experiment: Experiment) -> bool:
    return bool(uneven_inputs(experiment.data, experiment.task)) or multiplies_dates(experiment)


def load_generator(experiment: Experiment, name: str) -> Experiment:
    recipe = Recipe.usual(name)
    task = recipe.generator.task
    if not (task.numeric or experiment.task.numeric) and not recipe.generator.padded:
        stays = task is Task.CLASSIFICATION or experiment.task is Task.PROJECTION
        task = experiment.task if stays and experiment.data.is_plane else task
    return load(experiment, generate(recipe), task)


def load_example(experiment: Experiment, task: Task | None = None) -> Experiment:
    task = task or experiment.task
    if task is Task.RANKING:
        return load(experiment, hills(), task, test_share=0.3)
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
    if data.objects is not None:
        return True
    if task is Task.REGRESSION and data.used[-1] not in axis_columns(data):
        return False  # its category's other indicators would give it away
    if data.recipe is not None and not data.hand_made[train].all():
        return data.recipe.is_curve == (task is Task.REGRESSION)
    # Classes that were drawn lie about the plane, and a table's columns may well be related.
    return task is not Task.REGRESSION or not has_classes or data.axes[0].spread is not None


def switch_task(experiment: Experiment, task: Task, waiting: Experiment | None) -> Experiment:
    """The points stay if they suit it. Otherwise it shows its `waiting` work, or its example."""
    if task is experiment.task or suits(experiment.data, task):
        return without_class_input(choose_task(experiment, task))
    if waiting is not None and suited(waiting.data, task):
        return without_class_input(choose_task(waiting, task))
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


def named_columns(data: Dataset, indices: Iterable[int]) -> dict[str, list[int]]:
    """These columns by their names in the table, where a category's indicators are one."""
    named: dict[str, list[int]] = {}
    for index in indices:
        column = data.columns[index]
        named.setdefault(column.category or column.name, []).append(index)
    return named


def _each_name(data: Dataset) -> dict[str, list[int]]:
    return named_columns(data, range(len(data.columns)))


def class_columns(data: Dataset) -> list[int]:
    """The columns of numbers, or the indicators, that hold the classes too."""
    return _each_name(data).get(data.groupings[data.grouping].name, [])


def axis_columns(data: Dataset) -> list[int]:
    """Those that can stand alone. One indicator of several is only part of its category."""
    return [indices[0] for indices in _each_name(data).values() if len(indices) == 1]


def _refuse_leak(data: Dataset, task: Task, used: tuple[int, ...]) -> None:
    if task is Task.REGRESSION:
        inputs, target = used[:-1], list(used[-1:])
    else:
        inputs, target = used, class_columns(data) if data.learns_classes(task) else []
    if leaks := named_columns(data, set(inputs) & set(target)):
        name = quoted(shown_column(data, next(iter(leaks))))
        raise PlaygroundError(tr("{column} cannot be both an input and the target.", column=name))


def without_class_input(experiment: Experiment) -> Experiment:
    """A column that has become the classes stops being an input. In a plane, another steps in."""
    data, task = experiment.data, experiment.task
    if not data.learns_classes(task) or not (leaks := set(class_columns(data)) & set(data.used)):
        return experiment
    others = tuple(index for index in all_columns(data, task) if index not in leaks)
    return choose_columns(experiment, others[: max(len(data.used) - len(leaks), 2)] or data.used)


def choose_columns(experiment: Experiment, used: tuple[int, ...]) -> Experiment:
    task = experiment.task
    _refuse_leak(experiment.data, task, used)
    chosen = choose_task(_on_other_axes(experiment, replace(experiment.data, used=used)), task)
    return set_standardize(chosen, True) if _needs_standardising(chosen) else chosen


def spare_columns(data: Dataset, task: Task) -> list[int]:
    """Those that could be inputs, and are not. The classes are no input, even as numbers."""
    taken = {*data.used, *(class_columns(data) if data.learns_classes(task) else [])}
    return [index for index in range(len(data.columns)) if index not in taken]


def all_columns(data: Dataset, task: Task) -> tuple[int, ...]:
    """Those in use, then the other default inputs, but the target last."""
    classes = [] if task is Task.REGRESSION else class_columns(data)
    spare = (index for index in spare_columns(data, task) if index not in classes)
    others = [index for index in spare if not data.columns[index].aside]
    split = len(data.used) - (task is Task.REGRESSION)
    return (*data.used[:split], *others, *data.used[split:])


def choose_inputs(experiment: Experiment, inputs: Collection[int]) -> Experiment:
    """These columns, in the table's order. A regression keeps its target."""
    used = experiment.data.used
    target = used[-1:] if experiment.task is Task.REGRESSION else ()
    if not inputs:
        raise PlaygroundError(tr("Tick at least one input."))
    chosen = (*sorted(inputs), *target)
    return experiment if sorted(chosen) == sorted(used) else choose_columns(experiment, chosen)


def use_all_columns(experiment: Experiment, on: bool) -> Experiment:
    task = experiment.task
    if on and experiment.data.image_shape and task is not Task.REGRESSION:  # pixels have an order
        return choose_inputs(experiment, all_columns(experiment.data, task))
    every, alone = all_columns(experiment.data, task), set(axis_columns(experiment.data))
    axes = tuple(index for index in every if index in alone)
    plane = (axes[0], axes[-1]) if task is Task.REGRESSION and len(axes) > 1 else axes[:2]
    return choose_columns(experiment, plane if len(plane) == 2 and not on else every)


def choose_grouping(experiment: Experiment, grouping: int) -> Experiment:
    chosen = _on_other_axes(experiment, replace(experiment.data, grouping=grouping))
    return without_class_input(set_test_share(chosen, chosen.test_share))


def with_views_renamed(experiment: Experiment, old: str, new: str) -> Experiment:
    """A view that names a column follows it to its new name."""

    def renamed(model: Model) -> Model:
        kernel = model.used_kernel
        return model.set("kernel", with_input_renamed(kernel, old, new)) if kernel else model

    return replace(
        experiment,
        model=renamed(experiment.model),
        pins=tuple(replace(pin, model=renamed(pin.model)) for pin in experiment.pins),
        remembered_models=tuple(map(renamed, experiment.remembered_models)),
        kernel=experiment.kernel and with_input_renamed(experiment.kernel, old, new),
    )
