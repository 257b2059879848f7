"""What each command does."""

import json
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

import numpy as np

from playground.cli.building import experiment_from
from playground.cli.streams import as_printed
from playground.core.data.generators import CURVE, GENERATORS, OWN_TRUTHS
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.text import listed_numbers, number
from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Experiment
from playground.engine.gram import Gram
from playground.engine.summary import summary, sweep_summary
from playground.engine.training import Split, problem_of
from playground.files.experiments.replacing import save_without_harm
from playground.files.experiments.saving import is_experiment
from playground.files.samples import SAMPLES
from playground.kernels import parse_kernel
from playground.models import all_models, model_named

# These can all but cancel, so they are printed with every digit.
_WEIGHTS = "weights", "coefficients", "intercepts", "intercept", "alpha", "polynomial"


def _save(experiment: Experiment, options: Namespace) -> None:
    if options.save is not None:
        save_without_harm(experiment, options.save)


def fit(options: Namespace) -> None:
    experiment = experiment_from(options)
    figures = summary(evaluate(experiment), cross_validate=options.cv is not None)
    _save(experiment, options)
    if options.json:
        _print_json(figures)
        return
    rows = [
        (key, _readable(value, 15 if key in _WEIGHTS else 8))
        for key, value in figures.items()
        if key != "warnings"
    ]
    _print_table([row for row in rows if row[1]] + [("warning", w) for w in figures["warnings"]])


def sweep(options: Namespace) -> None:
    values = None if options.values is None else options.values.split(",")
    experiment = experiment_from(options)
    figures = sweep_summary(experiment, options.over, values)
    method = figures.pop("method")  # "chosen_by" in the user's language
    _save(edits.set_display(experiment, chart="complexity", over=figures["over"]), options)
    if options.json:
        _print_json(figures)
        return
    curves = {
        figures["over"] if key == "values" else key: column
        for key, column in figures.items()
        if key != "warnings" and isinstance(column, list) and any(v is not None for v in column)
    }
    rows = zip(*curves.values(), strict=True)
    _print_table([list(curves), *([_readable(value) or "-" for value in row] for row in rows)])
    value = _readable(figures["best"]) or tr("none")
    best = tr("{value} (by {measure})", value=value, measure=method) if method else value
    _print_table([("best", best), *(("warning", text) for text in figures["warnings"])])


@np.errstate(all="ignore")
def gram(options: Namespace) -> None:
    if options.kernel is None and not is_experiment(options.file):
        raise PlaygroundError(tr("Give a kernel with --kernel, such as rbf(gamma=2)."))
    experiment = experiment_from(options, model_named("pca"))
    given = None if options.kernel is None else parse_kernel(options.kernel, experiment.scale)
    if (kernel := given or experiment.model.used_kernel) is None:
        raise PlaygroundError(tr("This experiment has no kernel. Give one with --kernel."))
    found = Gram.of(kernel, problem_of(experiment, Split.of(experiment).pool).inputs)
    figures = {
        "kernel": str(kernel),
        "inputs": [column.name for column in experiment.data.input_columns(experiment.task)],
        "n_skipped": int(np.sum(~experiment.data.complete(experiment.task))),
        "min_eigenvalue": float(found.eigenvalues[-1]),
        "positive_semidefinite": found.positive_semidefinite,
        "warnings": list(experiment.data.notes),
    }
    if options.json:
        _print_json({"matrix": found.matrix.tolist(), **figures})
        return
    _print_table([[_readable(value) for value in row] for row in found.matrix[:8, :8].tolist()])
    if len(found.matrix) > 8:
        size = tr_later("{count:,} rows, of which 8 are shown (--json has them all)")
        figures["size"] = tr(size, count=len(found.matrix))
    _print_table([(key, _readable(value)) for key, value in figures.items() if _readable(value)])


def _models() -> list[dict[str, Any]]:
    return [
        {
            "name": model.name,
            "title": tr(model.title),
            "task": model.task.value,
            "max_points": model.max_points,
            "hyperparameters": model().plain(),
        }
        for model in all_models()
    ]


def _samples() -> list[dict[str, Any]]:
    return [
        {
            "name": s.name,
            "task": s.tasks[0].value,
            "credit": tr(s.credit),
            "files": [*map(str, s.paths)],
        }
        for s in SAMPLES
    ]


def _generators() -> list[dict[str, Any]]:
    return [
        {"name": name, "task": each.task.value, "points": each.size, "noise": each.noise}
        for name, each in {**GENERATORS, CURVE: OWN_TRUTHS[CURVE]}.items()
    ]


def _lessons() -> list[dict[str, Any]]:
    from playground.lessons.course import shipped_lessons  # and with them, every chart

    lessons = shipped_lessons().items()
    return [{"name": name, "title": own.title, "steps": len(own.steps)} for name, own in lessons]


LISTINGS = {"models": _models, "samples": _samples, "generators": _generators, "lessons": _lessons}


def list_(options: Namespace) -> None:
    entries = LISTINGS[options.what]()
    if options.json:
        _print_json(entries)
        return
    keys = [key for key in entries[0] if key != "files"]
    _print_table([keys, *([_readable(entry[key]) for key in keys] for entry in entries)])


def _print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    rows = [list(map(as_printed, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print(line.rstrip())


def _readable(value: Any, digits: int = 8) -> str:
    if isinstance(value, dict):
        if len(value) > 3 and all(isinstance(v, list) for v in value.values()):  # a table
            return tr("… (--json has them all)")
        return "  ".join(
            f"{k}={text}" for k, item in value.items() if (text := _readable(item, digits))
        )
    if isinstance(value, list | tuple):
        items = [
            f"({_readable(v, digits)})"
            if isinstance(v, list | tuple)
            else _readable(v, digits) or number(None)
            for v in value
        ]
        more = [tr("… (--json has them all)")] if len(items) > 32 else []
        return listed_numbers(items[:32] + more)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return number(value, digits).replace("−", "-")
    return "" if value is None else str(value)
