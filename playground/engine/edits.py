"""Changes to an experiment's model and data source. Each returns a new experiment."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from playground.core.arrays import Floats, lottery, lottery_order
from playground.core.dataset import Dataset, Role
from playground.core.errors import PlaygroundError
from playground.core.generators import MAX_GENERATED, Recipe
from playground.core.kinds import Kind
from playground.core.task import Task
from playground.engine.experiment import Experiment, Pin
from playground.engine.generated import generate, regenerate
from playground.kernels import USUAL_KERNELS, Linear, Sum
from playground.kernels.catalogue import USUAL_SUMS
from playground.models import Model, Threshold, models_for

_EXAMPLES = {
    Task.REGRESSION: "sine",
    Task.CLASSIFICATION: "moons",
    Task.CLUSTERING: "blobs",
    Task.PROJECTION: "stretched",
}
_GENERATED_TEST_SHARE = 0.3
MAX_PINS = 4


def start(data: Dataset, kind: type[Model], standardize: bool = False) -> Experiment:
    """An experiment whose model has defaults that suit the data's units."""
    experiment = Experiment(data, _with_fitting_kernel(kind(), data), standardize)
    return replace(experiment, model=experiment.model.rescaled(experiment.unit))


def suited(data: Dataset, task: Task) -> list[type[Model]]:
    """The task's models that can take this kind and number of inputs."""
    if data.objects is not None:
        kinds = [] if task is Task.REGRESSION else models_for(task)
        return [kind for kind in kinds if "kernel" in kind.params()]
    width = 0 if data.shows_images and task is Task.REGRESSION else len(data.input_columns(task))
    return [kind for kind in models_for(task) if width == 1 or (width and not kind.one_input)]


def _with_fitting_kernel(model: Model, data: Dataset) -> Model:
    """A kernel for another kind of input gives way to the usual one for this kind."""
    if model.used_kernel is None or model.used_kernel.takes is data.kind:
        return model
    if data.kind is Kind.VECTORS:
        return model.set("kernel", type(model)().used_kernel)
    return model.set("kernel", (USUAL_KERNELS if model.shares_kernel else USUAL_SUMS)[data.kind])


def opening() -> Experiment:
    """What the window opens on."""
    return start(generate(Recipe.usual("sine")), models_for(Task.REGRESSION)[0])


def _without_handles(model: Model) -> Model:
    return model.with_handles(np.empty(0)) if model.placed_handles() else model


def _in_new_units(old: Experiment, new: Experiment) -> Experiment:
    pins = tuple(
        replace(pin, model=pin.model.rescaled(new.pinned(pin).unit / old.pinned(pin).unit))
        for pin in new.pins
    )
    return _afresh(replace(new, model=new.model.rescaled(new.unit / old.unit), pins=pins))


def _afresh(experiment: Experiment) -> Experiment:
    """A step or a threshold was chosen for one fit, and means nothing for another."""
    return replace(experiment, step=None, threshold=None)


def choose_model(experiment: Experiment, kind: type[Model]) -> Experiment:
    """Switch model. It comes back with the settings that it was left with, and the last kernel."""
    if type(experiment.model) is kind:
        return experiment
    left = experiment.model.rescaled(1 / experiment.unit)
    shelf, kernel = (left, *experiment.shelf), experiment.kernel
    # Plain k-NN and plain PCA hold a linear kernel that nobody chose.
    if left.used_kernel and left.shares_kernel and (kernel or left.used_kernel != Linear()):
        kernel = left.used_kernel
    model = next((m for m in shelf if type(m) is kind), kind())
    if kernel and model.used_kernel and (model.shares_kernel or isinstance(kernel, Sum)):
        model = model.set("kernel", kernel)
    model = _with_fitting_kernel(model, experiment.data)
    shelf = tuple(m for m in shelf if type(m) is not kind)
    chosen = replace(experiment, model=model, shelf=shelf, kernel=kernel)
    fold = experiment.fold if kind.task is experiment.task else None
    return _afresh(replace(chosen, model=model.rescaled(chosen.unit), fold=fold))


