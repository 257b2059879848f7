"""Axes and curves that several charts share."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import Axis, Curve, Dots, Key, Mark
from playground.core.params import Number
from playground.core.task import Task
from playground.core.text import number
from playground.engine import edits
from playground.engine.charts.base import Chart, Option
from playground.engine.experiment import Display, Experiment
from playground.engine.headlines import ERROR_NAMES
from playground.engine.validation.sweep import slider_of

_MOST_DOTS = 25


def name_of(slider: Number) -> str:
    return slider.symbol or slider.label.lower()


class OverOneKnob(Chart):
    """A chart against a hyperparameter of the user's choice, whose slider follows a drag."""

    def applies(self, experiment: Experiment) -> bool:
        return bool(experiment.model.numbers())

    def path(self, experiment: Experiment) -> str:
        paths = experiment.model.numbers()
        return experiment.display.over if experiment.display.over in paths else next(iter(paths))

    def options(self, experiment: Experiment) -> list[Option]:
        choices = tuple((p, name_of(n)) for p, (n, _) in experiment.model.numbers().items())
        return [Option("over", "Hyperparameter", choices, self.path(experiment))]

    def question(self, experiment: Experiment) -> Experiment:
        path = self.path(experiment)
        model = edits.varied(experiment, {path: slider_of(experiment, path).low})
        return replace(super().question(experiment), model=model, display=Display(over=path))

    def pick(self, experiment: Experiment, answer: object, x: float, y: float) -> Experiment:
        path = self.path(experiment)
        return edits.set_knob(experiment, path, slider_of(experiment, path).value_at(x))

    def current(self, experiment: Experiment) -> float:
        """Where the slider's value lies along the axis."""
        path = self.path(experiment)
        return slider_of(experiment, path).position(experiment.model.numbers()[path][1])


def positions(slider: Number, values: Floats) -> Floats:
    return np.array([slider.position(value) for value in values.tolist()])


def knob_axis(slider: Number, xs: Floats, current: float, labelled_ends: bool = True) -> Axis:
    low, high = min(xs.min(), current), max(xs.max(), current)
    pad = 0.03 * (high - low) or 0.5
    ticks = None
    if slider.scale == "log":
        ticks = log_ticks(low, high)
    elif slider.scale == "ln":
        tens = range(10 * math.ceil((slider.ends[0] + 5) / 10), int(high) + 1, 10)
        ticks = ((slider.ends[0], "−∞"), *((float(at), number(at)) for at in tens))
    words = ("underfits", "overfits")[:: slider.flexibility or 1]
    ends = (f"← {words[0]}", f"{words[1]} →") if slider.flexibility and labelled_ends else ("", "")
    return Axis(name_of(slider), low - pad, high + pad, ticks, slider.whole, ends)


def log_ticks(low: float, high: float) -> tuple[tuple[float, str], ...]:
    """Round values for an axis whose positions are natural logarithms."""
    first, last = math.floor(low / math.log(10)), math.ceil(high / math.log(10))
    digits = (1, 2, 5) if high - low < 5.5 else (1,)
    values = [float(f"{digit}e{power}") for power in range(first, last + 1) for digit in digits]
    return tuple((math.log(value), number(value)) for value in values if 0 < value < math.inf)


def ceiling(curves: Mapping[str, Floats], at_least: float = 0.0) -> float:
    """A top for the axis that shows the curves, but does not follow one that explodes.

    It reaches three times their lowest points, or `at_least`, if they go so high.
    """
    known = [finite for c in curves.values() if len(finite := c[np.isfinite(c)])]
    highest = max((curve.max() for curve in known), default=0.0)
    lows = max((curve.min() for curve in known), default=0.0)
    return float(1.08 * min(highest, max(3 * lows, at_least)) or highest or 1.0)


def series(role: str, xs: Floats, ys: Floats, top: float) -> list[Mark]:
    """A curve, with an arrowhead wherever it is off the top of the chart."""
    xy = np.column_stack([xs, np.minimum(ys, 50 * top)])
    known = ~np.isnan(ys)
    marks: list[Mark] = [Curve(role, xy)]
    if role in ERROR_NAMES and known.sum() <= _MOST_DOTS:
        marks.append(Dots(f"{role}-point", xy[known]))
    if role in ERROR_NAMES and np.any(ys > top):
        height = top * (0.97 - 0.05 * list(ERROR_NAMES).index(role))
        marks.append(Dots(f"{role}-over", np.column_stack([xs, 0 * xs + height])[ys > top]))
    return marks


def error_series(
    experiment: Experiment, xs: Floats, curves: Mapping[str, Floats]
) -> tuple[Axis, list[Mark], list[Key]]:
    """Train, validation and test error, as far as they exist and are not hidden."""
    classes = experiment.task is Task.CLASSIFICATION
    shown = {
        r: curve * error_scale(experiment.task)
        for r, curve in shown_errors(experiment, curves).items()
    }
    # Neither a share nor a training error can explode.
    worst_fit = np.nan_to_num(shown.get("train", np.zeros(1)), posinf=0).max()
    top = ceiling(shown, at_least=100 if classes else 1.6 * worst_fit)
    marks = [mark for role, curve in shown.items() for mark in series(role, xs, curve, top)]
    keys = [Key(ERROR_NAMES[role], role, line=True) for role in shown]
    return Axis(error_name(experiment.task), -0.02 * top, top), marks, keys


def shown_errors(experiment: Experiment, curves: Mapping[str, Floats]) -> dict[str, Floats]:
    hidden = "test" if experiment.display.hide_test else ""
    return {
        role: curves[role]
        for role in ERROR_NAMES
        if role in curves and role != hidden and not np.isnan(curves[role]).all()
    }


def error_columns(experiment: Experiment, curves: Mapping[str, Floats]) -> dict[str, Floats]:
    return {f"{role}_error": curve for role, curve in shown_errors(experiment, curves).items()}


def error_scale(task: Task) -> int:
    """Shares are plotted in per cent."""
    return 100 if task is Task.CLASSIFICATION else 1


def error_name(task: Task) -> str:
    names = {Task.CLASSIFICATION: "error (%)", Task.REGRESSION: "RMS error"}
    return names.get(task, "reconstruction error")


def marker(x: float, axis: Axis) -> list[Mark]:
    """The current value: a line with a grip."""
    grip = axis.low + 0.04 * (axis.high - axis.low)
    line = np.array([[x, axis.low], [x, axis.high]])
    return [Curve("marker", line), Dots("grip", np.array([[x, grip]]))]


def best_mark(task: Task, x: float, error: float) -> Dots:
    return Dots("best", np.array([[x, error * error_scale(task)]]))
