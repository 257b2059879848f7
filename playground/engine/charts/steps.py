"""An iterative model's progress, step by step."""

from collections.abc import Iterator

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import Axis, Curve, Dots, Figure, Key
from playground.engine.charts.base import Chart, Plot
from playground.engine.edits import set_step
from playground.engine.experiment import Experiment
from playground.engine.training import Split, learn


class ObjectiveChart(Chart):
    name = "objective"
    title = "J at each half-step"

    def applies(self, experiment: Experiment) -> bool:
        return experiment.model.iterative and not experiment.task.supervised

    def study(self, question: Experiment) -> Iterator[Floats]:
        objective = learn(question, Split.of(question).train).run.objective
        assert objective is not None
        yield objective

    def plot(self, answer: Floats, experiment: Experiment) -> Plot:
        last, top = answer[-1, 0], 1.1 * answer[:, 1].max() or 1.0
        now = last if experiment.step is None else min(experiment.step, last)
        marks = (
            Curve("marker", np.array([[now, 0], [now, top]])),
            Curve("train", answer),
            Dots("assign", answer[::2]),
            Dots("update", answer[1::2]),
        )
        legend = Key("After assign", "assign"), Key("After update", "update")
        axes = Axis("half-step", -0.5, last + 0.5, whole=True), Axis("J", 0, top)
        return Plot(Figure(*axes, marks, legend), "No half-step can raise J.")

    def pick(self, experiment: Experiment, answer: Floats, x: float, y: float) -> Experiment:
        return set_step(experiment, max(0, round(x)) if round(x) < answer[-1, 0] else None)