def choose_task(experiment: Experiment, task: Task) -> Experiment:
    kinds = suited(experiment.data, task)
    if not kinds:
        raise PlaygroundError(f"No model does {task} on these inputs.")
    return _choose_among(experiment, kinds)


def _choose_among(experiment: Experiment, kinds: list[type[Model]]) -> Experiment:
    recent = [type(m) for m in (experiment.model, *experiment.shelf) if type(m) in kinds]
    return choose_model(experiment, (recent or kinds)[0])


def set_knob(experiment: Experiment, path: str, value: Any) -> Experiment:
    model = experiment.model.set(path, value)
    if model == experiment.model:
        return experiment
    kernel = experiment.kernel
    if model.used_kernel and model.shares_kernel and path.startswith("kernel"):
        kernel = model.used_kernel.rescaled(1 / experiment.unit)
    return _afresh(replace(experiment, model=model, kernel=kernel))


def set_handles(experiment: Experiment, points: Floats, step: int = 1) -> Experiment:
    """Start from these points, and pause there so that they stay where they were put."""
    return replace(experiment, model=experiment.model.with_handles(points), step=step)


def set_step(experiment: Experiment, step: int | None) -> Experiment:
    return replace(experiment, step=step)


def set_threshold(experiment: Experiment, threshold: Threshold | None) -> Experiment:
    return replace(experiment, threshold=threshold)


def set_validation(experiment: Experiment, name: str, value: Any) -> Experiment:
    validation = experiment.validation.set(name, value)
    walking = experiment.fold is not None and validation.method != "holdout"
    return replace(experiment, validation=validation, fold=0 if walking else None)


def set_fold(experiment: Experiment, fold: int | None) -> Experiment:
    return replace(experiment, fold=fold, step=None)


def pin(experiment: Experiment) -> Experiment:
    if len(experiment.panes()) > MAX_PINS:
        raise PlaygroundError(f"Up to {MAX_PINS} settings can be pinned. Close one first.")
    new = Pin(**{field.name: getattr(experiment, field.name) for field in fields(Pin)})
    if new in experiment.pins:
        raise PlaygroundError("These settings are pinned already. Change one, then pin again.")
    return replace(experiment, pins=(*experiment.pins, new))


def unpin(experiment: Experiment, pin: Pin) -> Experiment:
    return replace(experiment, pins=tuple(other for other in experiment.pins if other != pin))


def recall(experiment: Experiment, pin: Pin) -> Experiment:
    """Make a pin's settings the live ones."""
    return replace(choose_model(experiment, type(pin.model)), **vars(pin))


def reseed(experiment: Experiment) -> Experiment:
    """Give the model other luck: another start, another order."""
    model = _without_handles(experiment.model)
    return replace(experiment, model=model, seed=experiment.seed + 1, step=None)


def set_standardize(experiment: Experiment, on: bool) -> Experiment:
    return _in_new_units(experiment, replace(experiment, standardize=on))


def set_display(experiment: Experiment, **changes: Any) -> Experiment:
    return replace(experiment, display=replace(experiment.display, **changes))


def show_layer(experiment: Experiment, role: str, shown: bool) -> Experiment:
    hidden = experiment.display.hidden
    return set_display(experiment, hidden=hidden - {role} if shown else hidden | {role})


def set_test_share(experiment: Experiment, share: float) -> Experiment:
    """Set aside exactly this share of the rows that are not test rows for good.

    The seed ranks the rows once, so a larger share only adds to a smaller one.
    """
    data = experiment.data
    free = data.roles <= Role.HELD_OUT
    rows = np.flatnonzero(free & data.complete(experiment.task))
    ranked = rows[lottery_order(data.ids[rows], experiment.split_seed)]
    roles = np.where(free, Role.TRAIN, data.roles)
    roles[ranked[: int(share * len(rows) + 0.5)]] = Role.HELD_OUT
    return replace(experiment, data=replace(data, roles=roles), test_share=share, step=None)


