"""A script's errors, and the trial that shows whether they are the app's."""

import threading
import warnings
from copy import copy
from typing import Any

import numpy as np

from playground.core.arrays import Array, grid_nodes
from playground.core.data.columns import domains
from playground.core.messages import tr, tr_later
from playground.core.progress import checkpoint
from playground.core.task import Task
from playground.engine.evaluate import Report
from playground.files.scripts.data import Part, with_unpacking
from playground.files.scripts.refitting import Refit
from playground.files.scripts.writing import comment, imports_for, literal
from playground.models import Unsupervised

_LABELS = {
    "train": tr_later("Training error:"),
    "validation": tr_later("Validation error:"),
    "test": tr_later("Test error:"),
}
_SUPERVISED = {
    Task.REGRESSION: (
        tr_later("The root of the mean squared error."),
        "return np.sqrt(np.mean((model.predict(X) - y) ** 2))",
    ),
    Task.CLASSIFICATION: (
        tr_later("The share of rows that get the wrong class."),
        "return np.mean(model.predict(X) != y)",
    ),
    Task.RANKING: (
        tr_later("The share of pairs of unequal grades in the wrong order. A tie is wrong."),
        "scores = model.predict(X)\n"
        "    wrong = np.array([np.sum(scores[y < grade] >= s) for s, grade in zip(scores, y)])\n"
        "    pairs = sum(np.sum(y < grade) for grade in y)\n"
        "    return np.mean(wrong * (len(y) / pairs)) if pairs else np.nan",
    ),
}
_catching = threading.Lock()  # the warning filters belong to the whole process


def _measure(report: Report, refit: Refit) -> str:
    task, fit = report.experiment.task, report.require().fit
    if task.supervised:
        note, body = _SUPERVISED[task]
        return f"{comment(tr(note))}\ndef error(X, y):\n    {body}"
    assert isinstance(fit, Unsupervised)
    note = comment(tr("The error is the {measure}.", measure=tr(fit.loss_title)))
    return f"{note}\ndef error(X):\n    return np.mean({refit.losses})"


def _error_of(part: Part, refit: Refit) -> str:
    if part.y is None:
        own = part.name == "train" and refit.train_losses
        return f"np.mean({own})" if own else f"error(X_{part.name})"
    some = "" if part.scored is None else f"[some_{part.name}]"
    return f"error(X_{part.name}{some}, y_{part.name}{some})"


def errors_code(report: Report, parts: list[Part], refit: Refit) -> str:
    lines = []
    for part in parts:
        known = tr("the app has {error}", error=f"{report.error(part.name):.4f}")
        label = literal(tr(_LABELS[part.name]))
        lines.append(f'print({label}, f"{{{_error_of(part, refit)}:.4f}}")  # {known}')
    needed = any(_error_of(part, refit).startswith("error(") for part in parts)
    measure = f"{_measure(report, refit)}\n\n\n" * needed
    return measure + "\n".join(lines)


def apology_code(report: Report, why: str) -> str:
    """In place of errors that would not be the app's."""
    lines = [why, tr("These errors are copied from the app, and are not worked out here:")]
    lines += [f"{tr(_LABELS[name])} {score.error:.4f}" for name, score in report.scores.items()]
    return "\n".join(f"print({literal(line)})" for line in lines)


def repeats(report: Report, parts: list[Part], refit: Refit) -> bool:
    """Whether this code gives the app's errors, predictions and picture.

    It runs only what was written from the model's settings. The rows are handed to it as values.
    """
    checkpoint()
    try:
        if not refit.scikit_learn:
            return _agrees(report, parts, refit)
        with _catching, warnings.catch_warnings(record=True, action="always") as caught:
            if refit.found:  # the user's own estimator is written as it is, even if outdated
                warnings.simplefilter("ignore", FutureWarning)
            agrees = _agrees(report, parts, refit)
        return agrees and not any("sklearn" in each.filename for each in caught)
    except Exception:  # the script would fail in the same way
        return False


@np.errstate(all="ignore")
def _agrees(report: Report, parts: list[Part], refit: Refit) -> bool:
    task = report.experiment.task
    names: dict[str, Any] = {}
    for part in parts:
        names |= {f"X_{part.name}": copy(part.X), f"y_{part.name}": copy(part.y)}
    code = with_unpacking(f"{refit.code}\n{_measure(report, refit)}", "")
    exec(f"import numpy as np\n{imports_for(code, refit.found)}\n{code}", names)
    outputs = eval(refit.outputs, names)
    for part in parts:
        checkpoint()
        score = report.scores[part.name]
        if f"{eval(_error_of(part, refit), names):.4f}" != f"{score.error:.4f}":
            return False
        lags = part.name == "train" and task is Task.CLUSTERING  # in the middle of a run
        if not lags and _share_alike(outputs(part.X), score.predictions, task) < 1:
            return False
    train = parts[0].X
    if isinstance(train, list) or train.shape[1] > 2:
        return True
    axes = [np.linspace(a, b, 41)[1:-1] + 1e-3 * (b - a) for a, b in domains(train)]
    grid = grid_nodes(*axes) if len(axes) == 2 else axes[0][:, None]
    return _share_alike(outputs(grid), report.require().predict(grid), task) >= 0.99


def _share_alike(found: Array, wanted: Array, task: Task) -> float:
    if task is Task.PROJECTION:  # either end of an axis will do
        found, wanted = np.abs(found), np.abs(wanted)
    slack = 1e-5 * np.ptp(wanted.astype(float))
    return float(np.isclose(found.reshape(wanted.shape), wanted, 1e-9, slack, True).mean())
