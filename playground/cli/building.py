"""The experiment that a command's options describe."""

import os
import sys
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from playground.core.data.dataset import Dataset, Role
from playground.core.data.generators import CURVE, GENERATORS
from playground.core.data.kinds import Kind
from playground.core.data.recipe import Recipe
from playground.core.data.targets import graded
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.task import Task
from playground.core.text import quoted
from playground.engine import edits
from playground.engine.edits.generated import generate
from playground.engine.edits.sources import with_recipe, without_class_input
from playground.engine.experiment import Experiment
from playground.files.experiments.saving import is_experiment, open_experiment
from playground.files.importing.choosing import table_dataset
from playground.files.importing.defaults import NoGoodGuess
from playground.files.importing.idx import is_idx, read_idx
from playground.files.importing.photos import is_photo, read_photo
from playground.files.importing.tu import read_tu
from playground.files.rules import RULES
from playground.files.samples import Sample, sample_named
from playground.files.tables.reading import read_table
from playground.files.tables.table import Reading, Table
from playground.kernels.expressions import parse_kernel
from playground.models import Model, model_named, model_names

_OF_TABLES = "x", "y", "test", "sheet", "separator", "decimal", "header", "encoding", "dates"
_NO_TABLE = tr_later("{name} is not a table, so --{option} does not apply.")
_OF_RECIPES = {
    "truth": "formula",
    "points": "size",
    "noise": "noise",
    "outliers": "outliers",
    "label-noise": "label_noise",
    "extra": "extra",
}


def experiment_from(options: Namespace, kind: type[Model] | None = None) -> Experiment:
    """`kind` is for commands that take no --model."""
    kind = model_named(options.model) if options.model else kind
    path = _source(options)[1]
    if kind is None and (path.suffix.lower() in (".png", ".jpg", ".jpeg") or is_photo(path)):
        kind = model_named("kmeans")
    if is_experiment(options.file):
        experiment = _saved(options, kind if options.model else None)
    elif kind is None:
        raise PlaygroundError(tr("Choose a model with --model: {models}.", models=model_names()))
    else:
        data = _generated(options) or _dataset(options, kind)
        if kind.task is Task.RANKING and data.recipe and data.recipe.is_curve:
            data = graded(replace(data.rows(data.roles != Role.FRESH), recipe=None))
        if sample := _source(options)[0]:
            data = sample.marked(data)
        experiment = edits.start(data, kind, options.standardize)
    if options.cv is not None:
        experiment = replace(experiment, validation=options.cv, fold=None)
    if options.seed is not None:
        experiment = replace(experiment, seed=options.seed, split_seed=options.seed)
    if options.test_fraction is not None or options.seed is not None:
        share = experiment.test_share if options.test_fraction is None else options.test_fraction
        experiment = edits.set_test_share(experiment, share)
    # Last, because what is left unnamed follows the training rows.
    return edits.with_settings(experiment, _settings(options.set))


def _saved(options: Namespace, kind: type[Model] | None) -> Experiment:
    has_data = tr_later("An experiment file has its own data, so --{option} does not apply.")
    _refuse_table_options(options, has_data)
    experiment = open_experiment(options.file)
    if kind is not None and kind.task is Task.RANKING and experiment.task is Task.REGRESSION:
        experiment = edits.rank_targets(experiment)
    elif kind is not None and kind.task is not Task.RANKING:
        experiment = edits.leave_ranking(experiment, kind.task)
    valued = experiment.data.objects is not None and experiment.data.columns
    if kind and kind.task is Task.REGRESSION and len(experiment.data.used) < 2 and not valued:
        raise PlaygroundError(
            tr("{name} has no column of numbers to predict.", name=options.file.name)
        )
    experiment = without_class_input(edits.choose_model(experiment, kind or type(experiment.model)))
    if (recipe := experiment.data.recipe) is None:
        _refuse_recipe_options(options)
    elif (changed := _as_asked(recipe, options)) != recipe:
        experiment = with_recipe(experiment, changed)
    return edits.set_standardize(experiment, True) if options.standardize else experiment


def _refuse_table_options(options: Namespace, message: str, but: str = "") -> None:
    if given := [name for name in _OF_TABLES if name != but and getattr(options, name) is not None]:
        raise PlaygroundError(tr(message, name=options.file.name, option=given[0]))


def _refuse_recipe_options(options: Namespace) -> None:
    if given := [option for option in _OF_RECIPES if _given(options, option) is not None]:
        message = tr_later("{name} is not generated data, so --{option} does not apply.")
        raise PlaygroundError(tr(message, name=options.file.name, option=given[0]))


