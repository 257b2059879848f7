"""A lesson's step in a few words: the changes that lead to it from the step before."""

from dataclasses import replace
from typing import Literal

import numpy as np
from msgspec import Struct

from playground.core.data.generators import CURVE, GENERATORS, PAINTED
from playground.core.data.recipe import Recipe
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.params import Choice
from playground.core.task import Task
from playground.core.text import quoted
from playground.engine import edits
from playground.engine.edits import point_edits, with_settings
from playground.engine.edits.generated import blank
from playground.engine.edits.sources import choose_inputs
from playground.engine.experiment import Experiment, Stage
from playground.engine.guess import edits as guess_edits
from playground.files.experiments.saved_data import Count
from playground.files.experiments.saving import Setting
from playground.files.samples import sample_named
from playground.models import Threshold, all_models
from playground.plugins import model_or_missing, task_of

Changes = dict[str, Setting]

_TEST_SHARE = 0.3
_GUESSES = {
    "line": guess_edits.start_line,
    "weights": guess_edits.start_weights,
    "boundary": guess_edits.start_boundary,
    "curve": guess_edits.start_curve,
    "none": guess_edits.stop,
}
_OF_RECIPE = *Recipe.params(), "formula", "knots", "dabs", "fresh"


class Setup(Struct, forbid_unknown_fields=True, omit_defaults=True):
    data: str = ""  # a generator, a sample, "curve", "painted" or "blank". It starts afresh
    recipe: Changes = {}
    model: str = ""
    points: list[tuple[float, float, Count]] = []  # to add: x, y and class
    test_share: float | None = None
    standardize: bool | None = None
    pins: list[Changes] | None = None  # settings of the model, or the generator's size and noise
    set: Changes = {}
    seed: Count | None = None
    split_seed: Count | None = None
    inputs: list[str] = []  # the columns to learn from, by name
    validation: Changes = {}
    fold: int | None = None  # −1: none
    step: int | None = None  # −1: the finished fit
    threshold: Threshold | None = None
    stage: Stage | None = None
    chart: str | None = None
    over: str | None = None
    against: str | None = None
    log_scale: bool | None = None
    chart_step: int | None = None  # −1: the last
    query: tuple[float, float] | None = None
    only_mistakes: bool | None = None
    apart: bool | None = None  # training and test points in panes of their own
    guess: Literal["line", "weights", "boundary", "curve", "none"] | None = None
    weights: list[float] = []  # of the guess
    boundary: list[tuple[float, float]] = []  # two points of the guess's line
    cell: tuple[Count, Count] | None = None
    select: tuple[Count, ...] | None = None
    hide_test: bool | None = None
    show: list[str] = []
    hide: list[str] = []


def _with_split(experiment: Experiment) -> Experiment:
    """Built-in classes get fresh points and a Bayes boundary only if a step asks for them."""
    plain = edits.show_layer(edits.set_recipe(experiment, "fresh", False), "truth", False)
    return edits.set_test_share(plain, _TEST_SHARE if plain.task is Task.CLASSIFICATION else 0.0)


def _with_model(experiment: Experiment, name: str) -> Experiment:
    return edits.choose_model(experiment, model_or_missing(name, task_of(name, experiment.task)))


def _loaded(name: str, model: str) -> Experiment:
    known = any(kind.name == model for kind in all_models())
    fresh = _with_model(edits.opening(), model) if known else edits.opening()
    if name in GENERATORS:
        loaded = edits.load_generator(fresh, name)
        return loaded if loaded.task is Task.REGRESSION else _with_split(loaded)
    if name == CURVE:
        return edits.load_own_truth(fresh, Task.REGRESSION)
    if name == PAINTED:
        spatial = fresh.task.is_spatial
        return edits.load_own_truth(fresh, fresh.task if spatial else Task.CLASSIFICATION)
    if name == "blank":
        return edits.load(fresh, blank(fresh.task), fresh.task)
    if (sample := sample_named(name)) is None:
        raise PlaygroundError(tr("There is no data set {name}.", name=quoted(name)))
    return edits.set_standardize(sample.load(fresh), False)  # a step says so if it wants that


