"""What each command does."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from playground.cli.building import experiment_from
from playground.core.errors import PlaygroundError
from playground.core.text import number
from playground.engine.evaluate import evaluate
from playground.engine.summary import summary, sweep_summary
from playground.files.samples import SAMPLES
from playground.models import MODELS


def window(options: Namespace) -> int:
    if options.file is not None and not os.path.exists(options.file):
        raise PlaygroundError(
            f"There is no file or command “{options.file}”. See “playground --help”."
        )
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(os.environ.get(name) for name in screens):
        raise PlaygroundError("There is no display for the window. “playground fit” needs none.")
    from playground.ui.app import run  # the other commands must not load Qt

    return run(options.file)


def fit(options: Namespace) -> None:
    figures = summary(evaluate(experiment_from(options)), cross_validate=options.cv is not None)
    if options.json:
        _print_json(figures)
        return
    rows = [(key, _readable(value)) for key, value in figures.items() if key != "warnings"]
    _print_table([row for row in rows if row[1]] + [("warning", w) for w in figures["warnings"]])


def sweep(options: Namespace) -> None:
    values = None if options.values is None else options.values.split(",")
    figures = sweep_summary(experiment_from(options), options.over, values)
    if options.json:
        _print_json(figures)
        return
    curves = {
        figures["over"] if key == "values" else key: column
        for key, column in figures.items()
        if key != "warnings" and isinstance(column, list) and any(v is not None for v in column)
    }
    rows = [
        [_readable(value) or "-" for value in row] for row in zip(*curves.values(), strict=True)
    ]
    _print_table([list(curves), *rows])
    best = f"{_readable(figures['best']) or 'none'} (by {figures['chosen_by']})"
    _print_table([("best", best), *(("warning", text) for text in figures["warnings"])])


def _models() -> list[dict[str, Any]]:
    return [
        {
            "name": model.name,
            "title": model.title,
            "task": model.task.value,
            "max_points": model.max_points,
            "hyperparameters": model().plain(),
        }
        for model in MODELS
    ]


def _samples() -> list[dict[str, Any]]:
    return [
        {"name": s.name, "task": s.tasks[0].value, "credit": s.credit, "files": s.paths}
        for s in SAMPLES
    ]


LISTINGS = {"models": _models, "samples": _samples}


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
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        # A console that cannot show λ should still get the numbers.
        encoding = sys.stdout.encoding or "utf-8"
        print(line.rstrip().encode(encoding, "replace").decode(encoding))


def _readable(value: Any) -> str:
    if isinstance(value, dict):
        return "  ".join(
            f"{key}={_readable(item)}" for key, item in value.items() if _readable(item)
        )
    if isinstance(value, list | tuple):
        items = [
            f"({_readable(v)})" if isinstance(v, list | tuple) else _readable(v) for v in value
        ]
        return ", ".join(items if len(items) <= 32 else [*items[:32], "… (--json has them all)"])
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return number(value, 8).replace("−", "-")
    return "" if value is None else str(value)
