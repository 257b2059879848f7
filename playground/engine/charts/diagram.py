"""The model's own diagram."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from playground.core.data.scaler import Scaler
from playground.core.marks import Mark, View
from playground.core.messages import tr, tr_later
from playground.core.styles import LineStyle, MarkStyle
from playground.core.task import Task
from playground.engine.charts.base import Chart, Place, Plot
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment
from playground.engine.scene.canvas import as_model_sees, in_data_units
from playground.engine.scene.framing import home_box
from playground.models import Diagram, display_of

_SAMPLES = 200  # along each side of the view that a diagram gets


@dataclass(frozen=True, eq=False)
class DiagramAnswer:
    diagram: Diagram
    scaler: Scaler
    inputs: int  # how many of the canvas's axes are inputs


class DiagramChart(Chart[DiagramAnswer]):
    name = "diagram"
    title = tr_later("Diagram")
    styles: ClassVar = {"part": MarkStyle(line=LineStyle("accent", 3.5), in_front=True)}

    def applies(self, experiment: Experiment) -> bool:
        return bool(display_of(experiment.model).diagram_title)

    def title_for(self, experiment: Experiment) -> str:
        return tr(display_of(experiment.model).diagram_title)

    def question(self, experiment: Experiment) -> Experiment:
        return experiment.fit_key()

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[DiagramAnswer]:
        trained, view, inputs = evaluate(question, report).require(), None, 0
        if question.data.is_plane:
            view = as_model_sees(trained, View(home_box(question), _SAMPLES, _SAMPLES))
            inputs = 1 if question.task is Task.REGRESSION else 2
        yield DiagramAnswer(trained.display.diagram(view), trained.scaler, inputs)

    def plot(self, answer: DiagramAnswer, experiment: Experiment) -> Plot:
        diagram = answer.diagram
        figure = replace(diagram.figure, styles={**self.styles, **diagram.figure.styles})
        return Plot(figure, diagram.note, columns=dict(diagram.columns or {}) or None)

    def pointing(
        self, answer: DiagramAnswer, ids: tuple[int, ...], place: Place | None = None
    ) -> tuple[list[Mark], str]:
        if place is None:
            return [], ""
        lit = answer.diagram.at(*place)
        return list(lit.marks), lit.text

    def following(self, answer: DiagramAnswer, xy: Place) -> tuple[list[Mark], str]:
        if not answer.inputs:
            return [], ""
        lit = answer.diagram.following(answer.scaler.apply(np.array(xy[: answer.inputs])))
        return list(lit.marks), lit.text

    def on_canvas(
        self,
        answer: DiagramAnswer,
        experiment: Experiment,
        pointed: tuple[int, ...] = (),
        place: Place | None = None,
    ) -> list[Mark]:
        if place is None or not answer.inputs:
            return []
        return in_data_units(answer.scaler, answer.diagram.at(*place).on_canvas)
