"""A report's errors in words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.messages import tr, tr_later
from playground.core.params import Choice, Places
from playground.core.task import Task
from playground.core.text import number, percent
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.validation.cross_validation import Validated
from playground.kernels import Kernel, Linear
from playground.models import Randomised

NO_FIGURE = "–"
ERROR_NAMES = {
    "train": tr_later("Train"),
    "validation": tr_later("Validation"),
    "test": tr_later("Test"),
}
_TITLES = ERROR_NAMES | {"train": tr_later("Train error"), "test": tr_later("Test error")}
_NO_POINTS = {
    "train": tr_later("no training points"),
    "validation": tr_later("no validation points"),
    "test": tr_later("no test points"),
}
_SOURCES = {
    "fresh": tr_later("fresh points"),
    "held-out": tr_later("held out"),
    "file": tr_later("from the file"),
    "placed": tr_later("placed by hand"),
}


@dataclass(frozen=True)
class Headline:
    title: str
    value: str
    footnote: str = ""  # what the figure counts
    source: str = ""  # where the test points came from


def error_text(task: Task, error: float) -> str:
    if task is Task.CLASSIFICATION:
        return percent(error)
    return f"{error:.3f}" if 0.1 <= error < 1 else number(error, 4 if 1 <= error < 1e7 else 3)


def headlines(report: Report | None) -> dict[str, Headline]:
    found = {}
    for role, title in _TITLES.items():
        if role == "test" and report is not None and report.experiment.display.hide_test:
            found[role] = Headline(tr(title), "?", tr("hidden"))
        elif report is not None and role in report.scores:
            found[role] = _headline(role, report)
        else:
            why = tr(_NO_POINTS[role]) if report and report.trained else ""
            found[role] = Headline(tr(title), NO_FIGURE, why)
    return found


def _headline(role: str, report: Report) -> Headline:
    experiment, score = report.experiment, report.scores[role]
    task, count, error = experiment.task, len(score.rows), score.error
    if task is Task.CLASSIFICATION:
        footnote = tr("{wrong:,} of {count:,}", wrong=int(score.losses.sum()), count=count)
    elif task is Task.REGRESSION:
        footnote = tr("RMS of {count:,}", count=count)
        # A curve through every point leaves only rounding, which would read as a real error.
        size = abs(experiment.data.targets(task)[score.rows]).max()
        error = 0.0 if error < 1e-14 * size else error
    elif task is Task.CLUSTERING:
        footnote = tr("J per point, of {count:,}", count=count)
    else:
        footnote = tr("mean distance², of {count:,}", count=count)
    one_fold = role == "validation" and experiment.fold is not None
    sources = report.split.test_sources(experiment.data) if role == "test" else []
    return Headline(
        tr("This fold") if one_fold else tr(_TITLES[role]),
        error_text(task, error),
        footnote,
        " + ".join(tr(_SOURCES[source]) for source in sources),
    )


def validation_headline(experiment: Experiment, validated: Validated | None) -> Headline:
    known = validated is not None and not math.isnan(validated.error)
    value = error_text(experiment.task, validated.error) if validated and known else NO_FIGURE
    return Headline(tr("Validation"), value, validated.method if validated else "")


def errors_line(report: Report) -> str:
    lines, parts = headlines(report), []
    for role in (role for role in ERROR_NAMES if role in report.scores):
        source = f" ({lines[role].source})" if lines[role].source else ""
        parts.append(f"{tr(ERROR_NAMES[role]).lower()} {lines[role].value}{source}")
    return " · ".join(parts)


def title_of(experiment: Experiment, beside: Sequence[Experiment] = ()) -> str:
    """The model and its settings. Beside others of its kind, only the settings that differ."""
    model, own = experiment.model, _traits(experiment)
    alike = [_traits(other) for other in beside if type(other.model) is type(model)]
    telling = [text for key, text in own.items() if any(o.get(key) != text for o in alike)]
    if beside and len(alike) == len(beside):
        return ", ".join(telling or list(own.values())[:1])
    # Choices that stand at their defaults go without saying.
    plain = {
        knob.path
        for knob in model.knobs()
        if knob.value == knob.default and (isinstance(knob.param, Choice) or knob.value == Linear())
    }
    named = telling or [text for key, text in own.items() if key not in plain]
    return f"{tr(model.title)}: {', '.join(named)}" if named else tr(model.title)


def _traits(experiment: Experiment) -> dict[str, str]:
    """What sets its fit apart, in a few words each."""
    found = {}
    for knob in experiment.model.knobs():
        if isinstance(knob.value, Kernel):
            found[knob.path] = tr("{name} kernel", name=_kernel_name(knob.value))
        elif not isinstance(knob.param, Places) and knob.value is not False and knob.value != ():
            found[knob.path] = str(knob)
    if experiment.scales_inputs:
        found["standardize"] = tr("standardised")
    if experiment.step is not None:
        found["step"] = tr("step {step}", step=experiment.step)
    if experiment.seed and isinstance(experiment.model, Randomised):
        found["seed"] = tr("seed {seed}", seed=experiment.seed)
    if experiment.threshold:
        found["threshold"] = tr("threshold {value}", value=number(experiment.threshold.value, 3))
    return found


def _kernel_name(kernel: Kernel) -> str:
    """Its settings follow it as knobs of their own."""
    inside = ", ".join(map(_kernel_name, kernel.parts))
    return f"{kernel.name}({inside})" if inside else kernel.name
