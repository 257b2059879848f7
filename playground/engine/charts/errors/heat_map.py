"""Validation error against two hyperparameters."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import Axis, Curve, Dots, Field, Figure, Key, Mark, joined, outline
from playground.core.messages import tr, tr_later
from playground.core.params import Choice, Knob, Number
from playground.core.task import Task
from playground.core.text import listed_numbers, number
from playground.engine import edits
from playground.engine.charts import parts
from playground.engine.charts.base import Action, Chart, Option, Plot
from playground.engine.evaluate import Report
from playground.engine.experiment import Display, Experiment
from playground.engine.headlines import error_text
from playground.engine.training import is_validated
from playground.engine.validation.cross_validation import Folding, Judge
from playground.engine.validation.sweep import (
    best_of,
    rounding_of,
    slider_of,
    sweep_grid,
    usual_values,
)

_STOPS, _SHARED_STOPS = 11, 24
_STROKE = np.array([[-0.5, -0.5], [0.5, 0.5]])  # across a cell that has no error, or none yet


@dataclass(frozen=True)
class Side:
    """One side of the map: a knob, and the values that it takes."""

    path: str
    param: Number | Choice
    values: tuple[Any, ...]

    @classmethod
    def of(cls, experiment: Experiment, knob: Knob) -> "Side":
        if isinstance(knob.param, Choice):
            return cls(knob.path, knob.param, tuple(knob.param.options))
        values = usual_values(experiment, knob.path, _SHARED_STOPS, _STOPS)
        return cls(knob.path, slider_of(experiment, knob.path), tuple(values))

    @property
    def name(self) -> str:
        return (
            parts.name_of(self.param)
            if isinstance(self.param, Number)
            else tr(self.param.label).lower()
        )

    def axis(self) -> Axis:
        ticks = tuple((float(i), self.param.show(value)) for i, value in enumerate(self.values))
        return Axis(self.name, -0.5, len(self.values) - 0.5, ticks)

    def index(self, value: Any) -> float:
        if isinstance(self.param, Choice):
            return self.values.index(value)
        stops = [self.param.position(stop) for stop in self.values]
        at, places = self.param.position(value), np.arange(len(stops))
        return float(np.interp(at, stops, places, left=np.nan, right=np.nan))  # off the map

    def at(self, position: float) -> Any:
        return self.values[min(max(round(position), 0), len(self.values) - 1)]

    def flexibility(self) -> Floats:
        sign = self.param.flexibility if isinstance(self.param, Number) else 0
        return np.linspace(0, sign, len(self.values))


@dataclass(frozen=True, eq=False)
class HeatMap:
    across: Side
    up: Side
    errors: Floats  # up × across
    best: tuple[int, int] | None  # column and row
    judge: Judge


class HeatMapChart(Chart[HeatMap]):
    name = "heat-map"
    title = tr_later("Heat map")
    many_fits = True

    def _knobs(self, experiment: Experiment) -> dict[str, Knob]:
        knobs = [k for k in experiment.model.knobs() if isinstance(k.param, Number | Choice)]
        return {k.path: k for k in sorted(knobs, key=lambda k: isinstance(k.param, Choice))}

    def _sides(self, experiment: Experiment) -> tuple[Side, Side]:
        knobs, display = self._knobs(experiment), experiment.display
        wanted = dict.fromkeys(p for p in (display.over, *knobs) if p in knobs)
        first = next(iter(wanted))
        second = next(p for p in (display.against, *knobs) if p in knobs and p != first)
        return Side.of(experiment, knobs[first]), Side.of(experiment, knobs[second])

    def applies(self, experiment: Experiment) -> bool:
        return is_validated(experiment) and len(self._knobs(experiment)) >= 2

    def options(self, experiment: Experiment) -> list[Option]:
        across, up = self._sides(experiment)
        names = [(p, Side.of(experiment, knob).name) for p, knob in self._knobs(experiment).items()]
        others = tuple(choice for choice in names if choice[0] != across.path)
        return [
            Option("over", tr("Hyperparameter"), tuple(names), across.path),
            Option("against", tr("Second hyperparameter"), others, up.path),
        ]

    def question(self, experiment: Experiment) -> Experiment:
        across, up = self._sides(experiment)
        corner = _choose(super().question(experiment), across, up, 0, 0)
        return replace(corner, display=Display(over=across.path, against=up.path))

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[HeatMap]:
        across, up = self._sides(question)
        variants = [
            edits.varied(question, {across.path: x, up.path: y})
            for y in up.values
            for x in across.values
        ]
        flexibility = np.add.outer(up.flexibility(), across.flexibility()).ravel()
        judge = Folding.of(question).judge
        distances = self._distances(across, up, report.experiment if report else question)
        for errors, complete in sweep_grid(question, variants, distances):
            best = best_of(errors, flexibility, rounding_of(question)) if complete else None
            cell = None if best is None else divmod(best, len(across.values))[::-1]
            yield HeatMap(across, up, errors.reshape(len(up.values), -1), cell, judge)

    def _distances(self, across: Side, up: Side, now: Experiment) -> Floats:
        """From the present setting to each cell."""
        values = {knob.path: knob.value for knob in now.model.knobs()}
        x, y = (
            np.arange(len(side.values)) - side.index(values.get(side.path, side.values[0]))
            for side in (across, up)
        )
        return np.nan_to_num(np.hypot.outer(y, x)).ravel()

    def plot(self, answer: HeatMap, experiment: Experiment) -> Plot:
        across, up, task = answer.across, answer.up, experiment.task
        errors = answer.errors * parts.error_scale(task)
        known = errors[np.isfinite(errors)]
        low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
        # Errors that explode share the darkest colour, or all the others would look alike.
        if task is Task.REGRESSION and len(known):
            high = min(high, max(3 * low, float(np.quantile(known, 0.3))))
        elif not task.supervised:  # a log-likelihood
            high = min(high, low + 1)
        high = max(high, low + 1e-6 * abs(low or 1))
        x_axis, y_axis = across.axis(), up.axis()
        knobs = self._knobs(experiment)
        x, y = across.index(knobs[across.path].value), up.index(knobs[up.path].value)
        box = x_axis.low, x_axis.high, y_axis.low, y_axis.high
        marks: list[Mark] = [
            Field("heat", np.clip((errors - low) / (high - low), 0, 1), box),
            Curve("cell", outline((x - 0.5, x + 0.5, y - 0.5, y + 0.5))),
        ]
        if len(unknown := np.argwhere(np.isnan(errors))):  # blank, they would pass for the best
            marks.append(Curve("chance", joined(unknown[:, None, ::-1] + _STROKE)))
        note, edit = "", None
        if answer.best is not None:
            column, row = answer.best
            marks.append(Dots("best", np.array([answer.best], float)))
            edit = partial(_choose, across=across, up=up, x=column, y=row)
            where = listed_numbers(
                f"{s.name} = {s.param.show(s.at(i))}" for s, i in ((across, column), (up, row))
            )
            note = parts.best_note(
                answer.judge, error_text(task, answer.errors[row, column]), where
            )
        label = tr("validation RMS") if task is Task.REGRESSION else tr("validation error (%)")
        bar = Axis(label if task.supervised else tr("validation −ln p(x)"), low, high)
        if np.any(known > high):
            ticks = [(at, number(at, 2)) for at in (low, (low + high) / 2)]
            bar = replace(bar, ticks=(*ticks, (high, f"≥ {number(high, 2)}")))
        keys = Key(tr("Best"), "best"), Key(tr("Now"), "cell", line=True)
        figure = Figure(x_axis, y_axis, tuple(marks), keys, right=bar, colour_bar="heat")
        columns = {
            across.path: np.tile(across.values, len(up.values)),
            up.path: np.repeat(up.values, len(across.values)),
            "validation_error": answer.errors.ravel(),
        }
        hint = tr("Choose by validation error")
        action = Action(tr("Pick best"), edit, hint, unless_worse=True, shortcut=True)
        return Plot(figure, note, (action,), columns=columns, hint=tr("Click a cell to try it."))

    def pick(self, experiment: Experiment, answer: HeatMap, x: float, y: float) -> Experiment:
        return _choose(experiment, answer.across, answer.up, x, y)


def _choose(experiment: Experiment, across: Side, up: Side, x: float, y: float) -> Experiment:
    return edits.set_knob(edits.set_knob(experiment, across.path, across.at(x)), up.path, up.at(y))
