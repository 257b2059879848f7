"""A report's errors in words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.dataset import Dataset, Role
from playground.core.data.names import shown_name
from playground.core.messages import tr, tr_later, trn
from playground.core.params import Choice, Number, Places
from playground.core.task import Task
from playground.core.text import listed_numbers, local, number, percent
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.validation.cross_validation import Validated
from playground.kernels import Kernel, Linear, kernel_name
from playground.models import Randomised, Unsupervised
from playground.numerics.pairs import pair_count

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
_ALONE = {
    "train": tr_later("Training points: error {error}"),
    "test": tr_later("Test points: error {error}"),
}
_ROLES_SHOWN = {"train": ("train", "validation"), "test": ("test",)}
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
    if task.error_is_share:
        return NO_FIGURE if math.isnan(error) else percent(error)
    rounded = float(f"{error:.3g}")
    # Zeros at the end are digits too: 0.250, not 0.25.
    text = local(f"{rounded:#.3g}") if 1e-4 <= abs(rounded) < 100 else number(rounded, 3)
    return text.replace("-", "−")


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


def _figure(experiment: Experiment, error: float) -> str:
    """A curve through every point leaves only rounding, which would read as a real error."""
    data, task = experiment.data, experiment.task
    if task is Task.REGRESSION and error < 1e-14 * np.nanmax(abs(data.targets(task)), initial=0):
        error = 0.0
    return error_text(task, error)


def _headline(role: str, report: Report) -> Headline:
    experiment, score = report.experiment, report.scores[role]
    task, count = experiment.task, len(score.rows)
    if task is Task.CLASSIFICATION:
        footnote = tr("{wrong:,} of {count:,}", wrong=int(score.losses.sum()), count=count)
    elif task is Task.RANKING:
        footnote = _pairs_footnote(score.error, experiment.data.targets(task)[score.rows])
    elif task is Task.REGRESSION:
        footnote = tr("RMS of {count:,}", count=count)
    else:
        fit_type = experiment.model.fit_type
        assert issubclass(fit_type, Unsupervised)
        footnote = tr("{loss}, of {count:,}", loss=tr(fit_type.loss_name), count=count)
    one_fold = role == "validation" and experiment.fold is not None
    sources = report.split.test_sources(experiment.data) if role == "test" else []
    source = " + ".join(tr(_SOURCES[name]) for name in sources)
    if score.sampled_from:
        source = tr("sampled from {count:,}", count=score.sampled_from)
    return Headline(
        _qualified(tr("This fold") if one_fold else tr(_TITLES[role]), experiment),
        _figure(experiment, score.error),
        footnote,
        source,
    )


def _qualified(title: str, experiment: Experiment) -> str:
    return tr("{error}, approx.", error=title) if experiment.model.approximations else title


def _pairs_footnote(error: float, grades: Floats) -> str:
    if math.isnan(error):
        return tr("no pairs to order")
    count = pair_count(grades)
    return trn("of {count:,} pair", "of {count:,} pairs", count)


def validation_headline(experiment: Experiment, validated: Validated | None) -> Headline:
    known = validated is not None and not math.isnan(validated.error)
    value = _figure(experiment, validated.error) if validated and known else NO_FIGURE
    title = _qualified(tr("Validation"), experiment)
    return Headline(title, value, validated.method if validated else "")


def errors_line(report: Report, points: str = "together", sources: bool = True) -> str:
    """The errors of these `Display.points`, or else why there are none."""
    if not report.scores:
        return report.notices[0].text
    lines, parts = headlines(report), []
    for role in (role for role in _ROLES_SHOWN.get(points, ERROR_NAMES) if role in report.scores):
        line = lines[role]
        text = f"{tr(ERROR_NAMES[role]).lower()} {line.value}"
        text = tr(_ALONE[role], error=line.value) if role == points else text
        named = line.source and (sources or report.scores[role].sampled_from)
        parts.append(f"{text} ({line.source})" if named else text)
    fit_type = report.experiment.model.fit_type
    if parts and report.experiment.task is Task.CLUSTERING and issubclass(fit_type, Unsupervised):
        parts.append(tr(fit_type.loss_name))  # panes side by side may have different measures
    return " · ".join(parts)


def title_of(experiment: Experiment, beside: Sequence[Experiment] = ()) -> str:
    """The model and its settings. Beside others, the model and what differs."""
    model = experiment.model
    same_kind = [other for other in beside if type(other.model) is type(model)]
    distinct = [len({str(_traits(other, n)) for other in same_kind}) for n in (3, 10)]
    digits = 3 if distinct[0] == distinct[1] else 10
    own, alike = _traits(experiment, digits), [_traits(other, digits) for other in same_kind]
    telling = _differing(own, alike)
    # Choices that stand at their defaults go without saying.
    plain = {
        knob.path
        for knob in model.knobs()
        if knob.value == knob.default and (isinstance(knob.param, Choice) or knob.value == Linear())
    }
    if model.in_sight:  # it has many settings, and says which matter
        minor = (knob for knob in model.knobs() if knob.path not in model.in_sight)
        plain |= {knob.path for knob in minor if knob.value == knob.default}
    usual = [text for key, text in own.items() if key not in plain]
    points = _points_traits(experiment.data, [other.data for other in beside])
    named = [*(telling or usual[: 1 if points else None]), *points]
    name = tr(model.title)
    if model.approximations:
        name = tr("{model} (approximate)", model=name)
    return f"{name}: {listed_numbers(named)}" if named else name


def _differing(own: dict[str, str], others: Sequence[dict[str, str]]) -> list[str]:
    return [text for key, text in own.items() if any(each.get(key) != text for each in others)]


def _points_traits(data: Dataset, beside: Sequence[Dataset]) -> list[str]:
    """What sets its points apart from those of the other panes."""
    others = [other for other in beside if other != data]
    if not others:
        return []
    own, theirs = _data_traits(data), [_data_traits(other) for other in others]
    named = _differing(own, theirs)
    if own in theirs:  # only the points' places tell them apart
        distinct = [each for at, each in enumerate(beside) if each not in beside[:at]]
        named.append(tr("point set {number}", number=[*distinct, data].index(data) + 1))
    return named


def _data_traits(data: Dataset) -> dict[str, str]:
    """N counts held-out points too, as the Points slider does."""
    found = {
        "name": shown_name(data),
        "size": local(f"N = {int((data.roles <= Role.HELD_OUT).sum()):,}"),
    }
    if data.recipe is not None:
        found["noise"] = tr("noise {value}", value=number(data.recipe.noise, 3))
    return found


def setting_text(slider: Number, value: float, digits: int = 3) -> str:
    if slider.whole or not value or math.isnan(value):
        return slider.show(value)
    return number(math.log(value) if slider.scale == "ln" else value, digits)


def _traits(experiment: Experiment, digits: int) -> dict[str, str]:
    """What sets its fit apart, in a few words each."""
    found = {}
    for knob in experiment.model.knobs():
        if isinstance(knob.param, Choice) and knob.path in experiment.model.approximations:
            continue  # the model's name says so
        if isinstance(knob.value, Kernel):
            found[knob.path] = tr("{name} kernel", name=kernel_name(knob.value))
        elif isinstance(knob.param, Number):
            name = knob.param.symbol or tr(knob.param.label).lower()
            found[knob.path] = f"{name} = {setting_text(knob.param, knob.value, digits)}"
        elif not isinstance(knob.param, Places) and knob.value is not False and knob.value != ():
            found[knob.path] = str(knob)
        elif isinstance(knob.param, Places) and knob.value:
            found[knob.path] = tr("placed by hand")
    if experiment.scales_inputs:
        found["standardize"] = tr("standardised")
    if experiment.step is not None:
        found["step"] = tr("step {step}", step=experiment.step)
    if experiment.seed and isinstance(experiment.model, Randomised):
        found["seed"] = tr("seed {seed}", seed=experiment.seed)
    if experiment.threshold:
        found["threshold"] = tr(
            "threshold {value}", value=number(experiment.threshold.value, digits)
        )
    return found
