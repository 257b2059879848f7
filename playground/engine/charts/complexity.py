"""Errors against a hyperparameter."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import Axis, Dots, Figure, Key
from playground.core.text import number
from playground.engine import edits
from playground.engine.charts import parts
from playground.engine.charts.base import Action, Plot
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.headlines import error_text
from playground.engine.validation.sweep import Sweep, sweep, usual_values


class ComplexityChart(parts.OverOneKnob):
    name = "complexity"
    title = "Complexity curve"

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[Sweep]:
        path = self.path(question)
        return sweep(question, path, usual_values(question, path))

    def plot(self, answer: Sweep, experiment: Experiment) -> Plot:
        xs, now = parts.positions(answer.slider, answer.values), self.current(experiment)
        across = parts.knob_axis(answer.slider, xs, now)
        if "silhouette" in answer.curves:
            figure, judge = _cluster_figure(answer, across, xs, now), "silhouette"
            columns = {name: answer.curves[name] for name in ("objective", "silhouette")}
        else:
            figure, judge = _error_figure(answer, experiment, across, xs, now), "validation"
            columns = parts.error_columns(experiment, answer.curves)
        note, edit = "", None
        if answer.best is not None:
            value, figure_there = answer.values[answer.best], answer.curves[judge][answer.best]
            edit = partial(edits.set_knob, path=answer.path, value=value)
            setting = (
                f"{parts.name_of(answer.slider)} = {answer.slider.show(answer.slider.parse(value))}"
            )
            if judge == "silhouette":
                note = f"Best silhouette: {number(figure_there, 3)}, at {setting}."
            else:
                error = error_text(experiment.task, figure_there)
                note = f"Best by {answer.method}: {error}, at {setting}."
        elif answer.complete:
            note = f"There are too few points to work out the {judge}."
        action: Action | None = Action("Pick best", edit, f"Choose by {judge}, never by test error")
        if judge not in answer.curves:
            note, action = "", None
        columns = {answer.path: answer.values, **columns}
        return Plot(figure, " ".join([note, *answer.notes]).strip(), action, columns=columns)


def _error_figure(
    answer: Sweep, experiment: Experiment, across: Axis, xs: Floats, now: float
) -> Figure:
    up, marks, keys = parts.error_series(experiment, xs, answer.curves)
    if answer.best is not None:
        lowest = answer.curves["validation"][answer.best]
        marks.append(parts.best_mark(experiment.task, xs[answer.best], lowest))
    return Figure(across, up, (*parts.marker(now, up), *marks), tuple(keys))


def _cluster_figure(answer: Sweep, across: Axis, xs: Floats, now: float) -> Figure:
    objective, silhouette = answer.curves["objective"], answer.curves["silhouette"]
    up = Axis("J", 0, parts.ceiling({"J": objective}, at_least=np.inf))
    right = Axis("silhouette", min(0.0, float(np.nan_to_num(silhouette).min())), 1)
    scaled = (silhouette - right.low) / (right.high - right.low) * up.high
    marks = [*parts.marker(now, up), *parts.series("train", xs, objective, up.high)]
    marks += parts.series("validation", xs, scaled, up.high)
    if answer.best is not None:
        marks.append(Dots("best", np.array([[xs[answer.best], scaled[answer.best]]])))
    keys = Key("J", "train", line=True), Key("Silhouette", "validation", line=True)
    return Figure(across, up, tuple(marks), keys, right=right)
