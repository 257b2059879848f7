"""The experiment that a command's options describe."""

from argparse import Namespace
from dataclasses import replace

from playground.core.dataset import Dataset
from playground.core.errors import PlaygroundError
from playground.core.task import Task
from playground.core.text import listed, quoted
from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.files.importing import dataset_from
from playground.files.reading import read_table
from playground.files.resources import SAMPLE_DATA
from playground.files.samples import SAMPLES
from playground.files.table import Table
from playground.models import MODELS, model_named


def experiment_from(options: Namespace) -> Experiment:
    if options.model is None:
        names = listed((model.name for model in MODELS), most=len(MODELS))
        raise PlaygroundError(f"Choose a model with --model: {names}.")
    kind = model_named(options.model)
    experiment = edits.start(_dataset(options, kind.task), kind, options.standardize)
    experiment = replace(experiment, model=experiment.model.updated(_settings(options.set)))
    if options.cv is not None:
        experiment = replace(experiment, validation=options.cv)
    if options.seed is not None:
        experiment = replace(experiment, seed=options.seed, split_seed=options.seed)
    if options.test_fraction is not None:
        experiment = edits.set_test_share(experiment, options.test_fraction)
    return experiment


def _dataset(options: Namespace, task: Task) -> Dataset:
    path, test, y = options.file, options.test, options.y
    sample = next((s for s in SAMPLES if s.name == str(path) and not path.exists()), None)
    if sample is not None:
        path, *tests = (SAMPLE_DATA / file for file in sample.paths)
        test = test or next(iter(tests), None)
    table = read_table(path)
    x = _column_names(options.x, table)
    if sample is not None and task is sample.tasks[0] and not x and y is None:
        x, y = list(sample.x), sample.y
    return dataset_from(table, task, x, y, test and read_table(test))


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
            raise PlaygroundError(f"--set takes key=value, such as k=3, not {quoted(assignment)}.")
        settings[key.strip()] = value.strip()
    return settings