def _given(options: Namespace, option: str) -> str | None:
    value: str | None = getattr(options, option.replace("-", "_"))
    return value


def _generated(options: Namespace) -> Dataset | None:
    """None unless FILE is a generator's name. A file of that name comes first."""
    name = str(options.file)
    if name not in (*GENERATORS, CURVE) or os.path.exists(name):
        _refuse_recipe_options(options)
        return None
    _refuse_table_options(options, _NO_TABLE)
    recipe = _as_asked(Recipe.usual(name).set("seed", options.seed or 0), options)
    if recipe.is_empty:
        raise PlaygroundError(tr('Give the curve with --truth, such as --truth "sin(2*pi*x)".'))
    return generate(recipe)


def _as_asked(recipe: Recipe, options: Namespace) -> Recipe:
    for option, name in _OF_RECIPES.items():
        if (value := _given(options, option)) is None:
            continue
        if not recipe.applies(name):
            message = tr_later("--{option} does not apply to {name}.")
            raise PlaygroundError(tr(message, name=options.file.name, option=option))
        if name in recipe.params():  # so that an error names the option
            recipe.declaration(name).parse(value, f"--{option}")
        recipe = recipe.set(name, value)
    return recipe


def _source(options: Namespace) -> tuple[Sample | None, Path, Path | None]:
    """The sample that FILE names, unless there is such a file, and the training and test file."""
    sample = None if os.path.exists(options.file) else sample_named(str(options.file))
    path, *tests = sample.paths if sample and sample.paths else [options.file]
    return sample, path, options.test or next(iter(tests), None)


def _dataset(options: Namespace, kind: type[Model]) -> Dataset:
    (sample, path, test), y, task = _source(options), options.y, kind.task
    if is_photo(path):
        _refuse_table_options(options, _NO_TABLE)
        if task.supervised:
            raise PlaygroundError(
                tr("A picture's pixels have nothing to predict. Try --model kmeans.")
            )
        return read_photo(path, options.seed or 0)
    if is_idx(path):
        _refuse_table_options(options, _NO_TABLE, but="test")
        return read_idx(path, task, test)
    ruled = sample and sample.name in RULES and task.numeric and not (options.x or y or test)
    if os.path.isdir(path) or (sample and not sample.paths) or ruled:
        _refuse_table_options(options, _NO_TABLE)
        data = sample.dataset() if sample else read_tu(path)
        if task is Task.REGRESSION and data.target_column(task) is None:
            raise PlaygroundError(tr("{name} has no column of numbers to predict.", name=path.name))
        return data
    reading = Reading(
        options.sheet, options.separator, options.decimal, options.header, options.encoding
    )
    table = read_table(path, reading)
    x = _column_names(options.x, table)
    if sample is not None:
        x, y = sample.columns(task, x, y)
    if task.supervised and sum(not column.is_empty for column in table.columns) < 2:
        raise PlaygroundError(
            tr("{name} has only one column, so there is nothing to predict.", name=table.name)
        )
    if test is not None and is_idx(test):
        raise PlaygroundError(
            tr("{name} is a table, so its test file must be one too.", name=table.name)
        )
    day_first = None if options.dates is None else options.dates == "day-first"
    test_table = read_table(test, reading) if test else None
    data = table_dataset(table, task, x, y, test_table, day_first, _wants_objects(options))
    if kind.one_input and not x and len(inputs := data.input_columns(task)) > 1:
        cause = tr_later(
            "This model takes one input column, and {name} has several for {target}. "
            "The model kernel-ridge takes them all."
        )
        names = list(dict.fromkeys(column.category or column.name for column in inputs))
        raise NoGoodGuess(tr(cause, name=table.name, target=quoted(data.axes[-1].name)), names)
    if table.assumed_western and not options.json:
        print(table.encoding_note, file=sys.stderr)
    return data


def _wants_objects(options: Namespace) -> bool:
    """Whether the kernel takes strings or trees. A mistake in it is reported when it is set."""
    with suppress(PlaygroundError):
        if text := getattr(options, "kernel", None) or _settings(options.set).get("kernel"):
            return parse_kernel(text).takes is not Kind.VECTORS
    return False


def _column_names(text: str | None, table: Table) -> list[str]:
    if text is None:
        return []
    # A name may have a comma of its own.
    if any(column.name == text for column in table.columns):
        return [text]
    return [name.strip() for name in text.split(",")]


def _settings(assignments: list[str]) -> dict[str, str]:
    settings = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise PlaygroundError(
                tr("--set takes key=value, such as k=3, not {text}.", text=quoted(assignment))
            )
        settings[key.strip()] = value.strip()
    return settings
