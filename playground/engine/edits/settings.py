"""Changes to the model and its settings. Defaults follow the size of the inputs."""

from collections.abc import Container, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.dataset import Dataset
from playground.core.data.kinds import Kind
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.params import UNIT, Scale
from playground.core.task import Task
from playground.engine.experiment import Experiment
from playground.kernels import USUAL_KERNELS, Sum, parse_kernel
from playground.kernels.catalogue import USUAL_SUMS
from playground.kernels.views import narrowed
from playground.models import Handles, KernelMixture, Model, Threshold, models_for

# What is put aside at size 1 keeps more digits than it gets back, so that it comes back the same.
ALL_DIGITS = 15


def start(data: Dataset, kind: type[Model], standardize: bool = False) -> Experiment:
    """An experiment whose model has defaults that suit the data's units."""
    return with_model(Experiment(data, kind(), standardize), kind())


def with_model(experiment: Experiment, model: Model) -> Experiment:
    """`model` is for inputs of size 1. A kernel for another kind of input gives way."""
    kind = experiment.data.kind
    if model.used_kernel is not None and model.used_kernel.takes is not kind:
        usual = USUAL_SUMS if isinstance(model, KernelMixture) else USUAL_KERNELS
        model = model.set(
            "kernel", model.default("kernel") if kind is Kind.VECTORS else usual[kind]
        )
    model = with_views_narrowed(model, experiment.data, experiment.data)
    scale = replace(experiment, model=model).scale
    return replace(experiment, model=model.rescaled(UNIT, scale))


def with_views_narrowed(model: Model, old: Dataset, new: Dataset) -> Model:
    """Views lose the inputs that are gone. If none is left, the model gets its usual kernel."""
    if (kernel := model.used_kernel) is None or not kernel.has_views:
        return model
    before, now = ([c.name for c in data.input_columns(model.task)] for data in (old, new))
    return model.set("kernel", narrowed(kernel, before, now) or model.default("kernel"))


def _following_inputs(old: Experiment, new: Experiment) -> Model:
    """The old model for the new inputs. A view that narrows keeps its settings relative to size."""
    if with_views_narrowed(old.model, old.data, new.data) == old.model:
        return old.model.rescaled(old.scale, new.scale)
    return with_views_narrowed(at_unit_size(old), old.data, new.data).rescaled(UNIT, new.scale)


def at_unit_size(experiment: Experiment) -> Model:
    return experiment.model.rescaled(experiment.scale, UNIT, ALL_DIGITS)


def suited(data: Dataset, task: Task) -> list[type[Model]]:
    """The task's models that can take this kind and number of inputs."""
    if data.objects is not None:
        kinds = [] if task is Task.REGRESSION and not data.columns else models_for(task)
        return [kind for kind in kinds if kind().used_kernel is not None]
    width = 0 if data.shows_images and task is Task.REGRESSION else len(data.input_columns(task))
    return [kind for kind in models_for(task) if width == 1 or (width and not kind.one_input)]


def without_handles(model: Model) -> Model:
    placed = isinstance(model, Handles) and model.placed_handles()
    return model.with_handles(np.empty(0)) if isinstance(model, Handles) and placed else model


def in_new_units(old: Experiment, new: Experiment) -> Experiment:
    """The model and its pins, converted from the old inputs' size to the new ones'."""
    pins = tuple(
        replace(pin, model=_following_inputs(old.pinned(was), new.pinned(pin)))
        for was, pin in zip(old.pins, new.pins, strict=True)
    )
    chosen = new.kernel and narrowed(new.kernel, old.scale.names, new.scale.names)
    return _afresh(replace(new, model=_following_inputs(old, new), pins=pins, kernel=chosen))


def with_new_defaults(old: Experiment, new: Experiment) -> Experiment:
    """After the same inputs were measured on other rows. Values that were chosen stay."""

    def followed(before: Experiment, now: Experiment) -> Model:
        return now.model.with_defaults_of(before.model, before.scale, now.scale)

    pins = tuple(replace(p, model=followed(old.pinned(p), new.pinned(p))) for p in new.pins)
    return replace(new, model=followed(old, new), pins=pins)


