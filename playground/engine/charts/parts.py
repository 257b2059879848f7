"""Axes and curves that several charts share."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import Axis, Curve, Dots, Key, Mark
from playground.core.messages import tr, tr_later
from playground.core.params import Number
from playground.core.task import Task
from playground.core.text import number
from playground.engine import edits
from playground.engine.charts.base import Answer, Chart, Option
from playground.engine.experiment import Display, Experiment
from playground.engine.headlines import ERROR_NAMES, error_text
from playground.engine.validation.cross_validation import Judge
from playground.engine.validation.sampling import is_sampled
from playground.engine.validation.sweep import slider_of
from playground.models.capabilities import Density, Unsupervised

_MOST_DOTS = 25
_ERROR_LABELS = {
    Task.REGRESSION: tr_later("RMS error"),
    Task.CLASSIFICATION: tr_later("error (%)"),
    Task.RANKING: tr_later("wrong pairs (%)"),
}


def name_of(slider: Number) -> str:
    return slider.symbol or tr(slider.label).lower()


class OverOneKnob(Chart[Answer]):
    """A chart against a hyperparameter of the user's choice, whose slider follows a drag."""

    many_fits = True

    def applies(self, experiment: Experiment) -> bool:
        return bool(experiment.model.numbers())

    def path(self, experiment: Experiment) -> str:
        paths = experiment.model.numbers()
        return experiment.display.over if experiment.display.over in paths else next(iter(paths))

    def slider(self, experiment: Experiment) -> Number:
        return slider_of(experiment, self.path(experiment))

    def options(self, experiment: Experiment) -> list[Option]:
        choices = tuple((p, name_of(n)) for p, (n, _) in experiment.model.numbers().items())
        return [Option("over", tr("Hyperparameter"), choices, self.path(experiment))]

    def question(self, experiment: Experiment) -> Experiment:
        path = self.path(experiment)
        model = edits.varied(experiment, {path: slider_of(experiment, path).low})
        return replace(super().question(experiment), model=model, display=Display(over=path))

    def pick(self, experiment: Experiment, answer: Answer, x: float, y: float) -> Experiment:
        path = self.path(experiment)
        slider = self.slider(experiment)
        position = slider.position(max(x, slider.low)) if slider.scale == "log" else x
        return edits.set_knob(experiment, path, slider.value_at(position))

    def current(self, experiment: Experiment) -> float:
        """Where the slider's value lies along the axis."""
        path = self.path(experiment)
        value = np.array([experiment.model.numbers()[path][1]])
        return float(positions(slider_of(experiment, path), value)[0])


def positions(slider: Number, values: Floats) -> Floats:
    """Along the slider's axis. That of an "ln" slider shows the logarithm itself."""
    if slider.scale == "log":  # a typed 0 stands just beyond the low end
        return np.where(values <= 0, math.exp(slider.position(0)), values)
    if slider.scale != "ln":
        return values
    return np.array([slider.position(value) for value in values.tolist()])


def knob_axis(slider: Number, xs: Floats, current: float) -> Axis:
    axis = spanning(
        name_of(slider), min(xs.min(), current), max(xs.max(), current), slider.scale == "log"
    )
    ticks = None
    if slider.scale == "ln":
        tens = range(10 * math.ceil((slider.ends[0] + 5) / 10), math.floor(axis.high) + 1, 10)
        ticks = ((slider.ends[0], "−∞"), *((float(at), number(at)) for at in tens))
    return replace(axis, ticks=ticks, whole=slider.whole, ends=fit_ends(slider.flexibility))


def fit_ends(flexibility: int) -> tuple[str, str]:
    """Words for the ends of an axis along which a model grows more flexible (+1) or less (−1)."""
    if flexibility > 0:
        return tr("← underfits"), tr("overfits →")
    return (tr("← overfits"), tr("underfits →")) if flexibility else ("", "")


def spanning(label: str, low: float, high: float, log: bool) -> Axis:
    """An axis with a little room at either end."""
    if log:
        room = max((high / low) ** 0.03, 1.02)
        return Axis(label, low / room, high * room, log=True)
    room = 0.03 * (high - low) or 0.5
    return Axis(label, low - room, high + room)


def error_axis(
    experiment: Experiment, label: str, curves: Mapping[str, Floats], top: float
) -> Axis:
    """Up to `top`, where a curve that goes higher leaves the frame. A log scale holds more."""
    values = np.concatenate([np.empty(0), *curves.values()])
    values = values[(values > 0) & np.isfinite(values)]
    if not (experiment.display.log_scale and len(values)):
        return Axis(label, -0.02 * top, top, may_log=True)
    # A curve through every point leaves an error of 1e-16, which is not worth the room.
    high = min(values.max(), 1e6 * top)
    low = min(max(values.min(), 1e-3 * top), high / 10)
    return replace(spanning(label, float(low), float(high), log=True), may_log=True)


def error_label(experiment: Experiment) -> str:
    fit_type = experiment.model.fit_type
    if issubclass(fit_type, Unsupervised):
        return tr(fit_type.loss_title)
    return tr(_ERROR_LABELS[experiment.task])