def reshuffle(experiment: Experiment) -> Experiment:
    shuffled = replace(experiment, split_seed=experiment.split_seed + 1)
    return set_test_share(shuffled, experiment.test_share)


def _on_other_axes(experiment: Experiment, data: Dataset) -> Experiment:
    """Settings follow the new units, and centres placed on the old axes are forgotten."""
    model, *shelf = (_without_handles(m) for m in (experiment.model, *experiment.shelf))
    pins = tuple(
        Pin(_without_handles(p.model), p.standardize, seed=p.seed) for p in experiment.pins
    )
    moved = replace(experiment, data=data, model=model, shelf=tuple(shelf), pins=pins, fold=None)
    if data.kind is not experiment.data.kind:
        moved = replace(moved, pins=(), kernel=None)
    moved = _in_new_units(experiment, set_display(moved, positive=-1, cell=None, selected=()))
    fitting = _with_fitting_kernel(moved.model, data)
    if fitting is not moved.model:
        moved = replace(moved, model=fitting.rescaled(moved.unit))
    return moved


def load(experiment: Experiment, data: Dataset, task: Task, test_share: float = 0.0) -> Experiment:
    """Replace the data. It comes unscaled, and with the same split each time."""
    loaded = choose_task(_on_other_axes(set_standardize(experiment, False), data), task)
    return set_test_share(replace(loaded, split_seed=0, origin=object()), test_share)


def load_generator(experiment: Experiment, name: str) -> Experiment:
    recipe = Recipe.usual(name)
    task = recipe.generator.task
    if Task.REGRESSION not in (task, experiment.task) and not recipe.generator.padded:
        stays = task is Task.CLASSIFICATION or experiment.task is Task.PROJECTION
        task = experiment.task if stays and experiment.data.is_plane else task
    share = _GENERATED_TEST_SHARE if task is Task.CLASSIFICATION else 0.0
    return load(experiment, generate(recipe), task, share)


def load_example(experiment: Experiment) -> Experiment:
    return load_generator(experiment, _EXAMPLES[experiment.task])


def set_recipe(experiment: Experiment, name: str, value: Any) -> Experiment:
    old = experiment.data
    if old.recipe is None or getattr(old.recipe, name) == value:
        return experiment
    data = regenerate(old, old.recipe.set(name, value))
    if data.used != old.used:
        return choose_task(_on_other_axes(experiment, data), experiment.task)
    # Rows that were there keep their roles. New ones fall into the test share by their own lot.
    known = np.isin(data.ids, old.ids)
    drawn = ~known & (data.roles == Role.TRAIN)
    roles = data.roles.copy()
    roles[known] = old.roles[np.searchsorted(old.ids, data.ids[known])]
    roles[drawn & (lottery(data.ids, experiment.split_seed) < experiment.test_share)] = (
        Role.HELD_OUT
    )
    return replace(experiment, data=replace(data, roles=roles), step=None)


def draw_more(experiment: Experiment) -> Experiment:
    """Twice as many points from the generator, with those there already left as they are."""
    recipe = experiment.data.recipe
    assert recipe is not None
    return set_recipe(experiment, "size", min(2 * recipe.size, MAX_GENERATED))


def choose_columns(experiment: Experiment, used: tuple[int, ...]) -> Experiment:
    moved = _on_other_axes(experiment, replace(experiment.data, used=used))
    return choose_task(moved, experiment.task)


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


def select(experiment: Experiment, *ids: int) -> Experiment:
    return set_display(experiment, selected=tuple(dict.fromkeys(ids))[:2])


def choose_grouping(experiment: Experiment, grouping: int) -> Experiment:
    return _on_other_axes(experiment, replace(experiment.data, grouping=grouping))
