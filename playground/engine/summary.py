"""A report as plain data, for JSON."""

import math
from typing import Any

import numpy as np

from playground.core.task import Task
from playground.engine.evaluate import Report


def summary(report: Report) -> dict[str, Any]:
    trained = report.require()
    experiment, train = report.experiment, trained.learned.rows
    data, task = experiment.data, experiment.task
    figures = {
        "model": experiment.model.name,
        "hyperparameters": experiment.model.plain(),
        "inputs": [column.name for column in data.input_columns(task)],
        "n_train": len(train),
        "n_test": len(report.split.test),
        "n_skipped": int(np.sum(~data.complete(task))),
        "input_means": data.inputs(task)[train].mean(axis=0) if data.objects is None else None,
        "target_mean": data.targets(task)[train].mean() if task is Task.REGRESSION else None,
        "train_error": report.error("train"),
        "test_error": report.error("test"),
        **trained.fit.summary(),
        "converged": trained.fit.converged,
        "warnings": [notice.text for notice in report.notices if notice.kind == "warning"],
    }
    return dict(strict(figures))


def strict(value: Any) -> Any:
    """Only what strict JSON can hold: no arrays, and null for what is not finite."""
    if isinstance(value, np.ndarray | np.generic):
        return strict(value.tolist())
    if isinstance(value, dict):
        return {key: strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