def _likelihood_axis(label: str, curves: Mapping[str, Floats]) -> Axis:
    """A log-likelihood has no natural zero and is a logarithm already. Held out, it can explode."""
    known = {role: finite for role, c in curves.items() if len(finite := c[np.isfinite(c)])}
    if not known:
        return Axis(label, 0, 1)
    low, highest = min(c.min() for c in known.values()), max(c.max() for c in known.values())
    needed = max(c.max() if role == "train" else c.min() for role, c in known.items())
    high = min(highest, needed + max(0.5 * (needed - low), 0.5))
    room = 0.06 * (high - low) or 0.5
    return Axis(label, float(low - room), float(high + room))


def ceiling(curves: Mapping[str, Floats], at_least: float = 0.0) -> float:
    """A top for the axis that shows the curves, but does not follow one that explodes.

    It reaches three times their lowest points, or `at_least`, if they go so high.
    """
    known = [finite for c in curves.values() if len(finite := c[np.isfinite(c)])]
    highest = max((curve.max() for curve in known), default=0.0)
    lows = max((curve.min() for curve in known), default=0.0)
    return float(1.08 * min(highest, max(3 * lows, at_least)) or highest or 1.0)


def so_far(
    xs: Floats, curves: Mapping[str, Floats], complete: bool
) -> tuple[Floats, dict[str, Floats]]:
    """Without the values that are still to come, so that lines join those that are known."""
    known = complete | ~np.isnan(list(curves.values())).all(axis=0)
    return xs[known], {role: curve[known] for role, curve in curves.items()}


def series(role: str, xs: Floats, ys: Floats) -> list[Mark]:
    xy, known = np.column_stack([xs, ys]), np.isfinite(ys)
    dotted = role in ERROR_NAMES and known.sum() <= _MOST_DOTS
    return [Curve(role, xy), *([Dots(f"{role}-point", xy[known])] if dotted else [])]


def error_series(
    experiment: Experiment,
    xs: Floats,
    curves: Mapping[str, Floats],
    floor: float | None = None,
    held: Axis | None = None,
) -> tuple[Axis, list[Mark], list[Key]]:
    """Train, validation and test error, as far as they exist and are not hidden.

    The axis has room for the floor. A `held` one stays for as long as it shows each curve.
    """
    shares = experiment.task.error_is_share
    shown = {
        r: curve * error_scale(experiment.task)
        for r, curve in shown_errors(experiment, curves).items()
    }
    # Neither a share nor a training error can explode.
    worst_fit = np.nan_to_num(shown.get("train", np.zeros(1)), posinf=0).max()
    floors = {"noise": np.array([floor * error_scale(experiment.task)])} if floor else {}
    framed = shown | floors
    if experiment.model.offers(Density):
        up = _likelihood_axis(error_label(experiment), shown)
        held = held if held and all(np.nanmin(c) >= held.low for c in shown.values()) else None
    else:
        top = ceiling(framed, at_least=100 if shares else 1.6 * worst_fit)
        up = error_axis(experiment, error_label(experiment), framed, top)
    if held and held.log == up.log and not any(np.nanmin(c) > held.high for c in framed.values()):
        up = held
    marks = [mark for role, curve in shown.items() for mark in series(role, xs, curve)]
    names = ERROR_NAMES | ({"train": tr_later("Train, sampled")} if is_sampled(experiment) else {})
    keys = [Key(tr(names[role]), role, line=True) for role in shown]
    return up, marks, keys


def floor_line(task: Task, floor: float | None, across: Axis) -> tuple[list[Mark], list[Key]]:
    """A line at the error that no model can beat on new points, and its entry in the legend."""
    if floor is None:
        return [], []
    height, error = floor * error_scale(task), error_text(task, floor)
    classes = task is Task.CLASSIFICATION
    name = (
        tr("Bayes error {error}", error=error)
        if classes
        else tr("Noise floor {error}", error=error)
    )
    line = Curve("noise", np.array([[across.low, height], [across.high, height]]))
    return [line], [Key(name, "noise", line=True)]


def shown_errors(experiment: Experiment, curves: Mapping[str, Floats]) -> dict[str, Floats]:
    hidden = "test" if experiment.display.hide_test else ""
    return {
        role: curves[role]
        for role in ERROR_NAMES
        if role in curves and role != hidden and not np.isnan(curves[role]).all()
    }


def error_columns(
    experiment: Experiment, curves: Mapping[str, Floats], floor: float | None = None
) -> dict[str, Floats]:
    columns = {f"{role}_error": curve for role, curve in shown_errors(experiment, curves).items()}
    if floor is not None:
        columns["irreducible_error"] = np.full(len(curves["train"]), floor)
    return columns


def error_scale(task: Task) -> int:
    """Shares are plotted in per cent."""
    return 100 if task.error_is_share else 1


def along(axis: Axis, share: Any) -> Any:
    """The value that lies this share of the way along the axis."""
    if axis.log:
        return axis.low * (axis.high / axis.low) ** share
    return axis.low + share * (axis.high - axis.low)


def marker(x: float, axis: Axis) -> list[Mark]:
    """The current value: a line with a grip."""
    grip = along(axis, 0.04)
    line = np.array([[x, axis.low], [x, axis.high]])
    return [Curve("marker", line), Dots("grip", np.array([[x, grip]]))]


def best_note(judge: Judge, figure: str, where: str) -> str:
    return tr(
        "Best by {method}: {error}, at {setting}.", method=judge.label, error=figure, setting=where
    )


def best_mark(task: Task, x: float, error: float) -> Dots:
    return Dots("best", np.array([[x, error * error_scale(task)]]))
