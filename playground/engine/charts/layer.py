"""What the chosen chart adds to the canvas."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import Curve, Dots, Figure, Mark
from playground.engine.charts.base import Chart, Place
from playground.engine.experiment import Experiment
from playground.engine.scene.legend import own_key


@dataclass(frozen=True, eq=False)
class ChartLayer:
    chart: Chart[Any] | None = None
    answer: Any = None
    marks: Sequence[Mark] = ()
    grips: Floats = field(default_factory=lambda: np.empty((0, 2)))

    @classmethod
    def of(
        cls,
        chart: Chart[Any],
        answer: Any,
        experiment: Experiment,
        pointed: tuple[int, ...] = (),
        place: Place | None = None,
    ) -> "ChartLayer":
        marks = chart.on_canvas(answer, experiment, pointed, place)
        return cls(chart, answer, marks, chart.grips(answer, experiment))

    def pick_point(self, experiment: Experiment, id_: int) -> Experiment:
        return self.chart.pick_point(experiment, self.answer, id_) if self.chart else experiment

    def added_to(self, figure: Figure, hidden: frozenset[str], switches: bool = False) -> Figure:
        """Its marks lie over the fit and under the points, unless they are styled in front."""
        if self.chart is None or not self.marks:
            return figure
        styles = self.chart.styles
        drawn = {m.role for m in self.marks if not isinstance(m, Curve | Dots) or len(m.xy)}
        given = {mark.role for mark in self.marks}
        keys = [
            replace(own_key(role, style), off=role in hidden)
            for role, style in styles.items()
            if (style.switch and role in given) or (style.legend and role in drawn)
        ]
        shown = [mark for mark in self.marks if mark.role not in hidden]
        front = {role for role, style in styles.items() if style.in_front} | {"tag"}
        points = (at for at, mark in enumerate(figure.marks) if mark.role in ("train", "test"))
        at = next(points, len(figure.marks))
        marks = (
            *figure.marks[:at],
            *(mark for mark in shown if mark.role not in front),
            *figure.marks[at:],
            *(mark for mark in shown if mark.role in front),
        )
        # A crowded legend folds its end away, so these go straight after the points' entries.
        keys = [key for key in keys if switches or not key.off]
        at = next((i for i, key in enumerate(figure.legend) if key.line), len(figure.legend))
        legend = (*figure.legend[:at], *keys, *figure.legend[at:])
        if "cover" in given:  # the mark after it takes the place of the posterior
            role = self.marks[-1].role
            instead = replace(own_key(role, figure.styles[role]), line=False)
            legend = tuple(instead if key.role == "posterior" else key for key in legend)
        return replace(figure, marks=marks, legend=legend, styles={**figure.styles, **styles})
