"""Bias, variance and noise against a hyperparameter."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import Figure, Key
from playground.core.messages import tr, tr_later
from playground.core.params import Number
from playground.core.task import Task
from playground.engine.charts import parts
from playground.engine.charts.base import Plot
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.validation.resampling import Decomposition, decompose
from playground.engine.validation.sweep import slider_of, usual_values, variants_of


@dataclass(frozen=True, eq=False)
class BiasVariance:
    path: str
    slider: Number
    values: Floats
    parts: Decomposition


class BiasVarianceChart(parts.OverOneKnob[BiasVariance]):
    name = "bias-variance"
    uses_truth = True
    title = tr_later("Bias and variance")
    shows_resamples = True

    def applies(self, experiment: Experiment) -> bool:
        # A ranker's scores have no true values to be biased from.
        decomposes = experiment.task in (Task.REGRESSION, Task.CLASSIFICATION)
        return decomposes and super().applies(experiment)

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[BiasVariance]:
        path = self.path(question)
        values = usual_values(question, path)
        for found in decompose(question, variants_of(question, path, values)):
            yield BiasVariance(path, slider_of(question, path), np.array(values, float), found)

    def plot(self, answer: BiasVariance, experiment: Experiment) -> Plot:
        known, classes = "noise" in answer.parts.curves, experiment.task is Task.CLASSIFICATION
        found = answer.parts
        raw = {**found.curves, "bias": found.resolved_bias, "total": found.total}
        curves = {role: curve * parts.error_scale(experiment.task) for role, curve in raw.items()}
        # The stiffest end cannot explode, so it sets the scale.
        finite = curves["total"][np.isfinite(curves["total"])]
        stiffest = finite[:: answer.slider.flexibility or 1][:1]
        top = parts.ceiling({"total": finite}, at_least=1.1 * stiffest.sum())
        up = parts.error_axis(
            experiment, tr("error (%)") if classes else tr("mean squared error"), curves, top
        )
        xs, now = parts.positions(answer.slider, answer.values), self.current(experiment)
        done = found.complete | ~np.isnan(raw["total"])  # lines join the values that are known
        lines = {role: (xs[done], curve[done]) for role, curve in curves.items()}
        marks = [mark for role, line in lines.items() for mark in parts.series(role, *line)]
        names = {
            "bias": tr_later("Bias²") if known else tr_later("Bias² + noise"),
            "variance": tr_later("Variance"),
            "noise": tr_later("Bayes error") if classes else tr_later("Noise"),
            "total": tr_later("Sum"),
        }
        keys = tuple(Key(tr(names[role]), role, line=True) for role in curves)
        figure = Figure(
            parts.knob_axis(answer.slider, xs, now), up, (*parts.marker(now, up), *marks), keys
        )
        count = found.resamples
        note = (
            tr("From {count} fresh samples, drawn faintly on the canvas.", count=count)
            if known
            else tr(
                "Bootstrap estimate, from {count} resamples: the truth is unknown.", count=count
            )
        )
        if np.any(np.isnan(raw["bias"]) & ~np.isnan(raw["total"])):
            note += " " + tr("Bias² stops where variance drowns it.")
        columns = {answer.path: answer.values, **{names[role]: c for role, c in raw.items()}}
        return Plot(figure, note, columns=columns)