def _with_inputs(experiment: Experiment, names: list[str]) -> Experiment:
    known = [column.name for column in experiment.data.columns]
    chosen = Choice("", "", dict.fromkeys(known, ""))
    return choose_inputs(experiment, [known.index(chosen.parse(name, "inputs")) for name in names])


def _with_pin(experiment: Experiment, changes: Changes) -> Experiment:
    settings, pane = dict(changes), experiment
    if model := settings.pop("model", None):
        pane = _with_model(pane, str(model))
    own_points = [name for name in ("size", "noise", "seed") if name in settings]
    own_points = [name for name in own_points if name not in pane.model.params()]
    for name in own_points:
        pane = edits.set_recipe(pane, name, settings.pop(name))
    pinned = edits.pin(with_settings(pane, settings), with_points=bool(own_points))
    return replace(experiment, pins=pinned.pins)


def set_up(experiment: Experiment, setup: Setup) -> Experiment:
    if setup.data:
        experiment = _loaded(setup.data, setup.model)
    for name, value in setup.recipe.items():
        Choice("", "", dict.fromkeys(_OF_RECIPE, "")).parse(name, "recipe")
        experiment = edits.set_recipe(experiment, name, value)
    if setup.model:
        experiment = _with_model(experiment, setup.model)
    for x, y, label in setup.points:
        experiment = point_edits.add_points(experiment, np.array([[x, y]]), label)
    if setup.inputs:
        experiment = _with_inputs(experiment, setup.inputs)
    if setup.split_seed is not None:
        experiment = replace(experiment, split_seed=setup.split_seed)
        experiment = edits.set_test_share(experiment, experiment.test_share)
    if setup.test_share is not None:
        experiment = edits.set_test_share(experiment, setup.test_share)
    if setup.standardize is not None:
        experiment = edits.set_standardize(experiment, setup.standardize)
    if setup.seed is not None:
        experiment = replace(experiment, seed=setup.seed)
    if setup.pins is not None:
        experiment = replace(experiment, pins=())
        for changes in setup.pins:
            experiment = _with_pin(experiment, changes)
    experiment = with_settings(experiment, setup.set)
    for name, value in setup.validation.items():
        experiment = edits.set_validation(experiment, name, value)
    if setup.fold is not None:
        experiment = edits.set_fold(experiment, None if setup.fold < 0 else setup.fold)
    if setup.step is not None:
        experiment = edits.set_step(experiment, None if setup.step < 0 else setup.step)
    if setup.threshold is not None:
        experiment = edits.set_threshold(experiment, setup.threshold)
    if setup.guess is not None:
        experiment = _GUESSES[setup.guess](experiment)
    if setup.weights:
        experiment = guess_edits.set_weights(experiment, np.array(setup.weights))
    if setup.boundary:
        experiment = guess_edits.new_boundary(experiment, np.array(setup.boundary))
    return _showing(experiment, setup)


def _showing(experiment: Experiment, setup: Setup) -> Experiment:
    if setup.apart is not None:
        experiment = edits.set_apart(experiment, setup.apart)
    if setup.chart_step is not None:
        step = None if setup.chart_step < 0 else setup.chart_step
        experiment = edits.set_display(experiment, chart_step=step)
    shown = {
        "against": setup.against,
        "log_scale": setup.log_scale,
        "query": setup.query,
        "only_mistakes": setup.only_mistakes,
        "stage": setup.stage,
        "chart": setup.chart,
        "over": setup.over,
        "cell": setup.cell,
        "selected": setup.select,
        "hide_test": setup.hide_test,
    }
    hidden = experiment.display.hidden.difference(setup.show).union(setup.hide)
    given = {name: value for name, value in shown.items() if value is not None}
    return edits.set_display(experiment, hidden=hidden, **given)
