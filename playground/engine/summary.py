"""A report as plain data, for JSON."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.columns import Column
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.task import Task
from playground.core.text import listed
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.floors import irreducible_error
from playground.engine.training import FitAtStep
from playground.engine.validation.cross_validation import Validated, validate
from playground.engine.validation.metrics import confusion, overall_auc, precision_and_recall
from playground.engine.validation.sweep import sweep, usual_values


def summary(report: Report, cross_validate: bool = False) -> dict[str, Any]:
    trained = report.require()
    experiment, train = report.experiment, trained.learned.rows
    data, task = experiment.data, experiment.task
    warnings = [*data.notes, *report.warnings]
    validated = validate(experiment) if cross_validate else Validated(math.nan)
    figures = {
        "model": experiment.model.name,
        "hyperparameters": experiment.model.plain(),
        "inputs": [column.name for column in data.input_columns(task)],
        "target": _target_name(experiment),
        **_units(experiment),
        "n_train": len(train),
        "n_test": len(report.split.test),
        "test_sources": report.split.test_sources(data),
        "n_skipped": int(np.sum(~data.complete(task))),
        "input_means": _input_means(trained) if data.objects is None else None,
        "input_spreads": trained.scaler.spread,
        "target_mean": data.targets(task)[train].mean() if task is Task.REGRESSION else None,
        "train_error": report.error("train"),
        "test_error": report.error("test"),
        "cv_error": validated.error,
        **_samples(report, validated),
        "irreducible_error": irreducible_error(experiment),
        **(_class_figures(report) if task is Task.CLASSIFICATION else {}),
        **trained.summary(),
        "converged": trained.fit.converged,
        "warnings": list(dict.fromkeys([*warnings, *validated.notes])),
    }
    return dict(strict(figures))


def _target_name(experiment: Experiment) -> str | None:
    data, task = experiment.data, experiment.task
    if data.learns_classes(task):
        return data.groupings[data.grouping].name
    column = data.target_column(task)
    return column.name if column else None


def _units(experiment: Experiment) -> dict[str, Any]:
    """What the numbers of dates and categories stand for, if there are any."""
    data, task = experiment.data, experiment.task
    inputs = [_unit(column) for column in data.input_columns(task)]
    target = data.target_column(task)
    units = {
        "input_units": inputs if any(inputs) else None,
        "target_unit": target and _unit(target),
    }
    return {key: unit for key, unit in units.items() if unit}


def _unit(column: Column) -> str | None:
    """The same in every language."""
    if column.levels is None:
        return "days since 1970-01-01" if column.dates else None
    zero, one = column.levels
    return f"1 for {one}, 0 for {zero}" if zero else f"1 for {one}, else 0"


def _input_means(trained: FitAtStep) -> Floats:
    mean = trained.scaler.mean
    return trained.learned.problem.stored_inputs.mean(axis=0, dtype=float) if mean is None else mean


def _samples(report: Report, validated: Validated) -> dict[str, int]:
    """How many rows each error is from, where that is only a sample."""
    train = report.scores["train"]
    sizes = {
        "train_error_sample": len(train.rows) if train.sampled_from else 0,
        "cv_error_sample": validated.sample,
    }
    return {key: size for key, size in sizes.items() if size}


def _class_figures(report: Report) -> dict[str, Any]:
    name = "test" if "test" in report.scores else "train"
    classes, counts = confusion(report, name)
    precision, recall = precision_and_recall(counts)
    return {
        "classes": [report.experiment.data.classes[c] for c in classes],
        "confusion": counts,
        "precision": precision,
        "recall": recall,
        "auc": overall_auc(report, name),
    }


@np.errstate(all="ignore")
def sweep_summary(
    experiment: Experiment, over: str, values: Sequence[Any] | None
) -> dict[str, Any]:
    model = experiment.model
    path = model.resolve(over)
    if path not in model.numbers():
        raise PlaygroundError(
            tr(
                "{setting} cannot be swept. Choose from {others}.",
                setting=path,
                others=listed(model.numbers()),
            )
        )
    given = usual_values(experiment, path) if values is None else values
    checked = [model.set(path, value).numbers()[path][1] for value in given]
    *_, result = sweep(experiment, path, checked)
    curves, notes = dict(result.curves), list(result.notes)
    judged = curves.get("validation", curves["train"])
    if declined := [f"{v:g}" for v, error in zip(checked, judged, strict=True) if np.isnan(error)]:
        notes.append(
            tr(
                "With {setting} = {values}, the model declines these points or a fold.",
                setting=path,
                values=listed(declined),
            )
        )
    figures = {
        "model": model.name,
        "over": path,
        "values": checked,
        "train_error": curves.pop("train"),
        "test_error": curves.pop("test"),
        "cv_error": curves.pop("validation", [None] * len(checked)),
        **curves,
        "best": None if result.best is None else checked[result.best],
        "chosen_by": result.judge.name,
        "method": result.judge.label,
        "warnings": notes,
    }
    return dict(strict(figures))


def strict(value: Any) -> Any:
    """Only what strict JSON can hold: no arrays, and null for what is not finite."""
    if isinstance(value, np.ndarray | np.generic):
        sound = value.dtype.kind in "biuf" and np.isfinite(value).all()
        return value.tolist() if sound else strict(value.tolist())
    if isinstance(value, dict):
        return {key: strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