def _afresh(experiment: Experiment) -> Experiment:
    """A step or a threshold was chosen for one fit, and means nothing for another."""
    return replace(experiment, step=None, threshold=None)


def choose_model(experiment: Experiment, kind: type[Model]) -> Experiment:
    """It comes back with the settings that it was left with, and any kernel that was chosen."""
    if type(experiment.model) is kind:
        return experiment
    known = (at_unit_size(experiment), *experiment.remembered_models)
    model = next((each for each in known if type(each) is kind), kind())
    if takes_chosen_kernel(experiment, model):
        model = model.set("kernel", experiment.kernel)
    others = tuple(each for each in known if type(each) is not kind)
    fold = experiment.fold if kind.task is experiment.task else None
    return _afresh(with_model(replace(experiment, remembered_models=others, fold=fold), model))


def takes_chosen_kernel(experiment: Experiment, model: Model) -> bool:
    if experiment.kernel is None or model.used_kernel is None:
        return False
    return isinstance(experiment.kernel, Sum) or not isinstance(model, KernelMixture)


def forget_chosen_kernel(experiment: Experiment) -> Experiment:
    """The model goes back to its own kernel, and none travels on."""
    model = at_unit_size(experiment)
    own = model.set("kernel", model.default("kernel"))
    return _afresh(with_model(replace(experiment, kernel=None), own))


def choose_task(experiment: Experiment, task: Task) -> Experiment:
    kinds = suited(experiment.data, task)
    if not kinds:
        raise PlaygroundError(tr("No model does this task on these inputs."))
    recent = (type(model) for model in (experiment.model, *experiment.remembered_models))
    return choose_model(experiment, next((kind for kind in recent if kind in kinds), kinds[0]))


def varied(experiment: Experiment, changes: Mapping[str, Any]) -> Model:
    """The model with these values, by path. Others that stand at their defaults stay at them."""
    return _varied(experiment.model, experiment.scale, *changes.items())


@lru_cache(maxsize=8)  # a chart asks for the same at every frame of a drag
def _varied(before: Model, scale: Scale, *changes: tuple[str, Any]) -> Model:
    model = before
    for path, value in changes:
        model = model.set(path, value)
    return _with_unnamed_defaults(model, before, scale, dict(changes))


def _with_unnamed_defaults(
    model: Model, before: Model, scale: Scale, named: Container[str]
) -> Model:
    followed = model.with_defaults_of(before, scale, scale)
    if followed != model:
        for path, (_, value) in model.numbers().items():
            followed = followed.set(path, value) if path in named else followed
    return followed


def set_knob(experiment: Experiment, path: str, value: Any) -> Experiment:
    return _with_chosen(experiment, varied(experiment, {path: value}))


def with_settings(experiment: Experiment, changes: Mapping[str, Any]) -> Experiment:
    """Settings by name, as users type them. Whatever they leave unnamed suits the data's units."""
    if isinstance(text := changes.get("kernel"), str) and experiment.model.used_kernel:
        changes = {**changes, "kernel": parse_kernel(text, experiment.scale)}
    before = experiment.model
    model = _with_unnamed_defaults(before.updated(changes), before, experiment.scale, changes)
    return replace(_with_chosen(experiment, model), threshold=experiment.threshold)


def _with_chosen(experiment: Experiment, model: Model) -> Experiment:
    if model == experiment.model:
        return experiment
    changed = _afresh(replace(experiment, model=model))
    if model.used_kernel == experiment.model.used_kernel or isinstance(model, KernelMixture):
        return changed
    return replace(changed, kernel=at_unit_size(changed).used_kernel)


def set_handles(experiment: Experiment, points: Floats, step: int = 1) -> Experiment:
    """Start from these points, and pause there so that they stay where they were put."""
    assert isinstance(experiment.model, Handles)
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


def reseed(experiment: Experiment) -> Experiment:
    """Give the model other random draws: another start, another order."""
    model = without_handles(experiment.model)
    return replace(experiment, model=model, seed=experiment.seed + 1, step=None)


def set_standardize(experiment: Experiment, on: bool) -> Experiment:
    return in_new_units(experiment, replace(experiment, standardize=on))
