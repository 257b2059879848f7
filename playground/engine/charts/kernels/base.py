"""What the charts of a kernel share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.core.arrays import Floats, Ints, squared_distances, stable_order
from playground.core.marks import Label
from playground.engine.charts.base import Answer, Chart
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment
from playground.engine.scene.canvas import positions
from playground.engine.scene.maps import Map, places_by_id
from playground.kernels import Kernel
from playground.models import KernelMixture, Problem

_MOST_ROWS = 500


class KernelChart(Chart[Answer]):
    def applies(self, experiment: Experiment) -> bool:
        return experiment.model.used_kernel is not None

    def question(self, experiment: Experiment) -> Experiment:
        if isinstance(experiment.model, KernelMixture):  # its kernel is learned
            return experiment.fit_key()
        model = type(experiment.model)().set("kernel", experiment.model.used_kernel)
        return replace(experiment.training_key(), model=model, seed=0)


def kernel_in_use(question: Experiment, report: Report | None) -> Kernel:
    kernel = question.model.used_kernel
    if isinstance(question.model, KernelMixture):
        kernel = evaluate(question, report).require().display.kernel()
    assert kernel is not None
    return kernel


def sampled(problem: Problem) -> Ints:
    """As many of its rows as a Gram matrix can show, always the same ones."""
    return np.sort(stable_order(problem.ids, 0)[:_MOST_ROWS])


def places_of(ids: Ints, experiment: Experiment, map_: Map | None) -> Floats:
    """Where these rows are drawn now, which may be later than the study. NaN if they are gone."""
    return places_by_id(experiment.data.ids, positions(experiment, map_), ids)


def tags(xy: Floats, texts: Sequence[str]) -> list[Label]:
    """A text over each place, or under it if the nearest other place is above."""
    there = np.flatnonzero(~np.isnan(xy[:, 0]))
    apart = squared_distances(xy[there], xy[there])
    np.fill_diagonal(apart, np.inf)
    return [
        Label(
            "tag",
            xy[i],
            texts[i],
            (0.5, -1 if xy[there[row.argmin()], 1] > xy[i, 1] else 2),
            bold=True,
        )
        for i, row in zip(there.tolist(), apart, strict=True)
    ]
