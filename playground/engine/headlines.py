"""A report's errors in words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.params import Choice, Places
from playground.core.task import Task
from playground.core.text import counted, number, percent
from playground.engine.evaluate import Report, Score
from playground.engine.experiment import Experiment
from playground.engine.validation.cross_validation import Validated
from playground.kernels import Kernel, Linear
from playground.models import Randomised

NO_FIGURE = "–"
ERROR_NAMES = {"train": "Train", "validation": "Validation", "test": "Test"}


@dataclass(frozen=True)
class Headline:
    title: str
    value: str
    footnote: str


def error_text(task: Task, error: float) -> str:
    if task is Task.CLASSIFICATION:
        return percent(error)
    return f"{error:.3f}" if 0.1 <= error < 1 else number(error, 4 if 1 <= error < 1e7 else 3)


def headlines(report: Report | None) -> dict[str, Headline]:
    found = {}
    for role, title in ERROR_NAMES.items():
        if role == "test" and report is not None and report.experiment.display.hide_test:
            found[role] = Headline("Test error", "?", "hidden")
        elif report is not None and role in report.scores:
            found[role] = _headline(title, report, report.scores[role])
        else:
            why = f"no {role} points" if report and report.trained else ""
            found[role] = Headline(f"{title} error", NO_FIGURE, why)
    return found


def validation_headline(experiment: Experiment, validated: Validated | None) -> Headline:
    known = validated is not None and not math.isnan(validated.error)
    value = error_text(experiment.task, validated.error) if validated and known else NO_FIGURE
    return Headline("Validation", value, validated.method if validated else "")


def title_of(experiment: Experiment, beside: Sequence[Experiment] = ()) -> str:
    """The model and its settings. Beside others of its kind, only the settings that differ."""
    model = experiment.model
    alike = [other for other in beside if type(other.model) is type(model)]

    def traits(of: Experiment) -> list[str]:
        knobs = [k for k in of.model.knobs() if not isinstance(k.param, Places)]
        return [
            *(
                f"{_kernel_name(k.value)} kernel" if isinstance(k.value, Kernel) else str(k)
                for k in knobs
                if k.value is not False and k.value != ()
            ),
            *(["standardised"] if of.scales_inputs else []),
            *([] if of.step is None else [f"step {of.step}"]),
            *([f"seed {of.seed}"] if of.seed and isinstance(model, Randomised) else []),
            *([f"threshold {number(of.threshold.value, 3)}"] if of.threshold else []),
        ]

    own = traits(experiment)
    telling = [trait for trait in own if not all(trait in traits(other) for other in alike)]
    if beside and len(alike) == len(beside):
        return ", ".join(telling or own[:1])
    # Choices that stand at their defaults go without saying.
    usual = type(model)()
    plain = {str(knob) for knob in usual.knobs() if isinstance(knob.param, Choice)}
    plain |= {"linear kernel"} if usual.used_kernel == Linear() else set()
    named = telling or [trait for trait in own if trait not in plain]
    return f"{model.title}: {', '.join(named)}" if named else model.title


def _kernel_name(kernel: Kernel) -> str:
    """Its settings follow it as knobs of their own."""
    inside = ", ".join(map(_kernel_name, kernel.parts))
    return f"{kernel.name}({inside})" if inside else kernel.name


def errors_line(report: Report) -> str:
    lines = headlines(report)
    roles = [role for role in ERROR_NAMES if role in report.scores]
    j = " J" * (report.experiment.task is Task.CLUSTERING)
    return " · ".join(f"{role}{j} {lines[role].value}" for role in roles)


def _headline(title: str, report: Report, score: Score) -> Headline:
    task, count = report.experiment.task, len(score.rows)
    heading = title if title == "Validation" else f"{title} error"
    heading = (
        "This fold" if title == "Validation" and report.experiment.fold is not None else heading
    )
    if task is Task.PROJECTION:
        return Headline(heading, error_text(task, score.error), "mean squared distance")
    if task is Task.CLUSTERING:
        total = float(score.losses.sum())
        return Headline(
            f"{title} J", number(total, 6 if total < 1e7 else 3), f"over {counted(count, 'point')}"
        )
    if task is Task.CLASSIFICATION:
        wrong = f"{int(score.losses.sum()):,} of {count:,} wrong"
        return Headline(heading, percent(score.error), wrong)
    # A curve through every point leaves only rounding, which would read as a real error.
    size = abs(report.experiment.data.targets(task)[score.rows]).max()
    error = 0.0 if score.error < 1e-14 * size else score.error
    return Headline(heading, error_text(task, error), f"RMS, {counted(count, 'point')}")
