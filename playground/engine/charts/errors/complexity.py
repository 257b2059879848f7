"""Errors against a hyperparameter."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import Axis, Curve, Dots, Figure, Key
from playground.core.messages import tr, tr_later
from playground.core.params import Number
from playground.core.text import number
from playground.engine import edits
from playground.engine.charts import parts
from playground.engine.charts.base import Action, Plot
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.floors import irreducible_error
from playground.engine.headlines import error_text
from playground.engine.validation.ranges import interpolation_threshold, suited
from playground.engine.validation.sweep import EVIDENCE, Sweep, best_of, stops_of, sweep


class ComplexityChart(parts.OverOneKnob[Sweep]):
    name = "complexity"
    title = tr_later("Complexity curve")

    def slider(self, experiment: Experiment) -> Number:
        return suited(experiment, self.path(experiment), super().slider(experiment))

    def question(self, experiment: Experiment) -> Experiment:
        """A count that is past the slider's end stays in, and the curve runs on to it."""
        question, slider = super().question(experiment), self.slider(experiment)
        beyond = slider.whole and self.current(experiment) > slider.high
        return replace(question, model=experiment.model) if beyond else question

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[Sweep]:
        path, slider = self.path(question), self.slider(question)
        if slider.whole:
            slider = replace(slider, high=max(slider.high, self.current(question)))
        values = stops_of(question, path, slider)
        threshold = interpolation_threshold(question, path)
        if threshold is not None and slider.low <= threshold <= slider.high:
            values = sorted({*values, threshold})  # the peak is narrow
        else:
            threshold = None
        floor = irreducible_error(question)
        for answer in sweep(question, path, values):
            yield replace(answer, floor=floor, threshold=threshold)

    def plot(self, answer: Sweep, experiment: Experiment) -> Plot:
        return self.plot_in_drag(answer, experiment, None)

    def plot_in_drag(self, answer: Sweep, experiment: Experiment, up: Axis | None) -> Plot:
        xs, now = parts.positions(answer.slider, answer.values), self.current(experiment)
        known, curves = parts.so_far(xs, answer.curves, answer.complete)
        up, marks, keys = parts.error_series(experiment, known, curves, answer.floor, up)
        across = parts.knob_axis(answer.slider, xs, now)
        guides, floor_keys = parts.floor_line(experiment.task, answer.floor, across)
        keys += floor_keys
        if (x := answer.threshold) is not None:
            guides.append(Curve("chance", np.array([[x, up.low], [x, up.high]])))
            keys.append(Key(tr("Weights = points"), "chance", line=True))
        figure = Figure(across, up, (*guides, *parts.marker(now, up), *marks), tuple(keys))
        errors = parts.error_columns(experiment, answer.curves, answer.floor)
        columns = {answer.path: answer.values, **errors}
        if "silhouette" in answer.curves:
            figure = _with_silhouette(figure, answer, xs)
            columns |= {name: answer.curves[name] for name in ("objective", "silhouette")}
        elif "validation" not in answer.curves:
            return Plot(figure, " ".join(answer.notes), columns=columns)
        elif answer.best is not None:
            lowest = answer.curves["validation"][answer.best]
            star = parts.best_mark(experiment.task, xs[answer.best], lowest)
            figure = replace(figure, marks=(*figure.marks, star))
        value = None if answer.best is None else answer.values[answer.best]
        edit = None if value is None else partial(edits.set_knob, path=answer.path, value=value)
        hint = tr("Choose by {method}, never by test error", method=answer.judge.label)
        note = " ".join([_finding(answer, experiment), *answer.notes]).strip()
        action = Action(tr("Pick best"), edit, hint, unless_worse=True, shortcut=True)
        plot = Plot(figure, note, (action,), columns=columns)
        return _with_evidence(plot, answer, xs) if EVIDENCE in answer.curves else plot


def _setting(answer: Sweep, index: int) -> str:
    slider = answer.slider
    value = slider.show(slider.parse(answer.values[index]))
    return f"{parts.name_of(slider)}\u00a0=\u00a0{value}"  # never broken over two lines


def _finding(answer: Sweep, experiment: Experiment) -> str:
    if answer.best is None:
        return tr("There are too few points to tell which is best.") if answer.complete else ""
    if "silhouette" in answer.curves:
        figure = number(answer.curves["silhouette"][answer.best], 3)
    else:
        figure = error_text(experiment.task, answer.curves["validation"][answer.best])
    return parts.best_note(answer.judge, figure, _setting(answer, answer.best))


def _with_silhouette(figure: Figure, answer: Sweep, xs: Floats) -> Figure:
    values = answer.curves["silhouette"]
    right = Axis(tr("silhouette"), -1 if np.any(values < 0) else 0, 1)
    best = None if answer.best is None else ("best", answer.best)
    return _with_second_scale(figure, right, tr("Silhouette"), _rows(answer, xs, values), best)


def _rows(answer: Sweep, xs: Floats, values: Floats) -> Floats:
    return np.column_stack([xs, values])[answer.complete | ~np.isnan(values)]


def _with_evidence(plot: Plot, answer: Sweep, xs: Floats) -> Plot:
    """The marginal likelihood, which chooses a setting without holding any point out."""
    assert plot.figure is not None and plot.columns is not None
    values = answer.curves[EVIDENCE]
    if not len(known := values[np.isfinite(values)]):
        return plot
    top = known.max()
    # It plunges where the model is sure and wrong, and would flatten the peak if all of it showed.
    depth = min(top - known.min(), max(2 * (top - np.quantile(known, 0.6)), 5)) or 1.0
    right = Axis(tr("ln marginal likelihood"), top - 1.05 * depth, top + 0.1 * depth)
    peak = best_of(-values, answer.values * (answer.slider.flexibility or 1))
    best = ("peak", peak) if answer.complete and peak is not None else None
    xy = _rows(answer, xs, values)
    figure = _with_second_scale(plot.figure, right, tr("Marginal likelihood"), xy, best)
    edit, note = None, plot.note
    if best is not None:
        edit = partial(edits.set_knob, path=answer.path, value=answer.values[peak])
        found = tr(
            "Likeliest, with the other settings held: {setting}.", setting=_setting(answer, best[1])
        )
        note = f"{note} {found}"
    hint = tr("Choose by the marginal likelihood, with the other settings held")
    action = Action(tr("Likeliest"), edit, hint, shortcut=True)
    columns = {**plot.columns, EVIDENCE: values}
    return replace(plot, figure=figure, note=note, actions=(*plot.actions, action), columns=columns)


def _with_second_scale(
    figure: Figure, right: Axis, name: str, xy: Floats, best: tuple[str, int] | None
) -> Figure:
    """A curve on a scale of its own, at the right. `best` is a role, and the row that it marks."""
    xs, values = xy.T
    shares = (values - right.low) / (right.high - right.low)
    heights = parts.along(figure.y, shares.clip(-20, 20))
    marks = parts.series("total", xs, heights)
    if best is not None:
        role, row = best
        marks.append(Dots(role, np.array([[xs[row], heights[row]]])))
    legend = (*figure.legend, Key(name, "total", line=True))
    return replace(figure, marks=(*figure.marks, *marks), legend=legend, right=right)
